// What a field device keeps: each randomized response under its random id. IndexedDB lists records
// by key and dates none of them, so it gives back neither a time nor an order.

const { database } = document.body.dataset;
// The probe is twice as large as any response. It is random, so that it cannot be compressed.
const PROBE_BYTES = 32 * 1024;

// A response that storage has not taken. It is uploaded and saved in the file like any other.
let atHand = null;
export const hasUnstored = () => Boolean(atHand);

function openDatabase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(database, 1);
    request.onupgradeneeded = () => ["waiting", "device"].forEach((name) => request.result.createObjectStore(name));
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

// Resolves once the transaction is committed, with the result of the request that `work` returns.
async function transact(name, mode, work, durability = "relaxed") {
  const connection = await openDatabase();
  try {
    const transaction = connection.transaction(name, mode, { durability });
    const request = work(transaction.objectStore(name));
    return await new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request?.result);
      transaction.onabort = () => reject(transaction.error);
    });
  } finally {
    connection.close();
  }
}

// Returns whether the response is on the disk, where it outlasts a flat battery.
export async function keep(response = atHand) {
  atHand = response;
  try {
    await transact("waiting", "readwrite", (store) => store.put(response, response.id), "strict");
    atHand = null;
  } catch {
    // Keep it in memory.
  }
  return !atHand;
}

export async function listWaiting() {
  const stored = await transact("waiting", "readonly", (store) => store.getAll()).catch(() => []);
  return atHand && !stored.some(({ id }) => id === atHand.id) ? [...stored, atHand] : stored;
}

// Returns null if storage cannot be read.
export const countStored = () => transact("waiting", "readonly", (store) => store.count()).catch(() => null);

export async function isWaiting(id) {
  return id === atHand?.id || Boolean(await transact("waiting", "readonly", (store) => store.count(id)).catch(() => 1));
}

export async function forget(ids) {
  if (ids.includes(atHand?.id)) atHand = null;
  await transact("waiting", "readwrite", (store) => ids.forEach((id) => store.delete(id)));
}

// Only a real write shows whether another response would be kept. Returns "full", "blocked" or "".
export async function findStorageFault() {
  try {
    await transact("device", "readwrite", (store) => store.put(crypto.getRandomValues(new Uint8Array(PROBE_BYTES)), "probe"));
    await transact("device", "readwrite", (store) => store.delete("probe"));
    return "";
  } catch (error) {
    return error?.name === "QuotaExceededError" ? "full" : "blocked";
  }
}

// A device that has heard that the survey is closed or deleted must not collect again offline.
export const recallEnd = async () => (await transact("device", "readonly", (store) => store.get("end")).catch(() => "")) ?? "";
export const rememberEnd = (end) => transact("device", "readwrite", (store) => store.put(end, "end")).catch(() => {});
