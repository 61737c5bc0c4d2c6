// The model that helps with the open text. It gets ready in the background, and then fills in.

import { isCancelled, request } from "./server.js";
import { advance, edited, isUnreached, save, show, tryAgain } from "./session.js";
import { inBackground, inTurn, opened, redraw, state } from "./state.js";
import { notify } from "./status.js";

// A server that other tabs keep busy may forget each text before it is asked for.
const MOST_ATTEMPTS = 3;

/**
 * @typedef {object} Helper
 * @property {import("./state.js").Open | null} open The text that the rest is about.
 * @property {string} settings
 * @property {"unready" | "ready" | "stopped"} status
 * @property {any} problem What has stopped it.
 * @property {number} attempts How often it has got ready since it was last of use.
 * @property {AbortController | null} job
 * @property {boolean} isChanging Whether the job is for a change of the settings.
 */

/** @param {Revision | undefined} revision */
const settingsOf = (revision) => JSON.stringify([revision?.model, revision?.language]);

/** @returns {Helper} */
const fresh = () => ({
  open: state.open,
  settings: settingsOf(state.open?.revision),
  status: "unready",
  problem: null,
  attempts: 0,
  job: null,
  isChanging: false,
});
let helper = fresh();
/** The revision that was last seen. @type {Revision | undefined} */
let seen;

export const isReady = () => helper.status === "ready" && helper.open === state.open;

/** The server may have been restarted, or have had to forget the text. @param {boolean} was */
export function noteReadiness(was) {
  if (was) helper.attempts = 0;
  else if (helper.status === "ready") helper.status = "unready";
}

/**
 * What keeps the parser from helping, if the user has to act on it.
 * @returns {{message?: string, controls?: HTMLElement[]} | null}
 */
export function whyUnhelped() {
  if (helper.status !== "stopped" || helper.job || !state.suggest) return null;
  return helper.problem && !isCancelled(helper.problem) ? helper.problem : {};
}

export function startAgain() {
  Object.assign(helper, { status: "unready", attempts: 0 });
  redraw();
}

/** Whenever the page is drawn, start whatever the open text now needs of its model. */
export function keepHelping() {
  const revision = state.open?.revision;
  if (helper.open !== state.open || helper.settings !== settingsOf(revision)) {
    if (helper.isChanging) notify(`the settings of ${helper.open?.key} were not changed.`);
    helper.job?.abort();
    helper = fresh();
  }
  // A new state of the text may show that the server is back.
  if (revision !== seen && helper.status === "stopped" && isUnreached(helper.problem))
    Object.assign(helper, { status: "unready", attempts: 0 });
  seen = revision;
  if (!revision?.suggest || helper.job || helper.status === "stopped") return;
  if (opened().waiting.length || (helper.status === "ready" && !revision.awaitsParser)) return;
  if (++helper.attempts > MOST_ATTEMPTS)
    Object.assign(helper, { status: "stopped", problem: null });
  else getReady(helper);
}

/** @type {(own: Helper, work: (signal: AbortSignal) => Promise<unknown>) => void} */
function run(own, work) {
  own.job?.abort();
  const job = inBackground((signal) =>
    work(signal).finally(() => {
      if (own.job === job) Object.assign(own, { job: null, isChanging: false });
      redraw();
    }),
  );
  own.job = job;
}

/** @type {(signal: AbortSignal, wanted?: Wanted) => Promise<Answer<"Prepare">>} */
const prepare = (signal, wanted) =>
  request(
    "Prepare",
    { stored: opened().revision.stored, wanted },
    { doing: wanted ? "parsing afresh" : "reading the text", signal },
  );

/** @param {Helper} own */
function getReady(own) {
  /** @param {unknown} problem */
  const stop = (problem) => Object.assign(own, { status: "stopped", problem });
  run(own, async (signal) => {
    try {
      await prepare(signal);
    } catch (problem) {
      return signal.aborted || stop(problem);
    }
    own.status = "ready";
    await inTurn(() => signal.aborted || fillIn().catch(stop));
  });
}

/** Nobody decides anything by this, so it is no step of Undo. */
async function fillIn() {
  const current = opened();
  if (!current.revision.awaitsParser || current.waiting.length) return;
  const revision = await edited(current.revision.stored, { edit: "Refill" });
  if (revision.awaitsParser) return;
  noteReadiness(true);
  show(revision);
  state.filledInAt = performance.now();
  if (current.version) await save();
  else current.isSaving = false;
}

/**
 * One step of Undo. New EDUs need the model, and until it has them the text stays as it is.
 * @param {Wanted} wanted
 */
export async function changeSettings(wanted) {
  if (!wanted.afresh) return configure(wanted);
  const own = helper;
  run(own, async (signal) => {
    const starts = await prepare(signal, wanted).catch((error) => {
      if (!signal.aborted) notify("the text and its settings stay as they were.");
      throw error;
    });
    await inTurn(() => {
      if (signal.aborted) return;
      own.isChanging = false;
      return configure(wanted, starts);
    });
  });
  own.isChanging = true;
  redraw();
}

/** Whether a change of the settings still waits for its model. */
export const isChanging = () => helper.isChanging;

export function cancelChange() {
  helper.job?.abort();
  Object.assign(helper, { job: null, isChanging: false, attempts: 0 });
  notify("the change is cancelled. The text and its settings stay as they were.");
  redraw();
}

/** @type {(wanted: Wanted, starts?: Answer<"Prepare">) => Promise<void>} */
async function configure(wanted, starts) {
  const current = opened();
  if (current.waiting.length) await tryAgain();
  const { stored } = current.revision;
  const revision = await request("Configure", { stored, wanted, starts }, { mayStop: false });
  if (helper.status === "stopped") Object.assign(helper, { status: "unready", attempts: 0 });
  if (revision.stored === stored) notify("nothing has changed: the parser gives the same tree.");
  else advance(revision);
  await save();
}
