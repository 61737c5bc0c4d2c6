// Putting the page together: its frame, its keys and its start.

import {
  adjudicationCommands,
  adjudicationPanel,
  isAdjudicating,
  startAdjudicating,
} from "./adjudication.js";
import {
  attach,
  buttonFor,
  commands,
  perform,
  relationCommands,
  splitCommands,
} from "./commands.js";
import { button, byId, fill, make } from "./dom.js";
import { download, drawFrame } from "./exports.js";
import { addFiles, droppedFiles } from "./files.js";
import { drawLibrary, instead, showLibrary } from "./library.js";
import { drawOutline, listenToOutline, move } from "./outline.js";
import { panel } from "./panel.js";
import { request } from "./server.js";
import { open, reload, save, tryAgain } from "./session.js";
import { recallSettings, showSettings } from "./settings.js";
import { drawers, inTurn, opened, redraw, state } from "./state.js";
import { asSentence, notify } from "./status.js";
import { browserStore, folderStore } from "./stores.js";

const EXAMPLE = `The town will reopen the old footbridge in May, although the repairs cost twice what was planned. Engineers closed it last winter because floods had weakened two of its piers.

The mayor said that the money was well spent. If the bridge had stayed shut, children would have had to walk along the main road to reach their school.`;
const MOVES = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", "End"];
const WORDS_IN_A_NAME = 5;

/** @type {Command} */
const downloading = { label: "Download", keys: ["D"], run: download };
/** @type {Command} */
const adjudicating = { label: "Adjudicate", keys: ["J"], run: startAdjudicating };
const mayAdjudicate = () => state.setup.owner && !state.setup.blind;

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

/** @param {KeyboardEvent} event */
function keyOf({ key, code, ctrlKey, metaKey, shiftKey }) {
  // A keyboard in another script has the letters in the same places, and a French one the digits.
  const name =
    /^Digit/.test(code) || (/^Key/.test(code) && !/^[a-z]$/i.test(key)) ? code.slice(-1) : key;
  const shift = shiftKey && !/^\d$/.test(name) ? "Shift+" : "";
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shift}${name.length === 1 ? name.toUpperCase() : name}`;
}

addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  const isOwn =
    target.closest("dialog, input, textarea, select") ||
    (target.matches("button") && event.key === "Enter");
  if (!state.open || isOwn || event.altKey || event.defaultPrevented) return;
  const { picking } = state;
  if (
    state.asking &&
    !picking &&
    /^(.|Enter|Backspace)$/u.test(event.key) &&
    !event.ctrlKey &&
    !event.metaKey
  ) {
    if (event.key.length <= 2) state.typedAhead += event.key;
  } else if (MOVES.includes(event.key) && !state.exploring) {
    if (picking) move(event.key, false);
    else inTurn(() => move(event.key, event.shiftKey));
  } else if (picking && ["Enter", "Escape"].includes(event.key)) {
    picking.done(event.key === "Enter" ? state.cursor : undefined);
  } else {
    const editing = [
      ...(isAdjudicating() ? adjudicationCommands : []),
      ...Object.values(commands),
      ...relationCommands,
      ...splitCommands,
    ];
    const usable = [
      downloading,
      ...(mayAdjudicate() ? [adjudicating] : []),
      ...(state.exploring ? [] : editing),
    ];
    const command = usable.find(({ keys }) => keys.includes(keyOf(event)));
    if (!command) return;
    perform(command);
  }
  event.preventDefault();
});

/** The text that was last added, so that a second press of Parse does not add it again. */
let pasted = { text: "", key: "" };

/** @type {(text: string, name?: string) => void} */
function parse(text, name) {
  if (!text.trim()) return notify("paste a text first.", true);
  const words = text
    .match(/[\p{L}\p{M}\p{N}]{1,20}/gu)
    ?.slice(0, WORDS_IN_A_NAME)
    .join(" ");
  instead(async () => {
    if (pasted.text !== text || !state.listed.some(({ key }) => key === pasted.key)) {
      const [key] = await addFiles([[`${name ?? words ?? "text"}.txt`, new Blob([text])]]);
      if (!key) return;
      pasted = { text, key };
    }
    await open(pasted.key);
    if (!name) byId("text").value = "";
  });
}

/** @param {[name: string, file: Blob][]} files */
async function openFiles(files) {
  const [first] = await addFiles(files);
  if (first) await open(first);
}

byId("parse").addEventListener("click", () => parse(byId("text").value));
byId("example").addEventListener("click", () => parse(EXAMPLE, "The footbridge"));
byId("choose").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", () => {
  const files = [...(byId("file").files ?? [])];
  instead(() => openFiles(files.map((file) => [file.name, file])));
  byId("file").value = "";
});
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

/** @param {boolean} isDropping */
const markDropping = (isDropping) => document.body.classList.toggle("dropping", isDropping);
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  markDropping(true);
});
addEventListener("message", ({ data }) => data === "dragging" && markDropping(true));
addEventListener("mousemove", () => markDropping(false));
addEventListener("dragleave", (event) => event.relatedTarget || markDropping(false));
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  markDropping(false);
  const files = droppedFiles(event.dataTransfer);
  instead(async () => openFiles(await files));
});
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
