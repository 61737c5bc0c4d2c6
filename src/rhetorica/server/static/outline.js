// The tree as rows. They stand side by side, since a browser flattens deeply nested elements.

import { byId, fill, make, percent, shortened } from "./dom.js";
import { listenToDragging } from "./dragging.js";
import { inTurn, opened, redraw, select, state } from "./state.js";
import { isSame, isUndecided, isWithin, nameOf, relationsOf } from "./tree.js";

const SURE_OF_A_BOUNDARY = 0.9;
const DOUBTFUL = 0.4;
// The browser skips each block of rows that is off the screen. To ask that of every row would
// cost a long text more than all the rest of an edit.
const EDUS_IN_A_BLOCK = 16;
const PINS = {
  span: "grouped",
  parts: "division pinned",
  nuclearity: "attachment pinned",
  relation: "pinned",
};

const box = byId("outline");
// With a container query's unit, the rows would be styled anew whenever the page is laid out.
new ResizeObserver(([{ contentRect }]) => {
  if (contentRect.width) box.style.setProperty("--width", `${contentRect.width}px`);
}).observe(box);
/**
 * Each has what it was drawn from, so that it can be used again and is touched only to change it.
 * @typedef {{node: TreeNode, element: HTMLElement, content: string, depth?: number,
 *   isSelected?: boolean, isInside?: boolean, isCursor?: boolean}} Row
 */
/** The rows on show, in order. */
let rows = /** @type {Map<string, Row>} */ (new Map());
/** By their numbers. Each holds the rows that start within some EDUs. */
let blocks = /** @type {Map<number, {element: HTMLElement, children: Element[]}>} */ (new Map());
let drawn = /** @type {{tree?: object, folds?: string, cursor?: Span}} */ ({});

/** @param {Role} role */
export const roleMark = (role) =>
  role !== "root" && make("span", { class: `role ${role}`, title: role }, role[0].toUpperCase());

/** @param {TreeNode} node */
export function relationMark(node) {
  const names = relationsOf(node);
  const kind = isUndecided(node) ? "undecided" : node.level === "relation" ? "pinned" : "";
  const hue = opened().tree.colours.get(names[0]);
  return make("bdi", { class: `relation ${kind}`, style: hue && `--hue:${hue}` }, names.join(", "));
}

/** An EDU's text, with the words of signals marked. @type {(edu: Edu, marks: number[][]) => HTMLElement} */
function wordsOf({ text, start }, marks) {
  const characters = marks.length ? Array.from(text) : [text];
  const parts = [];
  let done = 0;
  for (const [from, to] of marks.map((mark) => mark.map((offset) => offset - start))) {
    if (to <= done) continue;
    const marked = characters.slice(Math.max(from, done), to).join("");
    parts.push(characters.slice(done, Math.max(from, done)).join(""), make("mark", {}, marked));
    done = to;
  }
  return make("span", { class: "words" }, ...parts, characters.slice(done).join(""));
}

/** @type {(node: TreeNode, isFolded: boolean, marks: number[][], edges: Edge[]) => HTMLElement} */
function rowOf(node, isFolded, marks, edges) {
  const { tree } = opened();
  const [name, edu, sure] = [nameOf(node.span), tree.edus[node.first], node.confidence];
  const isInner = node.children.length > 0;
  const doubt =
    state.suggest && (edu.confidence ?? 1) < SURE_OF_A_BOUNDARY && percent(edu.confidence ?? 1);
  const parts = isInner
    ? [
        relationMark(node),
        node.level && make("span", { class: "pin" }, `✓ ${PINS[node.level]}`),
        sure !== undefined && make("small", { class: sure < DOUBTFUL && "doubt" }, percent(sure)),
        make("small", {}, name),
        isFolded && make("i", {}, `${shortened(tree.headOf(node).text, 80)} …`),
      ]
    : [
        make("small", {}, `${tree.paragraphs.has(edu.start) ? "¶ " : ""}${name}`),
        doubt &&
          make(
            "small",
            { class: "doubt", title: "How sure the parser is that an EDU starts here" },
            doubt,
          ),
        wordsOf(edu, marks),
      ];
  parts.push(
    ...edges.map((edge) =>
      make("bdi", { class: "edge" }, `↪ ${edge.relation} → ${nameOf(edge.target)}`),
    ),
  );
  const attributes = { id: `node-${name}`, class: "row", role: "treeitem" };
  const row = make("div", { ...attributes, "aria-expanded": isInner && String(!isFolded) });
  const spaced = parts.flatMap((part) => (part ? [part, " "] : []));
  return fill(row, isInner && make("span", { class: "twisty" }), roleMark(node.role), ...spaced);
}

