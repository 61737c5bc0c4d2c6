// The document in other forms: the page to explore, and files to download.

import { button, byId, dialog, make } from "./dom.js";
import { request } from "./server.js";
import { isUnreached, tryAgain, whyUnsaved } from "./session.js";
import { opened, report, state } from "./state.js";

/** @type {NonNullable<Fields<"Export">["layout"]>[]} */
const LAYOUTS = ["diagram", "outline", "dependencies"];
/** @type {Fields<"Export">["layout"]} */
let exploredLayout;
/** @type {Revision | undefined} */
let explored;

addEventListener("message", ({ source, data }) => {
  if (source === /** @type {any} */ (byId("frame")).contentWindow && LAYOUTS.includes(data))
    exploredLayout = data;
});

export function drawFrame() {
  if (!state.open || !state.exploring || explored === state.open.revision) return;
  const revision = state.open.revision;
  explored = revision;
  byId("frame").removeAttribute("srcdoc");
  request(
    "Export",
    { stored: revision.stored, to: "html", layout: exploredLayout },
    { doing: "drawing" },
  ).then(
    (page) => explored === revision && byId("frame").setAttribute("srcdoc", page),
    (error) => {
      explored = undefined;
      report(error);
    },
  );
}

/** What each is for. */
export const FORMATS = {
  rs3: "For rstWeb or RSTTool",
  rs4: "For rstWeb, with signals and secondary edges",
  json: "For Rhetorica, with everything",
  svg: "A picture",
  html: "A web page to explore",
  edus: "The EDUs, one on each line",
  rsd: "Dependencies, as in GUM",
  dis: "Brackets, as in the RST Discourse Treebank",
  conllu: "EDUs for DISRPT",
  rels: "Relations for DISRPT",
};

const isServerDown = () => request("Setup", {}).then(() => false, isUnreached);

/** @param {number} count Of the edits that wait. */
function lacking(count) {
  const [edits, them] = count === 1 ? ["edit", "it"] : [`${count} edits`, "them"];
  return `The file will lack your last ${edits}. To keep ${them}, leave this page open, start Rhetorica as it was, and try again.`;
}

export async function download() {
  if (isUnreached(whyUnsaved())) await tryAgain().catch(report);
  const isDown = await isServerDown();
  const { key, revision, tree, waiting } = opened();
  const layout = state.exploring ? (exploredLayout ?? "diagram") : "outline";
  const formats = { ...FORMATS, svg: `${FORMATS.svg} of the ${layout}` };
  const usual = isDown ? "json" : tree.signals.length || tree.edges.length ? "rs4" : "rs3";
  /** @type {string | undefined} */
  const to = await dialog("Download", (close) => {
    const offered = Object.entries(formats).filter(([value]) => !isDown || value === "json");
    const options = offered.map(([value, use]) => {
      const choice = make("input", {
        type: "radio",
        name: "format",
        value,
        checked: value === usual,
        autofocus: value === usual,
      });
      return make("label", {}, choice, ` ${use} `, make("small", {}, `.${value}`));
    });
    const done = () =>
      close(/** @type {HTMLInputElement} */ (list.querySelector(":checked")).value);
    /** @param {KeyboardEvent} event */
    function keydown(event) {
      if (event.key !== "Enter") return;
      event.preventDefault();
      done();
    }
    const list = make("div", { class: "scrolling", keydown }, ...options);
    return {
      body: [
        waiting.length > 0 &&
          make("p", { class: "damaged", role: "alert" }, lacking(waiting.length)),
        list,
        isDown && make("p", { class: "faint" }, "The other formats need Rhetorica to answer."),
      ],
      buttons: [
        button(waiting.length ? "Download anyway" : "Download", done, { class: "primary" }),
      ],
    };
  });
  if (!to) return;
  // The page has the JSON itself, so work can be rescued while the server is down.
  const text =
    to === "json"
      ? revision.stored
      : await request("Export", { stored: revision.stored, to, layout });
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: `${key.split("/").pop()}.${to}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
