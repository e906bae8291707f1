// How hard the solver is asked to try.

/** @import { Task } from "../../pkg/deepen_web.js" */
/** @typedef {Omit<Task, "board" | "goal">} Effort */

/** Up to this many cells a proof is nearly always quick, so it is tried first. */
const QUICK_PROOF_CELLS = 16;
/** Up to this many cells a proof of a random board is within reach, so it is offered. */
export const PROOF_CELLS = 25;
/** Each further search for a shorter solution takes twice as long as the last. */
export const FIRST_SHORTENING_SECONDS = 5;

/**
 * The effort for a board's first solution.
 * @param {number} cells
 * @returns {Effort}
 */
export function firstEffort(cells) {
  if (cells <= QUICK_PROOF_CELLS) return { fast: false, seconds: 10 };
  // A search that the time cuts short ends badly. The limit on states keeps the first one small
  // enough for a slow phone, and the rest of the time goes to shortening its solution.
  if (cells <= PROOF_CELLS) return { fast: true, seconds: 1.5, states: 12_000_000 };
  return { fast: true };
}
