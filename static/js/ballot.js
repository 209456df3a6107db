// Turns each contest's numbered boxes into two lists. The boxes stay in the form, hidden, and are
// what is sent, so the server sees the same ballot with or without this script.

import "./recent.js";
import { announce } from "./announce.js";
import { restoreDraft, saveDraft } from "./drafts.js";
import { enableDragging } from "./drag.js";
import { Ranking } from "./ranking.js";
import { Search } from "./search.js";
import { showStatement } from "./statements.js";
import { listed, say } from "./words.js";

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

/** A candidate's fields, and what their row shows, from their place in the numbered list. */
function candidateIn(numbered) {
  const input = numbered.querySelector("[type=number]");
  const who = numbered.querySelector(".who").cloneNode(true);
  const label = who.querySelector("label");
  const name = label.textContent;
  label.replaceWith(Object.assign(document.createElement("span"), { className: "name", textContent: name }));
  who.querySelector(".notes")?.removeAttribute("id");
  const noOpinion = numbered.querySelector("[type=checkbox]");
  if (noOpinion && input.value) noOpinion.checked = false;
  const notes = numbered.querySelector(".notes")?.id;
  const isApart = numbered.classList.contains("apart");
  return { input, name, who, notes, noOpinion, isApart, reading: numbered.querySelector(".reading") };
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
    this.candidates = [...root.querySelectorAll(".numbered")].map(candidateIn);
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
    const button = target.closest("button");
    const action = button?.dataset.action;
    const candidate = this.candidateAt(target);
    if (!candidate || !action || action === "grip") return;
    if (action === "about") showStatement(candidate, button);
    else if (action === "no-opinion") this.toggleOpinion(candidate, button);
    else this.act(action, candidate, action);
  }

  /** The row stays where it is, so that a second press takes this back. */
  toggleOpinion({ noOpinion }, button) {
    noOpinion.checked = !noOpinion.checked;
    button.setAttribute("aria-pressed", noOpinion.checked);
    saveDraft(form);
  }

  /** Few voters want a tie, so the switches between the rows show only on request. */
  setTying(tying) {
    this.tying = tying;
    this.draw();
    announce(say(tying ? "tiesShown" : "tiesHidden"));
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
    if (candidate.noOpinion && this.ranking.placeOf(candidate) >= 0) candidate.noOpinion.checked = false;
    this.draw();
    saveDraft(form);
    candidate.row.classList.add("moved");
    const total = say("progress", { ranked: this.ranking.order.length, all: this.candidates.length });
    document.getElementById("progress").textContent = total;
    announce(`${this.standing(candidate, "nowPlaced", "nowTied")} ${total}.`);
  }

  /** Where a candidate stands, in the words that are named for a place alone and for a tie. */
  standing(candidate, alone, inTie) {
    const { name } = candidate;
    const place = this.ranking.placeOf(candidate) + 1;
    const tied = this.ranking.tiedWith(candidate).map((other) => other.name);
    if (!place) return say("nowUnranked", { name });
    return say(tied.length ? inTie : alone, { name, place, others: listed(tied) });
  }

  draw() {
    const order = this.ranking.order;
    const rest = this.candidates.filter((candidate) => !order.includes(candidate));
    this.tying &&= order.length > 1;
    this.offerTies.hidden = order.length < 2;
    this.offerTies.textContent = say(this.tying ? "endTies" : "startTies");
    this.ranked.replaceChildren(...order.map((c, i) => this.rankedRow(c, order[i - 1], order[i + 1])));
    // Those who stay unranked keep their rows, since there may be two hundred.
    let next = null;
    for (const candidate of rest.reverse()) {
      const stays = candidate.row?.parentNode === this.unranked;
      next = stays ? candidate.row : this.unranked.insertBefore(this.unrankedRow(candidate), next);
    }
    this.search?.filter();
  }

  /** A button that has no label does not apply to this candidate, and is left out. */
  row(candidate, template, labels) {
    const row = document.getElementById(template).content.firstElementChild.cloneNode(true);
    row.querySelector(".who").replaceWith(candidate.who);
    row.classList.toggle("apart", candidate.isApart);
    if (candidate.notes) {
      const main = row.querySelector("button.grip, .pick");
      main.setAttribute("aria-describedby", [candidate.notes, main.getAttribute("aria-describedby")].join(" "));
    }
    const all = { ...labels, about: candidate.reading && say("about", candidate) };
    for (const button of row.querySelectorAll("[data-action]")) {
      const label = all[button.dataset.action];
      if (label) button.setAttribute("aria-label", label);
      else button.remove();
    }
    candidate.input.value = this.ranking.placeOf(candidate) + 1 || "";
    candidate.row?.remove();
    return (candidate.row = row);
  }

  unrankedRow(candidate) {
    const { noOpinion } = candidate;
    const labels = { add: say("add", candidate), "no-opinion": noOpinion && say("noOpinion", candidate) };
    const row = this.row(candidate, "unranked-row", labels);
    row.querySelector("[data-action=no-opinion]")?.setAttribute("aria-pressed", noOpinion.checked);
    return row;
  }

  rankedRow(candidate, above, below) {
    const tiedWith = this.ranking.tiedWith(candidate);
    const tied = tiedWith.includes(above);
    const row = this.row(candidate, "ranked-row", {
      grip: this.standing(candidate, "placed", "placedInTie"),
      up: say("up", candidate),
      down: say("down", candidate),
      remove: say("remove", candidate),
      tie: say(tied ? "tiedWith" : "tieWith", { name: candidate.name, above: above?.name }),
    });
    const control = (action) => row.querySelector(`[data-action=${action}]`);
    row.classList.toggle("tied", tied);
    row.querySelector(".place").textContent = candidate.input.value;
    control("tie").textContent = say(tied ? "tied" : "tie");
    control("tie").hidden = !(tied || (above && this.tying));
    control("tie").setAttribute("aria-pressed", tied);
    control("up").setAttribute("aria-disabled", !above && !tiedWith.length);
    control("down").setAttribute("aria-disabled", !below && !tiedWith.length);
    return row;
  }
}

addEventListener("keydown", () => (document.body.dataset.input = "keys"), { capture: true });
addEventListener("pointerdown", () => (document.body.dataset.input = "pointer"), { capture: true });
for (const send of document.querySelectorAll("#ballot .onward button")) {
  send.addEventListener("click", (event) => isSecondTap(event) && event.preventDefault());
}
document.getElementById("on-enter").disabled = true;
for (const box of form.querySelectorAll("input[name^=option-]")) {
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    box.closest(".contest").querySelector("button[name=add]").click();
  });
}
if ("untouched" in form.dataset) restoreDraft(form);
for (const area of document.querySelectorAll(".by-hand")) {
  const build = () => new Contest(area.closest(".contest"));
  // Thousands of rows take seconds, so the voter can begin on the first contest meanwhile.
  if (form.classList.contains("vast")) setTimeout(build);
  else build();
}
form.addEventListener("change", () => saveDraft(form));
saveDraft(form);
form.querySelector("input[name^=option-][aria-invalid]")?.focus();
