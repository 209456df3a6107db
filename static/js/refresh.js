// Keeps an element up to date: fetches the page again every `data-refresh` seconds and swaps in the
// element of the same id, until the new element has no `data-refresh`.

import { announce } from "./announce.js";
import { localiseTimes } from "./times.js";

const spoken = (element) =>
  [...element.querySelectorAll("[data-announce]")].map((part) => part.textContent).join(" ");

// CSRF tokens differ in every response, so they are ignored when comparing.
const content = (element) => element.outerHTML.replace(/csrfmiddlewaretoken" value="\w+/g, "");

/** Replace what differs, as deep down as possible, so that focus, scrolling and typing survive. */
function update(old, fresh) {
  if (content(old) === content(fresh) || old.matches(".share")) return;
  const alike = (a, b) => a.nodeName === b.nodeName && (a.tagName || a.data === b.data);
  const [before, after] = [[...old.childNodes], [...fresh.childNodes]];
  const sameShell = old.cloneNode().isEqualNode(fresh.cloneNode());
  if (!sameShell || before.length !== after.length || !before.every((n, i) => alike(n, after[i]))) {
    old.replaceWith(fresh);
    return;
  }
  before.forEach((node, i) => node.tagName && update(node, after[i]));
}

const inView = () =>
  document.hidden &&
  new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));

async function follow(id) {
  let version = null;
  for (let seconds; (seconds = document.getElementById(id).dataset.refresh); ) {
    // The spread keeps a roomful of phones from all asking at the same moment.
    await new Promise((resolve) => setTimeout(resolve, seconds * (850 + 300 * Math.random())));
    await inView();
    let response, page;
    try {
      response = await fetch(location.href, { headers: version ? { "If-None-Match": version } : {} });
      if (response.status === 304) continue;
      page = new DOMParser().parseFromString(await response.text(), "text/html");
    } catch {
      continue; // The network or the server is away. Keep trying.
    }
    if (response.status >= 500 || response.status === 429) continue;
    version = response.headers.get("ETag");
    const [old, fresh] = [document.getElementById(id), page.getElementById(id)];
    if (!fresh) return location.reload();
    localiseTimes(fresh);
    for (const { id } of old.querySelectorAll("details[id][open]")) {
      page.getElementById(id)?.setAttribute("open", "");
    }
    if (spoken(fresh) && spoken(fresh) !== spoken(old)) announce(spoken(fresh));
    update(old, fresh);
  }
}

for (const element of document.querySelectorAll("[data-refresh]")) follow(element.id);
