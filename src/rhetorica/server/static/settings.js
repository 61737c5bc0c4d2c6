// The settings of the open text or of new texts, and the list of keys.

import { adjudicationCommands } from "./adjudication.js";
import { commands, relationCommands, splitCommands } from "./commands.js";
import { button, dialog, make, menu } from "./dom.js";
import { changeSettings } from "./helper.js";
import { adjudicating, downloading, mayAdjudicate } from "./keys.js";
import { isParsingAnother, parseAgain } from "./opening.js";
import { CONTROLS } from "./problems.js";
import { inTurn, opened, state } from "./state.js";

const REMEMBERED = "rhetorica-settings-1";
const SUGGESTING = " Let the parser fill in the tree and suggest alternatives";

export function recallSettings() {
  const { models, blind } = state.setup;
  /** @type {{suggest?: boolean, model?: string, inPlaceOf?: string}} */
  let kept = {};
  try {
    kept = JSON.parse(localStorage.getItem(REMEMBERED) ?? "{}") ?? {};
  } catch {
    // Without storage, the usual settings hold.
  }
  // A server that is started with another model is meant to use it.
  const holds = kept.inPlaceOf === models[0] && models.includes(kept.model ?? "");
  state.forNewTexts = {
    model: holds ? kept.model : models[0],
    suggest: kept.suggest !== false && !blind,
  };
}

/** @param {Partial<typeof state.forNewTexts>} chosen */
function useForNewTexts(chosen) {
  const { models, blind } = state.setup;
  Object.assign(state.forNewTexts, chosen);
  try {
    const kept = JSON.parse(localStorage.getItem(REMEMBERED) ?? "{}");
    const { model, suggest } = state.forNewTexts;
    const own = { model, inPlaceOf: models[0], ...(blind ? {} : { suggest }) };
    localStorage.setItem(REMEMBERED, JSON.stringify({ ...kept, ...own }));
  } catch {
    // They last until the page is reloaded.
  }
}

/** @type {(names: string[]) => [string, string][]} */
const asOptions = (names) => names.map((name) => [name, name]);

function keys() {
  const moves = [
    ["↑ ↓", "Move. With Shift, select more"],
    ["← →", "Fold and unfold"],
    ["Esc", "Stop choosing a row"],
  ];
  /** @type {(some: Command[], when?: string) => string[][]} */
  const of = (some, when = "") => some.map(({ keys, label }) => [keys[0], `${when}${label}`]);
  const rows = [
    ...moves,
    ...of([...Object.values(commands), ...relationCommands, ...splitCommands, downloading]),
    ...(mayAdjudicate()
      ? [...of([adjudicating]), ...of(adjudicationCommands, "Adjudicating: ")]
      : []),
  ].map(([key, label]) =>
    make("tr", {}, make("td", {}, make("kbd", {}, key)), make("td", {}, label)),
  );
  return make("details", {}, make("summary", {}, "Keys"), make("table", {}, ...rows));
}

/** @type {(label: string, checked: boolean, disabled?: boolean) => [HTMLElement, HTMLInputElement]} */
function checkbox(label, checked, disabled = false) {
  const box = make("input", { type: "checkbox", checked, disabled });
  return [make("label", {}, box, label), box];
}

/** @param {import("./dom.js").Child[]} fields */
const form = (...fields) =>
  make("div", { id: "settings-form", class: "scrolling" }, ...fields, keys());

export const showSettings = () => (state.open ? settingsOfText() : settingsOfNewTexts());

async function settingsOfNewTexts() {
  const { models, blind } = state.setup;
  const earlier = { ...state.forNewTexts };
  const [suggestLabel, suggest] = checkbox(SUGGESTING, earlier.suggest, blind);
  const [modelLabel, model] = menu("The model", asOptions(models), earlier.model);
  const note = make(
    "p",
    { class: "faint" },
    "For texts that are not begun. Others keep their own.",
  );
  const isApplied = await dialog("Settings", (close) => ({
    body: [form(note, suggestLabel, models.length > 1 && modelLabel)],
    buttons: [button("Apply", () => close(true), { class: "primary" })],
  }));
  const chosen = { model: model.value || undefined, suggest: suggest.checked };
  if (!isApplied || (chosen.model === earlier.model && chosen.suggest === earlier.suggest)) return;
  useForNewTexts(chosen);
  await parseAgain();
}

/** @param {string} own */
function modelMenu(own) {
  const { models } = state.setup;
  const options = asOptions(models);
  if (!models.includes(own)) options.unshift([own, `${own} (not on offer now)`]);
  return menu("The model", options, own);
}

/** @param {string | null} own */
function languageMenu(own) {
  const { languages } = state.setup;
  const options = Object.entries(languages).sort(([, one], [, other]) => one.localeCompare(other));
  if (!own || !Object.hasOwn(languages, own))
    options.unshift([own ?? "", own && own !== "und" ? own : "Not known"]);
  return menu("The language", options, own ?? "");
}

