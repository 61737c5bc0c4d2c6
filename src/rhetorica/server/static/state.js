// What the page is showing. Whoever changes it calls `redraw`.

import { isCancelled } from "./server.js";
import { notify } from "./status.js";

/**
 * @typedef {import("./problems.js").Problem} Problem
 * @typedef {{edit: Edit, selection?: Span, turn: number}} Waiting An edit, and whose turn made it.
 *
 * @typedef {object} Open
 * @property {string} key
 * @property {string} version
 * @property {Revision} revision
 * @property {import("./tree.js").Tree} tree
 * @property {Revision[]} past
 * @property {Revision[]} future
 * @property {number} lastTurn The turn that made the latest step of Undo.
 * @property {boolean} isSaving
 * @property {Problem | null} unsaved Why the revision could not be saved.
 * @property {Waiting[]} waiting Edits that have not reached the server.
 * @property {Problem | null} unreached Why they have not, for as long as any wait.
 */

export const state = {
  setup: /** @type {Setup} */ ({}),
  store: /** @type {Store} */ ({}),
  listed: /** @type {Listed[]} */ ([]),
  open: /** @type {Open | null} */ (null),
  /** The text that is shown in place of an open one, until it has its first tree. */
  unparsed: /** @type {{key: string, text: string, isStopped: boolean} | null} */ (null),
  /** The settings of a text that has none yet. */
  forNewTexts: { model: /** @type {string | undefined} */ (undefined), suggest: true },
  /** Whether the parser helps with the open text. @returns {boolean} */
  get suggest() {
    return Boolean(state.open?.revision.suggest);
  },
  /** Counts the steps of the queue. All that one of them changes is one step of Undo. */
  turn: 0,
  /** When the parser last changed the tree of its own accord, on the clock of events. */
  filledInAt: 0,
  /** The row with the keyboard's focus, and the EDUs from there to where a selection began. */
  cursor: /** @type {Span} */ ([0, 0]),
  selection: /** @type {Span} */ ([0, 0]),
  anchor: /** @type {Span} */ ([0, 0]),
  folded: /** @type {Set<string>} */ (new Set()),
  /** While a second node is being chosen: what for, and who waits for it. */
  picking: /** @type {{prompt: string, done: (span?: Span) => void} | null} */ (null),
  exploring: false,
};

/** For code that runs only while a document is open. */
export const opened = () => /** @type {Open} */ (state.open);

export const shownKey = () => state.open?.key ?? state.unparsed?.key ?? null;

/** The selected node, or for a single EDU the one above it. Relations are set on this. */
export function subject() {
  const node = state.open?.tree.at(state.selection);
  return (node?.children.length ? node : node?.parent) ?? undefined;
}

/** @type {(span: Span, extend?: boolean) => void} */
export function select(span, extend = false) {
  if (!extend) state.anchor = span;
  state.cursor = span;
  state.selection = [Math.min(span[0], state.anchor[0]), Math.max(span[1], state.anchor[1])];
  redraw();
}

/** @type {(() => void)[]} */
export const drawers = [];
export function redraw() {
  for (const draw of drawers) draw();
}

let queue = Promise.resolve();
let waiting = 0;

/**
 * Steps run one after another, so that a quick second key acts on the tree that the first made.
 * None may wait for a model.
 * @param {() => unknown} step
 */
export function inTurn(step) {
  document.body.ariaBusy = String(++waiting > 0);
  queue = queue
    .then(() => {
      state.turn++;
      return step();
    })
    .then(undefined, report)
    .then(() => {
      document.body.ariaBusy = String(--waiting > 0);
    });
  return queue;
}

let inProgress = 0;

/**
 * Work that waits for a model, beside the queue. It takes a turn for whatever it changes.
 * @param {(signal: AbortSignal) => Promise<unknown>} work
 */
export function inBackground(work) {
  const controller = new AbortController();
  document.body.classList.toggle("parsing", ++inProgress > 0);
  work(controller.signal)
    .catch(report)
    .finally(() => document.body.classList.toggle("parsing", --inProgress > 0));
  return controller;
}

/** @param {any} error */
export function report(error) {
  if (!isCancelled(error)) notify(error.message, true, error.controls);
}
