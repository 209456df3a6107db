// What a jury's page and a pairwise poll's share. Each is a plain form, whose buttons name a step.
// This sends the step through the outbox, and swaps in the desk that the server answers with.

import "./recent.js";
import { announce } from "./announce.js";
import { Outbox } from "./outbox.js";
import { showStatement } from "./statements.js";
import { localiseTimes } from "./times.js";
import { say } from "./words.js";

const PATIENCE_MILLISECONDS = 20_000;
const GLANCE_MILLISECONDS = 350;
/** How often a page with nothing left to ask looks for a new entry. */
const IDLE_MILLISECONDS = 30_000;

export const desk = document.getElementById("desk");
const dialog = document.getElementById("statement");
const trouble = document.getElementById("trouble");

const view = () => desk.firstElementChild.dataset;
const buttons = () => [...document.querySelectorAll("button[name=step]")];
const isNote = (step) => step.startsWith("note ");
const pendingStep = () => outbox.waiting.find(({ step }) => !isNote(step))?.step;

let glance = null;
/** Counts what the judge does, so that a desk which was asked for earlier is not shown later. */
let turn = 0;

export const outbox = new Outbox(desk.dataset.owner, {
  credentials: () => ({ mark: desk.dataset.owner, csrfmiddlewaretoken: document.querySelector("[name=csrfmiddlewaretoken]").value }),
  answered: (step, markup) => markup && swap(markup),
  changed(state) {
    document.documentElement.dataset.saving = state;
    warn(["saved", "saving"].includes(state) ? "" : say(state));
  },
});

function warn(text) {
  if (trouble.textContent !== text) trouble.textContent = text;
}

export function addStep(fields, delay) {
  turn++;
  outbox.add(fields, delay);
  lock();
}

/** No step is taken while one is on its way, or before a new desk can have been seen. */
function lock() {
  const pending = pendingStep();
  for (const button of buttons()) {
    const waits = (pending || glance) && !button.dataset.reads;
    button.setAttribute("aria-disabled", Boolean(waits));
    button.classList.toggle("chosen", button.value === pending);
  }
}

/** `quietly`, the page keeps its place unless it now asks about something else. */
function swap(markup, quietly = false) {
  const asked = view().asks;
  const { id: focused, selectionStart, selectionEnd } = document.activeElement;
  const unfolded = [...desk.querySelectorAll("details[open]")].map(({ id }) => id);
  desk.innerHTML = markup;
  localiseTimes(desk);
  if (quietly && asked === view().asks) {
    for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
    const again = document.getElementById(focused);
    again?.focus({ preventScroll: true });
    again?.setSelectionRange?.(selectionStart, selectionEnd);
  } else {
    clearTimeout(glance);
    glance = setTimeout(() => {
      glance = null;
      lock();
    }, GLANCE_MILLISECONDS);
    present(focused);
  }
  settle();
}

function present(focused) {
  const moving = desk.querySelector(".moving button");
  const stays = document.getElementById(focused)?.closest("[data-keeps-focus]");
  (moving ?? stays ?? desk.querySelector("h1")).focus({ preventScroll: true });
  if (moving) moving.scrollIntoView({ block: "center" });
  else scrollTo(0, 0);
  const news = [...desk.querySelectorAll("[data-announce]")].map((part) => part.textContent);
  if (news.length) announce(news.join(" "));
}

function settle() {
  desk.dispatchEvent(new Event("shown"));
  if ("deals" in view() && !pendingStep()) addStep({ step: "next" });
  lock();
}

/** Fetch the desk that an address shows. False if it could not be had. */
async function look(address, quietly) {
  const asked = ++turn;
  try {
    const signal = AbortSignal.timeout?.(PATIENCE_MILLISECONDS);
    const response = await fetch(address, { headers: { "Desk-Only": "1" }, signal });
    const [state, markup] = [response.headers.get("Step-State"), await response.text()];
    if (asked !== turn) return true;
    if (state === "answered") swap(markup, quietly);
    else if (state) location.reload(); // Voting is paused, or this judge has left.
    return Boolean(state);
  } catch {
    return false;
  }
}

/** Catch up with another device, or with the chair. */
function refresh() {
  if (document.hidden || dialog.open || outbox.waiting.length) return;
  if (!desk.querySelector("#refusal")) look(view().address, true);
}

document.addEventListener("submit", async (event) => {
  const button = event.submitter;
  if (event.target.matches(".leaving")) {
    if (outbox.waiting.length && !confirm(say("leaveUnsaved"))) return event.preventDefault();
    return outbox.clear();
  }
  if (button?.name !== "step") return;
  event.preventDefault();
  const { reads, shows, name } = button.dataset;
  if (reads) return showStatement({ name, reading: { href: reads } }, button);
  if (pendingStep() || glance) return;
  dialog.close();
  if (!shows) addStep({ step: button.value });
  else if (!(await look(shows))) warn(say("notLoaded"));
  else if (!outbox.waiting.length) warn("");
});

// Enter, held down on a button, would press it again and again.
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches("button")) event.preventDefault();
});
document.addEventListener("visibilitychange", refresh);
setInterval(() => "idle" in view() && refresh(), IDLE_MILLISECONDS);

/** Begin, once the page's own script is listening for "shown". */
export function start() {
  document.documentElement.classList.add("scripted");
  history.replaceState(null, "", location.pathname + location.hash);
  settle();
  outbox.send();
}
