// Asking how a file is to be read, where the server cannot tell.

import { button, dialog, fill, make, menu, onEnter } from "./dom.js";
import { Problem } from "./problems.js";
import { asSentence } from "./status.js";

/**
 * @typedef {Taken["Choice"]} Choice
 * @typedef {Sent["Question"]} Question
 */

/** Each question's title, and the label of its menu. */
const WORDS = {
  encoding: (/** @type {string} */ file) => [
    `How was ${file} saved?`,
    "Choose the one with which the text looks right.",
  ],
  text_field: (/** @type {string} */ file) => [
    `Which column of ${file} has the texts?`,
    "The column",
  ],
  format: (/** @type {string} */ file) => [`What kind of file is ${file}?`, "Read it as"],
};

/** @param {unknown} error */
export const raisesQuestion = (error) =>
  error instanceof Problem && Object.keys(error.options).some((option) => option in WORDS);

/**
 * Try until the file is read, asking whatever the server wants to know.
 * @template Each
 * @param {(choice: Choice) => Promise<Each[] | Question>} attempt
 * @param {() => unknown} startAgain What the notice offers if the user gives up, or an answer fails.
 * @param {(question: Question) => boolean} mayAsk
 */
export async function untilRead(attempt, startAgain, mayAsk = () => true) {
  /** @type {Choice} */
  let choice = {};
  /** @param {Problem} problem */
  const withWayOn = (problem) =>
    Object.assign(problem, { controls: [button("Choose how to read it…", startAgain)] });
  for (;;) {
    const found = await attempt(choice).catch((error) => {
      throw error instanceof Problem && Object.keys(choice).length ? withWayOn(error) : error;
    });
    if (Array.isArray(found)) return found;
    const { option, said } = found;
    const value = mayAsk(found) && (await ask(found, option in choice));
    if (!value) throw withWayOn(new Problem(said.problem, said.type, said.options));
    choice = { ...choice, [option]: option === "text_field" ? [value] : value };
  }
}

/** @type {(question: Question, isAskedAgain: boolean) => Promise<string | undefined>} */
function ask(question, isAskedAgain) {
  const { answers, withoutHeader, said } = question;
  const [title, label] = WORDS[question.option](question.file);
  return dialog(title, (close) => {
    const [choosing, select] = menu(label, []);
    const header = make("input", { type: "checkbox", checked: question.hasHeader });
    const preview = make("div", { id: "preview", class: "scrolling", "aria-live": "polite" });
    const done = () => close(select.value);
    const opening = button("Open", done, { class: "primary" });
    const offered = () => (header.checked ? answers : withoutHeader);

    /** @param {number} place */
    function offer(place) {
      fill(select, ...offered().map(({ value, label }) => make("option", { value }, label)));
      select.selectedIndex = Math.max(0, Math.min(place, select.length - 1));
      show();
    }
    function show() {
      const texts = offered()[select.selectedIndex]?.preview ?? [];
      const isColumn = question.option === "text_field";
      const nothing = make("p", { class: "faint" }, "Its first rows are empty.");
      fill(preview, ...texts.map((text) => make("p", { dir: "auto" }, text)));
      if (!texts.length) preview.append(nothing);
      preview.hidden = !texts.length && !isColumn;
    }
    header.addEventListener("change", () => offer(select.selectedIndex));
    select.addEventListener("change", show);
    onEnter([select, header], done);
    offer(offered().findIndex(({ value }) => value === question.likeliest));
    // The title says why it asks, unless an answer has failed or the cause is another.
    const needsReason = isAskedAgain || !(question.option in said.options);
    return {
      body: [
        needsReason && make("p", { class: "damaged" }, asSentence(said.problem)),
        choosing,
        withoutHeader.length > 0 && make("label", {}, header, " The first row names the columns"),
        preview,
      ],
      buttons: [opening],
    };
  });
}
