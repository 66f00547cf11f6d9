// The field page takes one person after another. It throws the coins once, stores the result and starts afresh.
// It never adds to the tab's history, so Back cannot show anyone's answers.

import { makeId, retryNow } from "./delivery.js";
import { canLoadPage } from "./field_offline.js";
import { eraseSaved, prepareOffline, removeSurvey, saveWaiting, startPanel, updatePanel } from "./field_panel.js";
import { findStorageFault, hasUnstored, keep, recallEnd, rememberEnd } from "./field_store.js";
import { keepUploading } from "./field_uploads.js";
import { clearAnswers, isEmpty, listUnanswered, takeAnswers } from "./questions.js";
import { findStep, ignoreSecondClick, paged, readStep, showStep } from "./sections.js";
import { askAboutEmpty, byId, show, showConsent, showMissing } from "./views.js";

const page = document.body.dataset;
const form = byId("form");
const ENDS = ["closed", "withdrawn"];
const STOPS = [...ENDS, "paused"];
// The server's last reason for taking no responses, if it gave one.
let stopped = "";

const listMissing = () => listUnanswered().filter((question) => findStep(question) <= readStep());

function checkComplete() {
  showMissing(listMissing());
  return !listMissing().length;
}

async function submit(evenIfEmpty) {
  if (page.view !== "start" || !checkComplete()) return;
  if (isEmpty() && !evenIfEmpty) return askAboutEmpty();
  show("saving");
  await store({ id: makeId(), answers: takeAnswers() });
}

// Without an argument, retry the unstored response. Its coins are never thrown twice.
async function store(response) {
  show((await keep(response)) ? "saved" : "unsaved");
  updatePanel();
  retryNow();
}

function resetForm() {
  clearAnswers();
  showMissing([]);
  showConsent(false);
  byId("empty").hidden = true;
  if (paged) showStep(0);
  for (const id of ["practice-throw", "practice-result"]) byId(id)?.replaceChildren();
}

async function welcome() {
  const fault = form && (await findStorageFault());
  if (form) resetForm();
  for (const details of document.querySelectorAll("details")) details.open = false;
  show(form ? stopped || fault || "start" : "start");
}

async function nextPerson() {
  if (hasUnstored() || (!isEmpty() && !confirm(byId("start-afresh").dataset.question))) return;
  clearAnswers();
  page.view = "leaving";
  // Loading the page anew also resets the language, and brings any update.
  if (await canLoadPage()) location.replace(location.pathname);
  else await welcome();
}

function leaveUnsaved() {
  if (page.view === "unsaved" && !hasUnstored()) show("saved");
}

function followUploads(delay) {
  const heard = !delay || STOPS.includes(delay);
  const before = stopped;
  // Without a network, assume that a pause is over. A closed or deleted survey stays so.
  if (heard || !ENDS.includes(stopped)) stopped = heard ? delay : "";
  updatePanel(stopped || delay);
  if (!delay) prepareOffline();
  leaveUnsaved();
  if (stopped === before) return;
  rememberEnd(ENDS.includes(stopped) ? stopped : "");
  // Whoever has begun to answer may finish.
  if (form && isEmpty() && ["start", ...STOPS].includes(page.view)) welcome();
}

const ACTIONS = {
  agree: (event) => {
    if (event.detail > 1) return; // The second half of a double click on "Next person" is no consent.
    showConsent(true);
    if (paged) showStep(1);
  },
  decline: () => show("declined"),
  next: () => checkComplete() && showStep(readStep() + 1),
  back: () => showStep(readStep() - 1),
  send: () => submit(false),
  // The second half of a double click on Send is no decision.
  sendEmpty: (event) => event.detail < 2 && submit(true),
  nextPerson: (event) => event.detail < 2 && nextPerson(),
  storeAgain: () => hasUnstored() && store(),
  checkAgain: welcome,
  retryNow,
  saveWaiting: (event) => event.detail < 2 && saveWaiting(),
  eraseSaved: () => eraseSaved().then(leaveUnsaved),
  removeSurvey,
};

function prepareForm() {
  // Enter and a phone's Go key submit a form. Only the Send button sends this one.
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => {
    if (!listMissing().length) showMissing([]);
    byId("empty").hidden = true;
  };
  if (paged) for (const type of ["mousedown", "click"]) addEventListener(type, ignoreSecondClick, true);
}

// The address would keep this person's language for the next one.
const clearAddress = () => history.replaceState(null, "", location.pathname);

// Undo two effects of languages.js, which puts the language into the address and resets the count.
function followLanguage() {
  clearAddress();
  updatePanel();
}

async function start() {
  clearAddress();
  new MutationObserver(followLanguage).observe(document.documentElement, { attributeFilter: ["lang"] });
  history.scrollRestoration = "manual";
  for (const button of document.querySelectorAll("[data-action]")) button.onclick = ACTIONS[button.dataset.action];
  addEventListener("beforeunload", (event) => (hasUnstored() || !isEmpty()) && event.preventDefault());
  addEventListener("pageshow", (event) => event.persisted && !hasUnstored() && nextPerson());
  if (form) prepareForm();
  stopped = await recallEnd();
  await startPanel(stopped);
  await welcome();
  byId("no-script")?.remove();
  keepUploading(followUploads);
}

start();
