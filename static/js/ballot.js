// Turns each contest's numbered boxes into two lists. The boxes stay in the form, hidden, and are
// what is sent, so the server sees the same ballot with or without this script.

import { announce } from "./announce.js";
import { restoreDraft, saveDraft } from "./drafts.js";
import { enableDragging } from "./drag.js";
import { Ranking } from "./ranking.js";
import { Search } from "./search.js";

const KEYS = { ArrowUp: "up", ArrowDown: "down", "=": "tie", Delete: "remove", Backspace: "remove" };
const DROP_MARKS = ["drop-before", "drop-after", "drop-inside"];
const SETTLE_MILLISECONDS = 350;

const form = document.getElementById("ballot");
let lastTap = null;

/** A change moves rows and buttons under the finger, so a double tap must count only once. */
function isSecondTap({ detail, timeStamp, clientX: x, clientY: y }) {
  if (!detail) return false; // A key press, or a screen reader.
  const soon = lastTap && timeStamp - lastTap.timeStamp < SETTLE_MILLISECONDS;
  if (soon && Math.hypot(x - lastTap.x, y - lastTap.y) < 16) return true;
  lastTap = { timeStamp, x, y };
  return false;
}

class Contest {
  constructor(root) {
    this.area = root.querySelector(".by-hand");
    this.ranked = root.querySelector(".ranked");
    this.unranked = root.querySelector(".unranked");
    this.pool = root.querySelector(".pool");
    this.offerTies = root.querySelector(".offer-ties");
    this.tying = false;
    this.search = root.querySelector(".search") && new Search(this.pool, this.ranked);
    this.candidates = [...root.querySelectorAll(".numbered input")].map((input) => ({
      input,
      name: input.labels[0].textContent,
    }));
    const typed = this.candidates.filter(({ input }) => input.value !== "");
    const ranks = [...new Set(typed.map(({ input }) => Number(input.value)))].sort((a, b) => a - b);
    this.ranking = new Ranking(
      ranks.map((rank) => typed.filter(({ input }) => Number(input.value) === rank)),
    );

    root.querySelector(".by-number").hidden = true;
    this.area.hidden = false;
    this.area.addEventListener("click", (event) => this.onClick(event));
    this.ranked.addEventListener("keydown", (event) => this.onKey(event));
    enableDragging(this.area, {
      hover: (row, y) => this.mark(this.target(row, y)),
      drop: (row, y) => this.drop(row, y),
    });
    this.draw();
  }

  candidateAt(element) {
    return this.candidates.find(({ row }) => row.contains(element));
  }

  onClick(event) {
    const { target } = event;
    if (isSecondTap(event)) return;
    if (target === this.offerTies) return this.setTying(!this.tying);
    const action = target.closest("button")?.dataset.action;
    const candidate = this.candidateAt(target);
    if (candidate && action && action !== "grip") this.act(action, candidate, action);
  }

  /** Few voters want a tie, so the switches between the rows show only on request. */
  setTying(tying) {
    this.tying = tying;
    this.draw();
    announce(tying ? "There is now a Tie button between each two of your ranking." : "Done.");
  }

  onKey(event) {
    if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.act(KEYS[event.key], this.candidateAt(event.target), event.target.dataset.action);
  }

  /** Change the ranking, and leave the focus where the next key press is likeliest wanted. */
  act(action, candidate, control) {
    const offered = () => [...this.unranked.querySelectorAll(".row:not([hidden])")];
    const position = offered().indexOf(candidate.row);
    this.ranking[action](candidate);
    this.changed(candidate);
    if (action === "add" && this.search?.isSpent) {
      this.search.clear();
      // Not after a tap, where it would raise a phone's keyboard over the list.
      if (this.usingKeys && offered().length) return this.search.box.focus();
    }
    const next = offered()[position] ?? offered().at(-1);
    const row = (action === "add" && next) || candidate.row;
    const same = row.querySelector(`[data-action=${control}]:not([hidden])`);
    // A tap must not scroll the page from under the finger; a key press should follow the focus.
    const preventScroll = !this.usingKeys;
    (same ?? row.querySelector("button.grip, .pick")).focus({ preventScroll });
  }

  get usingKeys() {
    return document.body.dataset.input === "keys";
  }

