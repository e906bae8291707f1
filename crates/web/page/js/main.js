// Loads the module, and shows the view that the address names.

import { byId, notify, sentence, setText } from "./dom.js";
import { loadModule } from "./engine.js";
import { currentLink, linkSettings } from "./link.js";
import { openSolve } from "./solve/view.js";

const TOAST_MILLISECONDS = 3000;

async function route() {
  const isLearning = location.hash.startsWith("#learn");
  const open = isLearning ? (await import("./learn/view.js")).openLearn : openSolve;
  // The address may have changed again while that view was being fetched.
  if (isLearning !== location.hash.startsWith("#learn")) return;
  for (const [name, isOpen] of Object.entries({ solve: !isLearning, learn: isLearning })) {
    byId(name).hidden = !isOpen;
    byId(`to-${name}`).ariaCurrent = isOpen ? "page" : null;
  }
  notify("");
  try {
    open(linkSettings());
  } catch (error) {
    open(new URLSearchParams());
    notify(`This link cannot be opened. ${sentence(error)}`);
  }
}

async function share() {
  const url = currentLink();
  if (navigator.share && matchMedia("(pointer: coarse)").matches) {
    // It fails if the visitor closes the sheet, which needs no answer.
    return navigator.share({ url }).catch(() => {});
  }
  try {
    await navigator.clipboard.writeText(url);
    setText("toast", "Link copied");
  } catch {
    setText("toast", "The link is in the address bar");
  }
  setTimeout(() => setText("toast", ""), TOAST_MILLISECONDS);
}

try {
  await loadModule();
  byId("share").onclick = share;
  addEventListener("hashchange", route);
  await route();
} catch (error) {
  notify(`The solver could not be loaded. It needs a browser of 2023 or later. ${sentence(error)}`);
}
