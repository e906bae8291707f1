import { button, expect, expectUsable, PHONE, test } from "./fixtures.js";

const outcome = (page) => page.locator("#outcome");
const narration = (page) => page.locator("#narration");
const values = (page) => page.locator("#values dd");
const cell = (page, row, column) =>
  page.getByRole("button", { name: `row ${row}, column ${column}:` });
const choose = (page, name) => page.getByRole("radio", { name, exact: true }).check();

test("IDA* is watched step by step and pass by pass", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("link", { name: "Learn" }).click();
  await expect(outcome(page)).toContainText("a shortest solution, of 9 moves");
  // In 1 6 2/4 5 0/7 8 3, tiles 6, 2 and 3 are two, one and two steps from home.
  await expect(values(page)).toHaveText(["0", "5", "5", "5"]);
  await expect(page.locator("#passes td:nth-child(2)")).toHaveText(["5", "7", "9"]);
  await button(page, "Next").click();
  await expect(narration(page)).toHaveText(
    "f = 7 exceeds the bound of 5, so this node is cut off.",
  );
  await expect(page.locator("#lesson-board")).toHaveAccessibleName(/1 6 blank; 4 5 2; 7 8 3/);
  await button(page, "Pass 2").click();
  await expect(narration(page)).toContainText("Pass 2 begins at the start, with bound 7.");
  await button(page, "To the end").click();
  await expect(values(page)).toHaveText(["9", "0", "9", "9"]);
  await expect(page.locator("#memory tr")).toHaveCount(10);
});

test("each algorithm ends as the textbook says", async ({ page }) => {
  // Nilsson's example, which takes five moves.
  await page.goto("/#learn?board=2,8,3/1,6,4/7,0,5&goal=snail&algorithm=dls&limit=4");
  await expect(outcome(page)).toContainText("no solution within the depth limit");
  await page.getByLabel("Depth limit").fill("5");
  await page.getByLabel("Depth limit").blur();
  await expect(outcome(page)).toContainText("solution, of 5 moves");
  await choose(page, "IDDFS");
  await expect(page.locator("#passes td:nth-child(2)")).toHaveText(["0", "1", "2", "3", "4", "5"]);
  await choose(page, "A*");
  await expect(page.locator("#memory-name")).toHaveText("Frontier");
  for (let step = 0; step < 4; step++) await button(page, "Next").click();
  await expect(page.locator("#memory td:last-child")).toHaveText(["5", "7", "7"]);
});

test("a stronger heuristic generates fewer nodes", async ({ page }) => {
  await page.goto("/#learn");
  const column = page.locator("#comparison td:last-child");
  await expect(column).toHaveText(Array(5).fill(/\d/));
  const nodes = (await column.allTextContents()).map((text) => Number(text.replaceAll(",", "")));
  expect(nodes).toEqual([...new Set(nodes)].sort((a, b) => b - a));
  await page.getByRole("combobox", { name: "Heuristic" }).selectOption("Misplaced tiles");
  await expect(outcome(page)).toContainText(`after ${nodes[1]} nodes`);
});

test("a maze is drawn by pointer and by keys, and kept in the link", async ({ page }) => {
  await page.goto("/#learn");
  await choose(page, "Maze");
  await button(page, "Clear").click();
  await expect(outcome(page)).toContainText("of 8 moves");
  await cell(page, 1, 5).hover();
  await page.mouse.down();
  for (let row = 2; row <= 8; row++) await cell(page, row, 5).hover();
  await page.mouse.up();
  await expect(outcome(page)).toContainText("of 16 moves");
  await cell(page, 8, 5).focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Space");
  await expect(outcome(page)).toContainText("no solution");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("s");
  await expect(outcome(page)).toContainText("of 8 moves");
  await expect(page).toHaveURL(/----xS-----/);
  await page.reload();
  await expect(cell(page, 9, 6)).toHaveText("S");
  await button(page, "To the end").click();
  await expect(page.locator("#maze [data-event=goal]")).toHaveCount(9);
});

test("a board that cannot be watched is refused, and one that is too hard is given up", async ({
  page,
}) => {
  await page.goto("/#learn?board=2,1,3/4,5,6/7,8,0");
  await expect(page.locator("#lesson-error")).toHaveText("The board cannot reach the goal.");
  await expect(button(page, "Next")).toBeHidden();
  await page.goto("/#learn?board=8,6,7/2,5,4/3,0,1&algorithm=iddfs");
  await expect(outcome(page)).toContainText(/Gave up .* Only the first 20,000 steps/);
  await button(page, "To the end").click();
  await expect(page.locator("#lesson-error")).toBeEmpty();
});

for (const [name, options] of Object.entries({
  phone: PHONE,
  "dark desktop": { colorScheme: "dark" },
})) {
  test.describe(`on a ${name}`, () => {
    test.use(options);

    test("both problems are accessible", async ({ page }) => {
      for (const problem of ["puzzle", "maze"]) {
        await page.goto(`/#learn?problem=${problem}&algorithm=astar`);
        await expect(outcome(page)).toContainText(problem === "maze" ? "14 moves" : "9 moves");
        await button(page, "To the end").click();
        await expectUsable(page);
      }
    });
  });
}
