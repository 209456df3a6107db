// Conveniences that any page may use. Each page works without them.

import { forgetDrafts } from "./drafts.js";
import { offerSharing } from "./share.js";
import { localiseTimes } from "./times.js";

offerSharing();
for (const button of document.querySelectorAll("[data-print]")) {
  button.addEventListener("click", () => print());
  button.hidden = false;
}

// Reloading, or coming back, then asks for the page afresh, and does not offer to resend a form.
if ("posted" in document.body.dataset) history.replaceState(null, "", location.href);
if (document.querySelector("[data-forget-drafts]")) forgetDrafts();
localiseTimes(document);
