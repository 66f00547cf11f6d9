// Copy buttons, and parts of a page that follow the server.

document.addEventListener("click", ({ target }) => {
  const source = document.getElementById(target.dataset?.copy);
  if (!source) return;
  getSelection().selectAllChildren(source);
  // `navigator.clipboard` is missing on the plain-HTTP address of a classroom.
  if (!document.execCommand("copy")) return;
  const label = (target.dataset.label ??= target.textContent);
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = label), 2000);
});

// An element with an id and `data-live` is replaced when the server's version of it changes.
document.addEventListener("DOMContentLoaded", () => {
  const live = () => [...document.querySelectorAll("[data-live]")];
  const served = new Map(live().map((part) => [part.id, part.outerHTML]));

  async function refresh() {
    const response = await fetch(location.href);
    if (!response.ok || response.redirected) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of live()) {
      const fresh = page.getElementById(part.id);
      if (!fresh || fresh.outerHTML === served.get(part.id)) continue;
      served.set(part.id, fresh.outerHTML);
      const opened = [...part.querySelectorAll("details[open][id]")].map(({ id }) => id);
      part.replaceWith(fresh);
      for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
    }
  }

  async function follow() {
    if (!live().length) return;
    if (!document.hidden) await refresh().catch(() => {}); // Offline: try again next time.
    setTimeout(follow, 2000);
  }
  setTimeout(follow, 1000);
});

// A double click on a form with `data-once` must not make two batches, mailings or passwords.
document.addEventListener("submit", (event) => {
  const { dataset } = event.target;
  if (!("once" in dataset)) return;
  if (event.timeStamp - (dataset.once || -Infinity) < 1000) event.preventDefault();
  else dataset.once = event.timeStamp;
});

// Unfold writes a chosen file's name into the nearest text input, such as a survey's title.
document.addEventListener(
  "change",
  (event) => {
    if (event.target.type === "file") event.stopPropagation();
  },
  { capture: true },
);

// A download leaves the page as it is, and the last try's error would seem to be this one's.
document.addEventListener("submit", ({ target }) => {
  if (!("download" in target.dataset)) return;
  for (const errors of target.querySelectorAll(".errorlist")) errors.remove();
});

// A long form comes back scrolled to its top, far from what must be corrected. Django's
// own script focuses the first field at any time before `load`.
addEventListener("load", () => {
  document.querySelector("[aria-invalid=true]")?.focus();
});
