// On a shared device, one voter's ballot or receipt must not stay open for the next.

const { sitting, lasts, leave } = document.querySelector("[data-sitting]").dataset;
const go = () => location.replace(leave);

if (lasts) {
  // Timers stop while a tablet sleeps, so go by the clock.
  const end = Date.now() + 1000 * lasts;
  setInterval(() => Date.now() > end && go(), 1000);
}

const tabs = new BroadcastChannel(leave);
tabs.addEventListener("message", ({ data }) => data !== sitting && go());
if (sitting) tabs.postMessage(sitting);
