// What protects a private yes/no question in place of coins: a method with its texts and chances, or a list.
const questionMethods = {
  // The methods with their inputs, and the stock of unrelated questions.
  get known() {
    return (this.parsed ??= JSON.parse(document.getElementById("methods").textContent));
  },

  listInputs(name) {
    return this.known.methods[name]?.inputs ?? [];
  },

  hasStock(name) {
    return name in this.known.stock[0].methods;
  },

  add(card) {
    questionCards.addPart(card, "method", card.querySelector(".tc-if-losing-coins"));
    questionCards.refresh(card);
    return questionCards.input(card, "method");
  },

  refresh(card) {
    const panel = card.querySelector(".tc-method");
    if (!panel) return;
    const { value: name } = questionCards.input(card, "method");
    card.dataset.method = card.dataset.kind === "private" && card.dataset.type === "yes_no" ? name : "";
    for (const part of panel.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(name);
    for (const part of panel.querySelectorAll("[data-part]")) part.hidden = !this.listInputs(name).includes(part.dataset.part);
    card.stock = this.findStock(card);
    card.person = this.restsOnFact(card) ? this.findPerson(card) : undefined;
    panel.querySelector(".tc-own-cover").hidden = !this.restsOnFact(card) || Boolean(card.stock);
  },

  restsOnFact(card) {
    return this.hasStock(card.dataset.method);
  },

  // The stock question whose texts and chances the card holds, unchanged.
  findStock(card) {
    if (!this.restsOnFact(card)) return undefined;
    const { method } = card.dataset;
    const typed = this.listInputs(method).map((part) => [part, questionCards.tidy(questionCards.input(card, part).value)]);
    return this.known.stock.find((stock) => typed.every(([part, value]) => value === String(stock.methods[method][part])));
  },

  // The stock question that the card's text comes from, whatever its chances now are.
  findPerson(card) {
    const typed = questionCards.tidy(questionCards.input(card, "unrelated").value);
    return this.known.stock.find(({ methods }) => Object.values(methods).some(({ unrelated }) => unrelated === typed));
  },

  // Why a stock question is not free for this card, if it is not.
  findUse(stock, card, cards) {
    const place = cards.findIndex((other) => other.person === stock && other !== card);
    return stock.spent ? "used in another wave" : place >= 0 && `used in question ${place + 1}`;
  },

  offerStock(cards) {
    for (const card of cards.filter((each) => this.restsOnFact(each) && !("idle" in each.dataset))) {
      const uses = this.known.stock.map((stock) => this.findUse(stock, card, cards));
      const options = this.known.stock.map(({ person }, place) => [`Their ${person}${uses[place] ? ` (${uses[place]})` : ""}`, person]);
      const menu = card.querySelector(".tc-stock");
      questionCards.fillMenu(menu, [...options, ["Nobody here: I write my own", ""]], card.stock?.person ?? "");
      uses.forEach((use, place) => (menu.options[place].disabled = Boolean(use)));
    }
  },

  // A new method starts from a free stock question, but never overwrites the owner's own wording.
  choose(card, menu, cards) {
    const { value: name } = questionCards.input(card, "method");
    if (!this.hasStock(name)) return;
    const { stock } = this.known;
    if (menu.matches(".tc-stock")) return this.fill(card, name, stock.find(({ person }) => person === menu.value));
    const held = this.findPerson(card);
    const free = [held, ...stock].find((each) => each && !this.findUse(each, card, cards));
    if (held || !questionCards.input(card, "unrelated").value.trim()) this.fill(card, name, free);
    else if (this.restsOnFact(card)) this.forgetChances(card, card.dataset.method, name);
  },

  // A chance that the new method labels differently was that of another question.
  forgetChances(card, ...names) {
    const [before, after] = names.map((name) => this.known.methods[name].chances);
    for (const part in after) {
      if (part in before && before[part] !== after[part]) questionCards.input(card, part).value = "";
    }
  },

  fill(card, name, stock) {
    const parts = Object.values(this.known.stock[0].methods).flatMap(Object.keys);
    for (const part of parts) questionCards.input(card, part).value = stock?.methods[name][part] ?? "";
  },

  // No two questions may share their cover, so a duplicate gets the next stock question, and no items.
  copy(from, to, cards) {
    if (!from.dataset.method) return;
    const menu = this.add(to);
    menu.value = from.dataset.method;
    this.choose(to, menu, cards);
    questionCards.copy(from, to, this.hasStock(menu.value) ? [] : this.listInputs(menu.value));
  },

  describe(card) {
    const name = questionCards.input(card, "method").selectedOptions[0].textContent.toLowerCase();
    const read = (part) => questionCards.input(card, part).value.trim() || "?";
    if (card.dataset.method === "list") return `${name} with ${questionCards.listLines(card, "items").length} other statements`;
    if (!this.restsOnFact(card)) return `${name}, ${this.listInputs(card.dataset.method).map((part) => `${part} ${read(part)}`).join(" and ")}`;
    return `${name}, ${card.stock ? `on their ${card.stock.person}’s birthday` : `“${read("unrelated")}”`}`;
  },
};
