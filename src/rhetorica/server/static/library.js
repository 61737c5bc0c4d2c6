// The list of texts.

import { button, byId, dialog, fill, make } from "./dom.js";
import { open } from "./opening.js";
import { inTurn, redraw, state } from "./state.js";
import { asSentence, clearNotice } from "./status.js";

const FEWEST_TO_SEARCH = 12;
const MOST_SHOWN = 500;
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
    byId(state.open ? "outline" : "text").focus({ preventScroll: true });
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
async function remove(key) {
  const isWanted = await dialog(`Remove ${key}?`, (close) => ({
    body: [make("p", {}, "It is kept only in this browser. Its tree and your edits go with it.")],
    buttons: [button("Remove it", () => close(true))],
  }));
  if (!isWanted) return;
  if (state.open?.key === key) await open(null);
  await state.store.remove?.(key);
  state.listed = await state.store.list();
  redraw();
}

export function drawLibrary() {
  const wanted = byId("search").value.trim().toLowerCase();
  const found = state.listed.filter(({ key }) => key.toLowerCase().includes(wanted));
  const content = JSON.stringify([found.slice(0, MOST_SHOWN), found.length, state.open?.key]);
  if (content === drawn) return;
  drawn = content;
  byId("search").hidden = state.listed.length < FEWEST_TO_SEARCH;
  const items = found.slice(0, MOST_SHOWN).map((listed) => {
    const { key } = listed;
    const attributes = {
      type: "button",
      "aria-current": key === state.open?.key,
      click: () => instead(() => open(key)),
    };
    const remark = listed.remark && make("small", { class: "faint" }, asSentence(listed.remark));
    const removal =
      state.store.remove &&
      button("×", () => inTurn(() => remove(key)), { "aria-label": `Remove ${key}` });
    return make(
      "li",
      {},
      make("button", attributes, make("bdi", {}, key), stateOf(listed), remark),
      removal,
    );
  });
  const more = found.length - items.length;
  fill(
    byId("texts"),
    ...items,
    more > 0 && make("li", { class: "faint" }, `${more} more. Search to find them.`),
  );
}
