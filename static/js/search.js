// Narrows a ballot's long list of unranked names. It only hides rows, and never touches the ranking.

import { announce } from "./announce.js";
import { say } from "./words.js";

// Letters that Unicode does not take apart into a plain letter and an accent.
const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ħ: "h", ı: "i", ς: "σ" };

/** Without case, accents or apostrophes, so that "obrien" finds "O’Brien" and "zoe" finds "Zoë". */
const plain = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, "")
    .replace(/[^ -~]/g, (letter) => PLAIN[letter] ?? letter);

const nameIn = (row) => row.querySelector(".name").textContent;
const soughtIn = (row) => `${nameIn(row)} ${row.querySelector(".affiliation")?.textContent ?? ""}`;

export class Search {
  constructor(pool, ranked) {
    this.box = pool.querySelector(".search input");
    this.unranked = pool.querySelector(".unranked");
    this.noMatch = pool.querySelector(".no-match");
    this.ranked = ranked;
    this.box.addEventListener("input", () => {
      this.filter();
      announce(this.isSpent ? this.noMatch.textContent : say("found", { number: this.found.length }));
    });
    this.box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      this.found[0]?.querySelector("button").focus();
    });
  }

  /** Whether something is typed, and no unranked name is left that matches it. */
  get isSpent() {
    return !this.noMatch.hidden;
  }

  clear() {
    this.box.value = "";
    this.filter();
  }

  /** Show the rows whose name or affiliation holds every word that is typed. */
  filter() {
    const typed = this.box.value.trim();
    const words = plain(typed).split(/\s+/);
    const matches = (row) => !typed || words.every((word) => plain(soughtIn(row)).includes(word));
    const rows = [...this.unranked.children];
    for (const row of rows) row.hidden = !matches(row);
    this.found = rows.filter((row) => !row.hidden);
    this.noMatch.hidden = !rows.length || this.found.length > 0;
    if (!this.isSpent) return;
    const ranked = [...this.ranked.children].filter(matches);
    const outcome = ["noMatch", "matchRanked"][ranked.length] ?? "matchesRanked";
    this.noMatch.textContent = say(outcome, { typed, name: ranked[0] && nameIn(ranked[0]) });
  }
}
