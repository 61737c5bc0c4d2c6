// The script of a tree's page. It is put inside the page, so it can import nothing.

/**
 * A pane is the text, or one layout of one analysis. Its items are the nodes and the labels that
 * can be pointed at, in the order of the page. An item takes part in its `relations`, and in each
 * layout just one `standsFor` a relation. `start` and `end` are on a scale that both analyses share.
 * @typedef {[first: number, last: number]} Edus
 * @typedef {{start: number, end: number}} Stretch
 * @typedef {{box: number, ends: Edus[], dark: Edus, isSecondary: boolean}} Relation
 * @typedef {{bounds: number[], ranks: number[], relations: Record<string, Relation>}} Side
 * @typedef {{box: HTMLElement, side: Side, items: Item[]}} Pane
 * @typedef {Stretch & {element: HTMLElement, pane: Pane, first: number, last: number,
 *   isNode: boolean, folded: boolean, relations: Relation[], standsFor?: Relation,
 *   difference?: string, states: Record<string, boolean>}} Item
 */

/** @type {(selector: string, root?: ParentNode) => HTMLInputElement[]} */
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
/** @type {(selector: string, root?: ParentNode) => HTMLInputElement} */
const one = (selector, root = document) => /** @type {any} */ (root.querySelector(selector));
/** @type {{sides: Side[], isLayoutChosen: boolean, leaf: string}} */
const { sides, isLayoutChosen, leaf } = JSON.parse(one("#numbers").textContent);
const ITEM = "[data-first], [data-relation], [data-in]";

/** @type {(side: Side, edus: Edus) => Stretch} */
const stretchOf = ({ bounds }, [first, last]) => ({ start: bounds[first], end: bounds[last + 1] });

/** @type {(box: HTMLElement, side: Side) => Pane} */
function paneOf(box, side) {
  /** @type {Pane} */
  const pane = { box, side, items: [] };
  pane.items = all(ITEM, box).map((element) => {
    const data = element.dataset;
    const relations = (data.relation ?? data.in)?.split(" ").map((id) => side.relations[id]) ?? [];
    const isNode = "first" in data;
    const edus = isNode
      ? [Number(data.first), Number(data.last)]
      : relations.flatMap(({ ends }) => (data.relation ? ends[0] : ends.flat()));
    const [first, last] = [Math.min(...edus), Math.max(...edus)];
    const { start, end } = stretchOf(side, [first, last]);
    return {
      element,
      pane,
      first,
      last,
      start,
      end,
      isNode,
      relations,
      standsFor: data.relation ? relations[0] : undefined,
      folded: "folded" in data,
      difference: data.differs,
      states: { lit: false, near: false, held: false, dim: false, unticked: false, cut: false },
    };
  });
  return pane;
}
const text = paneOf(one("#text"), sides[0]);
const trees = all(".analysis").flatMap((section, index) =>
  all("[data-layout]", section).map((box) => paneOf(box, sides[index])),
);
const panes = [text, ...trees];
/** @type {Map<Relation, Element[]>} */
const wordsOf = new Map(sides.flatMap((side) => Object.values(side.relations).map((r) => [r, []])));
for (const word of all("[data-signals]")) {
  for (const id of word.dataset.signals?.split(" ") ?? []) {
    for (const { relations } of sides) wordsOf.get(relations[id])?.push(word);
  }
}

/** @type {(panes: Pane[]) => Pane[]} */
const onShow = (panes) => panes.filter((pane) => !pane.box.hidden);
/** @type {(stretch: Stretch, outer: Stretch) => boolean} */
const isWithin = (stretch, outer) => outer.start <= stretch.start && stretch.end <= outer.end;
/** @type {(stretch: Stretch, other: Stretch) => boolean} */
const overlaps = (stretch, other) => stretch.start < other.end && other.start < stretch.end;
/** @type {(stretch: Stretch, other: Stretch) => number} */
const inTextOrder = (stretch, other) => stretch.start - other.start || other.end - stretch.end;
/** @type {(pane: Pane) => boolean} */
const isOutline = (pane) => pane.box.dataset.layout === "outline";
/** @type {(item: Item) => boolean} */
const isEdu = (item) => item.isNode && item.first === item.last;
/** @type {(item: Item) => boolean} */
const isInner = (item) => item.isNode && item.first < item.last;
/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
for (const { element, first } of text.items) element.dataset.number = String(first + 1);

