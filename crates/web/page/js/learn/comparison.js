// Counts the nodes of A* and IDA* with each heuristic.

/** @import { Lesson } from "../../pkg/deepen_web.js" */
import { byId, make, number } from "../dom.js";
import { Engine } from "../engine.js";
import { generated } from "./narration.js";

/** The number of digits at which a bar is full, which is where a search is given up. */
const FULL_BAR_DIGITS = 6;

const engine = new Engine();
/** What the table shows, so that it is not counted again. */
let compared = "";

/**
 * Fills the table as the searches end. A later call stops them.
 * @param {Lesson} lesson
 * @param {Record<string, string>} heuristics
 */
export async function compare(lesson, heuristics) {
  const key = JSON.stringify([lesson.space, lesson.table]);
  if (key === compared) return;
  compared = key;
  const rows = Object.entries(heuristics).map(([heuristic, name]) => {
    const [estimate, astar, ida] = [0, 1, 2].map(() => make("td", {}, "…"));
    const element = make("tr", {}, make("th", { scope: "row" }, name), estimate, astar, ida);
    return { heuristic, element, estimate, astar, ida };
  });
  byId("comparison").replaceChildren(...rows.map((row) => row.element));
  // The strongest heuristics are the quickest, so they go first.
  for (const row of rows.reverse()) {
    for (const algorithm of /** @type {const} */ (["astar", "ida"])) {
      const run = await engine.run({ ...lesson, heuristic: row.heuristic, algorithm, maxSteps: 1 });
      if (!run) return;
      const nodes = generated(run);
      const bar = make("span", { className: "bar" });
      bar.style.width = `${Math.min(100, (100 * Math.log10(nodes + 1)) / FULL_BAR_DIGITS)}%`;
      row.estimate.textContent = String(run.recording.nodes[0].h);
      row[algorithm].replaceChildren(run.ending === "node-limit" ? "gave up" : number(nodes), bar);
    }
  }
}
