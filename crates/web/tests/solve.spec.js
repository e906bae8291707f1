import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { button, expect, expectUsable, PHONE, test } from "./fixtures.js";

/** The first of Korf's 100 15-puzzles, which takes 57 moves. */
const KORF = "board=14,13,15,7/11,12,9,5/6,0,2,1/4,8,10,3&goal=blank-first";
/** The first of Korf and Felner's 24-puzzles, which takes 95. */
const KORF_FELNER =
  "board=14,5,9,2,18/8,23,19,12,17/15,0,10,20,4/6,11,21,1,7/24,3,16,22,13&goal=blank-first";

const headline = (page) => page.locator("#headline");
const verdict = (page) => page.locator("#verdict");
const tile = (page, number) => page.getByRole("button", { name: new RegExp(`^${number}, row`) });
const expectBoard = (page, rows) =>
  expect(page.locator("#board")).toHaveAccessibleName(`Board: ${rows}`);

async function paste(page, text) {
  await button(page, "Enter my puzzle").click();
  await page.getByLabel("Or paste it").fill(text);
}

test("the instructions solve a copy of the board that the test keeps", async ({ page }) => {
  await page.goto(`/#solve?${KORF}`);
  await button(page, "Solve").click();
  await expect(verdict(page)).toHaveText("57 moves, proved shortest");
  const tiles = KORF.match(/\d+/g).map(Number);
  for (let move = 1; move <= 57; move++) {
    await expect(page.locator("#detail")).toHaveText(`Move ${move} of 57`);
    const [, number, way] = (await headline(page).textContent()).split(" ");
    await expect(page.locator(`#board [data-slide=${way}]`)).toHaveText(number);
    const from = tiles.indexOf(Number(number));
    const to = from + { up: -4, left: -1, right: 1, down: 4 }[way];
    expect(tiles[to]).toBe(0);
    [tiles[from], tiles[to]] = [0, tiles[from]];
    await page.keyboard.press("ArrowRight");
  }
  expect(tiles).toEqual([...tiles.keys()]);
  await expect(headline(page)).toHaveText("Solved");
  await button(page, "Back").click();
  await expect(page.locator("#detail")).toHaveText("Move 57 of 57");
  await button(page, "To the start").click();
  await expectBoard(page, "14 13 15 7; 11 12 9 5; 6 blank 2 1; 4 8 10 3");
});

test("a pasted board is read in its own size, or refused with the cause", async ({ page }) => {
  await page.goto("/");
  await paste(page, "1 2 3\n4 5 6\n7 7 0");
  await expect(page.locator("#editor-error")).toHaveText("Tile 7 appears twice; 8 is missing.");
  await expect(button(page, "Done")).toBeDisabled();
  await page.getByLabel("Or paste it").fill("<img src=x>");
  await expect(page.locator("#editor-error")).toContainText("<img");
  await page.getByLabel("Or paste it").fill("[[1, 2, 3],\r\n [0, 4, 5]]");
  await button(page, "Done").click();
  await expectBoard(page, "1 2 3; blank 4 5");
  await expect(verdict(page)).toHaveText("2 moves, proved shortest");
  await button(page, "Play").click();
  await expect(headline(page)).toHaveText("Solved");
});

test("a goal of one's own is solved for, and kept in the link", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("/#solve?board=2,8,3/1,6,4/7,0,5");
  await page.locator("#goal").selectOption("edit");
  await page.getByLabel("Or paste it").fill("1 2/3 0");
  await button(page, "Done").click();
  await expect(page.locator("#editor-error")).toHaveText("The goal is 2x2, but the board is 3x3.");
  await page.getByLabel("Or paste it").fill("1 2 3/8 6 4/7 0 5");
  await button(page, "Done").click();
  await button(page, "Solve").click();
  await expect(verdict(page)).toHaveText("6 moves, proved shortest");
  await button(page, "Share").click();
  await expect(page.locator("#toast")).toHaveText("Link copied");
  const other = await context.newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(verdict(other)).toHaveText("6 moves, proved shortest");
  await button(other, "To the end").click();
  await expectBoard(other, "1 2 3; 8 6 4; 7 blank 5");
});

test("an impossible board is explained, and can be mended", async ({ page }) => {
  await page.goto("/#solve?board=1,2,3,4/5,6,7,8/9,10,11,12/13,15,14,0");
  await expect(headline(page)).toHaveText("This board cannot be solved");
  await expect(page.locator("#detail")).toContainText("an even number of moves");
  await expect(button(page, "Solve")).toBeHidden();
  await expect(button(page, "Aim for “Blank first”")).toBeVisible();
  await button(page, "Swap 14 and 15").click();
  await expect(headline(page)).toHaveText("Solved");
  await page.goto("/#solve?board=2,3,1,0/");
  await expect(page.locator("#detail")).toContainText("no tile can pass another");
});