/** @param {RelationType[]} own */
function inventoryMenu(own) {
  const { inventories } = state.setup;
  /** @param {RelationType[]} kinds */
  const spelt = (kinds) => kinds.map(({ name, multinuclear }) => `${name} ${multinuclear}`).sort();
  const names = Object.keys(inventories);
  const same = names.find((name) => `${spelt(inventories[name])}` === `${spelt(own)}`);
  const options = asOptions(names);
  if (!same) options.unshift(["", `Its own ${own.length}`]);
  return menu("The relations on offer in this text", options, same ?? "");
}

async function settingsOfText() {
  const { models, byLanguage, inventories, blind } = state.setup;
  const { revision, tree } = opened();
  const [suggestLabel, suggest] = checkbox(SUGGESTING, revision.suggest, blind);
  const [modelLabel, model] = modelMenu(revision.model);
  const [languageLabel, language] = languageMenu(revision.language);
  const [inventoryLabel, inventory] = inventoryMenu(tree.inventory);
  inventory.disabled = state.setup.fixedInventory;
  const [alsoLabel, also] = checkbox(
    " Use this model and this choice of suggestions for new texts too",
    false,
  );
  const first = new Map([model, language, inventory].map((select) => [select, select.value]));
  /** @param {HTMLSelectElement} select */
  const changed = (select) => (select.value === first.get(select) ? undefined : select.value);
  language.addEventListener("change", () => {
    if (models.includes(byLanguage) && !changed(model)) model.value = byLanguage;
  });
  const note = make("p", { class: "faint" }, "These are saved with this text.");
  /** @type {"apply" | "afresh" | undefined} */
  const answer = await dialog("Settings", (close) => ({
    body: [
      form(
        note,
        suggestLabel,
        models.length > 0 && modelLabel,
        languageLabel,
        inventoryLabel,
        alsoLabel,
      ),
    ],
    buttons: [
      button("Parse afresh…", () => close("afresh")),
      button("Apply", () => close("apply"), { class: "primary" }),
    ],
  }));
  if (!answer) return;
  const wanted = {
    model: changed(model),
    language: changed(language),
    inventory: changed(inventory) ? inventories[inventory.value] : undefined,
    suggest: suggest.checked === revision.suggest ? undefined : suggest.checked,
    afresh: answer === "afresh" || changed(model) ? true : undefined,
  };
  const isAnyWanted = Object.values(wanted).some((value) => value !== undefined);
  if (isAnyWanted && !(await askAndChange(wanted))) return;
  if (also.checked)
    useForNewTexts({
      suggest: suggest.checked,
      ...(models.includes(model.value) && { model: model.value }),
    });
}

/** In words, before it is done. @param {Wanted} wanted */
function consequencesOf({ model, language, inventory, suggest, afresh }) {
  const { byLanguage, languages } = state.setup;
  const name = model === byLanguage ? "for its language" : (model ?? opened().revision.model);
  const fills = suggest ?? state.suggest;
  return [
    language && `The text counts as ${languages[language]}.`,
    afresh &&
      `The model ${name} cuts the text into EDUs again${fills ? ", and builds a new tree" : ""}. ` +
        "EDUs that a person set stay, and so do those that a pin rests on.",
    inventory &&
      `${inventory.length} other relations are on offer, and the parser uses only those.`,
    suggest === true && "The parser fills in whatever is not pinned.",
    suggest === false && "The parser's nodes go, and it suggests nothing.",
  ].flatMap((sentence) => sentence || []);
}

/** Gives whether the user agreed. @param {Wanted} wanted */
async function askAndChange(wanted) {
  const pins = opened().tree.nodes.filter(({ level }) => level).length;
  const [keepLabel, keep] = checkbox(` Keep my ${pins === 1 ? "pin" : `${pins} pins`}`, true);
  const isOnlyAfresh = wanted.afresh && consequencesOf(wanted).length === 1 && !wanted.model;
  const title = isOnlyAfresh ? "Parse this text afresh?" : "Change this text's settings?";
  const isAgreed = await dialog(title, (close) => ({
    body: [
      make(
        "ul",
        { class: "consequences" },
        ...consequencesOf(wanted).map((each) => make("li", {}, each)),
      ),
      pins > 0 && (wanted.afresh ? keepLabel : make("p", {}, "Your pins stay as they are.")),
      make("p", { class: "faint" }, "Undo takes it back."),
    ],
    buttons: [
      button(isOnlyAfresh ? "Parse afresh" : "Change", () => close(true), {
        class: "primary",
        autofocus: true,
      }),
    ],
  }));
  if (isAgreed) await changeSettings({ ...wanted, unpin: !keep.checked });
  return isAgreed;
}

// The remedy of a warning of language, or of a failed download.
CONTROLS.model = (model) => {
  // The notice may then be about a text that is not shown.
  if (isParsingAnother()) return;
  if (typeof model === "string" && state.setup.models.includes(model))
    return { label: `Use ${model}`, run: () => inTurn(() => useModel(model)) };
};

/** For the text that is shown. @param {string} model */
async function useModel(model) {
  await (state.open ? askAndChange({ model, afresh: true }) : parseAgain(model));
}
