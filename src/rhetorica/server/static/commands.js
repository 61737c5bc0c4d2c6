// What the user can do to a tree. Each command has both a button and a key.

import { chooseCut, chooseSignal } from "./choosers.js";
import { announceQuestion, button, byId, make } from "./dom.js";
import { cancelChange, isChanging } from "./helper.js";
import { focusOnText } from "./opening.js";
import { showEarly } from "./outline.js";
import { chooseRelation } from "./relations.js";
import { canUndo, change, redo, save, undo } from "./session.js";
import { inTurn, opened, redraw, select, state, subject } from "./state.js";
import { clearNotice, notify } from "./status.js";
import { awaitedSuggestions } from "./suggestions.js";
import { isSame, isUndecided, isWithin, nameOf, nucleusOf, relationsOf } from "./tree.js";

// A signal far from where its relation's parts meet is rare, and all of a book would not fit.
const EDUS_BESIDE_A_SIGNAL = 40;

const selected = () => opened().tree.at(state.selection);
const theSubject = () => /** @type {TreeNode} */ (subject());
const isOneEdu = () => state.selection[0] === state.selection[1];

/** A second node, by a click or by the arrows and Enter. @type {(prompt: string) => Promise<Span | undefined>} */
const pick = (prompt) =>
  new Promise((resolve) => {
    /** @param {Span} [span] */
    function done(span) {
      state.picking = null;
      state.cursor = state.anchor;
      redraw();
      resolve(span);
    }
    state.picking = { prompt, done };
    redraw();
    byId("outline").focus();
    announceQuestion();
  });

/** @type {(satellite: Span, nucleus: Span) => Promise<void>} */
async function attach(satellite, nucleus) {
  const span = /** @type {Span} */ ([
    Math.min(satellite[0], nucleus[0]),
    Math.max(satellite[1], nucleus[1]),
  ]);
  await change({ edit: "Attach", satellite, nucleus }, span);
  await labelIfOpen();
}

/** @type {(satellite: Span, nucleus: Span) => void} */
export const attachDropped = (satellite, nucleus) =>
  performAsShown(() => attach(satellite, nucleus));

async function labelIfOpen() {
  const node = subject();
  if (node && isUndecided(node)) await relabel(node);
}

/** With a `part`, only that satellite. @type {(node: TreeNode, part?: TreeNode) => Promise<void>} */
export async function relabel(node, part) {
  const own = nucleusOf(node);
  const current = { name: part?.relation ?? relationsOf(node)[0], multinuclear: own === null };
  const kind = await chooseRelation(`The relation of ${nameOf(node.span)}`, current);
  if (!kind) return;
  const nucleus = kind.multinuclear ? null : node.children[own ?? 0].span;
  await change({ edit: "Label", span: node.span, nucleus, relation: kind.name, part: part?.span });
}

/** @type {(node: TreeNode, nucleus: TreeNode) => Promise<void>} */
export async function makeNucleus(node, nucleus) {
  await change({ edit: "Label", span: node.span, nucleus: nucleus.span });
  await labelIfOpen();
}

/** @type {(node: TreeNode, source: Span, target?: Span) => Promise<void>} */
export async function addSignal(node, source, target) {
  const ends = [node.span, target ?? node.span].flat();
  const near = target ? source[0] : source[0] > node.first ? source[0] : source[1];
  const first = Math.max(Math.min(...ends), near - EDUS_BESIDE_A_SIGNAL);
  const last = Math.min(Math.max(...ends), near + EDUS_BESIDE_A_SIGNAL);
  const found = await chooseSignal(
    opened().tree.edus.slice(first, last + 1),
    target ? "orphan" : "dm",
  );
  if (found)
    await change({ edit: "AddSignal", signal: { ...found, source, secondary_target: target } });
}

/** The selected part, if that is a satellite. */
function selectedSatellite() {
  const own = selected();
  return own?.role === "satellite" && own.parent === subject() ? own : undefined;
}

/** The part that carries the relation: the selected one, or a satellite, or the last nucleus. */
function signalled() {
  const parts = theSubject().children.filter(({ relation }) => relation !== "span");
  return (parts.find(({ span }) => isSame(span, state.selection)) ?? parts[parts.length - 1]).span;
}

/**
 * A suggestion is about the node's first part and the rest together.
 * @type {(node: TreeNode, found: Suggestions["relations"][number]) => Promise<void>}
 */
