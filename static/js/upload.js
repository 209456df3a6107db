// Dropping files anywhere on the upload page.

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
      input.form.requestSubmit?.(); // Before Safari 16, its button sends it.
    });
  }
}
