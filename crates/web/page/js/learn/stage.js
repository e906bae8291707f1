// Shows one step of a recorded search: its numbers, its words, its tree and its tables.

/** @import { Lesson, Node, Run } from "../../pkg/deepen_web.js" */
/** @import { Moment } from "./replay.js" */
import { byId, count, make, number, setText, typed } from "../dom.js";
import { boardText, placeName } from "../grid.js";
import { isInformed, narrate, outcome } from "./narration.js";
import { frontier } from "./replay.js";
import { drawTree } from "./tree.js";

/** The most nodes of the path or the frontier that are listed. */
const LISTED = 30;

/** @param {(globalThis.Node | string)[]} cells */
const row = (...cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));

/**
 * Lists the passes, each with a button that goes to its first step.
 * @param {Run} run
 * @param {(position: number) => void} seek
 */
export function showPasses(run, seek) {
  const { passes, steps } = run.recording;
  const rows = passes.map(({ bound, firstStep, generated, expanded }, index) => {
    const properties = { onclick: () => seek(firstStep), disabled: firstStep >= steps.length };
    const button = make("button", { type: "button", ...properties }, `Pass ${index + 1}`);
    return row(button, String(bound ?? "none"), number(generated), number(expanded));
  });
  byId("passes").replaceChildren(...rows);
  setText("outcome", outcome(run));
}

/**
 * @param {Lesson} lesson
 * @param {Run} run
 * @param {Moment} moment
 */
export function showMoment(lesson, run, moment) {
  const { algorithm, space } = lesson;
  const { g, h } = moment.node;
  setText("value-g", String(g));
  setText("value-h", String(h));
  setText("value-f", String(g + h));
  setText("bound-name", isInformed(algorithm) ? "bound" : "depth limit");
  setText("value-bound", String(run.recording.passes[moment.pass].bound ?? "none"));
  setText("narration", narrate(algorithm, run, moment));
  byId("stage").dataset.event = moment.event;
  Array.from(byId("passes").children).forEach((element, index) => {
    element.ariaCurrent = index === moment.pass ? "step" : null;
  });
  const boardSize = "puzzle" in space ? space.puzzle.goal : undefined;
  drawTree(typed("tree", HTMLCanvasElement), run.recording, moment, boardSize);
  showMemory(lesson, run, moment);
}

/**
 * Lists what the search has to keep: the frontier of A*, or the path of a depth-first search.
 * @param {Lesson} lesson
 * @param {Run} run
 * @param {Moment} moment
 */
function showMemory({ algorithm, space }, { recording }, moment) {
  const hasFrontier = algorithm === "astar";
  const nodes = hasFrontier
    ? frontier(recording, moment)
    : moment.path.map((id) => recording.nodes[id]).reverse();
  const name = (/** @type {Node} */ { state }) =>
    "maze" in space
      ? placeName(space.maze, state[0])
      : boardText({ ...space.puzzle.goal, tiles: state }, " ");
  setText("memory-name", hasFrontier ? "Frontier" : "Current path");
  setText(
    "memory-note",
    `${count(nodes.length, "node")}, ${hasFrontier ? "with the least f first" : "from here back to the start"}.`,
  );
  const rows = nodes
    .slice(0, LISTED)
    .map((node) => row(name(node), ...[node.g, node.h, node.g + node.h].map(String)));
  byId("memory").replaceChildren(...rows);
}
