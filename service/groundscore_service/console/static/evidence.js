// A statement's link is its icon, so that its words can be selected and can hold links. A click on them follows it.
document.addEventListener("click", ({ target }) => {
  const words = target.closest("[data-statement]");
  if (words && !target.closest("a") && getSelection().isCollapsed) document.querySelector(`#s${words.dataset.statement}`).click();
});
