// Small conveniences on the organiser's pages.

// Typing a number of one's own chooses that option, and choosing another option clears the number.
const OWN_NUMBERS = [
  ["phi", "number", "phi_number"],
  ["needs", "own", "threshold"],
];
document.addEventListener("input", ({ target }) => {
  for (const [choice, own, box] of OWN_NUMBERS) {
    if (target.name === box) document.querySelector(`[name=${choice}][value=${own}]`).checked = true;
    else if (target.name === choice && target.value !== own) target.form.elements[box].value = "";
  }
});

// What several seats mean for the rule is said only once there are several.
const advise = () =>
  document.body.classList.toggle("one-seat", document.querySelector("[name=seats]")?.value <= 1);
document.addEventListener("input", advise);
advise();

for (const input of document.querySelectorAll("[data-max-bytes]")) {
  input.addEventListener("change", () => {
    const limit = Number(input.dataset.maxBytes);
    const { files, dataset } = input;
    const bytes = [...files].reduce((sum, file) => sum + file.size, 0);
    const what = files.length > 1 ? "Together they are" : "The file is";
    let problem = bytes > limit ? `${what} larger than the limit of ${limit / 1e6} MB.` : "";
    if (files.length > dataset.maxFiles) problem = `Choose at most ${dataset.maxFiles} at a time.`;
    input.setCustomValidity(problem);
  });
}

// Times are entered in the browser's time zone, unless a zone is already chosen.
const zone = document.querySelector("[name=time_zone][data-unchosen]");
const ours = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone?.value === "UTC" && [...zone.options].some(({ value }) => value === ours)) zone.value = ours;
