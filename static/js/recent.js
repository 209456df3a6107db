// Imported first by scripts that take over a form. In a browser too old for them it stops them
// before they change anything, and the plain form remains.

if (!window.HTMLDialogElement || !Array.prototype.at) {
  throw new Error("This browser is too old for the page's scripts, so the page works without them.");
}
