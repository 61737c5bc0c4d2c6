// Which command a key gives.

import { adjudicationCommands, isAdjudicating, startAdjudicating } from "./adjudication.js";
import { commands, perform, relationCommands, splitCommands } from "./commands.js";
import { download } from "./exports.js";
import { move } from "./outline.js";
import { inTurn, state } from "./state.js";

const MOVES = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", "End"];

/** @type {Command} */
export const downloading = { label: "Download", keys: ["D"], run: download };
/** @type {Command} */
export const adjudicating = { label: "Adjudicate", keys: ["J"], run: startAdjudicating };
export const mayAdjudicate = () => state.setup.owner && !state.setup.blind;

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
