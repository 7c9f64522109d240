// Labelling and settling by keyboard, and the estimate on the page that draws a sample.
const one = (selector, within = document) => within.querySelector(selector);

// Nobody reads a pair this fast, so a choice that comes sooner is the second half of a double press or click.
const READING_MS = 400;
let shownAt = performance.now();
new MutationObserver(() => (shownAt = performance.now())).observe(one("main"), { childList: true });
document.addEventListener("click", (event) => {
  if (event.target.closest(".verdicts button, #hand-in") && performance.now() - shownAt < READING_MS) event.preventDefault();
});

// The focus stays on the claim, so these would scroll the page. They do again once the source is at its end.
const SCREENS = { ArrowDown: 0.15, ArrowUp: -0.15, PageDown: 0.85, PageUp: -0.85 };
document.addEventListener("keydown", (event) => {
  const source = one(".task .passages"), screens = SCREENS[event.key];
  if (!source || !screens || event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select")) return;
  const before = source.scrollTop;
  source.scrollTop += screens * source.clientHeight;
  if (source.scrollTop !== before) event.preventDefault();
});

const effort = one("#effort");
let waiting;
effort?.closest("form").elements.size.addEventListener("input", ({ target }) => {
  clearTimeout(waiting);
  waiting = setTimeout(async () => {
    if (!target.validity.valid) return;
    const size = target.valueAsNumber;
    const text = await fetch(`${effort.dataset.from}?size=${size}`).then((response) => response.text(), () => "");
    const fresh = one("#effort", new DOMParser().parseFromString(text, "text/html"));
    if (size === target.valueAsNumber) effort.replaceChildren(...(fresh?.childNodes ?? []));
  }, 250);
});
