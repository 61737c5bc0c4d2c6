// What went wrong, with the remedy in the page's own terms.

import { button } from "./dom.js";

/**
 * @typedef {Sent["Said"]} Said
 * @typedef {Said["options"]} Options
 * @typedef {Options[string]} Value
 * @typedef {{label: string, run: () => unknown}} Control
 */

/** @type {Record<string, string>} */
const BY_TYPE = {
  OtherOwnerError:
    "Start it again as it was, and then try again here. Reload the page to work as it is now.",
};

/**
 * For each option that a remedy may have, by its name in Python.
 * @type {Record<string, (value: Value, type: string) => string>}
 */
const BY_OPTION = {
  encoding: () => "Save the file as UTF-8 (in Excel, “CSV UTF-8”).",
  text_field: () => "Name the column or field of the texts “text”.",
  id_field: () => "Give each record a text or a number as its “id”.",
  format: (format) =>
    format === "txt"
      ? "If it is plain text, end its name with .txt. Otherwise save it as .docx or .pdf."
      : `End its name as its format does, such as with .${format ?? "docx"}.`,
  whole: () => "",
  speaker: () => "Start Rhetorica again, with another speaker or with none.",
  metadata: () => "If that sheet is not about these texts, move it out of their folder.",
  annotator: () => "Keep one annotator's files in the folder, and move the others out of it.",
  complete: () => "With suggestions on, under Settings, the parser joins them.",
  relations: () => "To get them, use GUM's relations, which Settings offers.",
  constraint: () => "Split the text, or choose another model under Settings.",
  encoder: (_, type) =>
    type === "UnfetchedError"
      ? "Connect to the internet, so that the model can be fetched, and try again."
      : "Start Rhetorica again, and name no encoder or the model's own.",
  model: (model, type) =>
    type === "UnfetchedError"
      ? `For English, the model ${model} needs no download.`
      : `Try ${model ? `the model ${model}` : "another model"}, under Settings.`,
};

/** The options whose remedy is a setting that the server's start has fixed. @type {Set<string>} */
export const FIXED = new Set();

/**
 * The button that follows an option's remedy. The module that can act on it puts it here.
 * @type {Record<string, (value: Value) => Control | false | undefined>}
 */
export const CONTROLS = {};

/** @type {(said: Said) => HTMLElement[]} */
export const controlsOf = ({ options }) =>
  Object.entries(options)
    .flatMap(([name, value]) => CONTROLS[name]?.(value) || [])
    .map(({ label, run }) => button(label, run));

/** @type {(said: Said) => string} */
export function worded({ problem, type, options }) {
  const remedies = Object.entries(options)
    .filter(([name]) => !FIXED.has(name))
    .map(([name, value]) => BY_OPTION[name]?.(value, type));
  return [problem, BY_TYPE[type], ...remedies].filter(Boolean).join(" ");
}

export class Problem extends Error {
  /**
   * @param {string} problem
   * @param {string} [type] The name of the server's class of error, or one of the page's own.
   * @param {Options} [options] What could put it right.
   */
  constructor(problem, type = "", options = {}) {
    super(worded({ problem, type, options }));
    this.problem = problem;
    this.type = type;
    this.options = options;
    this.controls = controlsOf(this);
  }
}
