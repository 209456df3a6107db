// Dropping files anywhere on the upload page, and refreshing the preview when an option changes.

import { announce } from "./announce.js";

const input = document.querySelector("[data-total-bytes]");
if (input) {
  const checkSize = () => {
    const limit = Number(input.dataset.totalBytes);
    const large = [...input.files].reduce((bytes, file) => bytes + file.size, 0) > limit;
    input.setCustomValidity(large ? `That is more than the limit of ${limit / 1e6} MB.` : "");
  };
  input.addEventListener("change", checkSize);
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type !== "drop") return;
      input.files = event.dataTransfer.files;
      checkSize();
      input.form.requestSubmit();
    });
  }
}

const form = document.querySelector("[data-previews]");
if (form) {
  let latest;
  form.addEventListener("change", async ({ target }) => {
    if (target.name === "title") return;
    latest?.abort();
    const { signal } = (latest = new AbortController());
    const parts = () => [...form.querySelectorAll(".read")];
    for (const part of parts()) part.ariaBusy = "true";
    try {
      const body = new URLSearchParams(new FormData(form));
      const answer = await fetch(location.href, { method: "POST", body, signal });
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      for (const part of parts()) part.replaceWith(page.getElementById(part.id) ?? part);
      announce((form.querySelector(".notice") ?? form.querySelector(".lead")).textContent);
    } catch {
      // The button still updates the preview, and says what is wrong.
    } finally {
      if (!signal.aborted) for (const part of parts()) part.ariaBusy = "false";
    }
  });
}
