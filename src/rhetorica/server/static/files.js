// Opening the user's files, and asking what the server cannot tell from them.

import { button, dialog, make, menu } from "./dom.js";
import { Problem } from "./problems.js";
import { request } from "./server.js";
import { redraw, state } from "./state.js";
import { notify } from "./status.js";

/** @typedef {{format?: string, encoding?: string, column?: string}} Reading */

// Python's name for each, the browser's, and the user's.
const ENCODINGS = [
  ["cp1252", "windows-1252", "Western European, from Windows"],
  ["cp1250", "windows-1250", "Central European, from Windows"],
  ["cp1251", "windows-1251", "Cyrillic, from Windows"],
  ["cp1253", "windows-1253", "Greek, from Windows"],
  ["cp1254", "windows-1254", "Turkish, from Windows"],
  ["cp1255", "windows-1255", "Hebrew, from Windows"],
  ["cp1256", "windows-1256", "Arabic or Persian, from Windows"],
  ["mac-roman", "macintosh", "Western European, from an old Mac"],
  ["utf-16-le", "utf-16le", "Unicode, from Notepad or Excel (UTF-16)"],
  ["utf-16-be", "utf-16be", "Unicode, big-endian (UTF-16)"],
  ["gb18030", "gb18030", "Simplified Chinese"],
  ["cp950", "big5", "Traditional Chinese"],
  ["cp932", "shift_jis", "Japanese"],
  ["cp949", "euc-kr", "Korean"],
];
const PREVIEW_LENGTH = 400;

/** @type {(name: string, bytes: Uint8Array) => Promise<Reading | undefined>} */
const askForEncoding = (name, bytes) =>
  dialog(`How was ${name} saved?`, (close) => {
    const options = ENCODINGS.map(
      ([python, , label]) => /** @type {[string, string]} */ ([python, label]),
    );
    const [label, select] = menu(
      "Choose the one with which the text looks right.",
      options,
      bytes[0] === 0xff ? "utf-16-le" : undefined,
    );
    const preview = make("div", { id: "preview", class: "scrolling", dir: "auto" });
    function show() {
      const text = new TextDecoder(ENCODINGS[select.selectedIndex][1]).decode(bytes);
      // Plain English looks right in nearly all of them.
      const start = Math.max(0, text.search(/\P{ASCII}/u) - PREVIEW_LENGTH / 4);
      preview.textContent = text.slice(start, start + PREVIEW_LENGTH);
    }
    select.addEventListener("change", show);
    show();
    return {
      body: [label, preview],
      buttons: [button("Open", () => close({ encoding: select.value }), { class: "primary" })],
    };
  });

/** @type {(name: string, problem: string) => Promise<Reading | undefined>} */
const askForColumn = (name, problem) =>
  dialog(`Which column of ${name} has the texts?`, (close) => {
    /** @type {() => void} */
    const done = () => close({ column: input.value.trim() });
    const input = make("input", {
      type: "text",
      keydown: (event) => event.key === "Enter" && done(),
    });
    return {
      body: [make("p", { class: "faint" }, problem), make("label", {}, "Its name", input)],
      buttons: [button("Open", done, { class: "primary" })],
    };
  });

/** @type {(name: string) => Promise<Reading | undefined>} */
const askForFormat = (name) =>
  dialog(`Is ${name} plain text?`, (close) => ({
    body: [make("p", {}, "Its name does not say what kind of file it is.")],
    buttons: [
      button("Open it as plain text", () => close({ format: "txt" }), { class: "primary" }),
    ],
  }));

/** @type {(file: Blob) => Promise<string>} */
const inBase64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:.*?(base64,|$)/, ""));
    reader.onerror = () => reject(new Problem("the file cannot be read."));
    reader.readAsDataURL(file);
  });

/**
 * Whatever the user answers holds for this file alone.
 * @type {(name: string, file: Blob, isAlone: boolean) => Promise<[string, string][]>}
 */
async function documentsIn(name, file, isAlone) {
  // Base 64 takes four bytes for every three.
  const most = Math.floor(0.74 * state.setup.mostBytes);
  if (file.size > most)
    throw new Problem(
      `${name} is larger than ${most.toLocaleString("en")} bytes. Save its text alone, or split it.`,
    );
  const content = await inBase64(file);
  /** @type {Reading} */
  let reading = {};
  for (;;) {
    try {
      const found = await request(
        "Upload",
        { name, content, ...reading },
        { doing: `reading ${name}` },
      );
      return found.map((/** @type {any} */ each) => [each.name, each.stored]);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      let answer;
      if (error.type === "EncodingError")
        answer = await askForEncoding(name, new Uint8Array(await file.arrayBuffer()));
      if (error.type === "FieldError" && "text_field" in error.options)
        answer = await askForColumn(name, error.problem);
      if (error.type === "FormatError" && error.options.format === "txt" && isAlone)
        answer = await askForFormat(name);
      if (!answer) throw error;
      reading = { ...reading, ...answer };
    }
  }
}

/** Add their documents to the list, and give their keys. @param {[name: string, file: Blob][]} files */
export async function addFiles(files) {
  const keys = [];
  for (const [name, file] of files) {
    try {
      keys.push(...(await state.store.add(await documentsIn(name, file, files.length === 1))));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      notify(error.message, true);
    }
  }
  state.listed = await state.store.list();
  redraw();
  return keys;
}

/** All files of a drop, through its folders. It must be called during the event. @param {DataTransfer} transfer */
export async function droppedFiles({ items, files }) {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  /** @type {[string, Blob][]} */
  const found = entries.length ? [] : [...files].map((file) => [file.name, file]);
  for (const entry of entries) {
    if (/^(\.|~\$)/.test(entry.name)) continue;
    if (entry.isFile) {
      const file = await new Promise((resolve, reject) =>
        /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
      );
      found.push([entry.fullPath.slice(1), file]);
      continue;
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    // A reader gives some at a time, and then none.
    for (let more = [entry]; more.length; entries.push(...more)) {
      more = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    }
  }
  return found.sort(([one], [other]) => one.localeCompare(other, undefined, { numeric: true }));
}
