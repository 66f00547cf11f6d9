// The collector's strip at the top of the field page: the count, the warnings, the file and erasing.

import { saveFile } from "./field_file.js";
import { askToPersist, removePage, storePage } from "./field_offline.js";
import { countStored, forget, hasUnstored, listWaiting } from "./field_store.js";
import { byId } from "./views.js";

const page = document.body.dataset;
const otherTabs = new BroadcastChannel(page.database);
let delay = "";
let worksOffline = false;
let persisted = true;
// Only saved responses may be erased. Another tab may have added one since the file was saved.
let savedIds = [];

// Writing the same words again would have a screen reader repeat them.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

async function showCount() {
  const stored = await countStored();
  const count = stored + Number(hasUnstored());
  const over = delay === "closed" || delay === "withdrawn";
  setText(byId("waiting"), stored === null && !count ? "?" : String(count));
  setText(byId("delay"), (count && byId("delay").dataset[delay]) || "");
  byId("deadline").hidden = !count || !delay || over;
  byId("save-file").disabled = byId("upload-now").disabled = !count;
  byId("file-saved").hidden = !count || !savedIds.length;
  // Only Apple's browsers define `standalone`. There an installed page has a storage of its own.
  const wouldStayBehind = navigator.standalone === false && count > 0;
  byId("left-behind").hidden = !wouldStayBehind;
  byId("not-persistent").hidden = persisted || wouldStayBehind;
  byId("remove").hidden = !over || count > 0 || !navigator.serviceWorker?.controller;
}

export function updatePanel(newDelay = delay) {
  delay = newDelay;
  otherTabs.postMessage("changed");
  return showCount();
}

export async function prepareOffline() {
  if (worksOffline || !page.worker) return;
  worksOffline = await storePage();
  byId("works-offline").hidden = !worksOffline;
  byId("not-offline").hidden = worksOffline || !isSecureContext;
}

export async function saveWaiting() {
  const responses = await listWaiting();
  saveFile(responses);
  savedIds = responses.map(({ id }) => id);
  byId("collector").open = true;
  await showCount();
}

// A page cannot see whether a download was kept, so the collector has to say so.
export async function eraseSaved() {
  if (!confirm(byId("file-saved").dataset.question)) return;
  await forget(savedIds).catch(() => {});
  savedIds = [];
  await updatePanel();
}

export async function removeSurvey() {
  if ((await listWaiting()).length) return showCount();
  await removePage();
  location.reload();
}

function offerInstall(event) {
  event.preventDefault();
  byId("install").hidden = false;
  byId("install").onclick = () => {
    byId("install").hidden = true;
    event.prompt();
  };
}

function checkPersistence() {
  askToPersist((promised) => {
    persisted = promised;
    showCount();
  });
}

export function startPanel(knownDelay) {
  delay = knownDelay;
  otherTabs.onmessage = showCount;
  addEventListener("beforeinstallprompt", offerInstall);
  addEventListener("appinstalled", checkPersistence);
  byId("plain-http").hidden = isSecureContext;
  if (isSecureContext) checkPersistence();
  prepareOffline();
  return showCount().then(() => (byId("device").hidden = false));
}
