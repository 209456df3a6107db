// Shows the results a screen at a time. The style sheet lays them out in columns, each as wide as
// the space for them, so this only has to scroll sideways.

const TURN_MILLISECONDS = 10_000;
// A presenter's clicker sends the page keys.
const KEYS = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 };

const [pager, number, pause] = ["pager", "screen-number", "pause"].map((id) => document.getElementById(id));
let current = 0;
let paused = false;
let timer;

function show() {
  const screens = document.getElementById("screens");
  const total = screens ? Math.round(screens.scrollWidth / screens.clientWidth) : 1;
  current = (current + total) % total;
  screens?.scrollTo(current * screens.getBoundingClientRect().width, 0);
  pager.hidden = total < 2;
  number.textContent = `${current + 1} of ${total}`;
}

function turn(by) {
  current += by;
  show();
  clearTimeout(timer);
  if (!paused) timer = setTimeout(turn, TURN_MILLISECONDS, 1);
}

for (const button of pager.querySelectorAll("[data-turn]")) {
  button.addEventListener("click", () => turn(Number(button.dataset.turn)));
}
pause.addEventListener("click", () => {
  paused = !paused;
  pause.textContent = paused ? "Play" : "Pause";
  turn(0);
});
addEventListener("keydown", (event) => {
  if (pager.hidden || !KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  turn(KEYS[event.key]);
});

// New results, a new size and the arrival of the typeface each change where the screens break.
new MutationObserver(show).observe(document.querySelector("main"), { childList: true, subtree: true });
addEventListener("resize", show);
document.fonts.ready.then(show);
turn(0);
