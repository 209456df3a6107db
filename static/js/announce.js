/** The sentences that any page's scripts may need, in its language: see templates/base.html. */
export const sayings = document.getElementById("announcer").dataset;

/** Say something to screen readers, even if it is what was last said. */
export function announce(text) {
  const line = document.createElement("p");
  line.textContent = text;
  document.getElementById("announcer").replaceChildren(line);
}
