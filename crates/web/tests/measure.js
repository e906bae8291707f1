// Times the page: `node tests/measure.js URL < boards`.
//
// Each line is a board as a link spells it, then perhaps its goal and its optimal length. Each
// board gets a new browser profile, so that nothing is cached, compiled or built before it.

import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import config from "../playwright.config.js";

/** Runs in the page. It presses Solve half a second after the board is shown. */
function startMeasuring() {
  const until = (isDone) =>
    new Promise((resolve) => {
      const check = () => isDone() && resolve(performance.now());
      new MutationObserver(check).observe(document, { childList: true, subtree: true });
    });
  window.measured = until(() => document.querySelector("#board .tile")).then(async (loaded) => {
    await new Promise((resolve) => setTimeout(resolve, 500));
    const [pressed, verdict] = [performance.now(), document.getElementById("verdict")];
    document.getElementById("find").click();
    const solved = await until(() => verdict.textContent);
    return { load: loaded / 1000, solve: (solved - pressed) / 1000, verdict: verdict.textContent };
  });
}

const browser = await chromium.launch(config.use.launchOptions);
const results = [];
for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const [board, goal = "blank-last", optimum] = line.split(/\s+/);
  const page = await browser.newPage();
  await page.addInitScript(startMeasuring);
  await page.goto(`${process.argv[2]}#solve?board=${board}&goal=${goal}`);
  const { load, solve, verdict } = await page.evaluate(() => window.measured);
  console.log(`${load.toFixed(3)} s to load, ${solve.toFixed(3)} s to solve: ${verdict}`);
  const excess = optimum && 100 * (Number.parseInt(verdict, 10) / optimum - 1);
  results.push({ "seconds to load": load, "seconds to solve": solve, "% over optimal": excess });
  await page.close();
}
await browser.close();

for (const key of Object.keys(results[0]).filter((it) => results[0][it] !== undefined)) {
  const values = results.map((result) => result[key]).sort((a, b) => a - b);
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const figures = [values[values.length >> 1], mean, values.at(-1)].map((it) => it.toFixed(3));
  console.log("%s: median %s, mean %s, most %s", key, ...figures);
}
