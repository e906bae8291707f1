// Puts the algorithms and their steps into words.

/** @import { Algorithm, Run } from "../../pkg/deepen_web.js" */
/** @import { Moment } from "./replay.js" */
import { count, number } from "../dom.js";

/** @type {Record<Algorithm, string>} */
export const ABOUT = {
  dls: "Depth-limited search follows each path until it is as long as the limit, and then turns back. It takes the first solution that it meets, shortest or not.",
  iddfs:
    "Iterative-deepening depth-first search repeats a depth-limited search with limits 0, 1, 2 and so on. The first solution is therefore a shortest one.",
  astar:
    "A* keeps every node that waits to be expanded, and always takes the one with the least f. It repeats no work, but its memory grows with the search.",
  ida: "IDA* searches depth first, and turns back where f exceeds a bound. Each pass raises the bound to the least f that the last one cut off.",
};

/** The heuristics for each kind of problem, weakest first. */
export const HEURISTICS = {
  puzzle: {
    none: "None",
    misplaced: "Misplaced tiles",
    manhattan: "Manhattan",
    "linear-conflict": "Linear conflict",
    "pattern-database": "Pattern database",
  },
  maze: { none: "None", "straight-line": "Straight line", manhattan: "Manhattan" },
};

/** @param {Algorithm} algorithm */
export const isInformed = (algorithm) => algorithm === "astar" || algorithm === "ida";

/**
 * @param {Algorithm} algorithm
 * @param {Run} run
 * @param {Moment} moment
 */
export function narrate(algorithm, run, moment) {
  const { bound } = run.recording.passes[moment.pass];
  const isNewPass = moment.path.length === 1 && (algorithm === "ida" || algorithm === "iddfs");
  const opening = isNewPass
    ? `Pass ${moment.pass + 1} begins at the start, with bound ${bound}. `
    : "";
  return opening + stepInWords(algorithm, bound, moment);
}

/**
 * @param {Algorithm} algorithm
 * @param {number | undefined} bound
 * @param {Moment} moment
 */
function stepInWords(algorithm, bound, { event, node: { g, h } }) {
  switch (event) {
    case "goal":
      return `This is the goal, ${count(g, "move")} from the start.`;
    case "duplicate":
      return "This state was reached before, in no more moves, so the node is dropped.";
    case "opened":
      return `This node joins the frontier with f = ${g + h}.`;
    case "cut-off":
      return isInformed(algorithm)
        ? `f = ${g + h} exceeds the bound of ${bound}, so this node is cut off.`
        : `This node is at the depth limit of ${bound} and is not the goal, so it is cut off.`;
    case "expanded":
      if (algorithm === "astar")
        return `No node in the frontier has a lower f than ${g + h}, so this one is expanded.`;
      return isInformed(algorithm)
        ? `f = ${g + h} is within the bound, so this node is expanded.`
        : `Depth ${g} is below the limit, so this node is expanded.`;
  }
}

/** @param {Run} run */
export const generated = (run) =>
  run.recording.passes.reduce((sum, pass) => sum + pass.generated, 0);

/** @param {Run} run */
export function outcome(run) {
  const result = {
    solved: `Found ${run.optimal ? "a shortest" : "a"} solution, of ${count(run.length ?? 0, "move")},`,
    exhausted: "Proved that there is no solution",
    "depth-limit": "Found no solution within the depth limit,",
    "node-limit": "Gave up",
  }[run.ending];
  const { truncated, steps } = run.recording;
  const shown = truncated ? ` Only the first ${number(steps.length)} steps can be watched.` : "";
  return `${result} after ${count(generated(run), "node")}.${shown}`;
}
