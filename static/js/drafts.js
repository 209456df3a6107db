// An unfinished ballot, kept for this tab alone so that a reload does not lose it. Storage may
// be switched off, and the ballot must work all the same.

const NAME = "credence-draft";

function attempt(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

// The fields never change, and searching a long ballot for them at each tap would be slow.
let knownBoxes, knownTicks;
const boxes = (form) => (knownBoxes ??= [...form.querySelectorAll(".numbered [type=number]")]);
const ticks = (form) => (knownTicks ??= [...form.querySelectorAll("[type=radio], [type=checkbox]")]);
const keyOf = ({ name, value }) => `${name}=${value}`;

export function saveDraft(form) {
  const filled = boxes(form).filter(({ value }) => value);
  const ranks = Object.fromEntries(filled.map(({ name, value }) => [name, value]));
  const ticked = ticks(form).filter(({ checked }) => checked).map(keyOf);
  const draft = JSON.stringify({ owner: form.dataset.draft, ranks, ticked });
  attempt((storage) => storage.setItem(NAME, draft));
}

/** Fill in the boxes, unless the draft is from another election or the last voter on this device. */
export function restoreDraft(form) {
  const draft = attempt((storage) => JSON.parse(storage.getItem(NAME)));
  if (!draft || draft.owner !== form.dataset.draft) return;
  for (const box of boxes(form)) box.value = draft.ranks[box.name] ?? "";
  const ticked = new Set(draft.ticked);
  for (const tick of ticks(form)) tick.checked = ticked.has(keyOf(tick));
}

export function forgetDrafts() {
  attempt((storage) => storage.removeItem(NAME));
}
