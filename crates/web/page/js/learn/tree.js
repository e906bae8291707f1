// Draws the search tree of one pass, as far as it has grown.

/** @import { Node, Recording } from "../../pkg/deepen_web.js" */
/** @import { Moment } from "./replay.js" */
import { count } from "../dom.js";
import { place } from "../grid.js";

/** The pixels that a node needs to be drawn as a board, and as a disc with its f. */
const BOARD_ROOM = 44;
const LABEL_ROOM = 17;
const LARGEST_NODE = 58;
const MARGIN = 6;

/**
 * Where the nodes of a pass go, as shares of the picture's width. Each leaf of the finished pass
 * has a column, so that nothing moves as the tree grows.
 * @param {Recording} recording
 * @param {number} pass
 */
function layOut({ passes, nodes, steps }, pass) {
  const first = steps[passes[pass].firstStep].node;
  const own = nodes.slice(first, steps[passes[pass + 1]?.firstStep]?.node);
  const parents = own.map(({ parent }) => (parent ?? first) - first);
  const leaves = own.map(() => 0);
  for (let id = own.length - 1; id >= 0; id--) {
    leaves[id] ||= 1;
    if (id) leaves[parents[id]] += leaves[id];
  }
  // The first column under each node that none of its children has taken.
  const free = [0];
  const middles = own.map((_, id) => {
    if (id) {
      free[id] = free[parents[id]];
      free[parents[id]] += leaves[id];
    }
    return (free[id] + leaves[id] / 2) / leaves[0];
  });
  const levels = 1 + own.reduce((deepest, { g }) => Math.max(deepest, g), 0);
  return { first, middles, columns: leaves[0], levels };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Recording} recording
 * @param {Moment} moment
 * @param {{ width: number, height: number }} [boardSize] If the states are boards.
 */
export function drawTree(canvas, recording, moment, boardSize) {
  const { nodes } = recording;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  canvas.ariaLabel = `The search tree of pass ${moment.pass + 1}: ${count(moment.events.size, "node")} so far`;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  [pen.textAlign, pen.textBaseline, pen.lineJoin] = ["center", "middle", "round"];

  const style = getComputedStyle(canvas);
  const names = [
    "path",
    "expanded",
    "opened",
    "cut-off",
    "duplicate",
    "goal",
    "ink",
    "edge",
    "on-node",
  ];
  const colours = Object.fromEntries(
    names.map((name) => [name, style.getPropertyValue(`--${name}`)]),
  );
  const { first, middles, columns, levels } = layOut(recording, moment.pass);
  const rowHeight = Math.min(1.6 * LARGEST_NODE, (height - 2 * MARGIN) / levels);
  const room = Math.min(LARGEST_NODE, (0.9 * (width - 2 * MARGIN)) / columns, 0.86 * rowHeight);
  const isBoard = boardSize && room >= BOARD_ROOM;
  const side = isBoard ? room : Math.max(3, Math.min(30, room));
  /** @type {(id: number) => [number, number]} */
  const centre = (id) => [
    MARGIN + middles[id - first] * (width - 2 * MARGIN),
    MARGIN + (nodes[id].g + 0.5) * rowHeight,
  ];

  /** @type {(ids: Iterable<number>, colour: string, thickness: number) => void} */
  const drawEdges = (ids, colour, thickness) => {
    pen.beginPath();
    for (const id of ids) {
      pen.moveTo(...centre(nodes[id].parent ?? id));
      pen.lineTo(...centre(id));
    }
    [pen.strokeStyle, pen.lineWidth] = [colour, thickness];
    pen.stroke();
  };
  /** @type {(id: number, colour: string) => void} */
  const drawNode = (id, colour) => {
    const [x, y] = centre(id);
    pen.beginPath();
    pen.roundRect(x - side / 2, y - side / 2, side, side, isBoard ? 7 : side / 2);
    pen.fillStyle = colour;
    pen.fill();
    pen.fillStyle = colours["on-node"];
    if (isBoard) writeTiles(pen, nodes[id], boardSize, [x, y], side - 8);
    else if (room >= LABEL_ROOM) pen.fillText(String(nodes[id].g + nodes[id].h), x, y + 0.5);
  };

  const fontSize = isBoard
    ? (0.8 * side) / Math.max(3, boardSize.width, boardSize.height)
    : 0.54 * side;
  pen.font = `600 ${fontSize}px ${style.fontFamily}`;
  const pathColour = moment.event === "goal" ? colours.goal : colours.path;
  drawEdges(moment.events.keys(), colours.edge, room >= LABEL_ROOM ? 1.25 : 0.6);
  drawEdges(moment.path, pathColour, 2.5);
  for (const [id, event] of moment.events) drawNode(id, colours[event]);
  for (const id of moment.path.slice(0, -1)) drawNode(id, pathColour);
  drawNode(moment.path[moment.path.length - 1], colours[moment.event]);
  // The outline of that last node is still the pen's path.
  [pen.strokeStyle, pen.lineWidth] = [colours.ink, 2];
  pen.stroke();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Node} node
 * @param {{ width: number, height: number }} size
 * @param {[number, number]} centre
 * @param {number} side
 */
function writeTiles(pen, { state }, size, [left, top], side) {
  state.forEach((tile, cell) => {
    const { x, y } = place(size, cell);
    const [across, down] = [(x + 0.5) / size.width - 0.5, (y + 0.5) / size.height - 0.5];
    pen.fillText(String(tile || "·"), left + across * side, top + down * side + 0.5);
  });
}
