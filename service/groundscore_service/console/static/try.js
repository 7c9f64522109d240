// Trying an answer: more boxes for sources, and an example to start from.
const sources = document.querySelector("#sources");

document.querySelector("#add-source").addEventListener("click", () => {
  const field = sources.lastElementChild.cloneNode(true), box = field.querySelector("textarea");
  const number = sources.children.length + 1;
  field.querySelector("span").textContent = sources.dataset.label.replace("#", number);
  Object.assign(box, { name: `source_${number}`, value: "" });
  delete box.dataset.example;
  sources.append(field);
  box.focus();
});

document.querySelector("#example")?.addEventListener("click", () => {
  for (const box of document.querySelectorAll("[data-example]")) box.value = box.dataset.example;
  document.querySelector("#try").click();
});