export function takeRelation({ span, children }, { nuclearity, relation }) {
  if (nuclearity === "NN") return change({ edit: "Label", span, nucleus: null, relation });
  const after = children[0].last;
  /** @type {Span} */
  const nucleus = nuclearity === "NS" ? [span[0], after] : [after + 1, span[1]];
  return change({ edit: "Label", span, nucleus, relation, after });
}

/** @type {(node: TreeNode, found: Suggestions["splits"][number]) => Promise<void>} */
export const takeSplit = ({ span }, { after }) => change({ edit: "Divide", span, after }, span);

/** Those that Next has shown since the last edit, so that one can pass over a node. */
let passed = { tree: {}, nodes: new Set() };

/** A text of one EDU has no node to pin. It is done once it is saved. */
const isUnsavedEdu = () => opened().tree.edus.length === 1 && !opened().version;

function next() {
  const { tree } = opened();
  if (isUnsavedEdu()) return save();
  if (passed.tree !== tree) passed = { tree, nodes: new Set() };
  const left = tree.open();
  if (left.every((node) => passed.nodes.has(node))) passed.nodes.clear();
  const node = left.find((other) => !passed.nodes.has(other));
  if (!node) return notify("every node of this text is pinned.");
  passed.nodes.add(node);
  select(node.span);
}

/** @satisfies {Record<string, Command>} */
export const commands = {
  undo: {
    label: "Undo",
    keys: ["Ctrl+Z"],
    repeats: true,
    applies: () => isChanging() || canUndo(),
    run: () => (isChanging() ? cancelChange() : undo()),
  },
  redo: {
    label: "Redo",
    keys: ["Ctrl+Y", "Ctrl+Shift+Z"],
    repeats: true,
    applies: () => opened().future.length,
    run: redo,
  },
  next: { label: "Next", keys: ["N"], repeats: true, run: next },
  confirm: {
    label: "Confirm",
    keys: ["Enter"],
    vouches: true,
    applies: () =>
      subject() ? theSubject().level !== "relation" && !isUndecided(theSubject()) : isUnsavedEdu(),
    run: () => (subject() ? change({ edit: "Confirm", span: theSubject().span }) : save()),
  },
  confirmAll: {
    label: "Confirm all below",
    keys: ["Shift+Enter"],
    vouches: true,
    applies: () =>
      !isOneEdu() &&
      opened()
        .tree.open()
        .some((node) => isWithin(node.span, state.selection)),
    run: () => change({ edit: "Confirm", span: state.selection, below: true }),
  },
  release: {
    label: "Unpin",
    keys: ["Backspace", "Delete"],
    applies: () => subject()?.level,
    run: () => change({ edit: "Release", span: theSubject().span }),
  },
  releaseAll: {
    label: "Unpin all below",
    keys: ["Shift+Backspace", "Shift+Delete"],
    applies: () =>
      opened().tree.nodes.some((node) => node.level && isWithin(node.span, state.selection)),
    run: () => change({ edit: "Release", span: state.selection, below: true }),
  },
  relation: {
    label: "Relation…",
    keys: ["R"],
    applies: subject,
    run: () => relabel(theSubject(), selectedSatellite()),
  },
  swap: {
    label: "Swap roles",
    keys: ["X"],
    applies: subject,
    run() {
      const node = theSubject();
      return makeNucleus(node, node.children[((nucleusOf(node) ?? -1) + 1) % node.children.length]);
    },
  },
  attach: {
    label: "Attach to…",
    keys: ["A"],
    applies: () => state.selection[1] - state.selection[0] + 1 < opened().tree.edus.length,
    async run() {
      const satellite = state.selection;
      const nucleus = await pick(`Choose the row that ${nameOf(satellite)} supports.`);
      if (nucleus) await attach(satellite, nucleus);
    },
  },
  extend: {
    label: "Select up to…",
    keys: ["T"],
    async run() {
      const end = await pick("Choose the row at the other end of the selection.");
      if (end) select(end, true);
    },
  },
  group: {
    label: "Group",
    keys: ["G"],
    applies: () => !isOneEdu() && !selected()?.level,
    run: () => change({ edit: "Group", span: state.selection }),
  },
  list: {
    label: "Make a list",
    keys: ["L"],
    applies: () => !isOneEdu(),
    run: () => change({ edit: "Group", span: state.selection, flat: true }).then(labelIfOpen),
  },
  ungroup: {
    label: "Ungroup",
    keys: ["U"],
    applies: () => !isOneEdu() && selected() && (selected()?.parent || selected()?.level),
    run: () => change({ edit: "Ungroup", span: state.selection }),
  },
  split: {
    label: "Split the EDU…",
    keys: ["S"],
    applies: isOneEdu,
    async run() {
      const [edu] = state.selection;
      const offset = await chooseCut(opened().tree.edus[edu]);
      if (!offset) return;
      const { text, start } = opened().tree.edus[edu];
      const characters = Array.from(text);
      const halves = [characters.splice(0, offset - start).join(""), characters.join("")];
      await showEarly([edu, edu], halves, change({ edit: "SplitEdu", offset }, [edu + 1, edu + 1]));
    },
  },
  merge: {
    label: "Merge with the next",
    keys: ["M"],
    applies: () => isOneEdu() && state.selection[0] + 1 < opened().tree.edus.length,
    run() {
      const [edu] = state.selection;
      const texts = opened()
        .tree.edus.slice(edu, edu + 2)
        .map(({ text }) => text);
      return showEarly([edu, edu + 1], [texts.join(" ")], change({ edit: "MergeEdus", edu }));
    },
  },
  signal: {
    label: "Mark a signal…",
    keys: ["I"],
    applies: subject,
    run: () => addSignal(theSubject(), signalled()),
  },
  edge: {
    label: "Secondary edge to…",
    keys: ["E"],
    applies: selected,
    async run() {
      const source = state.selection;
      const target = await pick(`Choose the row that the edge from ${nameOf(source)} leads to.`);
      const kind = target && (await chooseRelation("The relation of the secondary edge"));
      if (kind) await change({ edit: "SetEdge", source, target, relation: kind.name });
    },
  },
};

