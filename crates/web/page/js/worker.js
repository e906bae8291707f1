// Runs searches off the page's thread.

/** @import { Lesson, Progress, Task } from "../pkg/deepen_web.js" */
import { initSync, run, solve } from "../pkg/deepen_web.js";

/**
 * The first request brings the module, and gets no reply.
 * @typedef {{ module: WebAssembly.Module } | { task: Task } | { lesson: Lesson }} Request
 */
/**
 * @template T
 * @typedef {{ progress: Progress } | { result: T } | { error: string }} Reply
 */

/** @param {Reply<unknown>} reply */
const send = (reply) => postMessage(reply);

addEventListener("message", (/** @type {MessageEvent<Request>} */ { data }) => {
  try {
    if ("module" in data) initSync(data);
    else if ("lesson" in data) send({ result: run(data.lesson) });
    else send({ result: solve(data.task, (progress) => send({ progress })) });
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) {
      send({ error: `the search failed, perhaps for lack of memory (${error.message})` });
    } else {
      send({ error: error instanceof Error ? error.message : String(error) });
    }
  }
});
