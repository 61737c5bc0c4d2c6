// Asking the server. Its answer is lines of progress, and then the outcome.

import { controlsOf, Problem, worded } from "./problems.js";
import { notify, showWait, withdraw } from "./status.js";
import { postWithToken } from "./token.js";

const NO_ANSWER = "Rhetorica does not answer. Start it again, and then try again here.";
const NO_TOKEN =
  "Rhetorica has been restarted. Open the address that it now prints in another tab, and then try again here.";
const BUSY = "Rhetorica is busy with other work. Try again in a moment.";
/** Each status's words and type. @type {Record<number, [string, string]>} */
const REFUSALS = {
  401: [NO_TOKEN, "NoToken"],
  413: ["That is too large to open here. Split it, for instance by chapter.", "TooLarge"],
  503: [BUSY, "Busy"],
};
const MILLISECONDS_BETWEEN_LOOKS = 400;

/** Whose tab this is, which every request says. @type {Setup["owner"] | undefined} */
let owner;

/** @param {unknown} error */
export const isCancelled = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * Cancel or the `signal` stops it on the server too, but a model that it needs goes on loading.
 * @template {Ask} Name
 * @param {Name} ask
 * @param {Fields<Name>} fields
 * @param {{doing?: string, mayStop?: boolean, signal?: AbortSignal}} options
 * @returns {Promise<Answer<Name>>}
 */
export async function request(ask, fields, { doing = "working", mayStop = true, signal } = {}) {
  const controller = new AbortController();
  const show = () => showWait(doing, mayStop ? () => controller.abort() : undefined);
  /** @type {Wait | undefined} */
  let wait = show();
  try {
    const stop = AbortSignal.any([controller.signal, ...(signal ? [signal] : [])]);
    for await (const line of answer(ask, fields, stop)) {
      const { loading, progress, refusal, result, warnings } = line;
      for (const past of [NO_ANSWER, NO_TOKEN, BUSY]) withdraw(past);
      if (loading) followLoads();
      if (refusal?.type === "LoadCancelledError")
        throw new DOMException(refusal.problem, "AbortError");
      if (refusal) throw new Problem(refusal.problem, refusal.type, refusal.options);
      if (warnings) {
        for (const warning of warnings) notify(worded(warning), false, controlsOf(warning));
        if (ask === "Setup") ({ owner } = /** @type {Setup} */ (result));
        return /** @type {Answer<Name>} */ (result);
      }
      if (progress) {
        wait ??= show();
        wait.update(progress);
      } else {
        // While it waits for a model, that model's bar stands for it.
        wait?.end();
        wait = undefined;
      }
    }
    throw new Problem(NO_ANSWER, "NoAnswer");
  } catch (error) {
    throw error instanceof Problem || isCancelled(error)
      ? error
      : new Problem(NO_ANSWER, "NoAnswer");
  } finally {
    wait?.end();
  }
}

/** @type {<Name extends Ask>(ask: Name, fields: Fields<Name>, signal?: AbortSignal) => AsyncGenerator<Sent["Line"]>} */
async function* answer(ask, fields, signal) {
  /** @type {Pick<Taken["Requests"][Ask], "ask" | "owner">} */
  const asked = { ask, owner, ...fields };
  // To send a long text as a string would hold up the next frame for longer.
  const response = await postWithToken({ body: new Blob([JSON.stringify(asked)]), signal });
  if (response.status in REFUSALS) throw new Problem(...REFUSALS[response.status]);
  if (!response.ok) throw new Problem((await response.json()).detail);
  for await (const line of linesOf(response)) yield JSON.parse(line);
}

/** @typedef {ReturnType<typeof showWait>} Wait */

let isFollowing = false;
let mayBeLoading = false;

/** A bar for each model that the server is loading, for whichever text or tab. */
async function followLoads() {
  mayBeLoading = true;
  if (isFollowing) return;
  isFollowing = true;
  /** @type {Map<string, Wait>} */
  const bars = new Map();
  while (mayBeLoading) {
    mayBeLoading = false;
    const loading = await loads();
    for (const [model, bar] of bars) {
      if (!Object.hasOwn(loading, model) && bars.delete(model)) bar.end();
    }
    for (const [model, { message, share }] of Object.entries(loading)) {
      if (!bars.has(model))
        bars.set(
          model,
          showWait(model, () => loads(model)),
        );
      bars.get(model)?.update({ message: `${model}: ${message}`, share });
      mayBeLoading = true;
    }
    await new Promise((done) => setTimeout(done, MILLISECONDS_BETWEEN_LOOKS));
  }
  isFollowing = false;
}

/** @type {(stop?: string) => Promise<Answer<"Loads">>} */
async function loads(stop) {
  try {
    for await (const { result } of answer("Loads", { stop }))
      if (result) return /** @type {Answer<"Loads">} */ (result);
  } catch {
    // The user's next step will tell what is wrong.
  }
  return {};
}

/** @param {Response} response */
async function* linesOf({ body }) {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    const { value, done } = await reader.read();
    if (done) return;
    const lines = value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
}
