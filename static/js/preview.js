// Refreshing a preview as soon as a field changes. Without this, its own button does the same.

import { announce } from "./announce.js";

const form = document.getElementById("preview");
const FIELDS = "input, select";
let turn = Promise.resolve();
let waiting = 0;
/** Whether a file is being read another way, which the page does not show yet. */
let unseen = false;

const isTicked = (field) => /radio|checkbox/.test(field.type);
const valueOf = (field) => (isTicked(field) ? field.checked : field.value);
const keyOf = (field) => (field.type === "radio" ? `${field.name}=${field.value}` : field.name);
const values = (root) => new Map([...root.querySelectorAll(FIELDS)].map((f) => [keyOf(f), valueOf(f)]));

/** Make `old` like `fresh` in place, so that focus, scrolling and open sections stay. */
function update(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data = fresh.data);
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const [before, after] = [[...old.childNodes], [...fresh.childNodes]];
  after.forEach((node, at) => (before[at] ? update(before[at], node) : old.append(node)));
  for (const node of before.slice(after.length)) node.remove();
}

/** A form's own columns come first, and would leave those that matter out of sight. */
function showColumns(kind) {
  for (const sheet of form.querySelectorAll(".sheet")) {
    const columns = [...sheet.querySelectorAll(`thead ${kind}`)];
    const end = columns.length && columns.at(-1).offsetLeft + columns.at(-1).offsetWidth;
    const numbers = sheet.querySelector("th").offsetWidth;
    if (end) sheet.scrollLeft = Math.min(columns[0].offsetLeft - numbers, end - sheet.clientWidth);
  }
}

async function refresh(button) {
  const body = new URLSearchParams(new FormData(form));
  if (button?.name) body.set(button.name, button.value);
  const sent = values(form);
  const answer = await fetch(location.pathname, { method: "POST", body });
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  const fresh = page.getElementById(form.id);
  if (!fresh) {
    // The preview is gone, or the server is away. Its own page says which.
    throw new Error(page.querySelector("main .notice")?.textContent ?? "");
  }
  // What was typed while the answer was on its way stays, and so does what is not yet applied.
  const typed = [...values(form)].filter(([key, value]) => sent.get(key) !== value);
  const waits = [...form.querySelectorAll("[data-waits]")].flatMap((part) => [...values(part)]);
  const wanted = new Map([...values(fresh), ...typed, ...waits]);
  fresh.className = form.className;
  update(form, fresh);
  for (const field of form.querySelectorAll(FIELDS)) {
    const value = wanted.get(keyOf(field));
    if (valueOf(field) !== value) field[isTicked(field) ? "checked" : "value"] = value;
  }
  if (button?.name) showColumns(".asked");
  announce(document.getElementById("status").textContent);
  // The button that answered a question has gone with it.
  if (button?.name && document.activeElement === document.body) {
    form.querySelector(".notice button, .bar .primary:enabled")?.focus({ preventScroll: true });
  }
}

function complain(text, link) {
  const line = Object.assign(document.createElement("p"), { className: "error", textContent: text });
  if (link) line.append(" ", Object.assign(document.createElement("a"), { href: "", textContent: link }));
  document.getElementById("status").replaceChildren(line);
  announce(line.textContent);
}

function failed(error) {
  const why = error instanceof TypeError ? "The server cannot be reached." : error.message;
  complain(`The preview was not updated. ${why}`, "Reload it.");
  form.classList.remove("live");
}

/** One request at a time, since each starts from the page that the last one gave. */
function inTurn(cause) {
  waiting += 1;
  unseen ||= Boolean(cause.closest("#readings"));
  form.ariaBusy = "true";
  const button = cause.matches("button") ? cause.cloneNode() : null;
  turn = turn
    .then(() => refresh(button))
    .catch(failed)
    .finally(() => {
      form.ariaBusy = String((waiting -= 1) > 0);
      unseen &&= waiting > 0;
    });
}

const isLive = () => form.classList.contains("live");
form.classList.add("live");
showColumns(".used");
showColumns(".asked");
form.addEventListener("change", ({ target }) => {
  if (!target.closest("[data-waits]")) inTurn(target);
});
form.addEventListener("keydown", (event) => {
  const part = event.key === "Enter" && event.target.matches("input") && event.target.closest("[data-waits]");
  if (!part) return;
  event.preventDefault();
  part.querySelector("button").click();
});
// The second click of a double one would land on the next question's answer.
form.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});
form.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (!isLive() || button.name === "cancel" || (button.name === "confirm" && !waiting)) return;
  event.preventDefault();
  if (button.name !== "confirm") return inTurn(button);
  const again = "The file is now read another way. Check it, and confirm again.";
  turn.then(unseen ? () => isLive() && complain(again) : () => isLive() && button.click());
});
