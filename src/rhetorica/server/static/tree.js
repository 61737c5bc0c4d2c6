// A document's tree, to be looked at. Only the server changes it.

const UNDECIDED = "undecided";

/** @type {(span: Span) => string} */
export const nameOf = ([first, last]) =>
  first === last ? `${first + 1}` : `${first + 1}–${last + 1}`;
/** @type {(one: Span, other?: Span | null) => boolean} */
export const isSame = (one, other) => one[0] === other?.[0] && one[1] === other[1];
/** @type {(inner: Span, outer: Span) => boolean} */
export const isWithin = (inner, outer) => outer[0] <= inner[0] && inner[1] <= outer[1];

/** The names that join its parts. @param {TreeNode} node */
export const relationsOf = (node) => [
  ...new Set(
    node.children.flatMap(({ relation }) => (relation && relation !== "span" ? relation : [])),
  ),
];
/** @param {TreeNode} node */
export const isUndecided = ({ children }) =>
  children.some(({ relation }) => relation === UNDECIDED);
/** Which part is its one nucleus, or null if all are. @param {TreeNode} node */
export const nucleusOf = ({ children }) =>
  children.some(({ role }) => role === "satellite")
    ? children.findIndex(({ role }) => role === "nucleus")
    : null;

export class Tree {
  /** @param {Pick<Revision, "stored" | "colours" | "rightToLeft">} revision */
  constructor({ stored, colours, rightToLeft }) {
    /** @type {Stored["Document"]} */
    const document = JSON.parse(stored);
    this.colours = new Map(Object.entries(colours));
    this.rightToLeft = rightToLeft;
    this.model = document.model;
    this.edus = /** @type {Edu[]} */ (document.edus);
    this.length = Array.from(document.text).length;
    this.paragraphs = new Set(document.paragraph_starts);
    this.signals = /** @type {Signal[]} */ (document.signals ?? []);
    this.edges = document.secondary_edges ?? [];
    const { rst = [], multinuc = [] } = document.relation_types ?? {};
    /** @type {RelationType[]} */
    this.inventory = [
      ...rst.map((name) => ({ name, multinuclear: false })),
      ...multinuc.map((name) => ({ name, multinuclear: true })),
    ].sort((one, other) => one.name.localeCompare(other.name));
    /** Parents first. The top of a forest is no node. */
    this.nodes = linked(document);
    this.bySpan = new Map(this.nodes.map((node) => [nameOf(node.span), node]));
  }

  /** @param {string} stored */
  static decidedShare(stored) {
    return new Tree({ stored, colours: {}, rightToLeft: false }).decidedShare;
  }

  get decidedShare() {
    const settled = this.nodes.filter((node) => node.level === "relation");
    const count = settled.reduce((sum, node) => sum + node.children.length - 1, 0);
    return this.edus.length > 1 ? count / (this.edus.length - 1) : 1;
  }

  /** @param {Span} span */
  at(span) {
    return this.bySpan.get(nameOf(span));
  }

  /** The smallest node that has all of the span. @param {Span} span */
  around(span) {
    return this.nodes.findLast((node) => isWithin(span, node.span));
  }

  /** The EDU that its nuclei lead down to. @param {TreeNode} node */
  headOf(node) {
    let head = node;
    while (head.children.length) head = head.children[nucleusOf(head) ?? 0];
    return this.edus[head.first];
  }

  /** The nodes that are left to check, the least certain first. */
  open() {
    const left = this.nodes.filter((node) => node.children.length && node.level !== "relation");
    const loose = this.nodes.filter((node) => !node.parent);
    if (!left.length && loose.length > 1) return loose;
    return left
      .map((node) => ({ node, certainty: isUndecided(node) ? -1 : (node.confidence ?? 0.5) }))
      .sort((one, other) => one.certainty - other.certainty)
      .map(({ node }) => node);
  }
}

/** @param {Stored["Document"]} document */
function linked({ nodes, decided }) {
  // Those of single EDUs say who cut them, and pin nothing.
  const pinned = (decided ?? []).filter(([first, last]) => first < last);
  const levels = new Map(pinned.map(([first, last, level]) => [nameOf([first, last]), level]));
  /** @type {TreeNode[]} */
  const found = [];
  for (const stored of nodes) {
    const parent = stored.role === "root" || stored.parent === null ? null : found[stored.parent];
    /** @type {Span} */
    const span = [stored.first, stored.last];
    const depth = parent ? parent.depth + 1 : 0;
    // Field by field, which is several times as quick as spreading.
    const { first, last, role, relation, confidence } = stored;
    const level = levels.get(nameOf(span));
    found.push({
      first,
      last,
      role,
      relation,
      confidence: confidence ?? undefined,
      span,
      parent,
      depth,
      children: [],
      level,
    });
    parent?.children.push(found[found.length - 1]);
  }
  return nodes[1]?.role === "root" ? found.slice(1) : found;
}
