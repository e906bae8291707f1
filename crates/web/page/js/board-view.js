// Draws a board. Each tile keeps its element, so that CSS animates its moves.

/** @import { Grid } from "../pkg/deepen_web.js" */
import { make } from "./dom.js";
import { isSame, MOVES, place, placeName, rows, slidingTile } from "./grid.js";

/** A screen reader is told every row of a board of up to this many cells. */
const SPOKEN_CELLS = 100;

/**
 * Gives an element the size of a grid, for the style sheets.
 * @param {HTMLElement} element
 * @param {{ width: number, height: number }} size
 */
export function setSize(element, { width, height }) {
  element.style.setProperty("--columns", String(width));
  element.style.setProperty("--rows", String(height));
  element.style.setProperty("--digits", String(Math.max(2, String(width * height - 1).length)));
}

export class BoardView {
  #element;
  #name;
  #onTap;
  /** The element of each tile, by its number. The blank's is not shown. @type {HTMLElement[]} */
  #tiles = [];
  /** The tile that each cell shows. @type {number[]} */
  #shown = [];
  /** @type {Grid | undefined} */
  #goal;
  /** @type {HTMLElement | undefined} */
  #marked;

  /**
   * @param {HTMLElement} element
   * @param {string} name What a screen reader calls it.
   * @param {(tile: number) => void} [onTap] With this, the tiles are buttons.
   */
  constructor(element, name, onTap) {
    this.#element = element;
    this.#name = name;
    this.#onTap = onTap;
  }

  /**
   * @param {Grid} board
   * @param {Grid} goal
   * @param {string} [move] The move whose tile is marked.
   */
  show(board, goal, move) {
    if (!this.#goal || !isSame(goal, this.#goal)) this.#build(goal);
    board.tiles.forEach((tile, cell) => {
      if (this.#shown[cell] === tile) return;
      const element = this.#tiles[tile];
      const { x, y } = place(board, cell);
      element.style.translate = `${100 * x}% ${100 * y}%`;
      element.classList.toggle("home", goal.tiles[cell] === tile);
      if (this.#onTap) element.ariaLabel = `${tile}, ${placeName(board, cell)}`;
    });
    this.#shown = board.tiles;
    this.#element.ariaLabel = `${this.#name}: ${spoken(board)}`;
    this.#mark(board, move);
  }

  /** @param {Grid} goal */
  #build(goal) {
    this.#goal = goal;
    this.#shown = [];
    this.#tiles = [];
    goal.tiles.forEach((tile, cell) => {
      const face = make("span", {}, String(tile));
      const element = this.#onTap
        ? make("button", { type: "button", tabIndex: -1, onclick: () => this.#onTap?.(tile) }, face)
        : make("div", {}, face);
      element.className = "tile";
      // Tiles of one row of the goal share a colour.
      element.style.setProperty(
        "--band",
        String(place(goal, cell).y / Math.max(1, goal.height - 1)),
      );
      this.#tiles[tile] = element;
    });
    setSize(this.#element, goal);
    this.#element.replaceChildren(...this.#tiles.slice(1));
  }

  /**
   * @param {Grid} board
   * @param {string | undefined} move
   */
  #mark(board, move) {
    this.#marked?.removeAttribute("data-slide");
    if (!move) return;
    this.#marked = this.#tiles[slidingTile(board, move)];
    this.#marked.dataset.slide = MOVES[move].slide;
    // A board that is too large for the screen scrolls in its frame, and follows the marked tile.
    const { x, y } = place(board, board.tiles.indexOf(0));
    const frame = this.#element.parentElement;
    frame?.scrollTo({
      left: ((x + 0.5) / board.width) * frame.scrollWidth - frame.clientWidth / 2,
      top: ((y + 0.5) / board.height) * frame.scrollHeight - frame.clientHeight / 2,
    });
  }
}

/** @param {Grid} board */
function spoken({ tiles, width, height }) {
  if (tiles.length > SPOKEN_CELLS) return `${width} columns and ${height} rows`;
  const words = tiles.map((tile) => tile || "blank");
  return rows(words, width)
    .map((row) => row.join(" "))
    .join("; ");
}
