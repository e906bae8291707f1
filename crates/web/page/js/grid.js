// Cells and moves. As everywhere in deepen, a move is named by where the blank goes.

/** @import { Grid } from "../pkg/deepen_web.js" */

/**
 * For each move: the blank's step, the move that undoes it, and which way the tile slides.
 * @type {Record<string, { across: number, down: number, reverse: string, slide: string, arrow: string }>}
 */
export const MOVES = {
  U: { across: 0, down: -1, reverse: "D", slide: "down", arrow: "↓" },
  L: { across: -1, down: 0, reverse: "R", slide: "right", arrow: "→" },
  R: { across: 1, down: 0, reverse: "L", slide: "left", arrow: "←" },
  D: { across: 0, down: 1, reverse: "U", slide: "up", arrow: "↑" },
};

/** @type {Record<string, string | undefined>} */
export const ARROW_KEYS = { ArrowUp: "U", ArrowLeft: "L", ArrowRight: "R", ArrowDown: "D" };

/**
 * The column and row of a cell, from 0.
 * @param {{ width: number }} size
 * @param {number} cell
 */
export const place = ({ width }, cell) => ({ x: cell % width, y: Math.floor(cell / width) });

/**
 * @param {{ width: number }} size
 * @param {number} cell
 */
export function placeName(size, cell) {
  const { x, y } = place(size, cell);
  return `row ${y + 1}, column ${x + 1}`;
}

/**
 * The cell one move from `cell`, unless that is off the grid.
 * @param {{ width: number, height: number }} size
 * @param {number} cell
 * @param {string} move
 */
export function neighbour(size, cell, move) {
  const from = place(size, cell);
  const [x, y] = [from.x + MOVES[move].across, from.y + MOVES[move].down];
  return x >= 0 && x < size.width && y >= 0 && y < size.height ? y * size.width + x : undefined;
}

/**
 * The board after some legal moves.
 * @param {Grid} board
 * @param {Iterable<string>} moves
 * @returns {Grid}
 */
export function after(board, moves) {
  const tiles = [...board.tiles];
  let blank = tiles.indexOf(0);
  for (const move of moves) {
    const next = blank + MOVES[move].across + MOVES[move].down * board.width;
    tiles[blank] = tiles[next];
    tiles[next] = 0;
    blank = next;
  }
  return { ...board, tiles };
}

/**
 * The tile that a legal move slides.
 * @param {Grid} board
 * @param {string} move
 */
export const slidingTile = (board, move) => after(board, move).tiles[board.tiles.indexOf(0)];

/**
 * The moves that push `tile` towards the blank, with any between them: none unless they are in line.
 * @param {Grid} board
 * @param {number} tile
 */
export function movesToPush(board, tile) {
  const [from, to] = [0, tile].map((it) => place(board, board.tiles.indexOf(it)));
  if (from.y === to.y) return (to.x < from.x ? "L" : "R").repeat(Math.abs(to.x - from.x));
  if (from.x === to.x) return (to.y < from.y ? "U" : "D").repeat(Math.abs(to.y - from.y));
  return "";
}

/**
 * @template T
 * @param {T[]} cells
 * @param {number} width
 */
export const rows = (cells, width) =>
  Array.from({ length: cells.length / width }, (_, y) => cells.slice(y * width, (y + 1) * width));

/**
 * The board as `readBoard` takes it. A single row ends with a slash, which tells it from a square.
 * @param {Grid} board
 * @param {string} separator
 */
export function boardText({ tiles, width, height }, separator) {
  const lines = rows(tiles, width).map((row) => row.join(separator));
  return lines.join("/") + (height === 1 ? "/" : "");
}

/**
 * @param {Grid} a
 * @param {Grid} b
 */
export const isSame = (a, b) => a.width === b.width && a.tiles.join() === b.tiles.join();

/** A seed for `shuffle`. */
export const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];
