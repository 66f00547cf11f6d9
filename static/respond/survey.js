// From a complete form to the acknowledgement: flip once, keep the result, send it until it arrives.

import { deliver, retryNow } from "./delivery.js";
import { readTab, recall, remember, writeTab } from "./memory.js";
import { clearAnswers, listUnanswered, markMissing, takeAnswers } from "./questions.js";
import * as views from "./views.js";

const { byId, show } = views;
const page = document.body.dataset;
const preview = "preview" in page;
const codeField = byId("code");

// People paste whole links, and a panel may have put its participant id on the end of one.
const readToken = (text) => text.split("#").pop().split(/[?&]/)[0].trim().slice(0, 200);

function makeId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function listMissing() {
  const lacksCode = codeField && !readToken(codeField.value);
  return lacksCode ? [codeField, ...listUnanswered()] : listUnanswered();
}

function submit(event) {
  event.preventDefault();
  // A second click, or another tab, may have got there first.
  if (page.view !== "start") return;
  if (!preview && resume()) return clearAnswers();
  const missing = listMissing();
  for (const field of missing) markMissing(field, true);
  views.showMissing(missing);
  if (missing.length) return views.focusField(missing[0]);

  const payload = { id: makeId(), answers: takeAnswers(page.design) };
  if (codeField) payload.invitation = readToken(codeField.value);
  if (preview) return views.showSent(page.submit, payload);
  writeTab({ flipped: payload.id, invitation: null });
  send(payload);
}

async function send(payload) {
  const kept = remember({ payload });
  byId("kept").hidden = !kept;
  byId("not-kept").hidden = kept;
  views.showDelay("");
  show("sending");
  const { outcome } = await deliver(page.submit, JSON.stringify(payload), views.showDelay);
  if (outcome.startsWith("invitation")) return askForInvitation(payload);
  if (outcome.endsWith("stored")) return acknowledge(payload);
  settle(payload, null);
  show({ closed: "closed", not_found: "withdrawn" }[outcome] ?? "rejected");
}

// By now another tab may have moved on to the next person's payload, which must stay.
function settle(payload, record) {
  const waiting = recall().payload;
  if (!waiting || waiting.id === payload.id) remember(record);
}

async function acknowledge(payload) {
  let completion;
  if (page.completion) {
    const proof = JSON.stringify({ id: payload.id });
    ({ completion } = await deliver(page.completion, proof, views.showDelay));
  }
  settle(payload, { answered: true, completion });
  const flippedHere = readTab().flipped === payload.id;
  writeTab({ flipped: null });
  views.showCompletion(completion);
  // Whoever opens a new tab on a shared device is not shown the last person's response.
  if (!flippedHere) return show("delivered");
  views.showSent(page.submit, payload);
  views.startRedirect();
}

function askForInvitation(payload) {
  const field = byId("new-code");
  field.value = readTab().invitation ?? "";
  byId("new-code-form").onsubmit = (event) => {
    event.preventDefault();
    writeTab({ invitation: null });
    send({ ...payload, invitation: readToken(field.value) });
  };
  show("invitation");
}

function resume() {
  const { payload, answered, completion } = recall();
  if (payload) send(payload);
  else if (answered) {
    views.showCompletion(completion);
    show("answered");
  }
  return Boolean(payload || answered);
}

function startAfresh() {
  // A payload that waits is erased only from the view that offers just that.
  if (!preview && (page.view === "invitation" || !recall().payload)) remember(null);
  scrollTo(0, 0);
  location.reload();
}

function takeInvitation() {
  const token = "invited" in page ? readToken(location.hash) : "";
  // Before the survey opens, the link may be bookmarked for later, so it stays whole.
  if (token && !codeField) return;
  writeTab(token ? { invitation: token } : {});
  if (!codeField) return;
  codeField.value = readTab().invitation ?? "";
  byId("code-box").hidden = Boolean(codeField.value);
}

function agree() {
  byId("consent-choice").hidden = true;
  byId("consent-given").hidden = false;
  byId("form").hidden = false;
  byId("form-heading").focus();
}

function start() {
  byId("no-script")?.remove();
  if (typeof globalThis.crypto?.getRandomValues !== "function") return show("no-crypto");
  const actions = { agree, decline: () => show("declined"), retryNow, startAfresh, stay: views.stopRedirect };
  for (const button of document.querySelectorAll("[data-action]")) {
    button.onclick = actions[button.dataset.action];
  }
  const form = byId("form");
  if (form) {
    (byId("consent-choice") ?? form).hidden = false;
    form.onsubmit = submit;
    form.oninput = (event) => {
      if (event.target === codeField) markMissing(codeField, false);
      if (!listMissing().length) views.showMissing([]);
    };
  }
  page.view = "start";
  if (preview) return;
  takeInvitation();
  resume();
  // A link pasted over this one may differ only after the #, which loads nothing by itself.
  addEventListener("hashchange", () => location.reload());
  // Coming Back to a frozen page must not bring back what the last person sent.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

start();
