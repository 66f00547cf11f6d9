// What the page shows at each step. All wording is in the page itself.

import { questions } from "./questions.js";

const REDIRECT_SECONDS = 8;
let redirect;

export const byId = (id) => document.getElementById(id);

export function show(view) {
  document.body.dataset.view = view;
  for (const section of document.querySelectorAll("[data-views]")) {
    section.hidden = !section.dataset.views.split(" ").includes(view);
  }
  scrollTo(0, 0);
  document.querySelector("[data-views]:not([hidden]) h2")?.focus({ preventScroll: true });
}

export function showDelay(reason) {
  const text = byId("delay").dataset[reason] ?? "";
  // Writing the same words again would have a screen reader repeat them at every try.
  if (byId("delay").textContent !== text) byId("delay").textContent = text;
  byId("retry").hidden = !text;
}

export function showMissing(fields) {
  const links = fields.map((field) => {
    const link = document.createElement("a");
    link.href = `#${field.id}`;
    link.textContent = byId(`${field.id}-text`).textContent;
    link.onclick = (event) => {
      event.preventDefault();
      focusField(field);
    };
    const item = document.createElement("li");
    item.append(link);
    return item;
  });
  byId("missing").querySelector("ul").replaceChildren(...links);
  byId("missing").hidden = !links.length;
}

export function focusField(field) {
  (field.querySelector("input") ?? field).focus({ preventScroll: true });
  field.scrollIntoView({ block: "center" });
}

export function showSent(url, payload) {
  const rows = questions.map((question) => {
    const row = byId("sent-row").content.cloneNode(true);
    const radio = question.querySelector(`[value="${payload.answers[question.dataset.key]}"]`);
    row.querySelector("dt").textContent = byId(`${question.id}-text`).textContent;
    if (radio) row.querySelector("dd").textContent = radio.parentNode.textContent.trim();
    row.querySelector("div").className = question.matches(".private") ? "private" : "background";
    return row;
  });
  byId("sent-answers").replaceChildren(...rows);
  byId("sent-address").textContent = `POST ${new URL(url, location.href)}`;
  byId("sent-body").textContent = JSON.stringify(payload);
  show("sent");
}

export function showCompletion(completion) {
  const url = /^https?:\/\//i.test(completion?.url) ? completion.url : "";
  byId("completion-code").textContent = completion?.code ?? "";
  byId("completion-code").parentNode.hidden = !completion?.code;
  byId("completion-link").href = url;
  byId("completion-link").hidden = !url;
  byId("completion").hidden = !(url || completion?.code);
}

// Not where there is a code to copy, and not in a frame, which may not steer the page around it.
export function startRedirect() {
  const link = byId("completion-link");
  if (link.hidden || byId("completion-code").textContent || top !== self) return;
  byId("redirect").hidden = false;
  redirect = setTimeout(() => link.click(), REDIRECT_SECONDS * 1000);
}

export function stopRedirect() {
  clearTimeout(redirect);
  byId("redirect").hidden = true;
}
