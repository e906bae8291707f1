// The words beside the board: what to do next, and what is proved.

/** @import { Game, Solution } from "./game.js" */
import { byId, count, make, number, setText } from "../dom.js";
import { after, MOVES, slidingTile } from "../grid.js";
import { explain } from "./impossible.js";

/**
 * How much of the solution is shown: none of it, its next move, or all of it.
 * @typedef {"none" | "hint" | "all"} Help
 */

/** The moves that are listed, and how many of them are behind the present one. */
const LISTED = 6;
const LISTED_BEHIND = 1;

/**
 * @param {Game} game
 * @param {Help} help
 */
export function showStatus(game, help) {
  const [headline, detail] = words(game, help);
  setText("headline", headline);
  setText("detail", detail);
  byId("status-card").dataset.state = !game.reach.solvable
    ? "impossible"
    : game.isSolved
      ? "solved"
      : help;
  if (help === "all" && game.solution) {
    listMoves(game, game.solution);
    showVerdict(game.solution);
  }
}

/**
 * @param {Game} game
 * @param {Help} help
 */
function words(game, help) {
  const { board, solution, position, nextMove, played } = game;
  if (!game.reach.solvable) return ["This board cannot be solved", explain(board, game.goal)];
  if (help !== "none" && solution && nextMove) {
    const left = count(solution.moves.length - position, "move");
    return [
      `Slide ${slidingTile(board, nextMove)} ${MOVES[nextMove].slide}`,
      help === "all"
        ? `Move ${number(position + 1)} of ${number(solution.moves.length)}`
        : `The goal is ${solution.optimal ? "" : "at most "}${left} away.`,
    ];
  }
  if (game.isSolved) {
    const moves = help === "all" ? position : played;
    return ["Solved", moves ? `That took ${count(moves, "move")}.` : "Every tile is in its place."];
  }
  return played
    ? [`${count(played, "move")} made`, "Stuck? Ask for a hint, or for the whole solution."]
    : ["Your move", "Tap a tile to slide it, or let the solver show you the way."];
}

/**
 * @param {Game} game
 * @param {Solution} solution
 */
function listMoves(game, { moves }) {
  const first = Math.max(0, Math.min(game.position - LISTED_BEHIND, moves.length - LISTED));
  let board = game.boardAt(first);
  const items = Array.from(moves.slice(first, first + LISTED), (move, offset) => {
    const index = first + offset;
    const item = make(
      "li",
      { value: index + 1, className: index < game.position ? "made" : "" },
      String(slidingTile(board, move)),
      make("span", { role: "img", ariaLabel: MOVES[move].slide }, MOVES[move].arrow),
    );
    item.ariaCurrent = index === game.position ? "step" : null;
    board = after(board, move);
    return item;
  });
  byId("moves").replaceChildren(...items);
}

/** @param {Solution} solution */
function showVerdict({ moves, optimal, lowerBound, nodes, seconds }) {
  byId("verdict").classList.toggle("proved", optimal);
  setText("verdict", `${count(moves.length, "move")}, ${optimal ? "" : "not "}proved shortest`);
  setText(
    "effort",
    optimal
      ? `${count(nodes, "node")} in ${seconds.toFixed(2)} s`
      : `No solution has fewer than ${number(lowerBound)}.`,
  );
}
