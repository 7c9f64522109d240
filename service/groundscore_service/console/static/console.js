// Every page works without this. It keeps a form's input when it is refused, and spares a reload where one would
// interrupt: while labelling, choosing evidence, previewing a file and watching progress.
const one = (selector, within = document) => within.querySelector(selector);

async function load(url, options) {
  const response = await fetch(url, options);
  return { response, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}

function swap(selector, page) {
  const old = one(selector), fresh = one(selector, page), focused = document.activeElement.id;
  for (const details of old.querySelectorAll("details[id]")) {
    const twin = page.getElementById(details.id);
    if (twin) twin.open = details.open;
  }
  old.replaceChildren(...fresh.childNodes);
  const next = one("[data-focus]", old);
  (next ?? document.getElementById(focused))?.focus({ preventScroll: true });
  // On a phone, the reader has scrolled past the claim to reach the end of its source.
  next?.scrollIntoView({ block: "nearest" });
  showEvidence();
}

function showEvidence() {
  const mark = one(".passages mark");
  if (mark && mark.offsetTop > mark.offsetParent.clientHeight / 2) mark.offsetParent.scrollTop = mark.offsetTop - 80;
}

function complain(place, problem) {
  place.prepend(problem);
  problem.scrollIntoView({ block: "nearest" });
}

// A browser cannot send a file that was saved again after it was chosen, and reports that as a network failure.
async function forgetChangedFiles(form) {
  let changed = false;
  for (const input of form.querySelectorAll("[type=file]")) {
    if (await input.files[0]?.slice(0, 1).arrayBuffer().then(() => false, () => true)) {
      input.value = "";
      input.dispatchEvent(new Event("change", { bubbles: true }));
      changed = true;
    }
  }
  return changed;
}

async function whyNoReply(form) {
  const words = { ...document.body.dataset, ...form.dataset };
  const textContent = ((await forgetChangedFiles(form)) && words.changed) || words.offline;
  return Object.assign(document.createElement("p"), { className: "notice bad problem", role: "alert", textContent });
}

let latest = 0;
document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "post" || "plain" in form.dataset) return;
  event.preventDefault();
  const selector = submitter.dataset.swap ?? form.dataset.swap, isPreview = selector === "#preview";
  // A second key press must not label a pair that has not been shown yet.
  if (form.ariaBusy || (submitter.dataset.confirm && !confirm(submitter.dataset.confirm))) return;
  const place = isPreview ? one(selector) : form, turn = ++latest;
  const fields = new FormData(form, submitter);
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  const url = submitter.getAttribute("formaction") ?? form.getAttribute("action");
  place.ariaBusy = "true";
  const { response, page } = await load(url, { method: "POST", body }).catch(() => ({}));
  if (response?.ok && !selector) return location.assign(response.url);
  if (response?.status === 401) return location.reload();
  if (isPreview && turn !== latest) return;
  const problem = response?.ok ? null : (page && one(".problem", page)) ?? (await whyNoReply(form));
  place.ariaBusy = null;
  for (const earlier of document.querySelectorAll(".problem")) earlier.remove();
  // A refused file's preview holds its problem, with the lists that may cure it.
  if (response?.ok || (isPreview && page && one(selector, page))) {
    if (response.redirected) history.replaceState(null, "", response.url);
    return swap(selector, page);
  }
  // What was chosen for a file stays, but not what was said of it.
  if (isPreview) place.replaceChildren(...place.querySelectorAll("#columns"));
  complain(place, problem);
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-swap]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const turn = ++latest;
  const { response, page } = await load(link.href).catch(() => ({}));
  if (turn !== latest) return;
  if (!response?.ok) return location.assign(link.href);
  history.replaceState(null, "", link.href);
  swap(link.dataset.swap, page);
  if (getComputedStyle(one("#finding")).position !== "sticky") one("#finding").scrollIntoView();
});

// A page that the browser kept for its Back button may still be marked as waiting.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// A search of a large run that has found nothing yet goes on by itself.
if (one("a[data-follow]")) location.replace(one("a[data-follow]").href);

showEvidence();
while (one("[data-poll]")) {
  await new Promise((resolve) => setTimeout(resolve, 700));
  const { response, page } = await load(location.href).catch(() => ({}));
  if (!response || response.status === 429 || response.status >= 500) continue;
  if (!one("[data-poll]", page)) {
    location.reload();
    break;
  }
  swap("#live", page);
}
