"use strict";
const one = (id) => document.getElementById(id);
// The document on show, which every download is made from, so that nothing is parsed twice.
let current = null;
let latest = 0;
one("format").value = "rs3";

async function convert(body, options, warnings) {
  const response = await fetch(`api/convert?${new URLSearchParams(options)}`, { method: "POST", body })
    .catch(() => { throw new Error("The server does not answer. Start it with: rhetorica serve"); });
  if (!response.ok) {
    const problem = await response.json().catch(() => ({ detail: response.statusText }));
    throw new Error(problem.detail);
  }
  warnings.push(...JSON.parse(response.headers.get("Rhetorica-Warnings") ?? "[]"));
  return response.blob();
}

function report(message, isError = false) {
  one("status").textContent = message;
  one("status").classList.toggle("error", isError);
}

// `work` returns what to do with its result, which is dropped if the user has asked for more since.
async function attempt(work) {
  const [number, warnings] = [++latest, []];
  report("Working…");
  try {
    const finish = await work(warnings);
    if (number !== latest) return;
    finish();
    report(warnings.map((warning) => `Warning: ${warning}`).join("\n"));
  } catch (error) {
    if (number === latest) report(error.message, true);
  }
}

function show(body, name, options = {}) {
  return attempt(async (warnings) => {
    const stored = await convert(body, { name, to: "jsonl", ...options }, warnings);
    const page = await (await convert(stored, { from: "jsonl", to: "html" }, warnings)).text();
    return () => {
      current = { stored, stem: name.replace(/\.[^.]*$/, "") };
      one("tree").srcdoc = page;
      one("tree").hidden = one("saving").hidden = false;
    };
  });
}

function openFile(file) {
  const encoding = one("encoding").value.trim();
  const isProse = /\.(md|markdown|text)$|^[^.]*$/i.test(file.name);
  show(file, file.name, { ...(encoding && { encoding }), ...(isProse && { from: "txt" }) });
}

one("parse").addEventListener("click", () => {
  if (one("text").value.trim()) show(one("text").value, "text.txt");
  else report("Paste a text first.", true);
});
one("file").addEventListener("change", ({ target }) => {
  if (target.files.length) openFile(target.files[0]);
  target.value = "";
});
one("download").addEventListener("click", () => attempt(async (warnings) => {
  const [{ stored, stem }, to] = [current, one("format").value];
  const file = await convert(stored, { from: "jsonl", to }, warnings);
  return () => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
    link.download = `${stem}.${to}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  };
}));

function markDropping(isDropping) {
  document.body.classList.toggle("dropping", isDropping);
  // Otherwise the frame would take a file that is dropped on it.
  one("tree").style.pointerEvents = isDropping ? "none" : "";
}
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  markDropping(true);
});
addEventListener("message", ({ source }) => source === one("tree").contentWindow && markDropping(true));
addEventListener("mousemove", () => markDropping(false));
addEventListener("dragleave", (event) => event.relatedTarget || markDropping(false));
addEventListener("drop", (event) => {
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  markDropping(false);
  if (files.length > 1) report("Drop one file at a time.", true);
  else openFile(files[0]);
});
