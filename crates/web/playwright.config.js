import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const port = process.env.PORT ?? 8417;

/** `$CHROMIUM`, or else `chromium` on the path, or else the browser that Playwright installs. */
const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);

export default defineConfig({
  testDir: "tests",
  outputDir: "../../target/web-tests",
  workers: 1,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: { baseURL: `http://127.0.0.1:${port}`, launchOptions: { executablePath } },
  webServer: {
    // This is `cargo xtask web`, without the other tasks, which take long to compile.
    command: `cargo run --package xtask --no-default-features -- web --port ${port}`,
    url: `http://127.0.0.1:${port}`,
    reuseExistingServer: "PORT" in process.env,
    timeout: 1_800_000,
  },
});
