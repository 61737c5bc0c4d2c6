// Telling the user what is going on.

import { button, byId, fill, make } from "./dom.js";

// A bar that flashed at every edit would only distract.
const MILLISECONDS_UNTIL_A_BAR = 300;

/** What gives the names that keep their case at the start of a sentence. @type {(() => string[])[]} */
export const NAMES = [];

/** @param {string} message */
export function asSentence(message) {
  const isNamed = () =>
    NAMES.some((names) => names().some((name) => message.startsWith(`${name} `)));
  if (!/^[a-z]+ /.test(message) || isNamed()) return message;
  return message[0].toUpperCase() + message.slice(1);
}

/**
 * @param {string} message
 * @param {boolean} isError
 * @param {import("./dom.js").Child[]} controls Its remedies. Using a button takes the notice away.
 */
export function notify(message, isError = false, controls = []) {
  const box = byId("notice");
  if (box.hidden) fill(box, make("ul"), button("Dismiss", clearNotice));
  const words = asSentence(message);
  const notice = make("li", { class: isError && "error" }, make("span", {}, words), ...controls);
  notice.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("button")) remove([notice]);
  });
  const same = notices().find((each) => wordsOf(each) === words);
  if (same) same.replaceWith(notice);
  else box.children[0].append(notice);
  box.hidden = false;
  box.children[0].scrollTop = notice.offsetTop;
}

const notices = () => [...byId("notice").querySelectorAll("li")];

/** @param {Element} notice */
const wordsOf = (notice) => notice.children[0].textContent;

/** Take back the notices that have these words, which are no longer true. @param {string} words */
export function withdraw(words) {
  remove(notices().filter((notice) => wordsOf(notice).includes(words)));
}

export function clearNotice() {
  remove(notices());
}

/** @param {Element[]} some */
function remove(some) {
  const box = byId("notice");
  if (!some.length) return;
  const hadFocus = box.contains(document.activeElement);
  for (const notice of some) notice.remove();
  box.hidden = !notices().length;
  if (hadFocus) returnFocus();
}

/** A control that goes would leave the keyboard nowhere. */
function returnFocus() {
  const shown = ["outline", "frame", "raw", "text"].map(byId).find((each) => each.offsetParent);
  shown?.focus({ preventScroll: true });
}

/** @typedef {Pick<Sent["Progress"], "message" | "share">} Progress */

/**
 * A bar of its own for as long as some work lasts.
 * @param {string} doing
 * @param {(() => void) | undefined} cancel
 */
export function showWait(doing, cancel) {
  const box = byId("progress");
  const [words, bar] = [make("span"), make("progress")];
  const row = make(
    "div",
    { class: "wait", role: "group" },
    words,
    bar,
    cancel && button("Cancel", cancel),
  );
  const timer = setTimeout(() => {
    box.append(row);
    box.hidden = false;
  }, MILLISECONDS_UNTIL_A_BAR);
  /** @param {Progress} progress */
  function update({ message, share }) {
    const text = `${asSentence(message)}…`;
    // A screen reader would say the same words again.
    if (words.textContent !== text) words.textContent = row.ariaLabel = text;
    if (share === null) bar.removeAttribute("value");
    else bar.value = share;
  }
  function end() {
    clearTimeout(timer);
    if (row.contains(document.activeElement)) returnFocus();
    row.remove();
    box.hidden = !box.querySelector(".wait");
  }
  update({ message: doing, share: null });
  return { update, end };
}
