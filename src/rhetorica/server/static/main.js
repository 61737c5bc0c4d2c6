// Putting the page together: its frame and its start.

import { adjudicationPanel, isAdjudicating } from "./adjudication.js";
import { attach, buttonFor, commands, perform } from "./commands.js";
import { button, byId, fill, make } from "./dom.js";
import { drawFrame } from "./exports.js";
import { adjudicating, downloading, mayAdjudicate } from "./keys.js";
import { drawLibrary, instead, showLibrary } from "./library.js";
import { drawOutline, listenToOutline } from "./outline.js";
import { panel } from "./panel.js";
import { request } from "./server.js";
import { open, reload, save, tryAgain } from "./session.js";
import { recallSettings, showSettings } from "./settings.js";
import "./start.js";
import { drawers, inTurn, opened, redraw, state } from "./state.js";
import { asSentence } from "./status.js";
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
  document.title = current ? `${current.key} · Rhetorica` : "Rhetorica";
  byId("title").textContent = current?.key ?? "";
  byId("start").hidden = Boolean(current);
  byId("document").hidden = byId("tools").hidden = !current;
  byId("outline").hidden = byId("panel").hidden = exploring;
  byId("frame").hidden = !exploring;
  byId("edit").ariaPressed = String(!exploring);
  byId("explore").ariaPressed = String(exploring);
  byId("picking").hidden = !picking;
  byId("unsaved").hidden = !current?.unsaved;
  if (picking)
    fill(
      byId("picking"),
      make("span", {}, picking.prompt),
      button("Cancel", () => picking.done()),
    );
  if (!current) return void fill(byId("saved"));
  const saved = current.unsaved
    ? "Not saved"
    : current.isSaving
      ? "Saving…"
      : current.version
        ? "Saved"
        : "";
  byId("saved").textContent = saved;
  if (current.unsaved) update("unsaved", unsavedBanner(current.unsaved), current.unsaved);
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
          button("Show that version", () => inTurn(reload)),
          button("Keep mine", () => inTurn(() => save(true))),
        ]
      : [button("Try again", () => inTurn(tryAgain))];
  return [
    make("span", {}, `Your last edits are not saved. ${asSentence(message)}`),
    ...choices,
    buttonFor(downloading),
  ];
}

byId("new").addEventListener("click", () => instead(() => open(null)));
byId("search").addEventListener("input", drawLibrary);
byId("menu").addEventListener("click", () => showLibrary(byId("menu").ariaExpanded !== "true"));
byId("settings").addEventListener("click", () => {
  state.picking?.done();
  inTurn(showSettings);
});
for (const id of ["edit", "explore"]) {
  byId(id).addEventListener("click", () => {
    state.picking?.done();
    state.exploring = id === "explore";
    redraw();
  });
}
listenToOutline((source, target) =>
  perform({ label: "Attach…", keys: [], run: () => attach(source, target) }),
);

addEventListener("beforeunload", (event) => {
  if (state.open?.unsaved || state.open?.isSaving) event.preventDefault();
});
// Another tab or program may have changed the text meanwhile.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) inTurn(() => state.open?.version && !opened().unsaved && reload());
});

inTurn(async () => {
  state.setup = await request("Setup", {}, { mayStop: false });
  const { owner } = state.setup;
  state.store = owner ? folderStore : browserStore;
  byId("place").textContent = owner
    ? `${owner.folder}, annotated by ${owner.annotator}`
    : "Your texts are kept in this browser.";
  recallSettings();
  drawers.push(drawFrameOfPage, drawLibrary, drawOutline, drawFrame);
  state.listed = await state.store.list();
  redraw();
  const key = decodeURIComponent(location.hash.slice(1));
  if (state.listed.some((listed) => listed.key === key)) await open(key);
  else if (owner && state.listed.length) showLibrary(true);
  byId(state.open ? "outline" : "text").focus({ preventScroll: true });
});
