// The choice of a model and of relations, and the list of keys.

import { commands, relationCommands, splitCommands } from "./commands.js";
import { button, dialog, make, menu } from "./dom.js";
import { change, refill } from "./session.js";
import { state } from "./state.js";

const REMEMBERED = "rhetorica-settings-1";

export function recallSettings() {
  const { models, blind } = state.setup;
  let suggest = true;
  try {
    suggest = JSON.parse(localStorage.getItem(REMEMBERED) ?? "{}").suggest !== false;
  } catch {
    // Without storage, the usual settings hold.
  }
  Object.assign(state, { model: models[0], suggest: suggest && !blind });
}

/** @type {(names: string[]) => [string, string][]} */
const asOptions = (names) => names.map((name) => [name, name]);

function keys() {
  const moves = [
    ["↑ ↓", "Move. With Shift, select more"],
    ["← →", "Fold and unfold"],
    ["Esc", "Stop choosing a row"],
  ];
  const own = [...Object.values(commands), ...relationCommands, ...splitCommands].map(
    ({ keys, label }) => [keys[0], label],
  );
  const rows = [...moves, ...own, ["D", "Download"]].map(([key, label]) =>
    make("tr", {}, make("td", {}, make("kbd", {}, key)), make("td", {}, label)),
  );
  return make(
    "details",
    { class: "scrolling" },
    make("summary", {}, "Keys"),
    make("table", {}, ...rows),
  );
}

export async function showSettings() {
  const { models, inventories, blind } = state.setup;
  const suggest = make("input", { type: "checkbox", checked: state.suggest, disabled: blind });
  const shown = models.find((name) => name === state.open?.tree.model) ?? state.model;
  const [modelMenu, model] = menu("The model", asOptions(models), shown);
  const [inventoryMenu, inventory] = menu("The relations on offer in this text", [
    ["", "As they are"],
    ...asOptions(Object.keys(inventories)),
  ]);
  const isApplied = await dialog("Settings", (close) => ({
    body: [
      make("label", {}, suggest, " Let the parser fill in the tree and suggest alternatives"),
      models.length > 1 && modelMenu,
      state.open && inventoryMenu,
      keys(),
    ],
    buttons: [button("Apply", () => close(true), { class: "primary" })],
  }));
  if (!isApplied) return;
  const earlier = { suggest: state.suggest, model: state.model };
  const switches = models.length > 1 && model.value !== shown;
  if (suggest.checked !== earlier.suggest || switches) {
    Object.assign(state, { suggest: suggest.checked, model: switches ? model.value : state.model });
    await refill(switches).catch((error) => {
      Object.assign(state, earlier);
      throw error;
    });
    if (!blind) localStorage.setItem(REMEMBERED, JSON.stringify({ suggest: state.suggest }));
  }
  if (inventory.value) await change({ edit: "Refill", inventory: inventories[inventory.value] });
}
