// The script of a tree's page. It is put inside the page, so it can import nothing.

/**
 * A pane is the text, or one layout of one analysis. Its nodes are in the order of the page, and
 * their `start` and `end` are on a scale that both analyses share.
 * @typedef {{box: number, first: number, last: number, head: number, darkFrom: number}} Link
 * @typedef {{bounds: number[], ranks: number[], links: Link[]}} Side
 * @typedef {{box: HTMLElement, side: Side, nodes: Shown[]}} Pane
 * @typedef {{element: HTMLElement, pane: Pane, first: number, last: number, start: number,
 *   end: number, folded: boolean, differs: boolean}} Shown
 */

/** @type {(selector: string, root?: ParentNode) => HTMLInputElement[]} */
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
/** @type {(selector: string, root?: ParentNode) => HTMLInputElement} */
const one = (selector, root = document) => /** @type {any} */ (root.querySelector(selector));
/** @type {{sides: Side[], isLayoutChosen: boolean}} */
const { sides, isLayoutChosen } = JSON.parse(one("#numbers").textContent);

/** @type {(box: HTMLElement, side: Side) => Pane} */
function paneOf(box, side) {
  /** @type {Pane} */
  const pane = { box, side, nodes: [] };
  pane.nodes = all("[data-first]", box).map((element) => {
    const [first, last] = [Number(element.dataset.first), Number(element.dataset.last)];
    const [start, end] = [side.bounds[first], side.bounds[last + 1]];
    const [folded, differs] = ["folded" in element.dataset, "differs" in element.dataset];
    return { element, pane, first, last, start, end, folded, differs };
  });
  return pane;
}
const text = paneOf(one("#text"), sides[0]);
const trees = all(".analysis").flatMap((section, index) =>
  all("[data-layout]", section).map((box) => paneOf(box, sides[index])),
);
const panes = [text, ...trees];
/** @type {(panes: Pane[]) => Pane[]} */
const onShow = (panes) => panes.filter((pane) => !pane.box.hidden);
/** @type {(node: Shown, outer: Shown) => boolean} */
const isWithin = (node, outer) => outer.start <= node.start && node.end <= outer.end;
/** @type {(node: Shown, other: Shown) => boolean} */
const overlaps = (node, other) => node.start < other.end && other.start < node.end;
/** @type {(node: Shown, other: Shown) => number} */
const inTextOrder = (node, other) => node.start - other.start || other.end - node.end;
/** @type {(pane: Pane) => boolean} */
const isOutline = (pane) => pane.box.dataset.layout === "outline";
for (const { element, first } of text.nodes) element.dataset.number = String(first + 1);

/** @type {Shown | null} */
let chosen = null;
/** @type {Shown[]} */
let hits = [];

/** @param {Shown | null} target */
function light(target) {
  for (const node of onShow(panes).flatMap((pane) => pane.nodes)) {
    const stands = node.first === node.last || node.folded;
    const lit = !!target && (stands ? overlaps(node, target) : isWithin(node, target));
    node.element.classList.toggle("lit", lit);
  }
  for (const word of all("u.cue")) word.classList.remove("cue");
  // The text has the first analysis's signals, and an outline those of its own.
  for (const { box, side } of onShow(panes)) {
    if (target?.pane.side !== side) continue;
    for (const word of all(`u[data-of~="${target.first}-${target.last}"]`, box)) {
      word.classList.add("cue");
    }
  }
}

/** @type {(target: Shown | null, origin?: Pane) => void} */
function choose(target, origin) {
  chosen?.element.classList.remove("chosen");
  chosen = target;
  chosen?.element.classList.add("chosen");
  shrink();
  for (const pane of onShow(panes)) if (target && pane !== origin) reveal(pane, target);
  light(target);
  showPlace();
}

/** @type {(pane: Pane, target: Shown) => void} */
function reveal(pane, target) {
  const twin =
    pane.nodes.find((node) => !inTextOrder(node, target)) ??
    pane.nodes.find((node) => node.first === node.last && overlaps(node, target));
  if (!twin) return;
  showPart(pane, twin.element.closest(".part"));
  if (twin.element.hidden) {
    for (const node of pane.nodes) if (node !== twin && isWithin(twin, node)) fold(node, false);
    showUnfolded(pane);
  }
  if (isOutline(pane)) pane.box.setAttribute("aria-activedescendant", twin.element.id);
  // Rows off the screen have only a guessed height, so the place moves as they are drawn.
  const [asked, frames] = [chosen, 6];
  const settle = (left = frames) => {
    if (chosen !== asked) return;
    scrollToShow(pane, twin);
    if (left) requestAnimationFrame(() => settle(left - 1));
  };
  settle();
}

/**
 * Not scrollIntoView, which would also scroll a page that frames this one.
 * @type {(pane: Pane, node: Shown) => void}
 */