  /** Where a row dragged to height y would land: before a place's index, or among the unranked. */
  target(dragged, y) {
    const heading = this.pool.firstElementChild.getBoundingClientRect();
    if (y > heading.bottom) return { element: this.pool };
    const places = this.ranking.places
      .map((place, index) => ({ index, rows: place.map((c) => c.row).filter((r) => r !== dragged) }))
      .filter(({ rows }) => rows.length);
    const middle = (rows) =>
      (rows[0].getBoundingClientRect().top + rows.at(-1).getBoundingClientRect().bottom) / 2;
    const below = places.find(({ rows }) => y < middle(rows));
    if (below) return { index: below.index, element: below.rows[0], mark: "drop-before" };
    const index = this.ranking.places.length;
    if (!places.length) return { index, element: this.ranked.previousElementSibling };
    return { index, element: places.at(-1).rows.at(-1), mark: "drop-after" };
  }

  mark({ element, mark = "drop-inside" }) {
    this.marked?.classList.remove(...DROP_MARKS);
    this.marked = element;
    element?.classList.add(mark);
  }

  drop(row, y) {
    this.mark({});
    if (y === null) return this.draw();
    const candidate = this.candidateAt(row);
    const { index } = this.target(row, y);
    if (index === undefined) this.ranking.remove(candidate);
    else this.ranking.insert(candidate, index);
    this.changed(candidate);
  }

  changed(candidate) {
    this.draw();
    saveDraft(form);
    candidate.row.classList.add("moved");
    const total = `${this.ranking.order.length} of ${this.candidates.length} ranked`;
    document.getElementById("progress").textContent = total;
    announce(`${candidate.name} is ${this.standing(candidate)}. ${total}.`);
  }

  standing(candidate) {
    const place = this.ranking.placeOf(candidate) + 1;
    const tied = this.ranking.tiedWith(candidate).map(({ name }) => name);
    if (!place) return "not ranked";
    return `in place ${place}` + (tied.length ? `, tied with ${tied.join(" and ")}` : "");
  }

  draw() {
    const order = this.ranking.order;
    const rest = this.candidates.filter((candidate) => !order.includes(candidate));
    this.tying &&= order.length > 1;
    this.offerTies.hidden = order.length < 2;
    this.offerTies.textContent = this.tying ? "Done with ties" : "Make a tie";
    this.ranked.replaceChildren(...order.map((c, i) => this.rankedRow(c, order[i - 1], order[i + 1])));
    this.unranked.replaceChildren(...rest.map((c) => this.row(c, "unranked-row", { add: `Rank ${c.name}` })));
    this.search?.filter();
  }

  row(candidate, template, labels) {
    const row = document.getElementById(template).content.firstElementChild.cloneNode(true);
    row.querySelector(".name").textContent = candidate.name;
    for (const button of row.querySelectorAll("[data-action]")) {
      button.setAttribute("aria-label", labels[button.dataset.action]);
    }
    candidate.input.value = this.ranking.placeOf(candidate) + 1 || "";
    return (candidate.row = row);
  }

  rankedRow(candidate, above, below) {
    const { name } = candidate;
    const tiedWith = this.ranking.tiedWith(candidate);
    const tied = tiedWith.includes(above);
    const row = this.row(candidate, "ranked-row", {
      grip: `${name}, ${this.standing(candidate)}`,
      up: `Move ${name} up`,
      down: `Move ${name} down`,
      remove: `Remove ${name} from the ranking`,
      tie: `${tied ? "Tied:" : "Tie"} ${name} with ${above?.name}`,
    });
    const control = (action) => row.querySelector(`[data-action=${action}]`);
    row.classList.toggle("tied", tied);
    row.querySelector(".place").textContent = candidate.input.value;
    control("tie").textContent = tied ? "Tied" : "Tie";
    control("tie").hidden = !(tied || (above && this.tying));
    control("tie").setAttribute("aria-pressed", tied);
    control("up").setAttribute("aria-disabled", !above && !tiedWith.length);
    control("down").setAttribute("aria-disabled", !below && !tiedWith.length);
    return row;
  }
}

addEventListener("keydown", () => (document.body.dataset.input = "keys"), { capture: true });
addEventListener("pointerdown", () => (document.body.dataset.input = "pointer"), { capture: true });
for (const send of document.querySelectorAll("#ballot .actions button")) {
  send.addEventListener("click", (event) => isSecondTap(event) && event.preventDefault());
}
if ("untouched" in form.dataset) restoreDraft(form);
for (const root of document.querySelectorAll(".contest")) new Contest(root);
saveDraft(form);
