// The view in which a board is entered, played and solved.

/** @import { Grid, Progress } from "../../pkg/deepen_web.js" */
/** @import { Effort } from "./effort.js" */
/** @import { Help } from "./status.js" */
import { readBoard, goal as readGoal, shuffle } from "../../pkg/deepen_web.js";
import { BoardView } from "../board-view.js";
import { byId, count, isPlain, make, notify, number, sentence, setText, typed } from "../dom.js";
import { Engine } from "../engine.js";
import {
  ARROW_KEYS,
  boardText,
  isSame,
  MOVES,
  movesToPush,
  neighbour,
  randomSeed,
} from "../grid.js";
import { writeLink } from "../link.js";
import { Player } from "../player.js";
import { edit } from "./editor.js";
import { FIRST_SHORTENING_SECONDS, firstEffort, PROOF_CELLS } from "./effort.js";
import { Game } from "./game.js";
import { repair } from "./impossible.js";
import { showStatus } from "./status.js";

const GOAL_NAMES = ["blank-last", "blank-first", "snail"];
/** The goal is drawn beside its name if it has at most this many columns and rows. */
const DRAWN_GOAL_SIDE = 6;
/** A first search shows no progress for this long. Most end sooner, and it would only flicker. */
const QUIET_MILLISECONDS = 300;

const engine = new Engine();
const boardView = new BoardView(byId("board"), "Board", (tile) =>
  play(movesToPush(game.board, tile)),
);
const goalView = new BoardView(byId("goal-board"), "Goal");
const player = new Player(byId("solve-player"), "Move", seek);
const columns = typed("columns", HTMLInputElement);
const rows = typed("rows", HTMLInputElement);
const goalChoice = typed("goal", HTMLSelectElement);

/** @type {Game} */
let game;
/** The goal as `readGoal` takes it: a name, or its tiles. */
let goalText = GOAL_NAMES[0];
/** @type {Help} */
let help = "none";
let isSearching = false;
let shorteningSeconds = FIRST_SHORTENING_SECONDS;

/**
 * Shows the board of a link, or else the last board, or else a random one.
 * @param {URLSearchParams} settings
 */
export function openSolve(settings) {
  engine.start();
  const text = settings.get("board");
  if (text) {
    begin(readBoard(text, 0, 0), settings.get("goal") ?? GOAL_NAMES[0]);
    if (settings.has("solve")) giveHelp("all");
  } else if (game) render();
  else beginAtRandom(4, 4);
}

/**
 * @param {Grid} board
 * @param {string} text The goal.
 */
function begin(board, text) {
  const goalOf = (/** @type {string} */ it) => readGoal(it, board.width, board.height);
  const goal = goalOf(text);
  interrupt();
  game = new Game(board, goal);
  goalText = GOAL_NAMES.find((name) => isSame(goalOf(name), goal)) ?? boardText(goal, ",");
  [help, shorteningSeconds] = ["none", FIRST_SHORTENING_SECONDS];
  notify("");
  showSetup();
  render();
}

/**
 * The present goal if it fits this size, and otherwise the usual one.
 * @param {number} width
 * @param {number} height
 */
function goalFor(width, height) {
  const fits =
    GOAL_NAMES.includes(goalText) || (width === game.goal.width && height === game.goal.height);
  return fits ? goalText : GOAL_NAMES[0];
}

/**
 * @param {number} width
 * @param {number} height
 */
function beginAtRandom(width, height) {
  const text = goalFor(width, height);
  begin(shuffle(readGoal(text, width, height), randomSeed()), text);
}

/** @param {{ width: number, height: number, tiles?: number[] }} start */
function enterBoard(start) {
  edit("puzzle", start, (board) => {
    begin(board, goalFor(board.width, board.height));
    byId("board").scrollIntoView({ block: "nearest" });
    giveHelp("all");
  });
}

/** Ends whatever is going on by itself: a search, or the playing of a solution. */
function interrupt() {
  engine.stop();
  player.pause();
  isSearching = false;
}

/** @param {string} moves */
function play(moves) {
  if (!moves) return;
  interrupt();
  for (const move of moves) game.play(move);
  if (help === "hint" || !game.solution) help = "none";
  render();
}

/** @param {number} position */
function seek(position) {
  engine.stop();
  isSearching = false;
  game.seek(position);
  render();
}

/** @param {Help} wanted */
async function giveHelp(wanted) {
  if (!game.reach.solvable || game.isSolved) return;
  game.startSolutionHere();
  if (!game.solution && !(await search(firstEffort(game.board.tiles.length)))) return;
  help = wanted;
  render();
  (wanted === "all" ? player.part("next") : byId("board")).focus({ preventScroll: true });
}

/**
 * Searches from the present board. Returns whether the search ran to its end.
 * @param {Effort} effort
 */
