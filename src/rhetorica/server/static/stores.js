// Where documents are kept: in the annotator's folder, or else in this browser.

import { addressOf } from "./address.js";
import { Problem } from "./problems.js";
import { raisesQuestion, untilRead } from "./reading.js";
import { request } from "./server.js";
import { state } from "./state.js";
import { Tree } from "./tree.js";

const SAVING = { doing: "saving", mayStop: false };

/**
 * Ask how to read a text's file, or a file that gave none. It gives the keys of its texts.
 * @type {(key: string, startAgain: () => unknown) => Promise<string[]>}
 */
export async function readAnew(key, startAgain) {
  const keys = await untilRead(
    (choice) => request("ReadAs", { key, choice }, { doing: `reading ${key}` }),
    startAgain,
  );
  state.listed = await folderStore.list();
  return keys;
}

/** @type {Store} */
export const folderStore = {
  list: () => request("List", {}, { doing: "looking through the folder", mayStop: false }),
  async load(key, stored) {
    try {
      return await request("Load", { key, stored }, { doing: "opening" });
    } catch (error) {
      const hasSource = !state.listed.find((listed) => listed.key === key)?.added;
      if (stored || !hasSource || !raisesQuestion(error)) throw error;
      const [first = key] = await readAnew(key, () => location.assign(addressOf(key)));
      return request("Load", { key: first }, { doing: "opening" });
    }
  },
  save: (key, stored, version, overwrite) =>
    request("Save", { key, stored, version, overwrite }, SAVING),
  async add(documents) {
    const keys = [];
    // A few at a time, since a request has a largest size.
    for (let start = 0; start < documents.length; start += 20) {
      keys.push(
        ...(await request("Add", { documents: documents.slice(start, start + 20) }, SAVING)),
      );
    }
    return keys;
  },
  remove: (key, added) => request("Remove", { key, added: /** @type {Added} */ (added) }, SAVING),
};

const DATABASE_VERSION = 1;
/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @type {<Result>(pending: IDBRequest<Result>) => Promise<Result>} */
const outcome = (pending) =>
  new Promise((resolve, reject) => {
    pending.onsuccess = () => resolve(pending.result);
    pending.onerror = () => reject(pending.error);
  });

/**
 * One transaction, which has been written when this ends.
 * @template Result
 * @param {(texts: IDBObjectStore) => Promise<Result>} work
 */
async function inBrowser(work) {
  try {
    if (!database) {
      const opening = indexedDB.open("rhetorica", DATABASE_VERSION);
      opening.onupgradeneeded = () => opening.result.createObjectStore("texts", { keyPath: "key" });
      database = outcome(opening);
    }
    const transaction = (await database).transaction("texts", "readwrite");
    const written = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return (await Promise.all([work(transaction.objectStore("texts")), written]))[0];
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw new Problem("this browser's storage is full or turned off.");
  }
}

/** @type {(texts: IDBObjectStore, name: string, stored: string) => Promise<string>} */
async function addUnder(texts, name, stored) {
  let key = name;
  for (let number = 2; await outcome(texts.getKey(key)); number++) key = `${name} ${number}`;
  await outcome(texts.add({ key, stored, version: "", decided: null }));
  return key;
}

/** @type {Store} */
export const browserStore = {
  list: () =>
    inBrowser(async (texts) =>
      (await outcome(texts.getAll())).map(({ key, decided }) => ({ key, decided })),
    ),
  load: (key) =>
    inBrowser(async (texts) => {
      const saved = await outcome(texts.get(key));
      if (!saved) throw new Problem(`${key} is no longer in this browser.`);
      return saved;
    }),
  save: (key, stored, version, overwrite) =>
    inBrowser(async (texts) => {
      const saved = await outcome(texts.get(key));
      if (saved && saved.version !== version) {
        if (!overwrite)
          throw new Problem("this text was changed in another tab.", "ChangedElsewhereError");
        await addUnder(texts, `${key}, replaced`, saved.stored);
      }
      const next = {
        key,
        stored,
        version: String(Math.random()),
        decided: Tree.decidedShare(stored),
      };
      await outcome(texts.put(next));
      return next;
    }),
  add: (documents) =>
    inBrowser(async (texts) => {
      const keys = [];
      for (const [name, stored] of documents) keys.push(await addUnder(texts, name, stored));
      return keys;
    }),
  remove: (key) => inBrowser((texts) => outcome(texts.delete(key))),
};