/** @type {Item | null} */
let chosen = null;
/** What was chosen since the slider last moved shows whole, however little is kept. */
let isChosenSpared = false;
/** @type {Item[]} */
let hits = [];
/** @type {Element[]} */
let litWords = [];

/**
 * It leaves the element alone unless its state changes, since every move of the mouse asks of all.
 * @type {(item: Item, state: string, holds: boolean) => void}
 */
function setState({ element, states }, state, holds) {
  if (states[state] !== holds) states[state] = element.classList.toggle(state, holds);
}

/**
 * A relation lights its source, and faintly its other end, wherever its label happens to stand.
 * @param {Item | null} target
 */
function light(target) {
  const relations = target?.relations ?? [];
  const ends = target?.standsFor?.ends.map((edus) => stretchOf(target.pane.side, edus));
  const [source, other] = ends ?? [target];
  /** @type {(item: Item, stretch?: Stretch | null) => boolean} */
  const shows = (item, stretch) =>
    !!stretch && item.isNode && (isEdu(item) || item.folded ? overlaps : isWithin)(item, stretch);
  for (const { items } of onShow(panes)) {
    for (const item of items) {
      setState(item, "lit", shows(item, source));
      setState(item, "near", shows(item, other));
      const isOwn = !!item.standsFor && relations.includes(item.standsFor);
      const isOpposite = !!item.difference && item.difference === target?.difference;
      setState(item, "held", isOwn || isOpposite);
    }
  }
  for (const word of litWords) word.classList.remove("cue");
  litWords = relations.flatMap((relation) => wordsOf.get(relation) ?? []);
  for (const word of litWords) word.classList.add("cue");
}

/** @type {(target: Item | null, origin?: Pane) => void} */
function choose(target, origin) {
  isChosenSpared = true;
  showChosen(target, origin);
}

/** @type {(target: Item | null, origin?: Pane) => void} */
function showChosen(target, origin) {
  chosen?.element.classList.remove("chosen");
  chosen = target;
  chosen?.element.classList.add("chosen");
  shrink();
  for (const pane of onShow(panes)) {
    const twin = target && twinOf(target, pane);
    if (twin && pane !== origin) reveal(twin);
    if (twin && isOutline(pane)) pane.box.setAttribute("aria-activedescendant", twin.element.id);
    else pane.box.removeAttribute("aria-activedescendant");
  }
  light(target);
  showPlace();
}

/**
 * The same relation, difference or node in another pane, or else the EDU where it starts.
 * @type {(item: Item, pane: Pane) => Item | undefined}
 */
function twinOf(item, pane) {
  if (item.pane === pane) return item;
  /** @type {((other: Item) => unknown)[]} */
  const likenesses = [
    (other) => item.standsFor && other.standsFor === item.standsFor,
    (other) => item.difference && other.difference === item.difference,
    (other) => other.isNode && !inTextOrder(other, item),
    (other) => other.standsFor && item.relations.includes(other.standsFor),
    (other) => isEdu(other) && overlaps(other, item),
  ];
  for (const isAlike of likenesses) {
    const twin = pane.items.find(isAlike);
    if (twin) return twin;
  }
}

/** @param {Item} item */
function reveal(item) {
  const { pane, element } = item;
  showPart(pane, element.closest(".part"));
  if (element.hidden) {
    for (const other of pane.items) if (other !== item && isWithin(item, other)) fold(other, false);
    showUnfolded(pane);
  }
  // Rows off the screen have only a guessed height, so the place moves as they are drawn.
  const [asked, frames] = [chosen, 6];
  const settle = (left = frames) => {
    if (chosen !== asked) return;
    scrollToShow(item);
    if (left) requestAnimationFrame(() => settle(left - 1));
  };
  settle();
}

/**
 * Not scrollIntoView, which would also scroll a page that frames this one.
 * @param {Item} item
 */
