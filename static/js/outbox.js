// A judge's steps, from the tap until the server has answered for them. They are kept in the
// browser meanwhile, so that a reload loses none, and sent again until there is an answer. The
// server takes any step twice without harm.

const PATIENCE_MILLISECONDS = 20_000;
const SLOW_MILLISECONDS = 4_000;
const PAUSES_SECONDS = [1, 2, 4, 8, 15];

/** Storage may be switched off or full. False if so. */
function attempt(use) {
  try {
    use(localStorage);
    return true;
  } catch {
    return false;
  }
}

export class Outbox {
  #steps = new Map();
  #failures = 0;
  #sending = false;
  #timer = null;

  /**
   * `owner` tells one judge's steps from another's. `credentials()` gives the fields sent with each.
   * `answered(step, markup)` hears of each that was taken or refused. `changed(state)` hears
   * "saved", "saving", "offline", "paused" or "stuck".
   */
  constructor(owner, { credentials, answered, changed }) {
    Object.assign(this, { prefix: `credence-step ${owner} `, credentials, answered, changed });
    attempt((storage) => {
      const own = Object.keys(storage).filter((key) => key.startsWith(this.prefix));
      const kept = own.map((key) => JSON.parse(storage.getItem(key))).sort((a, b) => a.at - b.at);
      for (const item of kept) this.#steps.set(item.fields.step, item);
    });
    addEventListener("online", () => this.send());
    // A hidden tab may never be woken again, and one that is shown again may be back in range.
    document.addEventListener("visibilitychange", () => this.send());
    addEventListener("beforeunload", (event) => {
      if ([...this.#steps.values()].some(({ isFragile }) => isFragile)) event.preventDefault();
    });
  }

  /** The fields of each step that is not saved yet, oldest first. */
  get waiting() {
    return [...this.#steps.values()].map(({ fields }) => fields);
  }

  /** Keep a step, in place of any of the same name, and send it after `delay` milliseconds. */
  add(fields, delay = 0) {
    const item = { fields, at: this.#steps.get(fields.step)?.at ?? Date.now() };
    item.isFragile = !attempt((storage) => storage.setItem(this.prefix + fields.step, JSON.stringify(item)));
    this.#steps.set(fields.step, item);
    if (!this.#failures) this.changed("saving");
    this.#sendAfter(delay);
  }

  clear() {
    for (const { step } of this.waiting) this.#drop(step);
  }

  async send() {
    if (this.#sending) return;
    clearTimeout(this.#timer);
    const [item] = this.#steps.values();
    if (!item) return this.changed("saved");
    if (!this.#failures) this.changed("saving");
    this.#sending = true;
    const { state, markup } = await this.#post(item.fields);
    this.#sending = false;
    if (state !== "answered") {
      this.changed(state);
      return this.#sendAfter(1000 * (PAUSES_SECONDS[this.#failures++] ?? PAUSES_SECONDS.at(-1)));
    }
    this.#failures = 0;
    // More of a note may have been typed meanwhile.
    if (this.#steps.get(item.fields.step) === item) this.#drop(item.fields.step);
    this.answered(item.fields.step, markup);
    this.send();
  }

  #sendAfter(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.send(), delay);
  }

  #drop(step) {
    this.#steps.delete(step);
    attempt((storage) => storage.removeItem(this.prefix + step));
  }

  /** Only the header counts as an answer, since a proxy or a hotel's network may say 200 too. */
  async #post(fields) {
    const slow = setTimeout(() => this.changed("offline"), SLOW_MILLISECONDS);
    try {
      const response = await fetch(location.pathname, {
        method: "POST",
        headers: { "Desk-Only": "1" },
        body: new URLSearchParams({ ...this.credentials(), ...fields }),
        signal: AbortSignal.timeout?.(PATIENCE_MILLISECONDS),
      });
      const passes = response.ok || response.status >= 500 || response.status === 429;
      const state = response.headers.get("Step-State") ?? (passes ? "offline" : "stuck");
      return { state, markup: await response.text() };
    } catch {
      return { state: "offline" };
    } finally {
      clearTimeout(slow);
    }
  }
}
