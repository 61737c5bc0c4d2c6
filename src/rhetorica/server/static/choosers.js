// Dialogs for choosing some words.

import { button, dialog, make, menu, single } from "./dom.js";
import { opened, state } from "./state.js";

const UNSPACED =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}]/u;
const IN_A_WORD = /^[\p{L}\p{N}'’]/u;

/** Words, marks and spaces. In a script with no spaces, each character stands alone. @param {Edu} edu */
function piecesOf({ text, start }) {
  /** @type {{text: string, start: number, end: number, isWord: boolean}[]} */
  const pieces = [];
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    const before = pieces.at(-1);
    const isWord = IN_A_WORD.test(segment) && !UNSPACED.test(segment);
    const from = before?.end ?? start;
    const end = from + Array.from(segment).length;
    if (isWord && before?.isWord) Object.assign(before, { text: before.text + segment, end });
    else pieces.push({ text: segment, start: from, end, isWord });
  }
  return pieces;
}

/**
 * A button for each word, with the arrow keys between them.
 * @type {(edus: Edu[], kind: string, click: (word: HTMLElement) => void) => HTMLElement}
 */
function wordButtons(edus, kind, click) {
  const parts = edus.flatMap((edu) => [
    ...piecesOf(edu).map(({ text, start, end }) =>
      text.trim()
        ? button(text, () => {}, { tabindex: -1, "data-start": start, "data-end": end })
        : " ",
    ),
    " ",
  ]);
  const words = parts.filter((part) => typeof part !== "string");
  const direction = opened().tree.rightToLeft ? -1 : 1;
  /** @type {Record<string, number>} */
  const steps = { ArrowRight: direction, ArrowLeft: -direction, ArrowDown: 10, ArrowUp: -10 };
  for (const word of words)
    word.addEventListener(
      "click",
      single(() => click(word)),
    );
  if (kind === "cutting") words[0].disabled = true;
  const usable = words.filter((word) => !word.disabled);
  if (usable.length) usable[0].tabIndex = 0;
  /** @param {KeyboardEvent} event */
  function keydown(event) {
    if (!(event.key in steps)) return;
    event.preventDefault();
    const place = usable.indexOf(/** @type {any} */ (event.target)) + steps[event.key];
    usable[Math.max(0, Math.min(usable.length - 1, place))].focus();
  }
  return make(
    "div",
    { id: "words", class: `scrolling ${kind}`, dir: direction < 0 ? "rtl" : "ltr", keydown },
    ...parts,
  );
}

/** The offset at which a new EDU is to start. @type {(edu: Edu) => Promise<number | undefined>} */
export const chooseCut = (edu) =>
  dialog("Split the EDU", (close) => ({
    body: [
      make("p", { class: "faint" }, "Choose the word that starts the new EDU."),
      wordButtons([edu], "cutting", (word) => close(Number(word.dataset.start))),
    ],
  }));

/** @type {(edus: Edu[], usual: string) => Promise<Omit<Signal, "source"> | undefined>} */
export const chooseSignal = (edus, usual) =>
  dialog("Mark a signal", (close) => {
    const kinds = Object.entries(state.setup.signalTypes).flatMap(([type, subtypes]) =>
      subtypes.map(
        (subtype) =>
          /** @type {[string, string]} */ ([
            `${type}/${subtype}`,
            type === subtype ? type : `${type}: ${subtype}`,
          ]),
      ),
    );
    const [kindMenu, kind] = menu(
      "Its kind (dm is a discourse marker, such as because)",
      kinds,
      `${usual}/${usual}`,
    );
    const words = wordButtons(edus, "", (word) => {
      word.ariaPressed = String(word.ariaPressed !== "true");
    });
    function add() {
      const [type, subtype] = kind.value.split("/");
      const chosen = /** @type {HTMLElement[]} */ ([
        ...words.querySelectorAll("[aria-pressed=true]"),
      ]);
      close({
        type,
        subtype,
        anchors: chosen.map(({ dataset }) => [Number(dataset.start), Number(dataset.end)]),
      });
    }
    // Space marks a word, and Enter ends.
    words.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      if (!words.querySelector("[aria-pressed=true]"))
        /** @type {HTMLElement} */ (event.target).click();
      add();
    });
    const hint = make("p", { class: "faint" }, "Choose its words, if it has any.");
    return {
      body: [hint, words, kindMenu],
      buttons: [button("Add the signal", add, { class: "primary" })],
    };
  });
