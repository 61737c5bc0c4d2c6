// The open document: editing, undoing and saving it.

import { showInAddress } from "./address.js";
import { Problem } from "./problems.js";
import { request } from "./server.js";
import { opened, redraw, report, select, state } from "./state.js";
import { notify } from "./status.js";
import { Tree } from "./tree.js";

// About a thousand edits of an ordinary text.
const CHARACTERS_OF_HISTORY = 80_000_000;

/** Whether the page's own server has yet to hear of the request. @param {any} error */
export const isUnreached = (error) =>
  ["NoAnswer", "NoToken", "Busy", "OtherOwnerError"].includes(error?.type);

/** It waits for no model. @type {(stored: string, fields: Omit<Fields<"Change">, "stored">) => Promise<Answer<"Change">>} */
function changed(stored, fields) {
  const { model, suggest } = state.forNewTexts;
  return request("Change", { stored, model, suggest, ...fields }, { mayStop: false });
}

/** It gives null for a text that has yet to be parsed. @param {string} stored */
export const revised = (stored) => changed(stored, { parser: "if ready" });

/** @type {(stored: string, edit: Edit, parser?: "if ready" | "later") => Promise<Revision>} */
export const edited = (stored, edit, parser = "if ready") =>
  /** @type {Promise<Revision>} */ (changed(stored, { edit, parser }));

/** Why the user's last edits are only on this page, if they are. */
export const whyUnsaved = () =>
  (state.open?.waiting.length ? state.open.unreached : state.open?.unsaved) ?? null;

/**
 * @param {Edit} edit
 * @param {Span} [selection] What to select afterwards, if not the same EDUs.
 */
export async function change(edit, selection) {
  const { waiting } = opened();
  if (waiting.some((earlier) => mayRenumber(earlier.edit))) {
    const refusal = "that edit was not made, since the one before it changes the EDUs.";
    notify(`${refusal} Repeat it once you see them.`, true);
    await tryAgain();
    throw new DOMException("The notice says why.", "AbortError");
  }
  waiting.push({ edit, selection, turn: state.turn });
  await tryAgain();
}

/** @param {Edit} edit */
const mayRenumber = ({ edit }) => ["SplitEdu", "MergeEdus", "Take"].includes(edit);

/** Make the edits that wait, and save. They go on waiting while the server does not answer. */
export async function tryAgain() {
  const current = opened();
  // An edit is finished even if the user turns to another text, and leaving the page asks first.
  current.isSaving = true;
  const before = current.revision;
  let refusal;
  while (current.waiting.length) {
    const [{ edit, selection, turn }, next] = current.waiting;
    try {
      // The next was meant for the nodes that the user saw, which the parser must not move yet.
      const revision = await edited(current.revision.stored, edit, next ? "later" : "if ready");
      current.waiting.shift();
      if (revision.stored !== current.revision.stored) advance(revision, selection, turn);
      else if (!current.version) await save();
    } catch (error) {
      if (isUnreached(error)) {
        Object.assign(current, { unreached: error, isSaving: false, future: [] });
        if (current.revision !== before) current.unsaved = current.unreached;
        redraw();
        throw new DOMException("The banner says why.", "AbortError");
      }
      current.waiting.shift();
      if (next) report(error);
      else refusal = error;
    }
  }
  if (current.revision !== before || current.unsaved) await save();
  else {
    current.isSaving = false;
    redraw();
  }
  if (refusal) throw refusal;
}

/** Show a new state, which Undo takes back. @type {(revision: Revision, selection?: Span, turn?: number) => void} */
export function advance(revision, selection, turn = state.turn) {
  const current = opened();
  const { past, future } = current;
  if (current.lastTurn !== turn) past.push(current.revision);
  current.lastTurn = turn;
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

export const canUndo = () => opened().waiting.length > 0 || opened().past.length > 0;

export async function undo() {
  const { waiting, past, future } = opened();
  if (waiting.pop()) redraw();
  else await travel(past, future);
}
export const redo = () => travel(opened().future, opened().past);

/** Show a state in place of the present one. @type {(revision: Revision, selection?: Span) => void} */
export function show(revision, [first, last] = state.selection) {
  const tree = new Tree(revision);
  Object.assign(opened(), { revision, tree, isSaving: true });
  const end = tree.edus.length - 1;
  /** @type {Span} */
  const span = [Math.min(first, end), Math.min(last, end)];
  select(tree.around(span)?.span ?? [span[0], span[0]]);
}

/** The open text gets another key when its source is renamed or changed. @param {string} key */
async function follow(key) {
  if (key === opened().key) return;
  opened().key = key;
  showInAddress(key, false);
  state.listed = await state.store.list().catch(() => state.listed);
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
  const revision = await revised(stored);
  // The work has been deleted, and the source has no tree to show in its place.
  if (!revision) return redraw();
  advance(revision);
  Object.assign(current, { version, unsaved: null, isSaving: false });
  notify("this text was changed elsewhere, and now shows that version. Undo brings yours back.");
  redraw();
}
