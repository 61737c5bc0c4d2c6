// Putting the page together: its frame and its start.

import { adjudicationPanel, isAdjudicating } from "./adjudication.js";
import { attachDropped, buttonFor, commands } from "./commands.js";
import { button, byId, fill, make } from "./dom.js";
import { drawFrame, FORMATS } from "./exports.js";
import { keepHelping, startAgain, whyUnhelped } from "./helper.js";
import { adjudicating, downloading, mayAdjudicate } from "./keys.js";
import { drawLibrary, instead, showLibrary } from "./library.js";
import { focusOnText, open, openAddress, parseAgain } from "./opening.js";
import { drawOutline, listenToOutline } from "./outline.js";
import { panel } from "./panel.js";
import { FIXED } from "./problems.js";
import { request } from "./server.js";
import { isUnreached, reload, save, tryAgain, whyUnsaved } from "./session.js";
import { recallSettings, showSettings } from "./settings.js";
import "./start.js";
import { drawers, inTurn, redraw, shownKey, state } from "./state.js";
import { asSentence, NAMES } from "./status.js";
import { browserStore, folderStore } from "./stores.js";

/** What each part of the page was last drawn from. @type {Map<string, unknown[]>} */
const sources = new Map();

/**
 * While its `source` is the same, a part keeps the children that look the same. Otherwise a button
 * could be replaced between the press and the release of a click.
 * @type {(id: string, children: import("./dom.js").Child[], ...source: unknown[]) => void}
 */
function update(id, children, ...source) {
  const box = byId(id);
  const isSame = sources.get(id)?.every((each, index) => each === source[index]);
  sources.set(id, source);
  const unused = new Set(isSame ? box.childNodes : []);
  const wanted = [...fill(make("div"), ...children).childNodes].map((child) => {
    const old = [...unused].find((each) => each.isEqualNode(child));
    return old && unused.delete(old) ? old : child;
  });
  for (const child of [...box.childNodes]) if (!wanted.includes(child)) child.remove();
  for (const [index, child] of wanted.entries()) {
    if (box.childNodes[index] !== child) box.insertBefore(child, box.childNodes[index] ?? null);
  }
}

function drawFrameOfPage() {
  const { open: current, exploring, picking } = state;
  const [key, unsaved, unhelped] = [shownKey(), whyUnsaved(), whyUnhelped()];
  document.title = key ? `${key} · Rhetorica` : "Rhetorica";
  byId("title").textContent = key ?? "";
  byId("start").hidden = Boolean(key);
  byId("document").hidden = byId("tools").hidden = !current;
  byId("outline").hidden = byId("panel").hidden = exploring;
  byId("frame").hidden = !exploring;
  byId("edit").ariaPressed = String(!exploring);
  byId("explore").ariaPressed = String(exploring);
  byId("picking").hidden = !picking;
  byId("unsaved").hidden = !unsaved;
  byId("unhelped").hidden = unhelped === null || Boolean(unsaved);
  if (unhelped !== null) update("unhelped", unhelpedBanner(unhelped), unhelped.message);
  if (picking)
    fill(
      byId("picking"),
      make("span", {}, picking.prompt),
      button("Cancel", () => picking.done()),
    );
  if (!current) return void fill(byId("saved"));
  const saved = unsaved
    ? "Not saved"
    : current.isSaving
      ? "Saving…"
      : current.version
        ? "Saved"
        : "";
  byId("saved").textContent = saved;
  if (unsaved) update("unsaved", unsavedBanner(unsaved), unsaved.type);
  update(
    "history",
    [commands.undo, commands.redo].map((command) => buttonFor(command)),
  );
  const next = buttonFor(commands.next, { title: "Go to the least certain node that is left" });
  update("actions", [
    !exploring && !isAdjudicating() && next,
    mayAdjudicate() ? buttonFor(adjudicating) : null,
    buttonFor(downloading),
  ]);
  if (!exploring)
    update(
      "panel",
      isAdjudicating() ? adjudicationPanel() : panel(),
      current.tree,
      state.selection,
    );
}

/** @param {import("./problems.js").Problem} problem */
function unsavedBanner({ message, type }) {
  const choices =
    type === "ChangedElsewhereError"
      ? [
          button("Show that version", () => inTurn(() => reload().then(focusOnText))),
          button("Keep mine", () => inTurn(() => save(true).then(focusOnText))),
        ]
      : [button("Try again", () => inTurn(() => tryAgain().then(focusOnText)))];
  const count = state.open?.waiting.length;
  const waiting = count === 1 ? "Your last edit waits" : `Your last ${count} edits wait`;
  const what = count ? `${waiting} on this page` : "Your last edits are not saved";
  return [make("span", {}, `${what}. ${asSentence(message)}`), ...choices, buttonFor(downloading)];
}

/** @param {{message?: string, controls?: HTMLElement[]}} why */
const unhelpedBanner = ({ message = "", controls = [] }) => [
  make(
    "span",
    {},
    `The parser is not filling in, but you can go on editing. ${asSentence(message)}`,
  ),
  ...controls,
  button("Start the parser", () => {
    startAgain();
    focusOnText();
  }),
];

function drawUnparsed() {
  const { unparsed } = state;
  byId("unparsed").hidden = !unparsed;
  byId("resume").hidden = !unparsed?.isStopped;
  const stage = unparsed?.isStopped
    ? "This text has not been parsed."
    : "This text is being parsed. You can work on others meanwhile.";
  update("stage", [stage]);
  update("raw", [unparsed?.text]);
}

byId("new").addEventListener("click", () => instead(() => open(null)));
byId("resume").addEventListener("click", () => instead(parseAgain));
addEventListener("hashchange", () => {
  // An open dialog is about the text that is being left.
  for (const box of document.querySelectorAll("dialog")) box.close();
  instead(openAddress);
});
byId("search").addEventListener("input", drawLibrary);
byId("menu").addEventListener("click", () => showLibrary(byId("menu").ariaExpanded !== "true"));
byId("settings").addEventListener("click", () => {
  state.picking?.done();
  inTurn(async () => {
    await showSettings();
    if (state.open && !state.exploring) focusOnText();
  });
});
for (const id of ["edit", "explore"]) {
  byId(id).addEventListener("click", () => {
    state.picking?.done();
    state.exploring = id === "explore";
    redraw();
  });
}
listenToOutline(attachDropped);

addEventListener("beforeunload", (event) => {
  if (whyUnsaved() || state.open?.isSaving) event.preventDefault();
});
// Meanwhile the server may have been started again, or another program have changed the text.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  inTurn(() => {
    if (isUnreached(whyUnsaved())) return tryAgain();
    if (state.open?.version && !whyUnsaved()) return reload();
  });
});

inTurn(async () => {
  state.setup = await request("Setup", {}, { mayStop: false });
  const { owner, blind, fixedInventory, models } = state.setup;
  if (blind) FIXED.add("complete");
  if (fixedInventory) FIXED.add("relations");
  NAMES.push(
    () => [...Object.keys(FORMATS), ...models],
    () => state.listed.flatMap(({ key }) => [key, key.slice(key.lastIndexOf("/") + 1)]),
  );
  state.store = owner ? folderStore : browserStore;
  byId("place").textContent = owner
    ? `${owner.folder}, annotated by ${owner.annotator}`
    : "Your texts are kept in this browser.";
  recallSettings();
  drawers.push(keepHelping, drawFrameOfPage, drawUnparsed, drawLibrary, drawOutline, drawFrame);
  state.listed = await state.store.list();
  redraw();
  await openAddress();
  if (!shownKey() && owner && state.listed.length) showLibrary(true);
  focusOnText();
});
