// Asking the server. Its answer is lines of progress, and then the outcome.

import { Problem, worded } from "./problems.js";
import { notify, showWait, withdraw } from "./status.js";
import { postWithToken } from "./token.js";

const NO_ANSWER = "Rhetorica does not answer. Start it again, and then repeat your last step.";
const NO_TOKEN =
  "Rhetorica has been restarted. Open the address that it now prints in another tab, and then try again here.";
/** @type {Record<number, string>} */
const REFUSALS = {
  413: "That is too large to open here. Split it, for instance by chapter.",
  503: "Rhetorica is busy with other work. Try again in a moment.",
};

/** @type {Set<AbortController>} */
const stoppable = new Set();

/** Stop all work that may be stopped, on the server too. */
export function cancel() {
  for (const controller of stoppable) controller.abort();
}

/** @param {unknown} error */
export const isCancelled = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * @param {string} ask
 * @param {object} fields
 * @param {{doing?: string, mayStop?: boolean, signal?: AbortSignal}} options
 * @returns {Promise<any>}
 */
export async function request(
  ask,
  fields = {},
  { doing = "working", mayStop = true, signal } = {},
) {
  const controller = new AbortController();
  if (mayStop) stoppable.add(controller);
  const wait = showWait(doing, mayStop ? () => controller.abort() : undefined);
  try {
    const body = JSON.stringify({ ask, ...fields });
    const response = await postWithToken({
      body,
      signal: AbortSignal.any([controller.signal, ...(signal ? [signal] : [])]),
    });
    withdraw(NO_ANSWER);
    if (response.status === 401) throw new Problem(NO_TOKEN, "NoToken");
    if (!response.ok) {
      throw new Problem(REFUSALS[response.status] ?? (await response.json()).detail);
    }
    for await (const line of linesOf(response)) {
      const { progress, problem, type, options, result, warnings } = JSON.parse(line);
      if (problem) throw new Problem(problem, type, options);
      if (progress) wait.update(progress);
      else {
        for (const warning of warnings) notify(worded(warning));
        return result;
      }
    }
    throw new Problem(NO_ANSWER, "NoAnswer");
  } catch (error) {
    throw error instanceof Problem || isCancelled(error)
      ? error
      : new Problem(NO_ANSWER, "NoAnswer");
  } finally {
    stoppable.delete(controller);
    wait.end();
  }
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