test("a board is played by tapping and by keys, with hints", async ({ page }) => {
  await page.goto("/#solve?board=1,2,3/4,5,6/0,7,8");
  await tile(page, 5).click();
  await expectBoard(page, "1 2 3; 4 5 6; blank 7 8");
  await tile(page, 1).click();
  await expectBoard(page, "blank 2 3; 1 5 6; 4 7 8");
  await button(page, "Hint").click();
  await expect(headline(page)).toHaveText("Slide 1 up");
  await expect(page.locator("#detail")).toHaveText("The goal is 4 moves away.");
  for (const key of ["Up", "Up", "Up", "Left", "Left"]) await page.keyboard.press(`Arrow${key}`);
  await expect(page.locator("#detail")).toHaveText("That took 6 moves.");
  await page.locator("#columns").fill("4");
  await button(page, "Shuffle").click();
  await expect(page.locator("#board .tile")).toHaveCount(11);
  await expect(headline(page)).toHaveText("Your move");
});

test("a 24-puzzle gets a short solution, and its proof can be stopped", async ({ page }) => {
  await page.goto(`/#solve?${KORF_FELNER}&solve=1`);
  await expect(verdict(page)).toContainText("not proved shortest");
  const before = await verdict(page).textContent();
  expect(Number.parseInt(before, 10)).toBeGreaterThanOrEqual(95);
  await button(page, "Prove the shortest").click();
  await expect(page.locator("#progress")).toContainText("At least");
  await button(page, "Stop").click();
  await expect(verdict(page)).toHaveText(before);
  await button(page, "Look for a shorter one").click();
  await expect(button(page, "Stop")).toBeVisible();
  await expect(button(page, "Stop")).toBeHidden();
  const after = await verdict(page).textContent();
  expect(Number.parseInt(after, 10)).toBeLessThanOrEqual(Number.parseInt(before, 10));
  await page.goto(`/#solve?${KORF}&solve=1`);
  await expect(verdict(page)).toHaveText("57 moves, proved shortest");
});

test("a large board is solved too", async ({ page }) => {
  await page.goto("/");
  await page.locator("#columns").fill("12");
  await page.locator("#rows").fill("7");
  await page.locator("#rows").blur();
  await button(page, "Solve").click();
  await expect(verdict(page)).toContainText("not proved shortest");
  await expect(button(page, "Prove the shortest")).toBeHidden();
  await button(page, "To the end").click();
  await expect(page.locator("#board .home")).toHaveCount(83);
});

test("a damaged link says so, and leaves a page that works", async ({ page }) => {
  await page.goto("/#solve?board=1,2,3/4,5");
  await expect(page.getByRole("alert")).toContainText("This link cannot be opened.");
  await expect(headline(page)).toHaveText("Your move");
});

test("the download is under a megabyte, compressed", () => {
  const site = join(import.meta.dirname, "../../../target/web");
  const files = readdirSync(site, { recursive: true }).filter((name) => /\.\w+$/.test(name));
  const sizes = files.map((name) => gzipSync(readFileSync(join(site, name))).length);
  expect(files).toContain(join("pkg", "deepen_web_bg.wasm"));
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(1_000_000);
});

for (const colorScheme of ["light", "dark"]) {
  test.describe(`on a ${colorScheme} phone`, () => {
    test.use({ ...PHONE, colorScheme });

    test("a board is tapped in, corrected, and walked through", async ({ page }) => {
      await page.goto("/#solve?board=1,2,3/4,5,6/7,0,8");
      await button(page, "Enter my puzzle").tap();
      for (const key of ["6", "8", "7", "2", "5"]) await button(page, key).tap();
      await expectUsable(page);
      // The last tile fills itself in.
      for (const key of ["4", "3", "Blank"]) await button(page, key).tap();
      await button(page, "Done").tap();
      await expect(headline(page)).toHaveText("This board cannot be solved");
      await expectUsable(page);
      await button(page, "Check my tiles").tap();
      await button(page, "row 1, column 2: 8").tap();
      await button(page, "6").tap();
      await button(page, "Done").tap();
      await expect(verdict(page)).toHaveText("31 moves, proved shortest");
      await expect(page.locator("#board")).toBeInViewport({ ratio: 1 });
      await expect(button(page, "Next")).toBeInViewport({ ratio: 1 });
      await page.locator("#board [data-slide]").tap();
      await expect(page.locator("#detail")).toHaveText("Move 2 of 31");
      await expectUsable(page);
    });
  });
}
