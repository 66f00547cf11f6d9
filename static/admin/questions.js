// The question editor: add, split, move and remove cards.
document.addEventListener("DOMContentLoaded", () => {
  const editor = document.querySelector(".tc-questions");
  const list = editor.querySelector("ol");
  let next = list.children.length;

  function add(kind, after) {
    const html = editor.querySelector("template").innerHTML.replaceAll("__new__", next++);
    list.insertAdjacentHTML("beforeend", html);
    const card = list.lastElementChild;
    after?.after(card);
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

  // A question is one line, so Enter or a pasted list carries on in new cards.
  editor.addEventListener("input", ({ target }) => {
    if (!target.matches(".tc-text") || !target.value.includes("\n")) return;
    const entered = target.value.split("\n").length === 2 && target.value.endsWith("\n");
    const [first = "", ...rest] = target.value.split("\n").filter((line) => line.trim());
    target.value = first;
    let card = target.closest(".tc-question");
    for (const line of entered && first ? [""] : rest) {
      card = add("private", card);
      card.querySelector(".tc-text").value = line;
    }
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
