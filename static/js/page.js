// Conveniences that any page may use. Each page works without them.

import { announce } from "./announce.js";
import { forgetDrafts } from "./drafts.js";
import { localiseTimes } from "./times.js";

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", () => {
    document.getElementById(button.dataset.copy).select();
    // Unlike navigator.clipboard, this works on a shared plain-http address.
    button.textContent = document.execCommand("copy") ? "Copied" : "Now press Ctrl+C";
    announce(button.textContent);
  });
}
for (const button of document.querySelectorAll("[data-print]")) {
  button.addEventListener("click", () => print());
}
for (const button of document.querySelectorAll("[data-copy], [data-print]")) button.hidden = false;

// Reloading, or coming back, then asks for the page afresh, and does not offer to resend a form.
if ("posted" in document.body.dataset) history.replaceState(null, "", location.href);
if (document.querySelector("[data-forget-drafts]")) forgetDrafts();
localiseTimes(document);
