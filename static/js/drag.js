// Dragging a row with a mouse, a pen or a finger. A finger drags by the grip, so that the rest of
// the row still scrolls the page.

const START_PIXELS = 6;
const EDGE_PIXELS = 60;

/** Calls `hover(row, y)` as a row moves, then `drop(row, y)`, with y null if it was called off. */
export function enableDragging(area, { hover, drop }) {
  area.addEventListener("pointerdown", (down) => {
    const row = down.target.closest(".row");
    const handle = down.pointerType === "mouse" ? ".grip, .who, .pick" : ".grip";
    if (!row || !down.isPrimary || down.button || !down.target.closest(handle)) return;

    const listening = new AbortController();
    const { signal } = listening;
    let y = down.clientY;
    let dragging = false;

    function follow() {
      if (signal.aborted) return;
      const beyond = Math.min(0, y - EDGE_PIXELS) + Math.max(0, y - innerHeight + EDGE_PIXELS);
      const bounds = area.getBoundingClientRect();
      if (beyond < 0 ? bounds.top < 0 : bounds.bottom > innerHeight) scrollBy(0, beyond / 4);
      row.style.transform = `translateY(${y + scrollY - down.pageY}px)`;
      hover(row, y);
      requestAnimationFrame(follow);
    }

    function move(event) {
      if (event.pointerId !== down.pointerId) return;
      y = event.clientY;
      if (dragging || Math.abs(event.pageY - down.pageY) < START_PIXELS) return;
      dragging = true;
      row.classList.add("dragged");
      follow();
    }

    function end(at) {
      listening.abort();
      if (!dragging) return;
      row.classList.remove("dragged");
      row.style.transform = "";
      drop(row, at);
    }

    const ifOurs = (act) => (event) => event.pointerId === down.pointerId && act(event);
    addEventListener("pointermove", move, { signal });
    addEventListener("pointerup", ifOurs((event) => end(event.clientY)), { signal });
    addEventListener("pointercancel", ifOurs(() => end(null)), { signal });
    addEventListener("keydown", (event) => event.key === "Escape" && end(null), { signal });
  });
}