function scrollToShow({ box }, { element }) {
  const place = (element.querySelector("text") ?? element).getBoundingClientRect();
  const frame = box.getBoundingClientRect();
  if (!place.height) return;
  const isBeside = place.left < frame.left || place.right > frame.right;
  const isBeyond = place.top < frame.top || place.bottom > frame.bottom;
  const margin = Math.max(0, (frame.height - place.height) / 3);
  box.scrollBy(
    isBeside ? place.x + place.width / 2 - frame.x - frame.width / 2 : 0,
    isBeyond ? place.y - frame.y - margin : 0,
  );
}

/** @type {(pane: Pane, part: Element | null) => void} */
function showPart(pane, part) {
  if (!part || part.classList.contains("open")) return;
  one(".part.open", pane.box).classList.remove("open");
  part.classList.add("open");
}

/** @type {(node: Shown, folded: boolean) => void} */
function fold(node, folded) {
  if (node.folded === folded || node.first === node.last) return;
  node.folded = folded;
  node.element.setAttribute("aria-expanded", String(!folded));
  node.element.querySelector("i")?.remove();
  if (!folded) return;
  // A folded subtree shows its most salient unit, whose pieces share a rank.
  const { nodes, side } = node.pane;
  const inside = nodes.filter((other) => other !== node && isWithin(other, node));
  const edus = inside.filter((other) => other.first === other.last);
  const best = edus.reduce((rank, edu) => Math.min(rank, side.ranks[edu.first]), Infinity);
  const pieces = edus.filter((edu) => side.ranks[edu.first] === best);
  const gist = document.createElement("i");
  gist.textContent = ` ${pieces.map((edu) => one("span", edu.element).textContent).join(" … ")} …`;
  const differing = inside.filter((other) => other.differs).length;
  if (differing) {
    gist.prepend(
      Object.assign(document.createElement("mark"), { textContent: `≠ ${differing} inside` }),
    );
  }
  node.element.append(gist);
}

/** @param {Pane} pane */
function showUnfolded(pane) {
  let hiddenThrough = -1;
  for (const node of pane.nodes) {
    const hidden = node.first <= hiddenThrough;
    if (node.element.hidden !== hidden) node.element.hidden = hidden;
    if (node.folded && !hidden) hiddenThrough = node.last;
  }
  filter();
}

/** @type {(pane: Pane, target: Element, node: Shown | undefined) => void} */
function click(pane, target, node) {
  const up = /** @type {HTMLElement | null} */ (target.closest("[data-up]"));
  const part = up?.dataset.up ?? (node?.folded && !isOutline(pane) && `${node.first}-${node.last}`);
  if (part) {
    showPart(pane, one(`[data-part="${part}"]`, pane.box));
  } else if (node && target.matches("button")) {
    fold(node, !node.folded);
    showUnfolded(pane);
  } else if (node) {
    pane.box.setAttribute("aria-activedescendant", node.element.id);
    choose(node === chosen ? null : node, pane);
  }
}

/**
 * The arrows of a tree widget. Enter opens a folded column of the diagram, and Backspace goes up.
 * @type {(pane: Pane, event: KeyboardEvent) => void}
 */
function press(pane, event) {
  const nodes = pane.nodes.filter(
    ({ element }) => !element.hidden && !element.closest(".part:not(.open)"),
  );
  const place = nodes.findIndex((node) => chosen && !inTextOrder(node, chosen));
  const node = nodes[place];
  const [inwards, outwards] =
    pane.box.dir === "rtl" ? ["ArrowLeft", "ArrowRight"] : ["ArrowRight", "ArrowLeft"];
  const steps = { ArrowDown: place + 1, ArrowUp: place - 1, Home: 0, End: nodes.length - 1 };
  let next = nodes[steps[/** @type {keyof steps} */ (event.key)]];
  if (node && isOutline(pane) && [inwards, outwards].includes(event.key)) {
    const shouldFold = event.key === outwards;
    if (node.first < node.last && node.folded !== shouldFold) {
      fold(node, shouldFold);
      showUnfolded(pane);
    } else if (shouldFold) {
      next = nodes.findLast((outer) => outer !== node && isWithin(node, outer)) ?? node;
    } else if (node.first < node.last) next = nodes[place + 1];
  } else if (event.key === "Enter" && node?.folded && !isOutline(pane)) {
    return click(pane, node.element, node);
  } else if (event.key === "Backspace") {
    return one(".part.open [data-up]", pane.box)?.click();
  } else if (!(event.key in steps)) return;
  event.preventDefault();
  if (!next) return;
  choose(next, isOutline(pane) ? undefined : pane);
  scrollToShow(pane, next);
}

