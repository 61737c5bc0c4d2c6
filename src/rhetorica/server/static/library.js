// The list of texts.

import { addressOf } from "./address.js";
import { button, byId, dialog, fill, make } from "./dom.js";
import { focusOnText, forget, open } from "./opening.js";
import { inTurn, redraw, shownKey, state } from "./state.js";
import { asSentence, clearNotice } from "./status.js";
import { readAnew } from "./stores.js";

const FEWEST_TO_SEARCH = 12;
const MOST_SHOWN = 500;
// So that "essay 2" comes before "essay 10".
const { compare } = new Intl.Collator(undefined, { numeric: true });
/** @type {Listed[]} */
let sorted = [];
let drawn = "";

/** @param {boolean} isOpen */
export function showLibrary(isOpen) {
  byId("library").classList.toggle("open", isOpen);
  byId("menu").ariaExpanded = String(isOpen);
}

/** Turn from what is shown to something else. @param {() => unknown} step */
export function instead(step) {
  state.picking?.done();
  showLibrary(false);
  inTurn(async () => {
    clearNotice();
    await step();
    focusOnText();
  });
}

/** @param {Listed} listed */
function stateOf({ decided, problem }) {
  if (problem) return make("small", { class: "damaged", title: problem }, "Cannot be read");
  if (decided === 1) return make("small", { class: "done" }, "✓ Done");
  if (decided === 0 && state.setup.owner) return make("small", {}, "Started");
  return make(
    "small",
    {},
    decided ? `${Math.max(1, Math.floor(100 * decided))}% pinned` : "Not started",
  );
}

/** @param {string} key */
const askToRemoveFromBrowser = (key) =>
  dialog(`Remove ${key}?`, (close) => ({
    body: [make("p", {}, "It is kept only in this browser. Its tree and your edits go with it.")],
    buttons: [button("Remove it", () => close(true))],
  }));

/** Each other annotator's copy goes only if it is ticked. @type {(key: string, added: Added) => Promise<Added | undefined>} */
const askToRemoveFromFolder = (key, { digest, annotators }) =>
  dialog(`Remove ${key}?`, (close) => {
    const own = state.setup.owner?.annotator;
    const boxes = annotators.map((name) =>
      make("input", { type: "checkbox", checked: name === own, change: enable }),
    );
    const ticked = () => annotators.filter((_, place) => boxes[place].checked);
    const removal = button("Remove it", () => close({ digest, annotators: ticked() }));
    function enable() {
      removal.disabled = !ticked().length;
    }
    enable();
    const labels = annotators.map((name, place) => {
      const whose = name === own ? "Your copy, with your work" : `${name}'s copy, with their work`;
      return make("label", {}, boxes[place], ` ${whose}`);
    });
    const kept = "What you remove is moved to .removed, in its annotator's folder.";
    return {
      body: [
        make("p", {}, "It has no source in the folder, and is listed while anyone has a copy."),
        ...labels,
        make("p", { class: "faint" }, kept),
      ],
      buttons: [removal],
    };
  });

/** @param {Listed} listed */
async function remove({ key, added }) {
  const copies = added ? await askToRemoveFromFolder(key, added) : undefined;
  if (!(added ? copies : await askToRemoveFromBrowser(key))) return;
  const own = state.setup.owner?.annotator ?? "";
  const isOwnKept = added?.annotators.includes(own) && !copies?.annotators.includes(own);
  if (!isOwnKept) {
    if (shownKey() === key) await open(null);
    // The user has chosen to stay with edits that are not saved.
    if (shownKey() === key) return;
    forget(key);
  }
  await state.store.remove(key, copies);
  state.listed = await state.store.list();
  redraw();
  byId("new").focus();
}

/** @param {string} key */
const askHowToRead = (key) =>
  instead(async () => {
    const [first] = await readAnew(key, () => askHowToRead(key));
    redraw();
    if (first) await open(first);
  });

/** The browser follows the link, unless it leads to what is shown. @type {(event: MouseEvent, key: string) => void} */
function follow({ ctrlKey, metaKey, shiftKey }, key) {
  if (ctrlKey || metaKey || shiftKey || key !== shownKey()) return;
  showLibrary(false);
  focusOnText();
}

/** @param {Listed} listed */
function textEntry(listed) {
  const { key, remark, added, isChosen } = listed;
  const isShown = key === shownKey();
  const link = make(
    "a",
    { href: addressOf(key), "aria-current": isShown, click: (event) => follow(event, key) },
    make("bdi", {}, key),
    stateOf(listed),
    remark && make("small", { class: "faint" }, asSentence(remark)),
  );
  const removal = () => inTurn(() => remove(listed));
  return make(
    "li",
    {},
    link,
    (added || !state.setup.owner) && button("×", removal, { "aria-label": `Remove ${key}` }),
    isShown &&
      isChosen &&
      button("Read its file another way…", () => askHowToRead(key), { class: "anew" }),
  );
}

/** @param {Listed} listed */
function fileEntry({ key, problem }) {
  const attributes = { type: "button", click: () => askHowToRead(key) };
  const remark = problem
    ? make("small", { class: "damaged" }, "Not read. See what can be done…")
    : make("small", { class: "faint" }, "Describes the files. Read a column as texts…");
  return make("li", {}, make("button", attributes, make("bdi", {}, key), remark));
}

export function drawLibrary() {
  if (sorted !== state.listed) {
    sorted = state.listed.sort(
      (one, other) => Number(!!one.isFile) - Number(!!other.isFile) || compare(one.key, other.key),
    );
  }
  const search = byId("search");
  search.hidden = sorted.length < FEWEST_TO_SEARCH;
  if (search.hidden) search.value = "";
  const wanted = search.value.trim().toLowerCase().normalize();
  const found = sorted.filter(({ key }) => key.toLowerCase().normalize().includes(wanted));
  // A sheet that is read only in part must not hide behind its own rows.
  const [texts, files] = [false, true].map((isFile) =>
    found.filter((listed) => !!listed.isFile === isFile).slice(0, MOST_SHOWN),
  );
  const more = found.length - texts.length - files.length;
  const content = JSON.stringify([texts, files, more, shownKey(), Boolean(wanted)]);
  if (content === drawn) return;
  drawn = content;
  /** @param {string} words */
  const note = (words) => make("li", { class: "faint note" }, words);
  fill(
    byId("texts"),
    ...texts.map(textEntry),
    ...files.map(fileEntry),
    more > 0 && note(`${more} more. Search to find them.`),
    wanted && !found.length && note("No text has that in its name."),
  );
}