/** @type {<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key) => Map<Key, Item[]>} */
function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

function drawRows() {
  takeBack();
  const { tree } = opened();
  const anchors = tree.signals
    .flatMap((signal) => signal.anchors)
    .sort((one, other) => one[0] - other[0]);
  const edgesFrom = grouped(tree.edges, (edge) => nameOf(edge.source));
  const earlier = rows;
  rows = new Map();
  let [hiddenThrough, deepest, passed] = [-1, 1, 0];
  for (const node of tree.nodes) {
    if (node.first <= hiddenThrough) continue;
    const [name, edu] = [nameOf(node.span), tree.edus[node.first]];
    const isFolded = state.folded.has(name);
    if (isFolded) hiddenThrough = node.last;
    while (passed < anchors.length && anchors[passed][1] <= edu.start) passed++;
    let end = passed;
    while (!node.children.length && end < anchors.length && anchors[end][0] < edu.end) end++;
    const marks = anchors.slice(passed, end);
    const edges = edgesFrom.get(name) ?? [];
    const own = node.children.length
      ? [relationsOf(node), node.level, node.confidence, isFolded && tree.headOf(node).text]
      : [edu, tree.paragraphs.has(edu.start), marks];
    const content = JSON.stringify([node.role, own, edges, state.suggest]);
    const old = earlier.get(name);
    /** @type {Row} */
    const row =
      old?.content === content
        ? old
        : { node, content, element: rowOf(node, isFolded, marks, edges) };
    if (row.depth !== node.depth) {
      row.element.ariaLevel = String(node.depth + 1);
      row.element.style.setProperty("--depth", String(node.depth));
    }
    row.node = node;
    row.depth = node.depth;
    rows.set(name, row);
    deepest = Math.max(deepest, node.depth);
  }
  // In steps, since the rows are laid out again when it changes.
  box.style.setProperty("--deepest", String(8 * Math.ceil(deepest / 8)));
  box.dir = tree.rightToLeft ? "rtl" : "ltr";
  drawBlocks();
}

function drawBlocks() {
  const [earlier, wanted] = [
    blocks,
    grouped(rows.values(), ({ node }) => Math.floor(node.first / EDUS_IN_A_BLOCK)),
  ];
  blocks = new Map();
  for (const [number, own] of wanted) {
    const old = earlier.get(number);
    const element = old?.element ?? make("div", { class: "block", role: "none" });
    const children = own.map((row) => row.element);
    element.style.setProperty("--rows", String(children.length));
    arrange(element, old?.children ?? [], children);
    blocks.set(number, { element, children });
  }
  const elementsOf = (/** @type {typeof blocks} */ some) =>
    [...some.values()].map(({ element }) => element);
  arrange(box, elementsOf(earlier), elementsOf(blocks));
}

