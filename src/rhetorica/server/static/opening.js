// Turning to a text. One that has no tree yet is shown as it is, and parsed in the background.

import { keyInAddress, showInAddress } from "./address.js";
import { button, byId, dialog, make } from "./dom.js";
import { request } from "./server.js";
import { revised, save, whyUnsaved } from "./session.js";
import { inBackground, inTurn, redraw, select, shownKey, state } from "./state.js";
import { notify } from "./status.js";
import { Tree } from "./tree.js";

// A long text's and the shown one's. Each holds one of the browser's few connections.
const MOST_PARSING = 2;
const MOST_PARSED = 20;

/** First parses by key, which go on while other texts are edited. @type {Map<string, {basis: string, job: AbortController}>} */
const parsing = new Map();
/** The latest first parses of texts that have no file. @type {Map<string, {basis: string, stored: string}>} */
const parsed = new Map();

/** What a first parse depends on. @param {Sent["Loaded"]} source */
const basisOf = ({ stored }) => JSON.stringify(state.forNewTexts) + stored;

/** Whether the document may be left, which with unsaved edits is for the user to say. */
async function mayLeave() {
  if (!whyUnsaved()) return true;
  return dialog("Leave without saving?", (close) => ({
    body: [make("p", {}, "Your last edits to this text are not saved, and would be lost.")],
    buttons: [button("Leave and lose them", () => close(true))],
  }));
}

/** With null, the page for a new text. @param {string | null} key */
export async function open(key) {
  if (await mayLeave()) await turnTo(key);
  showInAddress(shownKey(), true);
}

/** After Back, Forward, a link, a bookmark or a typed address. */
export async function openAddress() {
  const address = location.href;
  const wanted = keyInAddress();
  if (wanted === shownKey()) return;
  // As a new entry, so that Back still leads where it did.
  if (!(await mayLeave())) return showInAddress(shownKey(), true);
  const find = () => state.listed.find(({ key }) => key.normalize() === wanted?.normalize())?.key;
  try {
    if (wanted && !find()) state.listed = await state.store.list();
    if (!wanted || find()) await turnTo(find() ?? null);
    else notify(`there is no text named “${wanted}” here. Choose one from the list.`, true);
  } finally {
    // The address names what is shown, unless the user has already gone on to another.
    if (location.href === address) showInAddress(shownKey(), false);
    redraw();
  }
}

/** `model` is for a text that has yet to be parsed. @type {(key: string | null, model?: string) => Promise<void>} */
async function turnTo(key, model = state.forNewTexts.model) {
  if (key === null) {
    state.open = state.unparsed = null;
    return redraw();
  }
  const saved = await state.store.load(key);
  const [basis, earlier] = [basisOf(saved), parsed.get(saved.key)];
  const revision = await revised(earlier?.basis === basis ? earlier.stored : saved.stored);
  if (revision) return begin(saved, revision);
  state.open = null;
  state.unparsed = { key: saved.key, text: JSON.parse(saved.stored).text, isStopped: false };
  if (parsing.get(saved.key)?.basis !== basis) parse(saved, model);
  redraw();
}

/** In a folder, a text that has only been looked at gets no file. @param {Saved} saved */
const isKept = ({ version }) => Boolean(version) || !state.setup.owner;

/** @type {(saved: Saved, revision: Revision) => Promise<void>} */
async function begin(saved, revision) {
  const { key, version } = saved;
  const tree = new Tree(revision);
  state.unparsed = null;
  state.open = {
    key,
    version,
    revision,
    tree,
    past: [],
    future: [],
    lastTurn: -1,
    isSaving: false,
    unsaved: null,
    waiting: [],
    unreached: null,
  };
  state.folded.clear();
  select(tree.nodes[0].span);
  if (version ? revision.isRedrawn : isKept(saved)) await save();
}

/** @type {(saved: Sent["Loaded"], model?: string) => void} */
function parse(saved, model) {
  const { key, stored } = saved;
  const basis = basisOf(saved);
  forget(key);
  for (const oldest of parsing.keys()) if (parsing.size >= MOST_PARSING) forget(oldest);
  const job = inBackground(async (signal) => {
    try {
      /** @type {Fields<"Change">} */
      const fields = { stored, parser: "wait", suggest: state.forNewTexts.suggest, model };
      const revision = await request("Change", fields, { doing: `parsing ${key}`, signal });
      await inTurn(() => signal.aborted || !revision || finish(saved, revision, basis));
    } finally {
      if (parsing.get(key)?.job === job) {
        parsing.delete(key);
        if (state.unparsed?.key === key) state.unparsed.isStopped = true;
        redraw();
        if (document.activeElement?.matches("body, #raw")) focusOnText();
      }
    }
  });
  parsing.set(key, { basis, job });
}

/** @type {(saved: Saved, revision: Revision, basis: string) => Promise<void>} */
async function finish(saved, revision, basis) {
  if (!isKept(saved)) parsed.set(saved.key, { basis, stored: revision.stored });
  for (const oldest of parsed.keys()) if (parsed.size > MOST_PARSED) parsed.delete(oldest);
  if (state.unparsed?.key === saved.key) {
    const isElsewhere = document.activeElement?.matches("input, textarea");
    await begin(saved, revision);
    if (!isElsewhere) focusOnText();
  } else if (isKept(saved) && state.open?.key !== saved.key) {
    await state.store.save(saved.key, revision.stored, saved.version, false);
    state.listed = await state.store.list();
  }
}

export const isParsingAnother = () => [...parsing.keys()].some((key) => key !== shownKey());

/** Stop or drop the first parse of a text, as before it is removed. @param {string} key */
export function forget(key) {
  parsing.get(key)?.job.abort();
  parsing.delete(key);
  parsed.delete(key);
}

/** Start the shown text's first parse again. @param {string} [model] If not that for new texts. */
export async function parseAgain(model) {
  if (!state.unparsed) return;
  forget(state.unparsed.key);
  await turnTo(state.unparsed.key, model);
  focusOnText();
}

/** In Explore that is its button, since most of the page's keys do not work in the frame. */
export function focusOnText() {
  const open = state.exploring ? "explore" : "outline";
  const unparsed = state.unparsed?.isStopped ? "resume" : "raw";
  byId(state.open ? open : state.unparsed ? unparsed : "text").focus({ preventScroll: true });
}
