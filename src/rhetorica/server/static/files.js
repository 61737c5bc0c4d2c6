// Opening the user's files.

import { instead } from "./library.js";
import { open } from "./opening.js";
import { CONTROLS, Problem } from "./problems.js";
import { untilRead } from "./reading.js";
import { request } from "./server.js";
import { redraw, state } from "./state.js";
import { notify } from "./status.js";

/** @type {(name: string, file: Blob) => Promise<string>} */
const inBase64 = (name, file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:.*?(base64,|$)/, ""));
    reader.onerror = () =>
      reject(new Problem(`${name} cannot be read. Close any program that has it open.`));
    reader.readAsDataURL(file);
  });

/**
 * Whatever the user answers holds for this file alone.
 * @type {(name: string, file: Blob, isAlone: boolean, whole: boolean) => Promise<[string, string][]>}
 */
async function documentsIn(name, file, isAlone, whole) {
  // Base 64 takes four bytes for every three.
  const most = Math.floor(0.74 * state.setup.mostBytes);
  const remedy = /\.zip$/i.test(name)
    ? "Unpack it, and drop its folder here."
    : "Save its text alone, or split it.";
  if (file.size > most)
    throw new Problem(`${name} is larger than ${most.toLocaleString("en")} bytes. ${remedy}`);
  const content = await inBase64(name, file);
  CONTROLS.whole = () => ({
    label: "Keep everything",
    run: () => instead(() => openFiles([[name, file]], true)),
  });
  return untilRead(
    (choice) => request("Upload", { name, content, choice, whole }, { doing: `reading ${name}` }),
    () => instead(() => openFiles([[name, file]], whole)),
    // A folder may have any number of files that are no texts.
    ({ option }) => isAlone || option !== "format",
  ).finally(() => delete CONTROLS.whole);
}

/** Add their documents to the list, and open the first. @param {[name: string, file: Blob][]} files */
export async function openFiles(files, whole = false) {
  const [first] = await addFiles(files, whole);
  if (first) await open(first);
}

/** Add their documents to the list, and give their keys. @param {[name: string, file: Blob][]} files */
export async function addFiles(files, whole = false) {
  const keys = [];
  for (const [name, file] of files) {
    try {
      const documents = await documentsIn(name, file, files.length === 1, whole);
      keys.push(...(await state.store.add(documents)));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      notify(error.message, true, error.controls);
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
