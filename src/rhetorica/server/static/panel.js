// The panel beside the tree: what the selected node is, and what can be done to it.

import {
  addSignal,
  buttonFor,
  commands,
  makeNucleus,
  performAsShown,
  relabel,
  relationCommands,
  splitCommands,
  takeRelation,
  takeSplit,
} from "./commands.js";
import { button, make, percent, shortened, single } from "./dom.js";
import { relationMark } from "./outline.js";
import { meaningOf } from "./relations.js";
import { change } from "./session.js";
import { opened, state, subject } from "./state.js";
import { suggestions } from "./suggestions.js";
import { isSame, nameOf, nucleusOf, relationsOf } from "./tree.js";

const MOST_PARTS = 8;
/** @type {Record<string, string>} */
const PATTERNS = { NS: "nucleus first", SN: "satellite first", NN: "all nuclei" };

/** @type {(label: string, run: () => unknown, attributes?: Record<string, unknown>) => HTMLElement} */
const action = (label, run, attributes) => button(label, () => performAsShown(run), attributes);
/** @param {Command[]} some */
const buttons = (...some) =>
  make("div", { class: "buttons" }, ...some.map((command) => buttonFor(command)));

/** @param {boolean} hasKeys Whether the likeliest relations have theirs, or something else does. */
export function panel(hasKeys = true) {
  const [node, isOneEdu] = [subject(), state.selection[0] === state.selection[1]];
  const { attach, extend, group, list, ungroup, split, merge } = commands;
  return [
    make(
      "h2",
      {},
      `EDU${isOneEdu ? "" : "s"} ${nameOf(state.selection)}`,
      node && isOneEdu && make("small", {}, ` in ${nameOf(node.span)}`),
    ),
    ...(node ? relationSection(node, hasKeys) : unjoinedSection()),
    make("h3", {}, "Structure"),
    buttons(attach, extend, ...(isOneEdu ? [split, merge] : [group, list, ungroup])),
    ...(node ? divisionSection(node) : []),
    ...(opened().tree.at(state.selection) ? signalSection(node) : []),
  ];
}

function unjoinedSection() {
  const { confirm } = commands;
  const words =
    opened().tree.edus.length === 1
      ? "This text is one EDU, so it has no relations."
      : "Nothing joins this to its neighbours yet. Drag it onto the row that it supports.";
  return [
    make("p", { class: "faint" }, words),
    confirm.applies() &&
      make("div", { class: "buttons" }, buttonFor(confirm, { class: "primary" })),
  ];
}

/** @type {(node: TreeNode, hasKeys: boolean) => import("./dom.js").Child[]} */
function relationSection(node, hasKeys) {
  const { confirm, confirmAll, release, releaseAll, relation, swap } = commands;
  const sure =
    node.confidence === undefined ? "" : `The parser is ${percent(node.confidence)} sure.`;
  const offered = (suggestions()?.relations ?? []).map((found, rank) => {
    const pattern = ["NS", "SN"][nucleusOf(node) ?? 2] ?? "NN";
    const isCurrent = found.relation === relationsOf(node)[0] && found.nuclearity === pattern;
    const label = [
      make("bdi", {}, found.relation),
      " ",
      make("small", {}, PATTERNS[found.nuclearity]),
    ];
    return option(
      hasKeys && relationCommands[rank].keys[0],
      () => takeRelation(node, found),
      label,
      found.probability,
      isCurrent,
      meaningOf(found.relation)?.definition,
    );
  });
  return [
    make(
      "p",
      {},
      relationMark(node),
      " ",
      make("small", {}, node.level === "relation" ? "Pinned by you." : sure),
    ),
    make("p", { class: "faint" }, meaningOf(relationsOf(node)[0])?.definition),
    parts(node),
    make(
      "div",
      { class: "buttons" },
      node.level !== "relation" && buttonFor(confirm, { class: "primary" }),
      ...[relation, swap].map((command) => buttonFor(command)),
      ...[confirmAll, release, releaseAll].map((command) =>
        command.applies() ? buttonFor(command) : null,
      ),
    ),
    offered.length > 0 && make("h3", {}, "Likeliest relations"),
    ...offered,
  ];
}

