// What the user can do to a tree. Each command has both a button and a key.

import { chooseCut, chooseRelation, chooseSignal } from "./choosers.js";
import { button, byId, make } from "./dom.js";
import { showEarly } from "./outline.js";
import { change, redo, undo } from "./session.js";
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
  });

/** @type {(satellite: Span, nucleus: Span) => Promise<void>} */
export async function attach(satellite, nucleus) {
  const span = /** @type {Span} */ ([
    Math.min(satellite[0], nucleus[0]),
    Math.max(satellite[1], nucleus[1]),
  ]);
  await change({ edit: "Attach", satellite, nucleus }, span);
  await labelIfOpen();
}

async function labelIfOpen() {
  const node = subject();
  if (node && isUndecided(node)) await relabel(node);
}

/** @type {(node: TreeNode, part?: number) => Promise<void>} */
export async function relabel(node, part) {
  const current = part === undefined ? relationsOf(node)[0] : node.children[part].relation;
  const kind = await chooseRelation(`The relation of ${nameOf(node.span)}`, current ?? undefined);
  if (!kind) return;
  const nucleus = kind.multinuclear ? null : (nucleusOf(node) ?? 0);
  await change({ edit: "Label", span: node.span, nucleus, relation: kind.name, part });
}

/** @type {(node: TreeNode, nucleus: number) => Promise<void>} */
export async function makeNucleus(node, nucleus) {
  await change({ edit: "Label", span: node.span, nucleus });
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

/** Which part is selected, if that is a satellite. */
function selectedSatellite() {
  const own = selected();
  return own?.role === "satellite" && own.parent === subject()
    ? theSubject().children.indexOf(own)
    : undefined;
}

/** The part that carries the relation: the selected one, or a satellite, or the last nucleus. */
function signalled() {
  const parts = theSubject().children.filter(({ relation }) => relation !== "span");
  return (parts.find(({ span }) => isSame(span, state.selection)) ?? parts[parts.length - 1]).span;
}

/** @param {number} rank */
async function takeRelation(rank) {
  const found = (await awaitedSuggestions())?.relations[rank];
  if (!found) return;
  const { span, children } = theSubject();
  const nucleus = found.nuclearity === "NN" ? null : found.nuclearity.indexOf("N");
  // The suggestion is about the first part and the rest together.
  if (children.length > 2 && nucleus !== null)
    await change({ edit: "Divide", span, after: children[0].last }, span);
  await change({ edit: "Label", span, nucleus, relation: found.relation });
}

/** @param {number} rank */
async function takeSplit(rank) {
  const found = (await awaitedSuggestions())?.splits[rank];
  if (found)
    await change(
      { edit: "Divide", span: theSubject().span, after: found.after },
      theSubject().span,
    );
}

/** Those that Next has shown since the last edit, so that one can pass over a node. */
let passed = { tree: {}, nodes: new Set() };

function next() {
  const { tree } = opened();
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
  undo: { label: "Undo", keys: ["Ctrl+Z"], applies: () => opened().past.length, run: undo },
  redo: {
    label: "Redo",
    keys: ["Ctrl+Y", "Ctrl+Shift+Z"],
    applies: () => opened().future.length,
    run: redo,
  },
  next: { label: "Next", keys: ["N"], run: next },
  confirm: {
    label: "Confirm",
    keys: ["Enter"],
    applies: () => subject() && theSubject().level !== "relation" && !isUndecided(theSubject()),
    run: () => change({ edit: "Confirm", span: theSubject().span }),
  },
  confirmAll: {
    label: "Confirm all below",
    keys: ["Shift+Enter"],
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
    asks: () => !state.suggest,
    applies: subject,
    run: () =>
      makeNucleus(
        theSubject(),
        ((nucleusOf(theSubject()) ?? -1) + 1) % theSubject().children.length,
      ),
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
    asks: () => true,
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

/** @type {(what: string, firstKey: number, take: (rank: number) => unknown) => Command[]} */
const ranked = (what, firstKey, take) =>
  ["first", "second", "third"].map((place, rank) => ({
    label: `Take the parser's ${place} ${what}`,
    keys: [String(firstKey + rank)],
    applies: () => state.suggest && subject(),
    run: () => take(rank),
  }));
export const relationCommands = ranked("relation", 1, takeRelation);
export const splitCommands = ranked("division", 4, takeSplit);

/** @param {Command} command */
export function perform(command) {
  state.picking?.done();
  const asks = command.label.endsWith("…") || command.asks?.();
  if (asks) state.asking++;
  inTurn(async () => {
    try {
      if (!state.open || !(command.applies ?? (() => true))()) return;
      clearNotice();
      await command.run();
      if (!state.exploring) byId("outline").focus({ preventScroll: true });
    } finally {
      if (asks && !--state.asking) state.typedAhead = "";
    }
  });
}

/** @type {(command: Command, attributes?: Record<string, unknown>) => HTMLElement} */
export function buttonFor(command, attributes = {}) {
  const [key] = command.keys;
  const disabled = command.applies && !command.applies();
  const element = button(command.label, () => perform(command), {
    disabled,
    title: key,
    ...attributes,
  });
  if (key && !key.includes("+")) element.append(make("kbd", { "aria-hidden": "true" }, key));
  return element;
}
