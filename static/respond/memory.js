// What this browser remembers of a survey: the randomized payload until it is acknowledged, and
// from then on only that it has answered. Storage may be blocked, full or corrupt.

const { memory: key } = document.body.dataset;

// The tab's history entry outlives a reload, needs no permission and is hidden from other tabs.
export const readTab = () => history.state ?? {};

// This also takes the invitation, and whatever a panel added, out of the address bar.
export function writeTab(changes) {
  history.replaceState({ ...readTab(), ...changes }, "", location.pathname);
}

export function recall() {
  let record = readTab().record;
  try {
    record ??= JSON.parse(localStorage.getItem(key));
  } catch {
    // Then there is nothing to recall.
  }
  if (/^[0-9a-f]{32}$/.test(record?.payload?.id)) return { payload: record.payload };
  return record?.answered === true ? { answered: true, completion: record.completion } : {};
}

// Returns whether the record will outlive the tab.
export function remember(record) {
  try {
    localStorage.removeItem(key);
    if (record) localStorage.setItem(key, JSON.stringify(record));
    writeTab({ record: null });
    return true;
  } catch {
    writeTab({ record });
    return false;
  }
}