function scrollToShow({ pane: { box }, element }) {
  const place = (element.querySelector("text") ?? element).getBoundingClientRect();
  if (!place.height) return;
  const frame = box.getBoundingClientRect();
  const top = frame.top + (one(".part.open p", box)?.offsetHeight ?? 0);
  const isBeside = place.left < frame.left || place.right > frame.right;
  const isBeyond = place.top < top || place.bottom > frame.bottom;
  const margin = Math.max(0, (frame.bottom - top - place.height) / 3);
  box.scrollBy(
    isBeside ? place.x + place.width / 2 - frame.x - frame.width / 2 : 0,
    isBeyond ? place.y - top - margin : 0,
  );
}

/** @type {(pane: Pane, part: Element | null) => void} */
function showPart(pane, part) {
  if (!part || part.classList.contains("open")) return;
  const left = one(".part.open", pane.box);
  const hadFocus = left.contains(document.activeElement);
  left.classList.remove("open");
  part.classList.add("open");
  if (hadFocus) (one("[data-up]", part) ?? pane.box).focus({ preventScroll: true });
}

/**
 * From one part of a diagram into the next, by way of the `node` that both of them show.
 * @type {(node: Item, name: string, byKey: boolean) => void}
 */
function cross(node, name, byKey) {
  const part = one(`[data-part="${name}"]`, node.pane.box);
  const there = node.pane.items.filter(({ element }) => part.contains(element));
  const entry = there.find((item) => item.isNode && !inTextOrder(item, node)) ?? there[0];
  if (byKey) choose(entry);
  else reveal(entry);
}

/** @type {(pane: Pane, byKey: boolean) => void} */
function goUp(pane, byKey) {
  const above = one(".part.open [data-up]", pane.box)?.dataset.up;
  if (above) cross(reachable(pane)[0], above, byKey);
}

/** @type {(pane: Pane) => Item[]} */
const reachable = ({ items }) =>
  items.filter(({ element }) => !element.hidden && !element.closest(".part:not(.open)"));

/** @type {(node: Item, folded: boolean) => void} */
function fold(node, folded) {
  if (node.folded === folded || !isInner(node)) return;
  node.folded = folded;
  node.element.setAttribute("aria-expanded", String(!folded));
  for (const summary of all(".summary", node.element)) summary.remove();
  if (!folded) return;
  const { items, side } = node.pane;
  const inside = items.filter((other) => other !== node && isWithin(other, node));
  /** @type {(name: string, properties: object) => void} */
  const add = (name, properties) =>
    node.element.append(
      Object.assign(document.createElement(name), { className: "summary", ...properties }),
    );
  const differing = inside.filter((other) => other.difference).length;
  if (differing) add("mark", { textContent: `≠ ${differing} inside`, dir: "ltr" });
  // A folded subtree shows its most salient unit, whose pieces share a rank.
  const edus = inside.filter(isEdu);
  const best = edus.reduce((rank, edu) => Math.min(rank, side.ranks[edu.first]), Infinity);
  const pieces = edus.filter((edu) => side.ranks[edu.first] === best);
  const words = pieces.map((edu) => one("span", edu.element));
  const textContent = ` ${words.map((span) => span.textContent).join(" … ")} …`;
  add("i", { textContent, dir: words[0].dir || node.pane.box.dir });
}

/** @param {Pane} pane */
function showUnfolded(pane) {
  let hiddenThrough = -1;
  for (const item of pane.items) {
    const hidden = item.first <= hiddenThrough;
    if (item.element.hidden !== hidden) item.element.hidden = hidden;
    if (item.folded && !hidden) hiddenThrough = item.last;
  }
  filter();
}

/** @type {(pane: Pane, event: MouseEvent, item: Item | undefined) => void} */
function click(pane, event, item) {
  const target = /** @type {Element} */ (event.target);
  if (target.closest("[data-up]")) {
    goUp(pane, !event.detail);
  } else if (item?.folded && !isOutline(pane)) {
    cross(item, `${item.first}-${item.last}`, false);
  } else if (item && target.matches("button")) {
    fold(item, !item.folded);
    showUnfolded(pane);
  } else if (item) {
    choose(item === chosen ? null : item, pane);
  }
}

/**
 * The arrows of a tree widget. Enter opens a folded column of the diagram, and Backspace goes up.
 * @type {(pane: Pane, event: KeyboardEvent) => void}
 */
