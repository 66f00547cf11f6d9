// The question editor: add, move and remove cards.
document.addEventListener("DOMContentLoaded", () => {
  const editor = document.querySelector(".tc-questions");
  const list = editor.querySelector("ol");
  let next = list.children.length;

  function add(kind) {
    const html = editor.querySelector("template").innerHTML.replaceAll("__new__", next++);
    list.insertAdjacentHTML("beforeend", html);
    const card = list.lastElementChild;
    card.dataset.kind = card.querySelector("select").value = kind;
    card.querySelector(".tc-text").focus();
    return card;
  }

  editor.addEventListener("click", ({ target }) => {
    const card = target.closest(".tc-question");
    if (target.dataset.add) add(target.dataset.add);
    else if ("import" in target.dataset) return document.querySelector("[name=_import]").click();
    else if (target.dataset.move === "up") card.previousElementSibling?.before(card);
    else if (target.dataset.move === "down") card.nextElementSibling?.after(card);
    else if ("remove" in target.dataset) card.remove();
    else return;
    if (target.dataset.move) target.focus();
    editor.dispatchEvent(new Event("change", { bubbles: true })); // For the unsaved-form warning.
  });

  editor.addEventListener("change", ({ target }) => {
    if (target.matches("select")) target.closest(".tc-question").dataset.kind = target.value;
  });

  // A draft starts in its author's time zone. One with a schedule or a chosen zone keeps its own.
  const zones = document.getElementById("id_time_zone");
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const { opens_at, closes_at } = zones.form.elements;
  const untouched = !editor.disabled && zones.value === "UTC" && !opens_at.value && !closes_at.value;
  if (untouched && [...zones.options].some(({ value }) => value === here)) zones.value = here;
});
