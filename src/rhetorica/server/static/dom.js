// Building elements. A text always goes in as text, and never as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Attributes that are functions are listeners, and those that are false or missing are left out.
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} attributes
 * @param {Child[]} children
 */
export function make(name, attributes = {}, ...children) {
  const element = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value !== false && value !== undefined) element.setAttribute(key, String(value));
  }
  return fill(element, ...children);
}

/**
 * @template {Element} Kind
 * @param {Kind} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

/** @type {(id: string) => HTMLInputElement} */
export const byId = (id) => /** @type {any} */ (document.getElementById(id));

/**
 * A listener that passes over the second click of a double click. By then the first may have put
 * something else under the pointer.
 * @type {(click: (event: MouseEvent) => unknown) => (event: MouseEvent) => unknown}
 */
export const single = (click) => (event) => event.detail < 2 && click(event);

/** @type {(label: string, click: () => unknown, attributes?: Record<string, any>) => HTMLButtonElement} */
export const button = (label, click, attributes = {}) =>
  make("button", { type: "button", click: single(click), ...attributes }, label);

/** A menu or a box does nothing of itself on Enter. @type {(controls: HTMLElement[], confirm: () => unknown) => void} */
export function onEnter(controls, confirm) {
  for (const control of controls) {
    control.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      confirm();
    });
  }
}

/** The event that tells of a question to the user, which the keys that came early may answer. */
export const ASKING = "asking";
export const announceQuestion = () => queueMicrotask(() => dispatchEvent(new Event(ASKING)));

/** @type {(label: string, options: [string, string][], chosen?: string) => [HTMLElement, HTMLSelectElement]} */
export function menu(label, options, chosen) {
  const items = options.map(([value, text]) =>
    make("option", { value, selected: value === chosen }, text),
  );
  const select = make("select", {}, ...items);
  return [make("label", {}, label, select), select];
}

/**
 * A dialog with a Cancel button. It gives what `build` closes it with, or else undefined.
 * @template Answer
 * @param {string} title
 * @param {(close: (answer?: Answer) => void) => {body: Child[], buttons?: Child[]}} build
 * @returns {Promise<Answer | undefined>}
 */
export function dialog(title, build) {
  return new Promise((resolve) => {
    const box = make("dialog", { "aria-label": title, close: () => close() });
    /** @param {Answer} [answer] */
    function close(answer) {
      box.close();
      box.remove();
      resolve(answer);
    }
    const { body, buttons = [] } = build(close);
    const footer = make(
      "div",
      { class: "buttons" },
      button("Cancel", () => close()),
      ...buttons,
    );
    document.body.append(fill(box, make("h2", {}, title), ...body, footer));
    box.showModal();
    announceQuestion();
  });
}

/** @type {(share: number) => string} */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @type {(text: string, length: number) => string} */
export function shortened(text, length) {
  const characters = Array.from(text.slice(0, 2 * length + 2));
  return characters.length > length ? `${characters.slice(0, length).join("").trimEnd()}…` : text;
}
