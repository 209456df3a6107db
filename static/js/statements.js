// Shows a candidate's statement over the ballot, which stays just as it is underneath.

import { say } from "./words.js";

const PATIENCE_MILLISECONDS = 30_000;

const dialog = document.getElementById("statement");
const text = document.getElementById("statement-text");
let opener = null;

/** A short statement is in the page, and a long one is on the page that `reading` links to. */
async function read(reading) {
  if (!reading.href) return reading.lastElementChild.cloneNode(true);
  const answer = await fetch(reading.href, { signal: AbortSignal.timeout?.(PATIENCE_MILLISECONDS) });
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  return page.getElementById("about");
}

export async function showStatement({ name, reading }, button) {
  opener = button;
  document.getElementById("statement-title").textContent = name;
  text.replaceChildren(say("loading"));
  dialog.showModal();
  document.documentElement.classList.add("behind-dialog");
  history.pushState({ reading: true }, ""); // So that Back closes it, and stays on the ballot.
  const about = await read(reading).catch(() => null);
  if (opener !== button) return; // Another's was opened meanwhile.
  text.replaceChildren(about ?? say("notLoaded"));
  text.scrollTop = 0;
}

dialog.querySelector("button").addEventListener("click", () => dialog.close());
// A press on the backdrop, unless it is the second of a double tap.
dialog.addEventListener("click", ({ target, detail }) => target === dialog && detail < 2 && dialog.close());
// Safari does not focus a button that is tapped, so it has no focus of its own to give back.
dialog.addEventListener("close", () => opener.focus({ preventScroll: true }));
dialog.addEventListener("close", () => document.documentElement.classList.toggle("behind-dialog", dialog.open));
dialog.addEventListener("close", () => history.state?.reading && history.back());
addEventListener("popstate", () => dialog.close());
