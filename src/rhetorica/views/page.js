"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const { sides, isLayoutChosen } = JSON.parse(one("#numbers").textContent);

// A pane is the text, or one layout of one analysis. Its nodes are in the order of the page, and
// their `start` and `end` are on a scale that both analyses share.
function paneOf(box, side) {
  const nodes = all("[data-first]", box).map((element) => {
    const [first, last] = [+element.dataset.first, +element.dataset.last];
    const [start, end] = [side.bounds[first], side.bounds[last + 1]];
    return { element, first, last, start, end, folded: false };
  });
  return { box, side, nodes };
}
const text = paneOf(one("#text"), sides[0]);
const trees = all(".analysis").flatMap((section, index) =>
  all("[data-layout]", section).map((box) => paneOf(box, sides[index])));
const panes = [text, ...trees];
const open = (panes) => panes.filter((pane) => !pane.box.hidden);
const isWithin = (node, outer) => outer.start <= node.start && node.end <= outer.end;
const overlaps = (node, other) => node.start < other.end && other.start < node.end;
for (const { element, first } of text.nodes) element.dataset.number = first + 1;

let chosen = null;
function light(target) {
  for (const pane of open(panes)) {
    for (const node of pane.nodes) {
      const stands = node.first === node.last || node.folded;
      const lit = !!target && (stands ? overlaps(node, target) : isWithin(node, target));
      node.element.classList.toggle("lit", lit);
    }
  }
}

function choose(target, origin) {
  chosen?.element.classList.remove("chosen");
  chosen = target;
  chosen?.element.classList.add("chosen");
  for (const pane of target ? open(panes) : []) if (pane !== origin) reveal(pane, target);
  light(target);
}

function reveal(pane, target) {
  const twin = pane.nodes.find((node) => node.start === target.start && node.end === target.end)
    ?? pane.nodes.find((node) => node.first === node.last && overlaps(node, target));
  if (!twin) return;
  if (twin.element.hidden) {
    for (const node of pane.nodes) if (node !== twin && isWithin(twin, node)) fold(pane, node, false);
    showUnfolded(pane);
  }
  // Not scrollIntoView, which would also scroll a page that frames this one.
  const place = (twin.element.querySelector("text") ?? twin.element).getBoundingClientRect();
  const frame = pane.box.getBoundingClientRect();
  if (!place.height) return;
  const outside = (low, high) => place[low] < frame[low] || place[high] > frame[high];
  pane.box.scrollBy(
    outside("left", "right") ? place.x + place.width / 2 - frame.x - frame.width / 2 : 0,
    outside("top", "bottom") ? place.y - frame.y - frame.height / 3 : 0,
  );
}

function fold(pane, node, folded) {
  if (node.folded === folded) return;
  node.folded = folded;
  node.element.querySelector("button").setAttribute("aria-expanded", !folded);
  node.element.querySelector("i")?.remove();
  if (!folded) return;
  // A folded subtree shows its most salient EDU.
  const { ranks } = pane.side;
  const inside = pane.nodes.filter((edu) => edu.first === edu.last && isWithin(edu, node));
  const central = inside.reduce((best, edu) => (ranks[edu.first] < ranks[best.first] ? edu : best));
  const gist = document.createElement("i");
  gist.textContent = ` ${central.element.querySelector("span").textContent} …`;
  node.element.append(gist);
}

function showUnfolded(pane) {
  let hiddenThrough = -1;
  for (const node of pane.nodes) {
    const hidden = node.first <= hiddenThrough;
    if (node.element.hidden !== hidden) node.element.hidden = hidden;
    if (node.folded && !hidden) hiddenThrough = node.last;
  }
}

for (const pane of panes) {
  const nodeOf = new Map(pane.nodes.map((node) => [node.element, node]));
  const under = (event) => nodeOf.get(event.target.closest("[data-first]"));
  pane.box.addEventListener("mouseover", (event) => light(under(event) ?? chosen));
  pane.box.addEventListener("mouseleave", () => light(chosen));
  pane.box.addEventListener("click", (event) => {
    const node = under(event);
    if (!event.target.matches("button")) return choose(node === chosen ? null : node, pane);
    fold(pane, node, !node.folded);
    showUnfolded(pane);
  });
}

let hits = [];
function filter() {
  const ticked = all("#relations input").map((box) => box.checked);
  const isFiltered = ticked.includes(true);
  const linksOf = (pane) => pane.side.links.filter((link) => ticked[link.box]);
  for (const pane of open(panes)) {
    // For each EDU, how far the dark stretches reach that start there or before.
    const reach = pane.side.ranks.map(() => -1);
    for (const { darkFrom, last } of linksOf(pane)) reach[darkFrom] = Math.max(reach[darkFrom], last);
    for (let edu = 1; edu < reach.length; edu++) reach[edu] = Math.max(reach[edu], reach[edu - 1]);
    for (const { element, first, last } of pane.nodes) {
      element.classList.toggle("dim", isFiltered && reach[first] < last);
    }
  }
  hits = open(trees).flatMap((pane) => {
    const nodes = new Map(pane.nodes.map((node) => [`${node.first} ${node.last}`, node]));
    // Among dependencies, a satellite's head stands for it.
    return linksOf(pane).map(({ first, last, head }) =>
      nodes.get(`${first} ${last}`) ?? nodes.get(`${head} ${head}`));
  }).sort((a, b) => a.start - b.start);
  one("#hits").hidden = !isFiltered;
}
one("#relations").addEventListener("change", filter);
one("#next").addEventListener("click", () => choose(hits[(hits.indexOf(chosen) + 1) % hits.length]));
one("#clear").addEventListener("click", () => {
  for (const box of all("#relations :checked")) box.checked = false;
  filter();
});
one("#filter").addEventListener("click", ({ target }) => {
  one("#relations").hidden = !one("#relations").hidden;
  target.setAttribute("aria-expanded", !one("#relations").hidden);
});

function shrink() {
  const lowest = +one("#shrink input").value;
  for (const { nodes, side } of open(panes)) {
    for (const { element, first, last } of nodes) {
      element.classList.toggle("cut", first === last && side.ranks[first] > lowest);
    }
  }
  const { ranks } = text.side;
  const kept = ranks.filter((rank) => rank <= lowest).length;
  one("#shrink output").textContent = `${kept} of ${ranks.length} EDU${ranks.length > 1 ? "s" : ""}`;
}
one("#shrink input").addEventListener("input", shrink);

// The app frames this page, and has to know of a file that is dragged in over the frame.
addEventListener("dragenter", ({ dataTransfer }) => {
  if (dataTransfer.types.includes("Files")) parent.postMessage("dragging", "*");
});

function switchLayout() {
  const { value } = one("#layouts :checked");
  for (const { box } of trees) box.hidden = box.dataset.layout !== value;
  one("main").classList.toggle("wide", value === "diagram");
  filter();
  shrink();
  // The top left of a wide diagram is blank.
  for (const pane of open(trees)) reveal(pane, chosen ?? text.nodes[0]);
  light(chosen);
}
one("#layouts").addEventListener("change", switchLayout);
// A drawing shrinks a little to fit, and beyond that it scrolls.
for (const svg of all("svg")) {
  svg.style.setProperty("--narrowest", `${0.8 * svg.getAttribute("width")}px`);
}
switchLayout();
const [{ box }] = open(trees);
if (!isLayoutChosen && box.dataset.layout === "diagram" && box.scrollWidth > box.clientWidth) {
  one("#layouts [value=outline]").click();
}