/** Children that stay are not moved. @type {(parent: Element, old: Element[], wanted: Element[]) => void} */
function arrange(parent, old, wanted) {
  if (old.length === wanted.length && old.every((child, index) => child === wanted[index])) return;
  const staying = new Set(wanted);
  for (const child of old) if (!staying.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Show new texts for some EDUs at once, since the parser takes longer after a boundary has moved.
 * @type {(span: Span, texts: string[], change: Promise<unknown>) => Promise<void>}
 */
export async function showEarly([first, last], texts, change) {
  const own = [first, last].flatMap((edu) => rows.get(nameOf([edu, edu]))?.element ?? []);
  const early = texts.map((text) => {
    const row = /** @type {HTMLElement} */ (own[0].cloneNode(true));
    row.querySelector(".words")?.replaceChildren(text);
    row.id = "";
    return row;
  });
  own[0].before(...early);
  for (const row of own) row.hidden = true;
  takeBack = () => {
    for (const row of early) row.remove();
    for (const row of own) row.hidden = false;
  };
  await change.finally(takeBack);
}
let takeBack = () => {};

export function drawOutline() {
  if (!state.open || state.exploring) return;
  const { tree } = state.open;
  for (let above = tree.at(state.cursor)?.parent; above; above = above.parent)
    state.folded.delete(nameOf(above.span));
  const folds = [...state.folded].join();
  if (drawn.tree !== tree || drawn.folds !== folds) drawRows();
  const isNode = Boolean(tree.at(state.selection));
  for (const row of rows.values()) {
    const { node, element } = row;
    const isInside = isWithin(node.span, state.selection);
    const isSelected = isNode ? isSame(node.span, state.selection) : isInside;
    const isCursor = isSame(node.span, state.cursor);
    if (row.isSelected === isSelected && row.isInside === isInside && row.isCursor === isCursor)
      continue;
    Object.assign(row, { isSelected, isInside, isCursor });
    element.ariaSelected = String(isSelected);
    element.classList.toggle("within", isInside);
    element.classList.toggle("cursor", isCursor);
  }
  box.setAttribute("aria-activedescendant", `node-${nameOf(state.cursor)}`);
  if (drawn.cursor !== state.cursor) keepInView(state.cursor);
  drawn = { tree, folds, cursor: state.cursor };
}

/** Rows off the screen have only a guessed height, so the place moves as they are drawn. */
function keepInView(/** @type {Span} */ span, frames = 4) {
  const place = rows.get(nameOf(span))?.element.getBoundingClientRect();
  const frame = box.getBoundingClientRect();
  if (!place || state.cursor !== span) return;
  if (place.top < frame.top || place.bottom > frame.bottom) {
    box.scrollBy(0, place.top - frame.top - Math.max(0, frame.height - place.height) / 3);
  }
  if (frames) requestAnimationFrame(() => keepInView(span, frames - 1));
}

/** @type {(node: TreeNode, shouldFold: boolean) => void} */
function fold(node, shouldFold) {
  if (!shouldFold) state.folded.delete(nameOf(node.span));
  else state.folded.add(nameOf(node.span));
  if (isWithin(state.cursor, node.span) && !state.picking) select(node.span);
  else redraw();
}

/** The keys of any tree widget. @type {(key: string, extend: boolean) => void} */
export function move(key, extend) {
  const nodes = [...rows.values()].map(({ node }) => node);
  const place = nodes.findIndex((node) => isSame(node.span, state.cursor));
  const node = nodes[place];
  const [isOpen, outwards] = [
    !state.folded.has(nameOf(node.span)),
    box.dir === "rtl" ? "ArrowRight" : "ArrowLeft",
  ];
  // A selection grows by whole rows beside it, and not by the nodes around it.
  const after = nodes.find((other) => other.first > node.last);
  const before = nodes.findLast((other) => other.last < node.first);
  /** @type {Record<string, TreeNode | undefined>} */
  const steps = {
    ArrowDown: extend ? after : nodes[place + 1],
    ArrowUp: extend ? before : nodes[place - 1],
    Home: nodes[0],
    End: nodes.at(-1),
  };
  if (!(key in steps) && node.children.length && isOpen === (key === outwards))
    return fold(node, isOpen);
  const next = key in steps ? steps[key] : key === outwards ? node.parent : node.children[0];
  if (!next) return;
  if (!state.picking) return select(next.span, extend);
  state.cursor = next.span;
  redraw();
}

/** @param {(source: Span, target: Span) => unknown} onDrop */
export function listenToOutline(onDrop) {
  /** @type {(element: any) => TreeNode | undefined} */
  const nodeAt = (element) => rows.get(element.closest(".row")?.id.replace("node-", ""))?.node;
  box.addEventListener("click", (event) => {
    const node = nodeAt(event.target);
    if (!node) return;
    if (/** @type {Element} */ (event.target).matches(".twisty"))
      fold(node, !state.folded.has(nameOf(node.span)));
    else if (state.picking) state.picking.done(node.span);
    else inTurn(() => opened().tree.at(node.span) && select(node.span, event.shiftKey));
  });
  listenToDragging(box, (from, to) => {
    const [own, target] = [nodeAt(from)?.span, nodeAt(to)?.span];
    if (!own || !target) return;
    const isFreeSelection = !opened().tree.at(state.selection) && isWithin(own, state.selection);
    const source = isFreeSelection ? state.selection : own;
    if (!isSame(source, target)) onDrop(source, target);
  });
}
