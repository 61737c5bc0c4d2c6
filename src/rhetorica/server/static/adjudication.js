// Stepping through two annotators' disagreements, and taking one side of each.

import { buttonFor, perform } from "./commands.js";
import { button, dialog, make, menu, onEnter, shortened, single } from "./dom.js";
import { roleMark } from "./outline.js";
import { panel } from "./panel.js";
import { request } from "./server.js";
import { change } from "./session.js";
import { opened, redraw, select, state } from "./state.js";
import { notify } from "./status.js";
import { isSame } from "./tree.js";

/**
 * @typedef {Sent["Take"]} Take
 * @typedef {Sent["Version"]} Side
 * @typedef {Sent["Disagreement"]} Dispute
 */

/** @type {Sent["Adjudication"] & {open: object, names: string[], place: number, taken: Set<Side>} | null} */
let current = null;

export const isAdjudicating = () => current !== null && current.open === state.open;
const ongoing = () => /** @type {NonNullable<typeof current>} */ (current);

export async function startAdjudicating() {
  const { key, revision, version, tree } = opened();
  const [{ stored }, own] = [revision, state.setup.owner?.annotator];
  const annotators = await request("Annotators", { key, stored });
  if (annotators.length < 2) return notify("fewer than two annotators have worked on this text.");
  const others = annotators.filter((name) => name !== own);
  const usual = others.length > 1 ? others : annotators;
  // A tree that has the adjudicator's decisions is not overruled unasked. A source's tree is.
  const marks = tree.signals.length + tree.edges.length;
  const hasOwnWork = Boolean(version) && (marks > 0 || tree.nodes.some((node) => node.level));
  const afresh = make("input", { type: "checkbox", checked: !hasOwnWork });
  /** @type {[string, string] | undefined} */
  const names = await dialog("Adjudicate", (close) => {
    const options = annotators.map((name) => /** @type {[string, string]} */ ([name, name]));
    const menus = ["One annotator", "The other"].map((label, side) =>
      menu(label, options, usual[side]),
    );
    const [one, other] = menus.map(([, select]) => select);
    // To choose the other side's annotator changes the sides over.
    /** @type {[string, string]} */
    let sides = [one.value, other.value];
    for (const select of [one, other])
      select.addEventListener("change", () => {
        if (one.value === other.value) [other.value, one.value] = sides;
        sides = [one.value, other.value];
      });
    const choice = make("label", {}, afresh, " Unpin my tree, and start from what they agree on");
    const note = make("p", { class: "faint" }, `What you take goes into your own tree, as ${own}.`);
    const compare = () => close(sides);
    const start = button("Compare", compare, { class: "primary" });
    onEnter([one, other, afresh], compare);
    return {
      body: [...menus.map(([label]) => label), hasOwnWork && choice, note],
      buttons: [start],
    };
  });
  if (!names) return;
  const found = await request("Disagreements", { key, stored, annotators: names });
  if (afresh.checked) await change({ ...found.agreed.take, afresh: true });
  current = { open: opened(), names, ...found, place: 0, taken: new Set() };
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

/** Gives a test of whether the user's tree has all that an edit would take, pinned. */
function holding() {
  const { tree } = opened();
  const gapAt = new Map(
    [...tree.edus.map(({ start }) => start), tree.length].map((offset, gap) => [offset, gap]),
  );
  /** @type {(offsets: number[]) => Span} */
  const spanAt = (offsets) => [
    gapAt.get(offsets[0]) ?? -1,
    (gapAt.get(offsets[offsets.length - 1]) ?? -1) - 1,
  ];
  /** @type {(source: Span, target: Span) => Edge | undefined} */
  const edgeAt = (source, target) =>
    tree.edges.find(
      (edge) => isSame(edge.source, spanAt(source)) && isSame(edge.target, spanAt(target)),
    );
  /** @param {Take["pins"][number]} pin */
  function isPinned({ gaps, roles, relations }) {
    const node = tree.at(spanAt(gaps));
    if (!node || gaps.length === 2) return node;
    return (
      (relations.length ? node.level === "relation" : node.level) &&
      node.children.length === gaps.length - 1 &&
      node.children.every(
        ({ first, role, relation }, part) =>
          first === gapAt.get(gaps[part]) &&
          (!roles || roles[part] === role[0].toUpperCase()) &&
          (!relations.length || relations[part] === relation),
      )
    );
  }
  return (/** @type {Take} */ { edus, pins, edges, cleared }) =>
    edus.every((edu) => tree.at(spanAt(edu))?.children.length === 0) &&
    pins.every(isPinned) &&
    edges.every(({ source, target, relation }) => edgeAt(source, target)?.relation === relation) &&
    (edges.length > 0 || !cleared.some((ends) => edgeAt(...ends)));
}

/** A side with no relation, such as one with no edge, may fit the tree by mere default. */
function isChosen(/** @type {Side} */ side) {
  const { pins, edges } = side.kept ?? side.take;
  const hasRelation = edges.length > 0 || pins.some(({ relations }) => relations.length);
  return hasRelation || ongoing().taken.has(side);
}

/**
 * Whether the user has pinned all the relations of a region, or drawn the edge, in whatever way.
 * @param {Dispute} disagreement
 */
function isDecided({ start, end, sides }) {
  const [{ tree }, { cleared, blocks }] = [opened(), sides[0].take];
  const gap = (/** @type {number} */ edu) => tree.edus[edu]?.start ?? tree.length;
  /** @type {(span: Span, offsets: Span) => boolean} */
  const covers = ([first, last], [from, to]) => gap(first) === from && gap(last + 1) === to;
  if (cleared.length) {
    const [[source, target]] = cleared;
    return tree.edges.some((edge) => covers(edge.source, source) && covers(edge.target, target));
  }
  const isDisputed = (/** @type {number} */ at) =>
    start < at && at < end && !blocks.some(([from, to]) => from < at && at < to);
  const dividing = tree.nodes.filter(({ children }) =>
    children.some(({ first }, part) => part > 0 && isDisputed(gap(first))),
  );
  return dividing.length > 0 && dividing.every(({ level }) => level === "relation");
}

/** @type {(disagreement: Dispute, side: number) => Promise<void>} */
async function take(disagreement, side) {
  const { disagreements, taken } = ongoing();
  await change(disagreement.sides[side].take);
  taken.delete(disagreement.sides[1 - side]);
  taken.add(disagreement.sides[side]);
  goTo(Math.min(disagreements.indexOf(disagreement) + 1, disagreements.length - 1));
}

/** @type {(side: number) => Command} */
const taking = (side) => ({
  label: "Take this",
  keys: [String(side + 1)],
  applies: () => ongoing().disagreements.length,
  run: () => take(ongoing().disagreements[ongoing().place], side),
});

/** @type {Command[]} */
export const adjudicationCommands = [
  taking(0),
  taking(1),
  { label: "Previous", keys: ["P"], repeats: true, run: () => goTo(ongoing().place - 1) },
  { label: "Next", keys: ["N"], repeats: true, run: () => goTo(ongoing().place + 1) },
  { label: "Take all that they agree on", keys: ["0"], run: () => change(ongoing().agreed.take) },
  {
    label: "Close",
    keys: ["Escape"],
    run() {
      current = null;
      redraw();
    },
  },
];

/** @param {Side} side */
function rowsOf({ rows, take }) {
  if (!rows.length) return [make("li", { class: "faint" }, "No secondary edge")];
  const items = rows.slice(rows[0].text === null ? 1 : 0).map(({ depth, role, relation, text }) => {
    const name = relation && relation !== "span" && make("b", {}, relation, " ");
    const style = `padding-inline-start:${Math.min(8, Math.max(0, depth - 1)) * 14}px`;
    const isEnd = role === "from" || role === "to";
    const words = text && (isEnd ? `${role} “${shortened(text, 110)}”` : shortened(text, 110));
    return make("li", { style }, !isEnd && roleMark(role), make("bdi", {}, name, words));
  });
  return take.edges.length ? [make("li", { class: "faint" }, "A secondary edge"), ...items] : items;
}

export function adjudicationPanel() {
  const [{ names, agreed, disagreements, place }, has] = [ongoing(), holding()];
  const holds = (/** @type {Side} */ side) => isChosen(side) && has(side.kept ?? side.take);
  const isOwn = (/** @type {Dispute} */ each) => !each.sides.some(holds) && isDecided(each);
  const settled = disagreements.filter((each) => each.sides.some(holds) || isDecided(each)).length;
  const sides = (disagreements[place]?.sides ?? []).map((side, index) => {
    const extent = side.kept ? "taken, but for relations that are not on offer" : "in your tree";
    const status = holds(side) && make("span", { class: "pin" }, ` ✓ ${extent}`);
    // A click takes the side that it was on, wherever an earlier one has led meanwhile.
    const run = () => isAdjudicating() && take(disagreements[place], index);
    const heading = make("p", {}, make("b", {}, names[index]), status);
    return make(
      "div",
      { class: `side ${holds(side) ? "taken" : ""}` },
      heading,
      make("ul", {}, ...rowsOf(side)),
      buttonFor(adjudicationCommands[index], { click: single(() => perform({ run })) }),
    );
  });
  const title = disagreements.length
    ? `Disagreement ${place + 1} of ${disagreements.length}`
    : "They agree on everything";
  return [
    make("h2", {}, title, disagreements.length > 0 && make("small", {}, ` · ${settled} settled`)),
    !has(agreed.kept ?? agreed.take) && make("p", {}, "Your tree differs from what they agree on."),
    ...sides,
    disagreements.length > 0 &&
      isOwn(disagreements[place]) &&
      make("p", { class: "pin" }, "✓ Settled by your own edit"),
    make(
      "div",
      { class: "buttons" },
      ...adjudicationCommands.slice(2).map((command) => buttonFor(command)),
    ),
    make("hr"),
    ...panel(false),
  ];
}