function press(pane, event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const items = reachable(pane);
  const twin = chosen && twinOf(chosen, pane);
  const place = twin ? items.indexOf(twin) : -1;
  const item = items[place];
  const [inwards, outwards] =
    pane.box.dir === "rtl" ? ["ArrowLeft", "ArrowRight"] : ["ArrowRight", "ArrowLeft"];
  const steps = { ArrowDown: place + 1, ArrowUp: place - 1, Home: 0, End: items.length - 1 };
  let next = items[steps[/** @type {keyof steps} */ (event.key)]];
  if (item && isOutline(pane) && [inwards, outwards].includes(event.key)) {
    const shouldFold = event.key === outwards;
    if (isInner(item) && item.folded !== shouldFold) {
      fold(item, shouldFold);
      showUnfolded(pane);
    } else if (shouldFold) {
      next = items.slice(0, place).findLast((o) => o.isNode && isWithin(item, o)) ?? item;
    } else if (isInner(item)) next = items[place + 1];
  } else if (event.key === "Enter" && event.target === pane.box && !isOutline(pane)) {
    if (item?.folded) cross(item, `${item.first}-${item.last}`, true);
  } else if (event.key === "Backspace") {
    goUp(pane, true);
  } else if (!(event.key in steps)) return;
  event.preventDefault();
  if (!next) return;
  // Or else the next Enter would be the button's.
  pane.box.focus({ preventScroll: true });
  choose(next);
}

for (const pane of panes) {
  const itemOf = new Map(pane.items.map((item) => [item.element, item]));
  /** @type {(event: any) => Item | undefined} */
  const under = ({ target }) => itemOf.get(target.closest(ITEM));
  pane.box.addEventListener("mouseover", (event) => light(under(event) ?? chosen));
  pane.box.addEventListener("mouseleave", () => light(chosen));
  pane.box.addEventListener("click", (event) => click(pane, event, under(event)));
  if (pane !== text) pane.box.addEventListener("keydown", (event) => press(pane, event));
}
addEventListener("keydown", ({ key }) => key === "Escape" && choose(null));

/**
 * Says of any stretch whether it lies within one of these.
 * @type {(stretches: Stretch[]) => (stretch: Stretch) => boolean}
 */
function coveredBy(stretches) {
  let furthest = -1;
  const outermost = stretches.toSorted(inTextOrder).filter(({ end }) => {
    const reachesOn = end > furthest;
    furthest = Math.max(furthest, end);
    return reachesOn;
  });
  return (stretch) => {
    let [low, high] = [0, outermost.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (outermost[middle].start <= stretch.start) low = middle + 1;
      else high = middle;
    }
    return low > 0 && isWithin(stretch, outermost[low - 1]);
  };
}

/** Next and Previous step through the ticked relations or, with none ticked, the differences. */
function filter() {
  const ticked = all("#relations input").map((box) => box.checked);
  const isFiltered = ticked.includes(true);
  /** @type {(relation?: Relation) => boolean} */
  const isTicked = (relation) => !!relation && ticked[relation.box];
  for (const pane of onShow(panes)) {
    const dark = (pane === text ? sides : [pane.side]).flatMap((side) =>
      Object.values(side.relations).flatMap((r) => (isTicked(r) ? stretchOf(side, r.dark) : [])),
    );
    const isCovered = coveredBy(dark);
    for (const item of pane.items) {
      const isHit = item.relations.some(isTicked);
      const holdsHits = item.folded && dark.some((stretch) => isWithin(stretch, item));
      const isDark = item.isNode ? isCovered(item) || holdsHits : isHit;
      setState(item, "dim", isFiltered && !isDark);
      setState(item, "unticked", isFiltered && !isHit);
    }
  }
  const items = onShow(trees).flatMap((pane) => pane.items);
  const differences = new Map(items.toReversed().map((item) => [item.difference, item]));
  hits = items.filter((item) =>
    isFiltered
      ? isTicked(item.standsFor)
      : item.difference && differences.get(item.difference) === item,
  );
  hits.sort(inTextOrder);
  // A button that is hidden loses the focus.
  if (!isFiltered && document.activeElement === one("#clear")) one("#filter").focus();
  one("#hits").hidden = !hits.length;
  one("#clear").hidden = !isFiltered;
  showPlace();
}

/** Which of the hits is chosen, or -1. */
function placeOfChosen() {
  /** @type {(hit: Item) => boolean} */
  const isChosen = (hit) =>
    one("#clear").hidden
      ? hit.difference === chosen?.difference
      : hit.standsFor === chosen?.relations[0] && chosen?.relations.length === 1;
  return hits.findIndex(isChosen);
}

