// Explains why a board cannot reach its goal.

/** @import { Grid } from "../../pkg/deepen_web.js" */
import { count } from "../dom.js";
import { place } from "../grid.js";

/** @param {Grid} board */
const isLine = (board) => board.width === 1 || board.height === 1;

/**
 * @param {Grid} board
 * @param {Grid} goal
 */
export function explain(board, goal) {
  if (isLine(board))
    return "In a single line no tile can pass another, so their order never changes.";
  const [from, to] = [board, goal].map((it) => place(it, it.tiles.indexOf(0)));
  const steps = Math.abs(from.x - to.x) + Math.abs(from.y - to.y);
  const [moves, swaps] = steps % 2 ? ["odd", "even"] : ["even", "odd"];
  const where = steps ? `${count(steps, "step")} from its place` : "in its place";
  return (
    `The blank is ${where}, so a solution would have an ${moves} number of moves. But each move ` +
    `swaps two cells, and only an ${swaps} number of swaps turns this board into the goal. ` +
    "Half of all boards are like this. Check the tiles and the goal, or lift out two tiles and swap them."
  );
}

/**
 * Two tiles whose exchange makes an impossible board solvable, and the board after it. Any two
 * would do; these are the last in the goal's order that are out of place, if there are two.
 * @param {Grid} board
 * @param {Grid} goal
 */
export function repair(board, goal) {
  if (isLine(board)) return undefined;
  const misplaced = goal.tiles.filter((tile, cell) => tile && board.tiles[cell] !== tile);
  const [a, b] = (misplaced.length > 1 ? misplaced : goal.tiles.filter(Boolean)).slice(-2);
  const tiles = board.tiles.map((tile) => (tile === a ? b : tile === b ? a : tile));
  return { a, b, board: { ...board, tiles } };
}
