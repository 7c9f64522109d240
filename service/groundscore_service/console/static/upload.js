// The upload page: a file dropped anywhere on it, and a new preview after each choice.
const form = document.querySelector("#upload"), { file: input, system } = form.elements;
const zone = input.closest(".drop"), shownName = document.querySelector("#file-name");

function preview() {
  const [file] = input.files;
  shownName.textContent = file?.name ?? shownName.dataset.empty;
  if (!file) return;
  // A run without a name would be compared under its id. A name that was typed stays.
  if (system.value === system.defaultValue) system.value = system.defaultValue = file.name.replace(/\.\w+$/, "");
  form.requestSubmit(document.querySelector("#check"));
}

form.addEventListener("change", ({ target }) => target.closest("[data-preview]") && preview());
// Choosing the same file again, as after mending it, counts as cancelling the choice.
input.addEventListener("cancel", preview);

for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", kind === "dragover");
    if (kind !== "drop" || !event.dataTransfer.files.length) return;
    const first = new DataTransfer();
    first.items.add(event.dataTransfer.files[0]);
    input.files = first.files;
    preview();
  });
}