function showPlace() {
  const [place, isFiltered] = [placeOfChosen(), !one("#clear").hidden];
  const secondary = hits.filter((hit) => hit.standsFor?.isSecondary).length;
  one("#hits output").textContent =
    (place < 0 ? "" : `${place + 1} of `) +
    counted(hits.length, isFiltered ? "hit" : "difference") +
    (isFiltered && secondary ? ` (${secondary} secondary)` : "");
}

/** @param {1 | -1} way */
function step(way) {
  const place = placeOfChosen();
  const ahead = way > 0 ? hits : hits.toReversed();
  const next =
    place < 0
      ? ahead.find((hit) => !chosen || way * inTextOrder(hit, chosen) >= 0)
      : hits[place + way];
  choose(next ?? ahead[0]);
}
one("#next").addEventListener("click", () => step(1));
one("#previous").addEventListener("click", () => step(-1));
one("#relations").addEventListener("change", filter);
one("#clear").addEventListener("click", () => {
  for (const box of all("#relations :checked")) box.checked = false;
  filter();
});
one("#filter").addEventListener("click", () => {
  one("#relations").hidden = !one("#relations").hidden;
  one("#filter").setAttribute("aria-expanded", String(!one("#relations").hidden));
});

function shrink() {
  const spared = isChosenSpared && chosen;
  const lowest = Number(one("#shrink input").value);
  let kept = 0;
  for (const { items, side } of onShow(panes)) {
    for (const item of items.filter(isEdu)) {
      const isCut = side.ranks[item.first] > lowest && !(spared && overlaps(item, spared));
      setState(item, "cut", isCut);
      if (item.pane === text && !isCut) kept++;
    }
  }
  one("#shrink output").textContent = `${kept} of ${counted(text.items.length, leaf)}`;
}
one("#shrink input").addEventListener("input", () => {
  isChosenSpared = false;
  shrink();
});

// The app frames this page, and has to know of a file that is dragged in over the frame.
addEventListener("dragenter", ({ dataTransfer }) => {
  if (dataTransfer?.types.includes("Files")) parent.postMessage("dragging", "*");
});

// Undo and Redo are the app's too, except in a box that has its own.
addEventListener("keydown", ({ key, code, ctrlKey, metaKey, shiftKey, altKey, repeat, target }) => {
  const isTyping = target instanceof HTMLInputElement && ["text", "search"].includes(target.type);
  if ((ctrlKey || metaKey) && !isTyping)
    parent.postMessage({ keydown: { key, code, ctrlKey, metaKey, shiftKey, altKey, repeat } }, "*");
});

function switchLayout() {
  const { value } = one("#layouts :checked");
  for (const { box } of trees) box.hidden = box.dataset.layout !== value;
  for (const tally of all("[data-for]")) tally.hidden = !tally.dataset.for?.includes(value);
  one("main").classList.toggle("wide", value === "diagram");
  parent.postMessage(value, "*");
  const open = onShow(trees);
  // An EDU of the text takes part in the same relation as its row or column.
  for (const edu of open[0].items.filter(isEdu)) text.items[edu.first].relations = edu.relations;
  filter();
  const pane = chosen?.pane === text ? text : open.find(({ side }) => side === chosen?.pane.side);
  showChosen((chosen && pane && twinOf(chosen, pane)) ?? null);
  if (!chosen) for (const pane of open) scrollToShow(reachable(pane)[0]);
}
one("#layouts").addEventListener("change", switchLayout);
// On the way back from another address, a browser restores the controls after the script has run.
addEventListener("pageshow", () => setTimeout(switchLayout));

// A drawing shrinks a little to fit, and beyond that it scrolls.
for (const svg of all("svg")) {
  svg.parentElement?.style.setProperty(
    "--narrowest",
    `${0.8 * Number(svg.getAttribute("width"))}px`,
  );
}
switchLayout();
const [{ box: opening }] = onShow(trees);
if (
  !isLayoutChosen &&
  opening.dataset.layout === "diagram" &&
  opening.scrollWidth > opening.clientWidth
) {
  one("#layouts [value=outline]").click();
}