/**
 * @template Found
 * @param {string} what
 * @param {number} firstKey
 * @param {(all: Suggestions) => Found[]} among
 * @param {(node: TreeNode, found: Found) => unknown} take
 * @returns {Command[]}
 */
const ranked = (what, firstKey, among, take) =>
  ["first", "second", "third"].map((place, rank) => ({
    label: `Take the parser's ${place} ${what}`,
    keys: [String(firstKey + rank)],
    applies: () => state.suggest && subject(),
    async run() {
      const all = await awaitedSuggestions();
      const found = all && among(all)[rank];
      if (found) await take(theSubject(), found);
    },
  }));
export const relationCommands = ranked("relation", 1, (all) => all.relations, takeRelation);
export const splitCommands = ranked("division", 4, (all) => all.splits, takeSplit);

/** At the key or the click, and not at its turn, or a quick one would wipe a notice unseen. */
export function begin() {
  state.picking?.done();
  clearNotice();
  focusOnText();
}

/** @typedef {Pick<Command, "applies" | "run" | "vouches">} Step */

/** When its turn has come. @type {(command: Step, askedAt: number) => Promise<void>} */
export async function carryOut(command, askedAt) {
  if (command.vouches && askedAt < state.filledInAt)
    notify("the parser has just filled in the tree, so nothing was confirmed. Look at it again.");
  else if (state.open && (!command.applies || command.applies())) await command.run();
}

/** @param {Step} command */
export function perform(command) {
  const askedAt = performance.now();
  begin();
  inTurn(() => carryOut(command, askedAt));
}

/**
 * For what names rows by the numbers that they show now. An earlier split or merge that is still
 * under way would give those to other rows.
 * @param {() => unknown} run
 */
export function performAsShown(run) {
  const [current, { edus }] = [opened(), opened().tree];
  perform({
    applies: () => opened() === current,
    run() {
      const now = opened().tree.edus;
      if (now.length === edus.length && now.every(({ start }, at) => start === edus[at].start))
        return run();
      notify("the EDUs were changing, so your last step was not made. Repeat it.");
    },
  });
}

/** @type {(command: Command, attributes?: Record<string, unknown>) => HTMLElement} */
export function buttonFor(command, attributes = {}) {
  const [key] = command.keys;
  const click = () => perform(command);
  const element = button(command.label, click, {
    disabled: command.applies && !command.applies(),
    title: key,
    ...(command.repeats && { click }),
    ...attributes,
  });
  if (key && !key.includes("+")) element.append(make("kbd", { "aria-hidden": "true" }, key));
  return element;
}
