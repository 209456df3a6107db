// The buttons of parts/share.html and parts/copy.html. The document listens for them, and a class
// on it shows them, so they still work after refresh.js has swapped in new ones.

import { announce, sayings } from "./announce.js";

const SAYING_MS = 2500;

/** Change a button's words for a moment. */
function say(button, text) {
  const words = button.querySelector("span");
  button.dataset.words ??= words.textContent;
  words.textContent = text;
  announce(text);
  setTimeout(() => (words.textContent = button.dataset.words), SAYING_MS);
}

function copy(button, box) {
  const row = box.closest(".share");
  row.classList.add("copying"); // A hidden box cannot be selected.
  box.focus({ preventScroll: true });
  box.select();
  // Unlike navigator.clipboard, this works on a shared plain-http address.
  if (!document.execCommand("copy")) return say(button, sayings.pressToCopy);
  row.classList.remove("copying");
  button.focus({ preventScroll: true });
  say(button, sayings.copied);
}

async function pass(button) {
  const box = button.closest(".share").querySelector("input");
  if (!("share" in button.dataset && navigator.share)) return copy(button, box);
  try {
    await navigator.share({ title: button.dataset.share, url: box.value });
  } catch (error) {
    if (error.name !== "AbortError") copy(button, box); // An abort is a change of mind.
  }
}

export function offerSharing() {
  document.documentElement.classList.add("can-copy");
  document.documentElement.classList.toggle("can-share", Boolean(navigator.share));
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-share], [data-copy]");
    if (button) pass(button);
  });
}
