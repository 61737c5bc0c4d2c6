// The dialog for choosing a relation.

import { button, dialog, fill, make, single } from "./dom.js";
import { opened, state } from "./state.js";

const MOST_SLIPS = 2;

/** @param {string} name */
export const meaningOf = (name) =>
  Object.hasOwn(state.setup.meanings, name) ? state.setup.meanings[name] : undefined;

/** @param {string} name */
const folded = (name) => name.normalize().toLowerCase();

/**
 * Those that have what was typed: the very name first, then those that begin with it.
 * @type {(typed: string, current?: RelationType) => RelationType[]}
 */
function matching(typed, current) {
  const wanted = folded(typed);
  /** @param {RelationType} kind */
  const rank = ({ name, multinuclear }) =>
    [
      name === typed && multinuclear === current?.multinuclear,
      name === typed,
      folded(name) === wanted,
      // GUM's names begin with their class, which nobody types.
      folded(name).endsWith(`-${wanted}`),
      `-${folded(name)}`.includes(`-${wanted}`),
      true,
    ].indexOf(true);
  return opened()
    .tree.inventory.filter(({ name }) => folded(name).includes(wanted))
    .sort((one, other) => rank(one) - rank(other) || one.name.length - other.name.length);
}

/** How many letters must be added, dropped or changed. @type {(one: string, other: string) => number} */
function slips(one, other) {
  let row = Array.from({ length: other.length + 1 }, (_, at) => at);
  for (const letter of one.split("")) {
    const next = [row[0] + 1];
    for (let at = 0; at < other.length; at++)
      next.push(Math.min(next[at] + 1, row[at + 1] + 1, row[at] + Number(letter !== other[at])));
    row = next;
  }
  return row[other.length];
}

/** The relation that a slip of the fingers may have been meant for. @param {string} typed */
function likeliest(typed) {
  const scored = opened().tree.inventory.map((kind) => {
    const names = [kind.name, ...kind.name.split("-")];
    return { kind, count: Math.min(...names.map((name) => slips(folded(typed), folded(name)))) };
  });
  const [best] = scored.sort((one, other) => one.count - other.count);
  return best?.count <= Math.min(MOST_SLIPS, (typed.length - 1) / 2) ? best.kind : undefined;
}

/** Cancel has the focus, so a second Enter adds nothing. @type {(kind: RelationType) => Promise<RelationType | undefined>} */
function askAbout(kind) {
  const [near, isFixed] = [likeliest(kind.name), state.setup.fixedInventory];
  const shape = kind.multinuclear ? "between nuclei" : "of a satellite";
  const question = isFixed
    ? " is not one of the project's relations. To add it, write it in their sheet and start Rhetorica again."
    : ` is not one of this text's relations. Add it, as a relation ${shape}?`;
  return dialog("A new relation?", (close) => ({
    body: [make("p", {}, "“", make("bdi", {}, kind.name), "”", question)],
    buttons: [
      near && button(`Use “${near.name}”`, () => close(near)),
      !isFixed && button("Add the relation", () => close(kind), { class: "primary" }),
    ],
  }));
}

/**
 * One of the document's relations or, if the user types one and stands by it, a new one.
 * @type {(title: string, current?: RelationType) => Promise<RelationType | undefined>}
 */
export function chooseRelation(title, current) {
  const { inventory, colours } = opened().tree;
  return dialog(title, (close) => {
    const list = make("div", {
      id: "relations",
      class: "scrolling",
      role: "listbox",
      "aria-label": "Relations",
    });
    const meaning = make("div", { id: "meaning" });
    /** @type {RelationType[]} */
    let shown = [];
    let place = 0;

    /** @param {RelationType} kind */
    async function choose(kind) {
      const chosen = inventory.includes(kind) ? kind : await askAbout(kind);
      if (chosen) close(chosen);
      else search.focus();
    }

    /** @param {number} next */
    function point(next) {
      place = Math.max(0, Math.min(shown.length - 1, next));
      for (const [index, option] of [...list.children].entries())
        option.ariaSelected = String(index === place);
      search.setAttribute("aria-activedescendant", `relation-${place}`);
      const { definition, example } = meaningOf(shown[place]?.name) ?? {};
      fill(meaning, make("p", {}, definition), make("p", { class: "faint" }, example));
      list.children[place]?.scrollIntoView({ block: "nearest" });
    }

    /** @type {(kind: RelationType, index: number) => HTMLElement} */
    function optionFor(kind, index) {
      const isNew = !inventory.includes(kind);
      const note = [isNew && "a new relation", kind.multinuclear && "all nuclei"];
      const attributes = {
        id: `relation-${index}`,
        role: "option",
        style: `--hue:${colours.get(kind.name) ?? "#fff"}`,
        click: single(() => choose(kind)),
        // A list that moves under a resting pointer must not change what Enter takes.
        mousemove: (/** @type {MouseEvent} */ { movementX, movementY }) =>
          (movementX || movementY) && point(index),
      };
      const remark = make("small", {}, note.filter(Boolean).join(", "));
      return make("div", attributes, make("bdi", {}, kind.name), " ", remark);
    }

    const typed = () => search.value.trim().replace(/\s+/g, " ");

    function narrow() {
      const name = typed();
      const known = name ? matching(name, current) : inventory;
      const mayAdd =
        name && !state.setup.fixedInventory && !known.some((k) => folded(k.name) === folded(name));
      const added = mayAdd ? [false, true].map((multinuclear) => ({ name, multinuclear })) : [];
      shown = [...known, ...added];
      fill(list, ...shown.map(optionFor));
      /** @param {RelationType} kind */
      const isCurrent = (kind) =>
        kind.name === current?.name && kind.multinuclear === current.multinuclear;
      point(name ? 0 : shown.findIndex(isCurrent));
      if (!shown.length) fill(meaning, make("p", {}, "The project has no such relation."));
    }

    /** @param {KeyboardEvent} event */
    function keydown(event) {
      // Enter also ends a word in an input method.
      if (event.isComposing) return;
      if (event.key === "ArrowDown" || event.key === "ArrowUp")
        point(place + (event.key === "ArrowUp" ? -1 : 1));
      else if (event.key !== "Enter") return;
      else if (!event.repeat) choose(shown[place] ?? { name: typed(), multinuclear: false });
      event.preventDefault();
    }
    const labels = { "aria-label": "Find a relation", placeholder: "Type to find a relation" };
    const search = make("input", {
      type: "text",
      role: "combobox",
      "aria-controls": "relations",
      maxlength: 200,
      ...labels,
      input: narrow,
      keydown,
    });
    queueMicrotask(narrow);
    return { body: [search, list, meaning] };
  });
}
