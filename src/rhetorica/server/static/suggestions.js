// The parser's alternatives for the selected node, fetched while the user looks at it.

import { request } from "./server.js";
import { opened, redraw, report, state, subject } from "./state.js";

/** @type {{node?: TreeNode, found?: Suggestions}} */
let latest = {};
/** @type {Promise<void> | undefined} */
let fetching;

/** Those of the selected node, if they have come. */
export function suggestions() {
  const node = state.suggest ? subject() : undefined;
  // One request at a time, or a held arrow key would queue hundreds.
  if (node && latest.node !== node) fetching ??= fetchFor(node);
  return node && latest.node === node ? latest.found : undefined;
}

/** The same, but waiting for them. */
export async function awaitedSuggestions() {
  while (!suggestions() && fetching) await fetching;
  return suggestions();
}

/** @param {TreeNode} node */
async function fetchFor(node) {
  const fields = {
    stored: opened().revision.stored,
    span: node.span,
    after: node.children[0].last,
  };
  const found = await request(
    "Suggest",
    { ...fields, model: state.model },
    { doing: "reading the text" },
  ).catch(report);
  latest = { node, found };
  fetching = undefined;
  redraw();
}
