// Keyboard focus in a grid of buttons: Tab stops at one of them, and the arrow keys reach the rest.

import { isPlain } from "./dom.js";
import { ARROW_KEYS, neighbour } from "./grid.js";

/**
 * The index of the child of `parent` that is `target`, or -1.
 * @param {HTMLElement} parent
 * @param {EventTarget | null} target
 */
export const childIndex = (parent, target) => Array.prototype.indexOf.call(parent.children, target);

/**
 * Makes one child the stop for the Tab key.
 * @param {HTMLElement} parent
 * @param {number} index
 */
export function setTabStop(parent, index) {
  parent.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  parent.children[index]?.setAttribute("tabindex", "0");
}

/**
 * Lets the arrow keys move the focus among the children of a CSS grid.
 * @param {HTMLElement} parent
 */
export function moveFocusByArrows(parent) {
  parent.addEventListener("focusin", ({ target }) =>
    setTabStop(parent, childIndex(parent, target)),
  );
  parent.addEventListener("keydown", (event) => {
    const move = ARROW_KEYS[event.key];
    if (!move || !isPlain(event)) return;
    event.preventDefault();
    const width = getComputedStyle(parent).gridTemplateColumns.split(" ").length;
    const size = { width, height: Math.ceil(parent.children.length / width) };
    const next = parent.children[neighbour(size, childIndex(parent, event.target), move) ?? -1];
    if (next instanceof HTMLElement) next.focus();
  });
}
