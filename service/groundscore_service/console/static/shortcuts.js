// A key presses the button or link that names it in `data-key`.
const one = (selector) => document.querySelector(selector);

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select")) return;
  if (!one("form[aria-busy]")) one(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`)?.click();
});
