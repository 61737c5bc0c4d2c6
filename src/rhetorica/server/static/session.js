// The open document: opening, editing, undoing and saving it.

import { button, dialog, make } from "./dom.js";
import { Problem } from "./problems.js";
import { request } from "./server.js";
import { opened, redraw, select, state } from "./state.js";
import { notify } from "./status.js";
import { Tree } from "./tree.js";

// About a thousand edits of an ordinary text.
const CHARACTERS_OF_HISTORY = 80_000_000;

/** @type {(stored: string, edit?: Edit, how?: Record<string, boolean>) => Promise<Revision>} */
const revised = (stored, edit, { mayStop = true, switches = false } = {}) =>
  request(
    "Change",
    { stored, edit, suggest: state.suggest, model: state.model, switches },
    { doing: "parsing", mayStop },
  );

/** Whether the document may be left, which with unsaved edits is for the user to say. */
export async function mayLeave() {
  if (!state.open?.unsaved) return true;
  return dialog("Leave without saving?", (close) => ({
    body: [make("p", {}, "Your last edits to this text are not saved, and would be lost.")],
    buttons: [button("Leave and lose them", () => close(true))],
  }));
}

/** @param {string | null} key */
const showInAddress = (key) =>
  history.replaceState(null, "", key === null ? "." : `#${encodeURIComponent(key)}`);

/** The open text gets another key when its source is renamed or changed. @param {string} key */
async function follow(key) {
  if (key === opened().key) return;
  opened().key = key;
  showInAddress(key);
  state.listed = await state.store.list().catch(() => state.listed);
}

/** @param {string | null} key */
export async function open(key) {
  if (!(await mayLeave())) return;
  if (key === null) state.open = null;
  else {
    const { stored, version } = await state.store.load(key);
    const revision = await revised(stored);
    const tree = new Tree(revision);
    state.open = {
      key,
      version,
      revision,
      tree,
      past: [],
      future: [],
      unsaved: null,
      isSaving: false,
      waiting: null,
    };
    state.folded.clear();
    // In a folder, a text that has only been looked at gets no file.
    if (!state.setup.owner && !version) await save();
  }
  showInAddress(key);
  select(state.open?.tree.nodes[0].span ?? [0, 0]);
}

/**
 * @param {Edit} edit
 * @param {Span} [selection] What to select afterwards, if not the same EDUs.
 */
export async function change(edit, selection) {
  const current = opened();
  if (current.waiting) {
    // This edit was meant for the tree as it is without that one.
    await tryAgain();
    throw new Problem("the edit that was waiting has been made. Repeat the last one if need be.");
  }
  // An edit is finished even if the user turns to another text, and leaving the page asks first.
  current.isSaving = true;
  const revision = await revised(current.revision.stored, edit, { mayStop: false })
    .finally(() => {
      current.isSaving = false;
    })
    .catch((error) => {
      if (error.type !== "NoToken") throw error;
      Object.assign(current, { waiting: [edit, selection], unsaved: error });
      redraw();
      throw new DOMException("The banner says why.", "AbortError");
    });
  const isSaved = current.version && !current.unsaved;
  if (revision.stored === current.revision.stored && isSaved) return;
  advance(revision, selection);
  await save();
}

/** Make the edit that waits for the server, if one does, and save. */
export async function tryAgain() {
  const { waiting } = opened();
  opened().waiting = null;
  if (!waiting) return save();
  await change(...waiting).catch((error) => {
    opened().waiting = waiting;
    throw error;
  });
}

/** @type {(revision: Revision, selection?: Span) => void} */
function advance(revision, selection) {
  const { past, future } = opened();
  past.push(opened().revision);
  past.splice(0, past.length - Math.floor(CHARACTERS_OF_HISTORY / revision.stored.length));
  future.length = 0;
  show(revision, selection);
}

/** @type {(from: Revision[], to: Revision[]) => Promise<void>} */
async function travel(from, to) {
  to.push(opened().revision);
  show(/** @type {Revision} */ (from.pop()));
  await save();
}
export const undo = () => travel(opened().past, opened().future);
export const redo = () => travel(opened().future, opened().past);

/** @type {(revision: Revision, selection?: Span) => void} */
function show(revision, [first, last] = state.selection) {
  const tree = new Tree(revision);
  Object.assign(opened(), { revision, tree, isSaving: true, waiting: null });
  const end = tree.edus.length - 1;
  /** @type {Span} */
  const span = [Math.min(first, end), Math.min(last, end)];
  select(tree.around(span)?.span ?? [span[0], span[0]]);
}

/** An edit that cannot be saved stays on the page, under a banner, until it can. */
export async function save(overwrite = false) {
  const current = opened();
  try {
    const { key, version } = await state.store.save(
      current.key,
      current.revision.stored,
      current.version,
      overwrite,
    );
    Object.assign(current, { version, unsaved: null });
    await follow(key);
    const listed = state.listed.find((each) => each.key === key);
    if (listed) Object.assign(listed, { decided: current.tree.decidedShare, problem: null });
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    current.unsaved = error;
  }
  current.isSaving = false;
  redraw();
}

/** Show what is saved, if that has changed. What the page had can be brought back by undoing. */
export async function reload() {
  const current = opened();
  const { key, stored, version } = await state.store.load(current.key, current.revision.stored);
  await follow(key);
  if (version === current.version) return redraw();
  advance(await revised(stored));
  Object.assign(current, { version, unsaved: null, isSaving: false });
  notify("this text was changed elsewhere, and now shows that version. Undo brings yours back.");
  redraw();
}

/** After a change of the model, or of whether it helps. Nobody has decided anything by this. */
export async function refill(/** @type {boolean} */ switches) {
  if (!state.open) return redraw();
  if (opened().waiting) await tryAgain();
  show(await revised(opened().revision.stored, { edit: "Refill" }, { switches }));
  // An earlier state could show the parser's tree to someone who has turned it off.
  if (!state.suggest) Object.assign(opened(), { past: [], future: [] });
  if (opened().version) return save();
  opened().isSaving = false;
  redraw();
}
