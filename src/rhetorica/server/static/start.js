// Bringing a text in: by pasting it, or by choosing or dropping files.

import { byId } from "./dom.js";
import { addFiles, droppedFiles, openFiles } from "./files.js";
import { instead } from "./library.js";
import { open } from "./opening.js";
import { state } from "./state.js";
import { notify } from "./status.js";

const EXAMPLE = `The town will reopen the old footbridge in May, although the repairs cost twice what was planned. Engineers closed it last winter because floods had weakened two of its piers.

The mayor said that the money was well spent. If the bridge had stayed shut, children would have had to walk along the main road to reach their school.`;
const EXAMPLES_NAME = "The footbridge";
const WORDS_IN_A_NAME = 5;

// Each tab has its own, which outlasts a reload.
const DRAFT = "rhetorica-draft-1";

let isDraftKept = true;

function keepDraft() {
  try {
    sessionStorage.setItem(DRAFT, byId("text").value);
    isDraftKept = true;
  } catch {
    isDraftKept = false;
  }
}

try {
  byId("text").value ||= sessionStorage.getItem(DRAFT) ?? "";
} catch {
  // Without storage, leaving the page asks first.
}
byId("text").addEventListener("input", keepDraft);
addEventListener("beforeunload", (event) => {
  if (!isDraftKept && byId("text").value) event.preventDefault();
});

/** The text that is being added, so that a second press of Parse does not add it again. */
let adding = "";

/** @type {(text: string, name?: string) => void} */
function parse(text, name) {
  if (!text.trim()) return notify("paste a text first.", true);
  if (text === adding) return;
  adding = text;
  const words = text
    .match(/[\p{L}\p{M}\p{N}]{1,20}/gu)
    ?.slice(0, WORDS_IN_A_NAME)
    .join(" ");
  instead(async () => {
    const file = `${name ?? words ?? "text"}.txt`;
    const [key] = await addFiles([[file, new Blob([text])]]).finally(() => {
      adding = "";
    });
    if (!key) return;
    // The list has the text now, but not what has been typed since.
    if (byId("text").value === text) {
      byId("text").value = "";
      keepDraft();
    }
    await open(key);
  });
}

/** It is added only once. */
function showExample() {
  if (!state.listed.some(({ key }) => key === EXAMPLES_NAME)) return parse(EXAMPLE, EXAMPLES_NAME);
  instead(() => open(EXAMPLES_NAME));
}

byId("parse").addEventListener("click", () => parse(byId("text").value));
byId("example").addEventListener("click", showExample);
byId("choose").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", () => {
  const files = [...(byId("file").files ?? [])];
  instead(() => openFiles(files.map((file) => [file.name, file])));
  byId("file").value = "";
});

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