async function search(effort) {
  interrupt();
  game.startSolutionHere();
  const start = performance.now();
  const task = { board: game.board, goal: game.goal, ...effort };
  const searching = engine.solve(task, (progress) => onProgress(progress, start));
  isSearching = true;
  setText(
    "progress",
    effort.fast && effort.seconds ? `Searching for ${effort.seconds} s…` : "Searching…",
  );
  const showSearching = () => {
    render();
    byId("stop").focus({ preventScroll: true });
  };
  const timer = setTimeout(showSearching, game.solution ? 0 : QUIET_MILLISECONDS);
  try {
    const found = await searching;
    // Whatever stopped the search has brought the page up to date.
    if (!found) return false;
    game.offer({ ...found, seconds: (performance.now() - start) / 1000 });
  } catch (error) {
    notify(sentence(error));
  } finally {
    clearTimeout(timer);
  }
  isSearching = false;
  render();
  return game.solution !== undefined;
}

/**
 * @param {Progress} progress
 * @param {number} start When the search began.
 */
function onProgress({ lowerBound, nodes }, start) {
  setText("progress", `At least ${number(lowerBound)} moves. ${count(nodes, "node")} so far…`);
  if (!game.solution || lowerBound <= game.solution.lowerBound) return;
  game.raiseBound(lowerBound);
  if (game.solution.optimal) {
    Object.assign(game.solution, { nodes, seconds: (performance.now() - start) / 1000 });
    interrupt();
  }
  render();
}

function render() {
  const { board, goal, solution } = game;
  const isWalking = help === "all";
  const hadStop = document.activeElement === byId("stop");
  const mayImprove = isWalking && !solution?.optimal && !isSearching && !game.isSolved;
  boardView.show(board, goal, help === "none" ? undefined : game.nextMove);
  showStatus(game, help);
  player.show(game.position, solution?.moves.length ?? 0);
  byId("walkthrough").hidden = !isWalking;
  byId("busy").hidden = !isSearching;
  byId("ask").hidden = isWalking || isSearching || !game.reach.solvable || game.isSolved;
  byId("shorten").hidden = !mayImprove;
  byId("prove").hidden = !mayImprove || board.tiles.length > PROOF_CELLS;
  // The button that has the keyboard's focus has just been hidden if its search has ended.
  if (hadStop && !isSearching)
    (isWalking ? player.part("next") : byId("find")).focus({ preventScroll: true });
  showRemedies();
  if (byId("solve").hidden) return;
  writeLink("solve", {
    board: boardText(board, ","),
    ...(goalText !== GOAL_NAMES[0] && { goal: goalText }),
    ...(isWalking && { solve: "1" }),
  });
}

function showSetup() {
  const { goal } = game;
  [columns.valueAsNumber, rows.valueAsNumber] = [goal.width, goal.height];
  goalChoice.value = GOAL_NAMES.includes(goalText) ? goalText : "custom";
  byId("goal-board").hidden = Math.max(goal.width, goal.height) > DRAWN_GOAL_SIDE;
  if (!byId("goal-board").hidden) goalView.show(goal, goal);
}

/** Offers the ways on from a board that cannot be solved. */
function showRemedies() {
  const { board, goal, reach } = game;
  byId("remedies").hidden = reach.solvable;
  if (reach.solvable) return;
  const button = (/** @type {string} */ label, /** @type {() => void} */ onclick) =>
    make("button", { type: "button", onclick }, label);
  const buttons = [button("Check my tiles", () => enterBoard(board))];
  const swap = repair(board, goal);
  if (swap) buttons.push(button(`Swap ${swap.a} and ${swap.b}`, () => begin(swap.board, goalText)));
  for (const { value, text } of goalChoice.options) {
    if (reach.goals.includes(value))
      buttons.push(button(`Aim for “${text}”`, () => begin(board, value)));
  }
  byId("remedies").replaceChildren(...buttons);
}

byId("board").onkeydown = (event) => {
  const key = ARROW_KEYS[event.key];
  if (!key || !isPlain(event)) return;
  event.preventDefault();
  // The key names the way that a tile goes, and the blank goes the other way.
  const move = MOVES[key].reverse;
  if (neighbour(game.board, game.board.tiles.indexOf(0), move) !== undefined) play(move);
};
byId("find").onclick = () => giveHelp("all");
byId("hint").onclick = () => giveHelp("hint");
byId("prove").onclick = () => search({ fast: false });
byId("shorten").onclick = () => {
  search({ fast: true, seconds: shorteningSeconds });
  shorteningSeconds *= 2;
};
byId("stop").onclick = () => {
  interrupt();
  render();
};
byId("shuffle").onclick = () => beginAtRandom(game.board.width, game.board.height);
byId("enter").onclick = () => enterBoard({ width: game.board.width, height: game.board.height });
columns.onchange = rows.onchange = () => {
  if (!typed("setup", HTMLFormElement).reportValidity()) return;
  try {
    beginAtRandom(columns.valueAsNumber, rows.valueAsNumber);
  } catch (error) {
    notify(sentence(error));
    showSetup();
  }
};
goalChoice.onchange = () => {
  if (goalChoice.value !== "edit") return begin(game.board, goalChoice.value);
  showSetup();
  const { width, height } = game.goal;
  edit("goal", { width, height }, (goal) => begin(game.board, boardText(goal, ",")));
};
