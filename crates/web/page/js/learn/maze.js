// A maze that can be drawn with a pointer or the keyboard, and that shows a search's progress.

/** @import { Maze, Recording } from "../../pkg/deepen_web.js" */
/** @import { Moment } from "./replay.js" */
import { setSize } from "../board-view.js";
import { isPlain, make } from "../dom.js";
import { placeName, rows } from "../grid.js";
import { childIndex, moveFocusByArrows, setTabStop } from "../roving.js";

const LONGEST_SIDE = 30;

/** Mazes in the form of a link: `x` is a wall, `S` the start and `E` the exit. @type {Record<string, string>} */
export const MAZES = {
  trap: [
    "-----------",
    "-----------",
    "---xxxxx---",
    "-------x---",
    "-S-----x-E-",
    "-------x---",
    "---xxxxx---",
    "-----------",
    "-----------",
  ].join("/"),
  corridors: [
    "S--x-------",
    "xx-x-xxxxx-",
    "---x---x---",
    "-xxxxx-x-xx",
    "-------x---",
    "-xxx-xxxxx-",
    "---x-x-----",
    "xx-x-x-xxxx",
    "---x------E",
  ].join("/"),
  get empty() {
    return this.trap.replaceAll("x", "-");
  },
};

/**
 * @param {string} text
 * @returns {Maze}
 */
export function readMaze(text) {
  const lines = text.split("/");
  const [width, cells] = [lines[0].length, lines.join("")];
  const isValid =
    Math.max(width, lines.length) <= LONGEST_SIDE &&
    lines.every((line) => line.length === width) &&
    /^(SE|ES)$/.test(cells.replace(/[-x]/g, ""));
  if (!isValid) {
    throw new Error(`a maze is up to ${LONGEST_SIDE} equal rows of - and x, with one S and one E`);
  }
  const walls = Array.from(cells, (cell) => cell === "x");
  return { width, walls, start: cells.indexOf("S"), exit: cells.indexOf("E") };
}

/** @param {Maze} maze */
export function mazeText({ width, walls, start, exit }) {
  const cells = walls.map((isWall, cell) =>
    cell === start ? "S" : cell === exit ? "E" : isWall ? "x" : "-",
  );
  return rows(cells, width)
    .map((row) => row.join(""))
    .join("/");
}

/** @typedef {"start" | "exit" | "wall" | "open"} Content */

export class MazeView {
  #element;
  #onChange;
  /** What the pointer puts in the cells that it crosses, while it is down. @type {Content | undefined} */
  #brush;
  maze = readMaze(MAZES.trap);

  /**
   * @param {HTMLElement} element
   * @param {() => void} onChange
   */
  constructor(element, onChange) {
    this.#element = element;
    this.#onChange = onChange;
    this.load(this.maze);
    moveFocusByArrows(element);
    element.onpointerdown = (event) => {
      const cell = this.#cellUnder(event);
      if (cell < 0 || event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      this.#brush = this.#brushAt(cell);
      this.#put(cell, this.#brush);
    };
    element.onpointermove = (event) =>
      this.#brush && this.#put(this.#cellUnder(event), this.#brush);
    element.onlostpointercapture = () => {
      this.#brush = undefined;
      onChange();
    };
    // A click that no pointer made comes from the keyboard or a screen reader.
    element.onclick = ({ detail, target }) => {
      const cell = childIndex(element, target);
      if (detail === 0) this.#edit(cell, this.#brushAt(cell));
    };
    element.onkeydown = (event) => {
      const content = /** @type {const} */ ({ s: "start", e: "exit" })[event.key.toLowerCase()];
      if (content && isPlain(event)) this.#edit(childIndex(element, event.target), content);
    };
  }

  /** @param {Maze} maze */
  load(maze) {
    this.maze = maze;
    setSize(this.#element, { width: maze.width, height: maze.walls.length / maze.width });
    this.#element.replaceChildren(
      ...maze.walls.map(() => make("button", { type: "button", tabIndex: -1 })),
    );
    setTabStop(this.#element, maze.start);
    this.#draw(new Map());
  }

  /**
   * Colours each cell by the cheapest node that has reached it in this pass, and writes its f.
   * @param {Recording} recording
   * @param {Moment} moment
   */
  show({ nodes }, { events, path, event }) {
    if (this.#brush) return;
    /** @type {Map<number, { event: string, f: number }>} */
    const marks = new Map();
    for (const [id, latest] of events) {
      const { state, g, h } = nodes[id];
      const isCheapest = g + h <= (marks.get(state[0])?.f ?? Infinity);
      if (latest !== "duplicate" && isCheapest) marks.set(state[0], { event: latest, f: g + h });
    }
    for (const { state, g, h } of path.map((id) => nodes[id])) {
      marks.set(state[0], { event: event === "goal" ? "goal" : "path", f: g + h });
    }
    const { state, g, h } = nodes[path[path.length - 1]];
    marks.set(state[0], { event, f: g + h });
    this.#draw(marks, state[0]);
  }

  /**
   * @param {Map<number, { event: string, f: number }>} marks
   * @param {number} [current]
   */
  #draw(marks, current) {
    this.maze.walls.forEach((_, cell) => {
      const button = /** @type {HTMLElement} */ (this.#element.children[cell]);
      const [content, mark] = [this.#contentOf(cell), marks.get(cell)];
      button.className = cell === current ? `${content} current` : content;
      button.dataset.event = mark?.event ?? "";
      button.textContent =
        content === "start" ? "S" : content === "exit" ? "E" : String(mark?.f ?? "");
      const state = mark ? `, ${mark.event}, f ${mark.f}` : "";
      button.ariaLabel = `${placeName(this.maze, cell)}: ${content}${state}`;
    });
  }

  /**
   * @param {number} cell
   * @returns {Content}
   */
  #contentOf(cell) {
    const { start, exit, walls } = this.maze;
    return cell === start ? "start" : cell === exit ? "exit" : walls[cell] ? "wall" : "open";
  }

  /**
   * A stroke from the start or the exit moves it. Any other turns its first cell over.
   * @param {number} cell
   */
  #brushAt(cell) {
    const content = this.#contentOf(cell);
    return content === "wall" ? "open" : content === "open" ? "wall" : content;
  }

  /** @param {PointerEvent} event */
  #cellUnder({ clientX, clientY }) {
    return childIndex(this.#element, document.elementFromPoint(clientX, clientY));
  }

  /**
   * @param {number} cell
   * @param {Content} content
   */
  #edit(cell, content) {
    this.#put(cell, content);
    this.#onChange();
  }

  /**
   * @param {number} cell
   * @param {Content} content
   */
  #put(cell, content) {
    const { maze } = this;
    if (cell < 0 || cell === maze.start || cell === maze.exit) return;
    if (content === "wall" || content === "open") maze.walls[cell] = content === "wall";
    else if (!maze.walls[cell]) maze[content] = cell;
    this.#draw(new Map());
  }
}
