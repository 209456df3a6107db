// Answering a pairwise poll by key.

import { desk, start } from "./desk.js";

const KEYS = { ArrowLeft: "left", ArrowRight: "right", Backspace: "undo" };
/** These act only while the focus is on the poll, since speech input types such keys unasked. */
const CHARACTERS = { 1: "left", 2: "right", "=": "tie", t: "tie", s: "skip", u: "undo" };

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog")) return;
  const id = KEYS[event.key] ?? (desk.contains(event.target) && CHARACTERS[event.key.toLowerCase()]);
  const button = id && document.getElementById(id);
  if (!button) return;
  event.preventDefault();
  if (!event.repeat) button.click();
});

/** Offer to open a card only if it has a picture, or more text than it has room for. */
function offerMore() {
  for (const text of desk.querySelectorAll(".rival .text")) {
    const card = text.closest(".rival");
    const more = card.querySelector(".more-of");
    more.hidden = !card.querySelector("img");
    if (text.classList.toggle("cut", text.scrollHeight > text.clientHeight + 1)) more.hidden = false;
  }
}

desk.addEventListener("shown", offerMore);
addEventListener("resize", offerMore);
document.fonts.ready.then(offerMore);

start();
desk.focus({ preventScroll: true });
