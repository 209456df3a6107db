// Small conveniences on the organiser's pages.

import { announce } from "./announce.js";

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    document.getElementById(button.dataset.copy).select();
    // Unlike navigator.clipboard, this works on a shared plain-http address.
    button.textContent = document.execCommand("copy") ? "Copied" : "Now press Ctrl+C";
    announce(button.textContent);
  });
}

// Typing a φ chooses that option, and choosing another option clears the number.
const number = document.querySelector("[name=phi_number]");
for (const option of document.querySelectorAll("[type=radio][name=phi]")) {
  if (option.value === "number") number.addEventListener("input", () => (option.checked = true));
  else option.addEventListener("change", () => (number.value = ""));
}

for (const input of document.querySelectorAll("[data-max-bytes]")) {
  input.addEventListener("change", () => {
    const limit = Number(input.dataset.maxBytes);
    const large = input.files[0]?.size > limit;
    input.setCustomValidity(large ? `The file is larger than the limit of ${limit / 1e6} MB.` : "");
  });
}
