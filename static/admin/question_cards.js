// One question's card: what it shows follows from its kind, its type and its choices.
const questionCards = {
  input: (card, name) => card.querySelector(`[name$="-${name}"]`),

  getId: (item) => item.firstElementChild.value,
  tidy: (text) => text.trim().replace(/\s+/g, " "),

  listLines(card, name) {
    return this.input(card, name).value.split("\n").map(this.tidy).filter(Boolean);
  },

  listChoices(card) {
    return this.listLines(card, "choices");
  },

  // A part that few cards need comes from its template, so that a long survey stays light.
  addPart(item, name, neighbour, field = "") {
    const { innerHTML } = item.closest(".tc-questions").querySelector(`.tc-new-${name}`);
    neighbour.insertAdjacentHTML("afterend", innerHTML.replaceAll("__new__", this.getId(item)).replace("__field__", field));
    return neighbour.nextElementSibling;
  },

  // A menu that is right already is left alone, since it may be open.
  fillMenu(menu, options, value) {
    if (JSON.stringify(options) !== JSON.stringify([...menu.options].map((each) => [each.textContent, each.value]))) {
      menu.replaceChildren(...options.map((option) => new Option(...option)));
    }
    menu.value = value;
  },

  // A screen reader announces each change, even to the same words.
  setText(element, text) {
    if (element.textContent !== String(text)) element.textContent = text;
  },

  makeRandom(card) {
    this.fillMenu(this.input(card, "kind"), [["Random (never shown)", "random"]], "random");
    this.input(card, "choices").value = "A\nB";
    card.querySelector(".tc-text").placeholder = "Name it, such as Block";
    this.addPart(card, "draw", card.querySelector("details"));
  },

  refresh(card) {
    const input = (name) => this.input(card, name);
    const kind = input("kind").value;
    const type = input("type");
    if (kind === "private") {
      // From here on, losing the coins must be confirmed afresh.
      input("was").value = kind;
      input("confirmed").checked = false;
      // The type gives way to the kind, never the kind to the type.
      const { directOnly, settings } = type.selectedOptions[0].dataset;
      if (directOnly) type.value = settings.includes("choices") ? "choice" : "yes_no";
    }
    if (["background", "random"].includes(kind)) type.value = "choice";
    for (const option of type.querySelectorAll("[data-direct-only]")) {
      option.disabled = kind !== "direct";
      this.setText(option, option.dataset.directOnly + (option.disabled ? " (direct only)" : ""));
    }
    // A type is edited like the one whose shape it has.
    const { shape, settings } = type.selectedOptions[0].dataset;
    Object.assign(card.dataset, { kind, type: shape, settings, was: input("was").value });
    questionMethods.refresh(card);
    questionPictures.refresh(card);
    this.describeChoices(card);
    this.summarize(card);
  },

  // The line that stands for a card's controls while it is not in use.
  summarize(card) {
    const input = (name) => this.input(card, name);
    const chosen = (name) => input(name).value && input(name).selectedOptions[0].textContent;
    const { kind, type, settings } = card.dataset;
    const listed = card.dataset.method === "list";
    const facts = [
      ["Protected by", card.dataset.method && questionMethods.describe(card)],
      ["Weights", input("weights")?.value.trim()],
      ["Favourable", type === "scale" && card.querySelector(".tc-favourable").textContent.replaceAll(" · ", ", ")],
      ["Choices", type !== "scale" && settings.includes("choices") && this.listChoices(card).length],
      ["Welcome answer", type === "yes_no" && !listed && chosen("good")],
      ["Not counted", kind === "direct" && input("not_applicable").value.trim()],
      ["Score", ["yes_no", "scale"].includes(type) && !listed && input("score").value.trim()],
      ["Within", kind === "background" && chosen("within")],
      ["Shown only if", card.querySelector(".tc-condition")?.dataset.sentence],
      ["Pictures", card.querySelectorAll(".tc-picture").length],
      ["Help", input("help").value.trim()],
    ];
    const named = facts.filter(([, value]) => value).map((fact) => fact.join(": "));
    const shape = ["private", "direct"].includes(kind) && !listed && chosen("type");
    const optional = kind === "private" && !input("required").checked && "Optional";
    this.setText(card.querySelector(".tc-gist"), [chosen("kind"), shape, optional, ...named].filter(Boolean).join(" · "));
  },

  describeChoices(card) {
    const { mostPrivateChoices } = card.closest(".tc-questions").dataset;
    const most = card.dataset.kind === "private" ? Number(mostPrivateChoices) : Infinity;
    const choices = this.listChoices(card);
    this.setText(card.querySelector("summary"), choices.join(" · ") || "Choices");
    card.toggleAttribute("data-too-many", choices.length > most);
    if (choices.length > most) card.querySelector("details").open = true;
    for (const button of card.querySelectorAll("[data-choices]")) {
      button.disabled = button.dataset.choices.split("|").length > most;
    }
    const top = this.input(card, "top");
    top.placeholder = choices.length < 4 ? 1 : 2;
    const count = Number(top.value || top.placeholder);
    const end = this.input(card, "reverse").checked ? choices.slice(0, count) : choices.slice(-count);
    const favourable = count >= 1 && count < choices.length ? end.join(" · ") : "none yet";
    this.setText(card.querySelector(".tc-favourable"), favourable);
  },

  copy(from, to, names) {
    for (const name of names) {
      const [source, target] = [from, to].map((card) => this.input(card, name));
      if (!source) continue;
      const property = source.type === "checkbox" ? "checked" : "value";
      target[property] = source[property];
    }
    to.querySelector("details").open = !this.input(to, "choices").value;
    this.refresh(to);
  },
};
