// The dialog in which a board or a goal is entered, by tapping its tiles in order or by pasting.

/** @import { Grid } from "../../pkg/deepen_web.js" */
import { readBoard } from "../../pkg/deepen_web.js";
import { setSize } from "../board-view.js";
import { byId, make, sentence, setText, typed } from "../dom.js";
import { placeName } from "../grid.js";
import { childIndex, moveFocusByArrows, setTabStop } from "../roving.js";

/** Stands in a cell that has not been filled. */
const EMPTY = -1;
/** The most characters that are read. The largest board takes about 50,000. */
const LONGEST_TEXT = 500_000;

const dialog = typed("editor", HTMLDialogElement);
const columns = typed("editor-columns", HTMLInputElement);
const rows = typed("editor-rows", HTMLInputElement);
const text = typed("editor-text", HTMLTextAreaElement);
const done = typed("editor-done", HTMLButtonElement);
const cells = byId("editor-cells");
const pad = byId("editor-pad");

/** @type {Grid} */
let draft;
/** The cell that the next tile goes in. */
let cursor = 0;
/** @type {(board: Grid) => void} */
let onDone;

/**
 * Opens the dialog.
 * @param {"puzzle" | "goal"} kind A goal has the size of the puzzle.
 * @param {{ width: number, height: number, tiles?: number[] }} start
 * @param {(board: Grid) => void} accept If it throws, the dialog stays open and shows why.
 */
export function edit(kind, start, accept) {
  setText("editor-title", `Enter your ${kind}`);
  columns.disabled = rows.disabled = kind === "goal";
  onDone = accept;
  text.value = "";
  begin(start);
  dialog.showModal();
  // Focus in a text field would bring up a phone's keyboard.
  /** @type {HTMLElement} */ (pad.firstElementChild).focus();
}

/** @param {{ width: number, height: number, tiles?: number[] }} start */
function begin({ width, height, tiles }) {
  draft = { width, height, tiles: tiles ? [...tiles] : Array(width * height).fill(EMPTY) };
  cursor = 0;
  [columns.valueAsNumber, rows.valueAsNumber] = [width, height];
  setSize(cells, draft);
  const button = (/** @type {string} */ label) =>
    make("button", { type: "button", tabIndex: -1 }, label);
  cells.replaceChildren(...draft.tiles.map(() => button("")));
  pad.replaceChildren(...draft.tiles.map((_, key) => button(String(tileOfKey(key) || "Blank"))));
  setTabStop(pad, 0);
  render();
}

/**
 * The pad has the tiles in order, and then the blank.
 * @param {number} key
 */
const tileOfKey = (key) => (key + 1) % draft.tiles.length;

/**
 * Puts a tile under the cursor. If it is on the board already, the two cells are exchanged.
 * @param {number} tile
 */
function put(tile) {
  const { tiles } = draft;
  const old = tiles.indexOf(tile);
  if (old >= 0) tiles[old] = tiles[cursor];
  tiles[cursor] = tile;
  const empty = tiles.indexOf(EMPTY);
  if (empty >= 0 && empty === tiles.lastIndexOf(EMPTY)) {
    const used = new Set(tiles);
    tiles[empty] = tiles.findIndex((_, candidate) => !used.has(candidate));
  }
  cursor = [tiles.indexOf(EMPTY, cursor), tiles.indexOf(EMPTY), cursor].find((it) => it >= 0) ?? 0;
  text.value = "";
  render();
}

function render() {
  const used = new Set(draft.tiles);
  draft.tiles.forEach((tile, index) => {
    const cell = /** @type {HTMLElement} */ (cells.children[index]);
    const content = tile === EMPTY ? "not filled" : String(tile || "blank");
    const label = `${placeName(draft, index)}: ${content}`;
    if (cell.ariaLabel !== label) {
      cell.ariaLabel = label;
      cell.textContent = tile > 0 ? content : "";
      cell.className = tile === EMPTY ? "empty" : tile ? "" : "blank";
    }
    cell.ariaCurrent = index === cursor ? "true" : null;
    pad.children[index].classList.toggle("used", used.has(tileOfKey(index)));
  });
  setTabStop(cells, cursor);
  done.disabled = used.has(EMPTY);
  setText("editor-error", "");
  setText(
    "editor-prompt",
    done.disabled
      ? `Tap the tile that is in ${placeName(draft, cursor)}.`
      : "To correct a cell, tap it and then the right tile.",
  );
}

function readText() {
  if (!text.value.trim()) return render();
  try {
    if (text.value.length > LONGEST_TEXT)
      throw new Error("this is longer than any board up to 100x100");
    begin(readBoard(text.value, draft.width, draft.height));
  } catch (error) {
    setText("editor-error", sentence(error));
    done.disabled = true;
  }
}

function resize() {
  const size = { width: columns.valueAsNumber, height: rows.valueAsNumber };
  if (!columns.validity.valid || !rows.validity.valid || size.width * size.height < 2) return;
  // Text that could not be read may fit the new size. Other text would bring its own size back.
  if (!byId("editor-error").textContent) text.value = "";
  begin(size);
  readText();
}

moveFocusByArrows(cells);
moveFocusByArrows(pad);
cells.onclick = ({ target }) => {
  if (target === cells) return;
  cursor = childIndex(cells, target);
  render();
};
pad.onclick = ({ target }) => target === pad || put(tileOfKey(childIndex(pad, target)));
columns.onchange = rows.onchange = resize;
text.oninput = readText;
byId("editor-clear").onclick = () => {
  text.value = "";
  begin({ width: draft.width, height: draft.height });
};
byId("editor-cancel").onclick = () => dialog.close();
byId("editor-form").onsubmit = (event) => {
  event.preventDefault();
  try {
    onDone(draft);
    dialog.close();
  } catch (error) {
    setText("editor-error", sentence(error));
  }
};
