// Telling the user what is going on.

import { button, byId, fill, make } from "./dom.js";

// A bar that flashed at every edit would only distract.
const MILLISECONDS_UNTIL_A_BAR = 300;

/** @param {string} message */
export const asSentence = (message) =>
  /^[a-z]+ /.test(message) ? message[0].toUpperCase() + message.slice(1) : message;

/** @type {(message: string, isError?: boolean) => void} */
export function notify(message, isError = false) {
  const notice = byId("notice");
  const earlier = notice.hidden ? [] : notice.children[0].textContent.split("\n");
  const lines = new Set([...earlier, asSentence(message)]);
  notice.classList.toggle(
    "error",
    isError || (!notice.hidden && notice.classList.contains("error")),
  );
  fill(notice, make("span", {}, [...lines].join("\n")), button("Dismiss", clearNotice));
  notice.hidden = false;
}

export function clearNotice() {
  byId("notice").hidden = true;
}

/** @type {Set<object>} */
const waits = new Set();

/**
 * A bar for as long as some work lasts.
 * @param {string} doing
 * @param {(() => void) | undefined} cancel
 */
export function showWait(doing, cancel) {
  const box = byId("progress");
  const bar = /** @type {HTMLProgressElement} */ (box.children[1]);
  /** @type {{message: string, share: number | null}} */
  let latest = { message: doing, share: null };
  const wait = {
    /** @param {typeof latest} progress */
    update(progress) {
      latest = progress;
      if (waits.has(wait)) draw();
    },
    end() {
      clearTimeout(timer);
      waits.delete(wait);
      box.hidden = !waits.size;
    },
  };
  function draw() {
    box.children[0].textContent = `${asSentence(latest.message)}…`;
    if (latest.share === null) bar.removeAttribute("value");
    else bar.value = latest.share;
    byId("cancel").hidden = !cancel;
    byId("cancel").onclick = cancel ?? null;
    box.hidden = false;
  }
  const timer = setTimeout(() => waits.add(wait) && draw(), MILLISECONDS_UNTIL_A_BAR);
  return wait;
}
