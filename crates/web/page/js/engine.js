// Loads the WebAssembly module, and runs its long jobs in workers.

/** @import { Lesson, Progress, Run, Solved, Task } from "../pkg/deepen_web.js" */
/** @import { Reply, Request } from "./worker.js" */
import init from "../pkg/deepen_web.js";

/** @type {WebAssembly.Module} */
let module;

/** Makes the module's quick functions, such as `readBoard`, ready to be called directly. */
export async function loadModule() {
  const response = await fetch(new URL("../pkg/deepen_web_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Compiling from the stream would need a host that knows the file's media type.
  module = await WebAssembly.compile(await response.arrayBuffer());
  await init({ module_or_path: module });
}

/** A worker that does one job at a time. A job that is stopped or replaced gives `undefined`. */
export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** Settles the job under way, if there is one. @type {((value: undefined) => void) | undefined} */
  #abandon;

  /** Starts the worker, which may be done ahead of its first job. The module must be loaded. */
  start() {
    if (!this.#worker) {
      this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.#worker.onerror = () => this.#discard();
      this.#worker.postMessage({ module });
    }
    return this.#worker;
  }

  /**
   * @param {Task} task
   * @param {(progress: Progress) => void} onProgress
   * @returns {Promise<Solved | undefined>}
   */
  solve(task, onProgress) {
    return this.#send({ task }, onProgress);
  }

  /**
   * @param {Lesson} lesson
   * @returns {Promise<Run | undefined>}
   */
  run(lesson) {
    return this.#send({ lesson }, () => {});
  }

  /** A busy worker reads no messages, so the only way to stop it is to end it, tables and all. */
  stop() {
    if (!this.#abandon) return;
    this.#abandon(undefined);
    this.#discard();
  }

  #discard() {
    this.#worker?.terminate();
    this.#worker = this.#abandon = undefined;
  }

  /**
   * @template T
   * @param {Request} request
   * @param {(progress: Progress) => void} onProgress
   * @returns {Promise<T | undefined>}
   */
  #send(request, onProgress) {
    this.stop();
    const worker = this.start();
    return new Promise((resolve, reject) => {
      this.#abandon = resolve;
      const fail = (/** @type {string} */ message) => {
        this.#discard();
        reject(new Error(message));
      };
      worker.onerror = () => fail("the search could not be started");
      worker.onmessage = (/** @type {MessageEvent<Reply<T>>} */ { data }) => {
        if (worker !== this.#worker) return;
        if ("progress" in data) return onProgress(data.progress);
        if ("error" in data) return fail(data.error);
        this.#abandon = undefined;
        resolve(data.result);
      };
      worker.postMessage(request);
    });
  }
}
