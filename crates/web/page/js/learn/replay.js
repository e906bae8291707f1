// What a recorded search knew at one of its steps.

/** @import { Event, Node, Recording } from "../../pkg/deepen_web.js" */

/**
 * @typedef {object} Moment
 * @property {number} pass The index of the pass.
 * @property {Node} node The node of the step.
 * @property {Event} event What happened to it.
 * @property {Map<number, Event>} events The latest event of each node of the pass so far.
 * @property {number[]} path The nodes from the start to that of the step.
 */

/**
 * @param {Recording} recording
 * @param {number} position The index of a step.
 * @returns {Moment}
 */
export function momentAt({ passes, nodes, steps }, position) {
  const pass = passes.findLastIndex(({ firstStep }) => firstStep <= position);
  /** @type {Map<number, Event>} */
  const events = new Map();
  /** The node that last joined the frontier with each state. @type {Map<string, number>} */
  const opened = new Map();
  for (const { node, event } of steps.slice(passes[pass].firstStep, position + 1)) {
    events.set(node, event);
    if (event !== "opened") continue;
    const state = nodes[node].state.join();
    const dearer = opened.get(state);
    if (dearer !== undefined && events.get(dearer) === "opened") events.set(dearer, "duplicate");
    opened.set(state, node);
  }
  const { node, event } = steps[position];
  const path = [node];
  for (let at = nodes[node].parent; at !== undefined; at = nodes[at].parent) path.push(at);
  return { pass, node: nodes[node], event, events, path: path.reverse() };
}

/**
 * The nodes that wait in the frontier of A*, with the least f first.
 * @param {Recording} recording
 * @param {Moment} moment
 */
export function frontier({ nodes }, { events }) {
  const waiting = [...events].filter(([, event]) => event === "opened").map(([id]) => nodes[id]);
  return waiting.reverse().sort((a, b) => a.g + a.h - (b.g + b.h) || a.h - b.h);
}