/** @param {TreeNode} node */
function parts(node) {
  const hasSeveralSatellites = node.children.length > 2 && nucleusOf(node) !== null;
  const items = node.children
    .slice(0, hasSeveralSatellites ? undefined : MOST_PARTS)
    .map((part) => {
      const attributes = {
        class: `role ${part.role}`,
        title: `A ${part.role}. Make it the one nucleus`,
      };
      const gist =
        shortened(opened().tree.headOf(part).text, 70) + (part.children.length ? " …" : "");
      const own =
        hasSeveralSatellites &&
        part.role === "satellite" &&
        action(part.relation ?? "", () => relabel(node, part));
      return make(
        "li",
        {},
        action(part.role[0].toUpperCase(), () => makeNucleus(node, part), attributes),
        make("bdi", {}, gist),
        own,
        make("small", {}, nameOf(part.span)),
      );
    });
  const more = node.children.length - items.length;
  return make("ul", {}, ...items, more > 0 && make("li", { class: "faint" }, `and ${more} more`));
}

/** @param {TreeNode} node */
function divisionSection(node) {
  const splits = suggestions()?.splits ?? [];
  if (splits.length < 2) return [];
  const offered = splits.map((found, rank) => {
    const { after, probability } = found;
    const sides = `${nameOf([node.first, after])} | ${nameOf([after + 1, node.last])} `;
    const label = [
      sides,
      make(
        "small",
        {},
        "before ",
        make("bdi", {}, shortened(opened().tree.edus[after + 1].text, 32)),
      ),
    ];
    return option(
      splitCommands[rank].keys[0],
      () => takeSplit(node, found),
      label,
      probability,
      after === node.children[0].last,
    );
  });
  return [make("h3", {}, `Likeliest divisions of ${nameOf(node.span)}`), ...offered];
}

/** @type {(key: string | false, take: () => unknown, label: (Node | string)[], share: number, isCurrent: boolean, title?: string) => HTMLElement} */
const option = (key, take, label, share, isCurrent, title) =>
  make(
    "button",
    {
      type: "button",
      class: "option",
      title,
      "aria-pressed": String(isCurrent),
      click: single(() => performAsShown(take)),
    },
    key && make("kbd", {}, key),
    make("span", {}, ...label),
    make("small", {}, percent(share)),
  );

/** @param {TreeNode | undefined} node */
function signalSection(node) {
  const { tree } = opened();
  const own = /** @type {TreeNode} */ (tree.at(state.selection));
  /** @param {(signal: Signal) => unknown} isWanted */
  const signals = (isWanted) =>
    tree.signals.flatMap((signal) => {
      if (!isWanted(signal)) return [];
      const kind =
        signal.type === signal.subtype ? signal.type : `${signal.type}: ${signal.subtype}`;
      const words = make("mark", {}, shortened(signal.anchors.map(wordsAt).join(" "), 80));
      const remove = action("×", () => change({ edit: "RemoveSignal", signal }), {
        "aria-label": "Remove the signal",
      });
      return make("li", {}, make("bdi", {}, words, " ", make("small", {}, kind)), remove);
    });
  const carriers = [
    ...(node?.children ?? []),
    ...(own.relation === "span" || !own.relation ? [own] : []),
  ];
  const edges = tree.edges.filter((edge) => isSame(edge.source, own.span));
  return [
    make("h3", {}, "Signals and secondary edges"),
    make(
      "ul",
      {},
      ...signals(
        (signal) =>
          !signal.secondary_target && carriers.some(({ span }) => isSame(span, signal.source)),
      ),
      ...edges.flatMap(({ source, target, relation }) => [
        make(
          "li",
          {},
          make("bdi", {}, `↪ ${relation} → ${nameOf(target)}`),
          action("Its signal…", () => addSignal(own, source, target)),
          action("×", () => change({ edit: "SetEdge", source, target, relation: null }), {
            "aria-label": "Remove the edge",
          }),
        ),
        ...signals(
          (signal) => isSame(source, signal.source) && isSame(target, signal.secondary_target),
        ),
      ]),
    ),
    buttons(commands.signal, commands.edge),
  ];
}

/** @param {[number, number]} anchor */
function wordsAt([start, end]) {
  const touched = opened().tree.edus.filter((edu) => edu.start < end && start < edu.end);
  return touched
    .map((edu) =>
      Array.from(edu.text)
        .slice(Math.max(0, start - edu.start), end - edu.start)
        .join(""),
    )
    .join(" ");
}
