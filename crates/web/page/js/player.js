// The buttons and slider that step through a solution or a search.

import { isPlain, number, typed } from "./dom.js";

/** The fewest milliseconds between steps. Quicker play takes several steps at once. */
const FRAME = 33;

export class Player {
  #element;
  #noun;
  #onSeek;
  #slider;
  #position = 0;
  #last = 0;
  #timer = 0;
  /** The speed of play, in steps a second. */
  speed = 2;

  /**
   * @param {HTMLElement} element
   * @param {string} noun What the slider counts.
   * @param {(position: number) => void} onSeek It must call `show`.
   */
  constructor(element, noun, onSeek) {
    element.append(typed("player", HTMLTemplateElement).content.cloneNode(true));
    this.#element = element;
    this.#noun = noun;
    this.#onSeek = onSeek;
    this.#slider = /** @type {HTMLInputElement} */ (this.part("slider"));
    this.#slider.ariaLabel = noun;
    this.#slider.oninput = () => this.seek(this.#slider.valueAsNumber);
    this.part("first").onclick = () => this.seek(0);
    this.part("back").onclick = () => this.seek(this.#position - 1);
    this.part("next").onclick = () => this.seek(this.#position + 1);
    this.part("last").onclick = () => this.seek(this.#last);
    this.part("play").onclick = () => (this.#timer ? this.pause() : this.#play());
    addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** @param {string} name */
  part(name) {
    return /** @type {HTMLElement} */ (this.#element.querySelector(`[data-part=${name}]`));
  }

  /**
   * @param {number} position
   * @param {number} last
   */
  show(position, last) {
    [this.#position, this.#last] = [position, last];
    this.#slider.max = String(last);
    this.#slider.value = String(position);
    this.#slider.ariaValueText = `${this.#noun} ${number(position)} of ${number(last)}`;
    // A button that was disabled outright would lose the keyboard's focus.
    for (const name of ["first", "back"]) this.part(name).ariaDisabled = String(position === 0);
    for (const name of ["next", "last"]) this.part(name).ariaDisabled = String(position === last);
  }

  /** @param {number} position */
  seek(position) {
    this.pause();
    if (position >= 0 && position <= this.#last) this.#onSeek(position);
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#labelPlay("Play");
  }

  #play() {
    if (this.#position === this.#last) this.#onSeek(0);
    const interval = Math.max(FRAME, 1000 / this.speed);
    const stride = Math.round((this.speed * interval) / 1000);
    const advance = () => {
      this.#onSeek(Math.min(this.#last, this.#position + stride));
      if (this.#position === this.#last || !this.#isVisible()) this.pause();
    };
    this.#timer = setInterval(advance, interval);
    this.#labelPlay("Pause");
    advance();
  }

  /** @param {"Play" | "Pause"} label */
  #labelPlay(label) {
    this.part("play").ariaLabel = label;
    this.part("play").querySelector("use")?.setAttribute("href", `#icon-${label.toLowerCase()}`);
    // A screen reader holds back what changes in a busy region, and so does not read every step.
    this.#element.closest(".card")?.setAttribute("aria-busy", String(label === "Pause"));
  }

  #isVisible() {
    return this.#element.offsetParent !== null;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isTaken =
      event.defaultPrevented ||
      (event.target instanceof Element && event.target.closest("input, select, textarea, dialog"));
    if (!step || isTaken || !isPlain(event) || !this.#isVisible()) return;
    event.preventDefault();
    this.seek(this.#position + step);
  }
}
