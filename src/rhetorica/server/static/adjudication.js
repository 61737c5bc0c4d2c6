// Stepping through two annotators' disagreements, and taking one side of each.

import { buttonFor } from "./commands.js";
import { button, dialog, make, menu, shortened } from "./dom.js";
import { roleMark } from "./outline.js";
import { request } from "./server.js";
import { change } from "./session.js";
import { opened, redraw, select, state } from "./state.js";
import { notify } from "./status.js";

/** @type {{open: object, names: string[], agreed: Take, disagreements: Disagreement[], place: number} | null} */
let current = null;

export const isAdjudicating = () => current !== null && current.open === state.open;
const ongoing = () => /** @type {NonNullable<typeof current>} */ (current);

export async function startAdjudicating() {
  const { key, revision } = opened();
  /** @type {string[]} */
  const annotators = await request("Annotators", { key });
  if (annotators.length < 2) return notify("fewer than two annotators have worked on this text.");
  const others = annotators.filter((name) => name !== state.setup.annotator);
  const usual = others.length > 1 ? others : annotators;
  /** @type {string[] | undefined} */
  const names = await dialog("Adjudicate", (close) => {
    const options = annotators.map((name) => /** @type {[string, string]} */ ([name, name]));
    const menus = ["One annotator", "The other"].map((label, side) =>
      menu(label, options, usual[side]),
    );
    const note = make(
      "p",
      { class: "faint" },
      `What you take goes into your own tree, as ${state.setup.annotator}.`,
    );
    const start = button("Compare", () => close(menus.map(([, select]) => select.value)), {
      class: "primary",
    });
    return { body: [...menus.map(([label]) => label), note], buttons: [start] };
  });
  if (!names) return;
  const found = await request("Disagreements", { key, stored: revision.stored, annotators: names });
  // A tree that already has the adjudicator's decisions is not overruled unasked.
  if (!opened().version) await change(found.agreed);
  current = { open: opened(), names, ...found, place: 0 };
  state.exploring = false;
  goTo(0);
}

/** @param {number} place */
function goTo(place) {
  const { disagreements } = ongoing();
  if (!disagreements.length) return redraw();
  ongoing().place = (place + disagreements.length) % disagreements.length;
  const [{ start, end }, { tree }] = [disagreements[ongoing().place], opened()];
  const first = Math.max(
    0,
    tree.edus.findLastIndex((edu) => edu.start <= start),
  );
  select(
    tree.around([first, tree.edus.findLastIndex((edu) => edu.start < end)])?.span ?? [first, first],
  );
}

/** Gives a test of whether the user's tree has all of one side, pinned. */
function holding() {
  const { tree } = opened();
  const gapAt = new Map(
    [...tree.edus.map(({ start }) => start), tree.length].map((offset, gap) => [offset, gap]),
  );
  /** @param {number[]} offsets */
  const nodeAt = (offsets) =>
    tree.at([gapAt.get(offsets[0]) ?? -1, (gapAt.get(offsets[offsets.length - 1]) ?? -1) - 1]);
  return (/** @type {Version} */ { take }) =>
    take.edus.every((edu) => nodeAt(edu)?.children.length === 0) &&
    take.pins.every(({ gaps, roles, relations }) => {
      const node = nodeAt(gaps);
      return (
        node?.level &&
        node.children.length === gaps.length - 1 &&
        node.children.every(
          ({ first, role, relation }, part) =>
            first === gapAt.get(gaps[part]) &&
            (!roles || roles[part] === role[0].toUpperCase()) &&
            (!relations.length || relations[part] === relation),
        )
      );
    });
}

/** @type {(side: number) => Command} */
const taking = (side) => ({
  label: "Take this",
  keys: [String(side + 1)],
  applies: () => ongoing().disagreements.length,
  async run() {
    await change(ongoing().disagreements[ongoing().place].sides[side].take);
    goTo(Math.min(ongoing().place + 1, ongoing().disagreements.length - 1));
  },
});

/** @type {Command[]} */
export const adjudicationCommands = [
  taking(0),
  taking(1),
  { label: "Previous", keys: ["P"], run: () => goTo(ongoing().place - 1) },
  { label: "Next", keys: ["N"], run: () => goTo(ongoing().place + 1) },
  { label: "Take all that they agree on", keys: ["0"], run: () => change(ongoing().agreed) },
  {
    label: "Close",
    keys: ["Escape"],
    run() {
      current = null;
      redraw();
    },
  },
];

export function adjudicationPanel() {
  const [{ names, disagreements, place }, holds] = [ongoing(), holding()];
  const settled = disagreements.filter(({ sides }) => sides.some(holds)).length;
  const sides = (disagreements[place]?.sides ?? []).map((side, index) => {
    const rows = side.rows
      .slice(side.rows.length > 1 ? 1 : 0)
      .map(({ depth, role, relation, text }) => {
        const name = relation && relation !== "span" && make("b", {}, relation, " ");
        const style = `padding-inline-start:${Math.min(8, Math.max(0, depth - 1)) * 14}px`;
        return make(
          "li",
          { style },
          roleMark(role),
          make("bdi", {}, name, text && shortened(text, 110)),
        );
      });
    const status = holds(side) && make("span", { class: "pin" }, " ✓ in your tree");
    const heading = make("p", {}, make("b", {}, names[index]), status);
    return make(
      "div",
      { class: `side ${holds(side) ? "taken" : ""}` },
      heading,
      make("ul", {}, ...rows),
      buttonFor(adjudicationCommands[index]),
    );
  });
  const title = disagreements.length
    ? `Disagreement ${place + 1} of ${disagreements.length}`
    : "They agree on everything";
  return [
    make("h2", {}, title, disagreements.length > 0 && make("small", {}, ` · ${settled} settled`)),
    ...sides,
    make(
      "div",
      { class: "buttons" },
      ...adjudicationCommands.slice(2).map((command) => buttonFor(command)),
    ),
  ];
}
