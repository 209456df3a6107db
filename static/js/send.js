// Sends the ballot without leaving the page, so that a dropped connection loses nothing.

import { forgetDrafts } from "./drafts.js";

const PATIENCE_MILLISECONDS = 30_000;

const form = document.getElementById("send");
const unconfirmed = document.getElementById("unconfirmed");
let state = "ready";

form.addEventListener("submit", async (event) => {
  const button = event.submitter;
  if (button?.value !== "send" || state === "refused") return;
  event.preventDefault();
  if (state === "sending") return;
  state = "sending";
  unconfirmed.hidden = true;
  const body = new URLSearchParams([...new FormData(form), ["step", "send"]]);
  const signal = AbortSignal.timeout?.(PATIENCE_MILLISECONDS);
  const answer = await fetch(form.action, { method: "POST", body, signal, redirect: "manual" }).catch(() => null);
  state = "ready";
  if (!answer || answer.status >= 500) {
    unconfirmed.hidden = false;
  } else if (answer.type === "opaqueredirect") {
    forgetDrafts();
    location.replace(form.dataset.receipt); // So that going back does not show the ranking.
  } else {
    state = "refused"; // Resubmit as a plain form, to get the page that explains the refusal.
    button.click();
  }
});
