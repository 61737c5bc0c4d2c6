// Which command a key gives. A key that comes early waits, and then does what a slow one would.

import { adjudicationCommands, isAdjudicating, startAdjudicating } from "./adjudication.js";
import { begin, carryOut, commands, relationCommands, splitCommands } from "./commands.js";
import { ASKING, byId } from "./dom.js";
import { download } from "./exports.js";
import { keyOf } from "./layouts.js";
import { move } from "./outline.js";
import { inTurn, state } from "./state.js";

const MOVES = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", "End"];
const FOR_A_DIALOG = /^(.|Enter|Escape|Backspace)$/u;

/** @type {Command} */
export const downloading = { label: "Download", keys: ["D"], run: download };
/** @type {Command} */
export const adjudicating = { label: "Adjudicate", keys: ["J"], run: startAdjudicating };
export const mayAdjudicate = () => state.setup.owner && !state.setup.blind;

/** The keys that have not had their turn, the earliest first. @type {KeyboardEvent[]} */
const early = [];

/** @param {KeyboardEvent} event */
function commandFor(event) {
  const editing = [
    ...(isAdjudicating() ? adjudicationCommands : relationCommands),
    ...Object.values(commands),
    ...splitCommands,
  ];
  /** @type {Command[]} */
  const usable = [
    downloading,
    ...(mayAdjudicate() ? [adjudicating] : []),
    ...(state.exploring ? [commands.undo, commands.redo] : editing),
  ];
  return usable.find(({ keys }) => keys.includes(keyOf(event)));
}

/** @param {KeyboardEvent} event */
const isMove = ({ key }) => MOVES.includes(key) && !state.exploring;

/** Whether the key was one for choosing a row. @param {KeyboardEvent} event */
function steer(event) {
  const { picking } = state;
  if (picking && isMove(event)) move(event.key, false);
  else if (picking && event.key === "Escape") picking.done();
  else if (picking && event.key === "Enter") picking.done(state.cursor);
  else return false;
  return true;
}

/** @param {KeyboardEvent} event */
function takeTurn(event) {
  // A dialog may have taken it.
  if (early[0] !== event) return;
  early.shift();
  if (!state.open) return;
  if (isMove(event)) return move(event.key, event.shiftKey);
  const command = commandFor(event);
  if (command && (command.repeats || !event.repeat)) return carryOut(command, event.timeStamp);
}

/** A browser types and clicks only for keys of its own. @param {KeyboardEvent} event */
function typeIntoDialog({ key, ctrlKey, metaKey, repeat }) {
  const target = /** @type {HTMLElement} */ (document.activeElement);
  const again = new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true });
  if (ctrlKey || metaKey || repeat || !target.dispatchEvent(again)) return;
  if (key === "Escape") target.closest("dialog")?.dispatchEvent(new Event("close"));
  else if (target.matches("button") && [" ", "Enter"].includes(key)) target.click();
  else if (target instanceof HTMLInputElement && target.type === "text") {
    if (key === "Backspace") target.value = Array.from(target.value).slice(0, -1).join("");
    else if (/^.$/u.test(key)) target.value += key;
    target.dispatchEvent(new Event("input"));
  }
}

addEventListener(ASKING, () => {
  while (early.length) {
    if (document.querySelector("dialog[open]"))
      typeIntoDialog(/** @type {KeyboardEvent} */ (early.shift()));
    else if (!state.picking) return;
    else if (steer(early[0]) || !commandFor(early[0])) early.shift();
    else state.picking.done();
  }
});

// The frame of Explore keeps its keys to itself, and passes on those with Ctrl.
addEventListener("message", ({ source, data }) => {
  if (source === /** @type {any} */ (byId("frame")).contentWindow && data?.keydown)
    byId("frame").dispatchEvent(new KeyboardEvent("keydown", { ...data.keydown, bubbles: true }));
});

addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  const isOwn =
    target.closest("dialog, input, textarea, select") ||
    (target.matches("button, a, summary") && ["Enter", " "].includes(event.key));
  const isOther = event.altKey || event.getModifierState("AltGraph") || event.defaultPrevented;
  if (!state.open || isOwn || isOther) return;
  if (!steer(event)) {
    const mayBeTyping =
      document.body.ariaBusy === "true" && !state.picking && !event.ctrlKey && !event.metaKey;
    if (commandFor(event)) begin();
    else if (!(isMove(event) || (mayBeTyping && FOR_A_DIALOG.test(event.key)))) return;
    early.push(event);
    inTurn(() => takeTurn(event));
  }
  event.preventDefault();
});
