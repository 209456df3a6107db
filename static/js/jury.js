// A judge's notes, which are saved as they are typed, and the keys for a long ranking.

import { addStep, desk, outbox, start } from "./desk.js";

const TYPING_MILLISECONDS = 700;
const RECENT_MILLISECONDS = 20_000;

let lastTyped = null;

const showing = (tag, step) => document.querySelectorAll(`${tag}[data-note="${step.split(" ")[1]}"]`);

function showSnippet(step, note) {
  for (const snippet of showing("span", step)) snippet.textContent = note;
}

/** What the server sent lacks those that are not saved yet, or were saved while it was on its way. */
function showTypedNotes() {
  const isRecent = lastTyped && Date.now() - lastTyped.at < RECENT_MILLISECONDS;
  const unsaved = outbox.waiting.filter((fields) => "note" in fields);
  for (const { step, note } of isRecent ? [lastTyped, ...unsaved] : unsaved) {
    for (const box of showing("textarea", step)) box.value = note;
    showSnippet(step, note);
  }
}

document.addEventListener("input", ({ target }) => {
  if (!target.dataset.note) return;
  const step = `note ${target.dataset.note}`;
  lastTyped = { step, note: target.value, at: Date.now() };
  addStep({ step, note: target.value }, TYPING_MILLISECONDS);
  showSnippet(step, target.value);
});
desk.addEventListener("shown", showTypedNotes);
new MutationObserver(showTypedNotes).observe(document.getElementById("statement-text"), { childList: true });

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
  const jump = event.target.closest(".in-hand a");
  if (!jump) return;
  event.preventDefault();
  const row = document.querySelector(jump.hash);
  row.querySelector("button").focus({ preventScroll: true });
  row.scrollIntoView({ block: "center" });
});

start();
