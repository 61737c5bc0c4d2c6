// What a key is called, on any keyboard.

/** @typedef {Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "shiftKey">} Press */

const OF_ANOTHER_SCRIPT = /^(?!\p{Script=Latin})[\p{L}\p{M}]/u;

/**
 * A key is what it types. Only a keyboard that cannot type a command's key lends it a place: one
 * in another script has our letters where QWERTY does, and a French or Czech one the digits.
 * @param {Press} press
 */
export function keyOf({ key, code, ctrlKey, metaKey, shiftKey }) {
  const isLetter = code.startsWith("Key") && (OF_ANOTHER_SCRIPT.test(key) || key === "Process");
  const isDigit = code.startsWith("Digit") && !shiftKey && !/^\d$/.test(key);
  const name = isLetter || isDigit ? code.slice(-1) : key;
  const shift = shiftKey && !/^\d$/.test(name) ? "Shift+" : "";
  // The capital of a Turkish ı is I, which is another key.
  const capital = /^[a-z]$/.test(name) ? name.toUpperCase() : name;
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shift}${capital}`;
}