for (const pane of panes) {
  const nodeOf = new Map(pane.nodes.map((node) => [node.element, node]));
  /** @type {(event: any) => Shown | undefined} */
  const under = ({ target }) => nodeOf.get(target.closest("[data-first]"));
  pane.box.addEventListener("mouseover", (event) => light(under(event) ?? chosen));
  pane.box.addEventListener("mouseleave", () => light(chosen));
  pane.box.addEventListener("click", (event) =>
    click(pane, /** @type {any} */ (event.target), under(event)),
  );
  if (pane !== text) pane.box.addEventListener("keydown", (event) => press(pane, event));
}

/** Next and Previous step through the ticked relations or, with none ticked, the differences. */
function filter() {
  const ticked = all("#relations input").map((box) => box.checked);
  const isFiltered = ticked.includes(true);
  /** @param {Pane} pane */
  const linksOf = (pane) => pane.side.links.filter((link) => ticked[link.box]);
  for (const pane of onShow(panes)) {
    // For each EDU, how far the dark stretches reach that start there or before.
    const reach = pane.side.ranks.map(() => -1);
    const links = linksOf(pane);
    for (const { darkFrom, last } of links) reach[darkFrom] = Math.max(reach[darkFrom], last);
    for (let edu = 1; edu < reach.length; edu++) reach[edu] = Math.max(reach[edu], reach[edu - 1]);
    for (const { element, first, last, folded } of pane.nodes) {
      const holdsHits = folded && links.some((link) => first <= link.first && link.last <= last);
      element.classList.toggle("dim", isFiltered && reach[first] < last && !holdsHits);
    }
  }
  const found = onShow(trees).flatMap((pane) => {
    const nodes = new Map(
      pane.nodes.toReversed().map((node) => [`${node.first} ${node.last}`, node]),
    );
    // Among dependencies, a satellite's head stands for it.
    /** @param {Link} link */
    const shown = ({ first, last, head }) =>
      nodes.get(`${first} ${last}`) ?? nodes.get(`${head} ${head}`) ?? [];
    return isFiltered
      ? linksOf(pane).flatMap(shown)
      : [...nodes.values()].filter((node) => node.differs);
  });
  hits = found
    .sort(inTextOrder)
    .filter((node, index) => !index || inTextOrder(node, found[index - 1]));
  one("#hits").hidden = !hits.length;
  one("#clear").hidden = !isFiltered;
  showPlace();
}

function showPlace() {
  const place = hits.findIndex((hit) => chosen && !inTextOrder(hit, chosen));
  const kind = `${one("#clear").hidden ? "difference" : "hit"}${hits.length > 1 ? "s" : ""}`;
  one("#hits output").textContent = `${place < 0 ? "" : `${place + 1} of `}${hits.length} ${kind}`;
}

one("#next").addEventListener("click", () => {
  choose(hits.find((hit) => !chosen || inTextOrder(hit, chosen) > 0) ?? hits[0]);
});
one("#previous").addEventListener("click", () => {
  choose(hits.findLast((hit) => !chosen || inTextOrder(hit, chosen) < 0) ?? hits[hits.length - 1]);
});
one("#relations").addEventListener("change", filter);
one("#clear").addEventListener("click", () => {
  for (const box of all("#relations :checked")) box.checked = false;
  filter();
});
one("#filter").addEventListener("click", () => {
  one("#relations").hidden = !one("#relations").hidden;
  one("#filter").setAttribute("aria-expanded", String(!one("#relations").hidden));
});

/** What is chosen always shows, however little is kept. */
function shrink() {
  const lowest = Number(one("#shrink input").value);
  for (const node of onShow(panes).flatMap((pane) => pane.nodes)) {
    const isCut = node.first === node.last && node.pane.side.ranks[node.first] > lowest;
    node.element.classList.toggle("cut", isCut && !(chosen && overlaps(node, chosen)));
  }
  const { ranks } = text.side;
  const kept = ranks.filter((rank) => rank <= lowest).length;
  one("#shrink output").textContent =
    `${kept} of ${ranks.length} EDU${ranks.length > 1 ? "s" : ""}`;
}
one("#shrink input").addEventListener("input", shrink);

// The app frames this page, and has to know of a file that is dragged in over the frame.
addEventListener("dragenter", ({ dataTransfer }) => {
  if (dataTransfer?.types.includes("Files")) parent.postMessage("dragging", "*");
});

function switchLayout() {
  const { value } = one("#layouts :checked");
  for (const { box } of trees) box.hidden = box.dataset.layout !== value;
  one("main").classList.toggle("wide", value === "diagram");
  parent.postMessage(value, "*");
  filter();
  shrink();
  for (const pane of onShow(trees)) reveal(pane, chosen ?? pane.nodes[0]);
  light(chosen);
}
one("#layouts").addEventListener("change", switchLayout);
// On the way back from another address, a browser restores the controls after the script has run.
addEventListener("pageshow", () => setTimeout(switchLayout));

// A drawing shrinks a little to fit, and beyond that it scrolls.
for (const svg of all("svg")) {
  svg.style.setProperty("--narrowest", `${0.8 * Number(svg.getAttribute("width"))}px`);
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
