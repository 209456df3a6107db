// Refreshing a preview as soon as a field changes. Without this, its own button does the same.

import { announce } from "./announce.js";

const form = document.getElementById("preview");
const FIELDS = "input, select";
let turn = Promise.resolve();
let waiting = 0;

const valueOf = (field) => (/radio|checkbox/.test(field.type) ? field.checked : field.value);

/** Make `old` like `fresh` in place, so that focus, scrolling and open sections stay. */
function update(old, fresh, edited) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data = fresh.data);
  const isField = old.matches(FIELDS);
  const value = isField && valueOf(edited.has(old) || old.closest("[data-waits]") ? old : fresh);
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const [before, after] = [[...old.childNodes], [...fresh.childNodes]];
  after.forEach((node, at) => (before[at] ? update(before[at], node, edited) : old.append(node)));
  for (const node of before.slice(after.length)) node.remove();
  if (isField && valueOf(old) !== value) old[typeof value === "boolean" ? "checked" : "value"] = value;
}

/** A form's own columns come first, and would leave those that matter out of sight. */
function showColumns(kind) {
  for (const sheet of form.querySelectorAll(".sheet")) {
    const columns = [...sheet.querySelectorAll(`thead ${kind}`)];
    const end = columns.length && columns.at(-1).offsetLeft + columns.at(-1).offsetWidth;
    if (end) sheet.scrollLeft = Math.min(columns[0].offsetLeft, end - sheet.clientWidth);
  }
}

async function refresh(button) {
  const body = new URLSearchParams(new FormData(form));
  if (button?.name) body.set(button.name, button.value);
  const sent = new Map([...form.querySelectorAll(FIELDS)].map((field) => [field, valueOf(field)]));
  const answer = await fetch(location.pathname, { method: "POST", body });
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  const fresh = page.getElementById(form.id);
  if (!fresh) {
    // The preview is gone, or the server is away. Its own page says which.
    throw new Error((page.querySelector("main .notice") ?? page.querySelector("h1"))?.textContent);
  }
  // What was typed while the answer was on its way stays.
  const edited = new Set([...sent].filter(([f, value]) => valueOf(f) !== value).map(([f]) => f));
  fresh.className = form.className;
  update(form, fresh, edited);
  if (button?.name) showColumns(".asked");
  announce(document.getElementById("status").textContent);
  // The button that answered a question has gone with it.
  if (button?.name && document.activeElement === document.body) {
    form.querySelector(".notice button, .bar .primary:enabled")?.focus({ preventScroll: true });
  }
}

function failed(error) {
  const line = document.createElement("p");
  line.className = "error";
  const why = error instanceof TypeError ? "The server cannot be reached." : error.message;
  line.textContent = `The preview was not updated. ${why}`;
  document.getElementById("status").replaceChildren(line);
  form.classList.remove("live");
  announce(line.textContent);
}

/** One request at a time, since each starts from the page that the last one gave. */
function inTurn(button) {
  waiting += 1;
  form.ariaBusy = "true";
  turn = turn
    .then(() => refresh(button))
    .catch(failed)
    .finally(() => (form.ariaBusy = String((waiting -= 1) > 0)));
}

form.classList.add("live");
showColumns(".used");
showColumns(".asked");
form.addEventListener("change", ({ target }) => target.closest("[data-waits]") || inTurn());
form.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (button.name === "cancel" || (button.name === "confirm" && !waiting)) return;
  event.preventDefault();
  if (button.name === "confirm") turn.then(() => button.click());
  else inTurn(button.cloneNode());
});
