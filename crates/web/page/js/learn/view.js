// The view in which a student sets up a search and steps through it.

/** @import { Algorithm, Lesson, Run } from "../../pkg/deepen_web.js" */
import { readBoard, goal as readGoal, shuffle } from "../../pkg/deepen_web.js";
import { BoardView } from "../board-view.js";
import { byId, make, sentence, setText, typed } from "../dom.js";
import { Engine } from "../engine.js";
import { boardText, randomSeed } from "../grid.js";
import { writeLink } from "../link.js";
import { Player } from "../player.js";
import { compare } from "./comparison.js";
import { MAZES, MazeView, mazeText, readMaze } from "./maze.js";
import { ABOUT, HEURISTICS, isInformed } from "./narration.js";
import { momentAt } from "./replay.js";
import { showMoment, showPasses } from "./stage.js";

const MAX_STEPS = 20_000;
/** A long search is played quickly enough to end in this time. */
const PLAY_SECONDS = 40;

const engine = new Engine();
const form = typed("lesson", HTMLFormElement);
const heuristic = typed("heuristic", HTMLSelectElement);
const limit = typed("limit", HTMLInputElement);
const table = typed("table", HTMLInputElement);
const startText = typed("lesson-start", HTMLInputElement);
const goalText = typed("lesson-goal", HTMLInputElement);
const boardView = new BoardView(byId("lesson-board"), "The state of this step");
const mazeView = new MazeView(byId("maze"), restart);
const player = new Player(byId("learn-player"), "Step", show);

/** @type {{ lesson: Lesson, run: Run, position: number } | undefined} */
let shown;

/** @param {string} name */
const radios = (name) => /** @type {RadioNodeList} */ (form.elements.namedItem(name));
const problem = () => /** @type {"puzzle" | "maze"} */ (radios("problem").value);
const algorithm = () => /** @type {Algorithm} */ (radios("algorithm").value);

/**
 * Shows the search of a link, or else the last one.
 * @param {URLSearchParams} settings
 */
export function openLearn(settings) {
  const maze = settings.get("maze");
  if (maze) mazeView.load(readMaze(maze));
  for (const field of [startText, goalText, limit])
    field.value = settings.get(field.name) ?? field.value;
  for (const name of ["problem", "algorithm"])
    radios(name).value = settings.get(name) ?? radios(name).value;
  if (settings.has("algorithm")) table.checked = settings.has("table");
  listHeuristics(settings.get("heuristic") ?? heuristic.value);
  restart();
}

/** @param {string} wanted It is chosen if it suits the problem. */
function listHeuristics(wanted) {
  const choices = HEURISTICS[problem()];
  heuristic.replaceChildren(
    ...Object.entries(choices).map(([value, name]) => make("option", { value }, name)),
  );
  heuristic.value = Object.hasOwn(choices, wanted) ? wanted : "manhattan";
}

function readPuzzle() {
  const board = readBoard(startText.value, 0, 0);
  return { board, goal: readGoal(goalText.value, board.width, board.height) };
}

/** @returns {Lesson} */
function readLesson() {
  if (algorithm() === "dls" && !limit.validity.valid) {
    throw new Error(`the depth limit is a whole number from ${limit.min} to ${limit.max}`);
  }
  return {
    space:
      problem() === "maze" ? { maze: structuredClone(mazeView.maze) } : { puzzle: readPuzzle() },
    algorithm: algorithm(),
    heuristic: isInformed(algorithm()) ? heuristic.value : "none",
    limit: algorithm() === "dls" ? limit.valueAsNumber : 0,
    table: table.checked,
    maxSteps: MAX_STEPS,
  };
}

/** Shows the fields that the chosen search needs, and puts them in the link. */
function showForm() {
  const isMaze = problem() === "maze";
  byId("puzzle-space").hidden = isMaze;
  byId("maze-space").hidden = !isMaze;
  byId("heuristic-field").hidden = !isInformed(algorithm());
  byId("limit-field").hidden = algorithm() !== "dls";
  byId("table-field").hidden = algorithm() === "astar";
  setText("about", ABOUT[algorithm()]);
  writeLink("learn", {
    problem: problem(),
    ...(isMaze
      ? { maze: mazeText(mazeView.maze) }
      : { board: startText.value, goal: goalText.value }),
    ...(algorithm() === "dls" && { limit: limit.value }),
    ...(isInformed(algorithm()) && { heuristic: heuristic.value }),
    ...(table.checked && { table: "1" }),
    algorithm: algorithm(),
  });
}

/** Runs the search that the form describes, and shows its first step. */
async function restart() {
  player.pause();
  engine.stop();
  shown = undefined;
  // There is nothing to step through until the search has run.
  player.show(0, 0);
  showForm();
  try {
    const lesson = readLesson();
    const run = await engine.run(lesson);
    if (!run) return;
    shown = { lesson, run, position: 0 };
    player.speed = Math.max(2, run.recording.steps.length / PLAY_SECONDS);
    showError("");
    showPasses(run, (position) => player.seek(position));
    show(0);
    await compare(lesson, HEURISTICS[problem()]);
  } catch (error) {
    showError(sentence(error));
  }
}

/** @param {string} text While there is an error, the last search is not shown. */
function showError(text) {
  setText("lesson-error", text);
  byId("learn").classList.toggle("failed", text !== "");
}

/** @param {number} position */
function show(position) {
  if (!shown) return;
  shown.position = position;
  const { lesson, run } = shown;
  const moment = momentAt(run.recording, position);
  player.show(position, run.recording.steps.length - 1);
  showMoment(lesson, run, moment);
  if ("maze" in lesson.space) return mazeView.show(run.recording, moment);
  const { goal } = lesson.space.puzzle;
  boardView.show({ ...goal, tiles: moment.node.state }, goal);
}

/** @param {number} moves */
function scramble(moves) {
  try {
    startText.value = boardText(shuffle(readPuzzle().goal, randomSeed(), moves), " ");
  } catch {
    // Text that is no board gives way to the example.
    for (const field of [startText, goalText]) field.value = field.defaultValue;
  }
  restart();
}

byId("learn").addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement) || !target.form)
    return;
  if (target.name === "problem") {
    // A maze has so many paths to each cell that a depth-first search needs the table.
    table.checked = problem() === "maze";
    listHeuristics(heuristic.value);
  }
  restart();
});
byId("space").addEventListener("click", ({ target }) => {
  const { maze, scramble: moves } = target instanceof HTMLElement ? target.dataset : {};
  if (moves) scramble(Number(moves));
  if (maze) {
    mazeView.load(readMaze(MAZES[maze]));
    restart();
  }
});
// The tree is a picture, so it does not follow a change of size or of colours by itself.
const redraw = () => shown && show(shown.position);
new ResizeObserver(redraw).observe(byId("tree"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
