// A judge's notes, which are saved as they are typed, and the keys for a long ranking.

import { addStep, desk, outbox, start } from "./desk.js";

const TYPING_MILLISECONDS = 700;

function showSnippet(step, note) {
  for (const snippet of desk.querySelectorAll(`span[data-note="${step}"]`)) snippet.textContent = note;
}

/** The server does not have these yet, so what it sent lacks them. */
function showUnsavedNotes() {
  for (const { step, note } of outbox.waiting.filter((fields) => "note" in fields)) {
    for (const box of document.querySelectorAll(`textarea[data-note="${step}"]`)) box.value = note;
    showSnippet(step, note);
  }
}

document.addEventListener("input", ({ target }) => {
  const step = target.dataset.note;
  if (!step) return;
  addStep({ step, note: target.value }, TYPING_MILLISECONDS);
  showSnippet(step, target.value);
});
desk.addEventListener("shown", showUnsavedNotes);
new MutationObserver(showUnsavedNotes).observe(document.getElementById("statement-text"), { childList: true });

desk.addEventListener("keydown", (event) => {
  const kind = event.target.closest(".gap") ? ".gap" : ".seen";
  const all = [...desk.querySelectorAll(`.order ${kind}`)];
  const at = all.indexOf(event.target);
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, PageUp: at - 10, PageDown: at + 10, Home: 0, End: all.length }[event.key];
  if (at < 0 || to === undefined) return;
  event.preventDefault();
  all[Math.max(0, Math.min(to, all.length - 1))].focus();
});

// A jump within the list is no step to go back from.
desk.addEventListener("click", (event) => {
  const jump = event.target.closest(".jumps a");
  if (!jump) return;
  event.preventDefault();
  const row = document.querySelector(jump.hash);
  row.querySelector("button").focus({ preventScroll: true });
  row.scrollIntoView({ block: "center" });
});

start();
