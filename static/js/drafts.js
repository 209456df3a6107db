// An unfinished ranking, kept for this tab alone so that a reload does not lose it. Storage may
// be switched off, and the ballot must work all the same.

const NAME = "credence-draft";

function attempt(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

const boxes = (form) => [...form.querySelectorAll(".numbered input")];

export function saveDraft(form) {
  const ranks = Object.fromEntries(boxes(form).map(({ name, value }) => [name, value]));
  attempt((storage) => storage.setItem(NAME, JSON.stringify({ owner: form.dataset.draft, ranks })));
}

/** Fill in the boxes, unless the draft is from another election or the last voter on this device. */
export function restoreDraft(form) {
  const draft = attempt((storage) => JSON.parse(storage.getItem(NAME)));
  if (!draft || draft.owner !== form.dataset.draft) return;
  for (const box of boxes(form)) box.value = draft.ranks[box.name] ?? "";
}

export function forgetDrafts() {
  attempt((storage) => storage.removeItem(NAME));
}
