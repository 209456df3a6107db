// Keeps an element up to date: fetches the page again every `data-refresh` seconds and swaps in the
// element of the same id, until the new element has no `data-refresh`. While it cannot, it says so.

import { announce, sayings } from "./announce.js";
import { localiseTimes } from "./times.js";

const SLOW_MILLISECONDS = 8_000;
const PATIENCE_MILLISECONDS = 30_000;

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

/** If what had the focus is replaced, as when a row moves, give it to its like in the new page. */
function keepingFocus(change) {
  const focused = document.activeElement;
  change();
  if (!focused || focused.isConnected) return;
  const same = (other) => other.href === focused.href && other.textContent === focused.textContent;
  [...document.querySelectorAll("a, button, summary")].find(same)?.focus({ preventScroll: true });
}

const inView = () =>
  document.hidden &&
  new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));

/** Say that the page is out of date, and link to `signIn` if that is the cure. */
function warn(signIn) {
  const notice = document.createElement("p");
  Object.assign(notice, { id: "lost-touch", className: "notice caution", role: "alert" });
  if (signIn) {
    const link = Object.assign(document.createElement("a"), { href: signIn, textContent: "Sign in again" });
    notice.append("Your sign-in has ended, so this page is not updating. ", link);
  } else {
    notice.append(sayings.noAnswer);
  }
  if (document.getElementById(notice.id)?.isEqualNode(notice)) return;
  stopWarning();
  document.body.append(notice);
}

const stopWarning = () => document.getElementById("lost-touch")?.remove();

/** The response and its page, or null if Credence gave no usable answer. A 304 has no page. */
async function fetchAgain(version) {
  const request = new AbortController();
  // A slow answer is worth a warning at once, and still worth waiting for.
  const timers = [setTimeout(warn, SLOW_MILLISECONDS), setTimeout(() => request.abort(), PATIENCE_MILLISECONDS)];
  try {
    const headers = version ? { "If-None-Match": version } : {};
    const response = await fetch(location.href, { headers, signal: request.signal });
    if (response.status === 304) return { response };
    if (response.status >= 500 || response.status === 429) return null;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // Every page of ours has an announcer. A proxy's error page, or a hotel's, has none.
    return page.getElementById("announcer") && { response, page };
  } catch {
    return null;
  } finally {
    timers.forEach(clearTimeout);
  }
}

async function follow(id) {
  let version = null;
  let failures = 0;
  for (let seconds; (seconds = document.getElementById(id).dataset.refresh); ) {
    // The spread keeps a roomful of phones from all asking at the same moment.
    await new Promise((resolve) => setTimeout(resolve, seconds * (850 + 300 * Math.random())));
    await inView();
    const { response, page } = (await fetchAgain(version)) ?? {};
    failures = response ? 0 : failures + 1;
    if (failures > 1) warn(); // One alone may be a blip.
    if (!response) continue;
    if (response.redirected && new URL(response.url).searchParams.has("next")) {
      warn(response.url);
      continue;
    }
    stopWarning();
    if (!page) continue;
    version = response.headers.get("ETag");
    const [old, fresh] = [document.getElementById(id), page.getElementById(id)];
    // The language may have been switched in another tab.
    if (!fresh || page.documentElement.lang !== document.documentElement.lang) return location.reload();
    localiseTimes(fresh);
    for (const { id } of old.querySelectorAll("details[id][open]")) {
      page.getElementById(id)?.setAttribute("open", "");
    }
    if (spoken(fresh) && spoken(fresh) !== spoken(old)) announce(spoken(fresh));
    keepingFocus(() => update(old, fresh));
  }
}

for (const element of document.querySelectorAll("[data-refresh]")) follow(element.id);
