// Small conveniences on the organiser's pages.

// Typing a φ chooses that option, and choosing another option clears the number.
document.addEventListener("input", ({ target }) => {
  const number = document.querySelector("[name=phi_number]");
  if (target === number) document.querySelector("[name=phi][value=number]").checked = true;
  else if (target.name === "phi" && target.value !== "number") number.value = "";
});

// What several seats mean for the rule is said only once there are several.
const advise = () =>
  document.body.classList.toggle("one-seat", document.querySelector("[name=seats]")?.value <= 1);
document.addEventListener("input", advise);
advise();

for (const input of document.querySelectorAll("[data-max-bytes]")) {
  input.addEventListener("change", () => {
    const limit = Number(input.dataset.maxBytes);
    const large = input.files[0]?.size > limit;
    input.setCustomValidity(large ? `The file is larger than the limit of ${limit / 1e6} MB.` : "");
  });
}

// Times are entered in the browser's time zone, unless a zone is already chosen.
const zone = document.querySelector("[name=time_zone][data-unchosen]");
const ours = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone?.value === "UTC" && [...zone.options].some(({ value }) => value === ours)) zone.value = ours;
