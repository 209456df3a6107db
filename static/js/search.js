// Narrows a ballot's long list of unranked names. It only hides rows, and never touches the ranking.

import { announce } from "./announce.js";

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

export class Search {
  constructor(pool, ranked) {
    this.box = pool.querySelector(".search input");
    this.unranked = pool.querySelector(".unranked");
    this.noMatch = pool.querySelector(".no-match");
    this.ranked = ranked;
    this.box.addEventListener("input", () => {
      this.filter();
      announce(this.isSpent ? this.noMatch.textContent : `${this.found.length} to choose from.`);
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

  /** Show the rows whose name holds every word that is typed. */
  filter() {
    const typed = this.box.value.trim();
    const words = plain(typed).split(/\s+/);
    const matches = (row) => !typed || words.every((word) => plain(nameIn(row)).includes(word));
    const rows = [...this.unranked.children];
    for (const row of rows) row.hidden = !matches(row);
    this.found = rows.filter((row) => !row.hidden);
    this.noMatch.hidden = !rows.length || this.found.length > 0;
    if (!this.isSpent) return;
    const ranked = [...this.ranked.children].filter(matches);
    this.noMatch.textContent = ranked.length
      ? `You have already ranked ${ranked[1] ? `all that match “${typed}”` : nameIn(ranked[0])}.`
      : `Nothing matches “${typed}”. Try fewer letters.`;
  }
}
