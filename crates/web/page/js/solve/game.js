// A board that is being played, and the best way to the goal that is known for it.

/** @import { Grid, Solved } from "../../pkg/deepen_web.js" */
import { reach } from "../../pkg/deepen_web.js";
import { after, isSame, MOVES } from "../grid.js";

/** @typedef {Solved & { seconds: number }} Solution */

export class Game {
  /** The moves that the visitor has made. */
  played = 0;
  /** It is kept for as long as the visitor's moves follow it. @type {Solution | undefined} */
  solution;
  /** How many moves of the solution have been made. */
  position = 0;

  /**
   * @param {Grid} board
   * @param {Grid} goal
   */
  constructor(board, goal) {
    this.board = board;
    this.goal = goal;
    this.reach = reach(board, goal);
  }

  get isSolved() {
    return isSame(this.board, this.goal);
  }

  /** The solution's next move, if there is one. */
  get nextMove() {
    return this.solution?.moves[this.position];
  }

  /** @param {string} move A legal move. */
  play(move) {
    if (move === this.nextMove) this.position += 1;
    else if (MOVES[move].reverse === this.solution?.moves[this.position - 1]) this.position -= 1;
    else this.solution = undefined;
    this.board = after(this.board, move);
    this.played += 1;
  }

  /**
   * The board after `position` moves of the solution.
   * @param {number} position
   */
  boardAt(position) {
    const moves = this.solution?.moves ?? "";
    const back = Array.from(moves.slice(position, this.position), (move) => MOVES[move].reverse);
    return after(this.board, back.length ? back.reverse() : moves.slice(this.position, position));
  }

  /** @param {number} position */
  seek(position) {
    this.board = this.boardAt(position);
    this.position = position;
  }

  /** Drops the moves that are made. Each has brought the goal at most one move nearer. */
  startSolutionHere() {
    if (this.solution) {
      this.solution.moves = this.solution.moves.slice(this.position);
      this.solution.lowerBound = Math.max(0, this.solution.lowerBound - this.position);
    }
    this.position = 0;
  }

  /**
   * Takes a solution from the present board, if it is no longer than the one that is known.
   * @param {Solution} found
   */
  offer(found) {
    const known = this.solution ?? found;
    this.solution = found.moves.length <= known.moves.length ? found : known;
    this.raiseBound(Math.max(found.lowerBound, known.lowerBound));
  }

  /** @param {number} bound It is proved that no solution from the present board is shorter. */
  raiseBound(bound) {
    if (!this.solution) return;
    this.solution.lowerBound = Math.max(this.solution.lowerBound, bound);
    this.solution.optimal ||= bound >= this.solution.moves.length;
  }
}
