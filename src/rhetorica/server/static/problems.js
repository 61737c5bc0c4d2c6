// What went wrong, with the remedy in the page's own terms.

/** @typedef {Record<string, string | boolean | null>} Options */

/** @type {Record<string, string>} */
const BY_TYPE = {
  OtherOwnerError:
    "Start it again as it was, and then try again here. Reload the page to work as it is now.",
};

/**
 * For each option that a remedy may have, by its name in Python.
 * @type {Record<string, (value: Options[string]) => string>}
 */
const BY_OPTION = {
  encoding: () => "Save it as UTF-8, or choose its encoding through “Open files…”.",
  text_field: () => "Head the column of texts “text”, or choose it through “Open files…”.",
  id_field: () => "Give each row a name of its own, in a column headed “id”.",
  format: (format) =>
    format
      ? `If it is ${format === "txt" ? "plain text" : format}, end its name with .${format}.`
      : "End its name as its format does, such as with .txt or .docx.",
  model: (model) => `You can choose ${model ?? "another model"} under Settings.`,
};

/** @type {(said: {problem: string, type?: string, options?: Options}) => string} */
export function worded({ problem, type = "", options = {} }) {
  const remedies = Object.entries(options).map(([name, value]) => BY_OPTION[name]?.(value));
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
  }
}
