// The parser's alternatives for the selected node, fetched while the user looks at it.

import { isReady, noteReadiness } from "./helper.js";
import { request } from "./server.js";
import { opened, redraw, report, state, subject } from "./state.js";
import { notify } from "./status.js";

/** @type {{node?: TreeNode, found?: Suggestions}} */
let latest = {};
/** @type {Promise<void> | undefined} */
let fetching;

/** Those of the selected node, if they have come. */
export function suggestions() {
  const node = state.suggest ? subject() : undefined;
  // One request at a time, or a held arrow key would queue hundreds.
  if (node && latest.node !== node && isReady()) fetching ??= fetchFor(node);
  return node && latest.node === node ? latest.found : undefined;
}

/** The same, but waiting for them if the model is ready. */
export async function awaitedSuggestions() {
  while (!suggestions() && fetching) await fetching;
  if (!isReady()) notify("the parser has no suggestions for this text yet.");
  return suggestions();
}

/** @param {TreeNode} node */
async function fetchFor(node) {
  const found = await request("Suggest", {
    stored: opened().revision.stored,
    span: node.span,
    after: node.children[0].last,
  }).catch((error) => void report(error));
  noteReadiness(found !== null);
  if (found !== null) latest = { node, found };
  fetching = undefined;
  redraw();
}
