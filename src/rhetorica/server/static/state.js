// What the page is showing. Whoever changes it calls `redraw`.

import { isCancelled } from "./server.js";
import { notify } from "./status.js";

/**
 * @typedef {import("./tree.js").Tree} Tree
 * @typedef {{key: string, version: string, revision: Revision, tree: Tree, past: Revision[],
 *   future: Revision[], unsaved: import("./problems.js").Problem | null, isSaving: boolean,
 *   waiting: [edit: Edit, selection?: Span] | null}} Open
 */

export const state = {
  setup: /** @type {Setup} */ ({}),
  store: /** @type {Store} */ ({}),
  listed: /** @type {Listed[]} */ ([]),
  open: /** @type {Open | null} */ (null),
  /** For texts that have none yet. */
  model: /** @type {string | undefined} */ (undefined),
  suggest: true,
  /** The row with the keyboard's focus, and the EDUs from there to where a selection began. */
  cursor: /** @type {Span} */ ([0, 0]),
  selection: /** @type {Span} */ ([0, 0]),
  anchor: /** @type {Span} */ ([0, 0]),
  folded: /** @type {Set<string>} */ (new Set()),
  /** While a second node is being chosen: what for, and who waits for it. */
  picking: /** @type {{prompt: string, done: (span?: Span) => void} | null} */ (null),
  exploring: false,
  /** How many steps that may open a dialog are under way, and what has been typed for it. */
  asking: 0,
  typedAhead: "",
};

/** For code that runs only while a document is open. */
export const opened = () => /** @type {Open} */ (state.open);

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
 * @param {() => unknown} step
 */
export function inTurn(step) {
  document.body.ariaBusy = String(++waiting > 0);
  queue = queue
    .then(step)
    .then(undefined, report)
    .then(() => {
      document.body.ariaBusy = String(--waiting > 0);
    });
}

/** @param {any} error */
export function report(error) {
  if (!isCancelled(error)) notify(error.message, true);
}
