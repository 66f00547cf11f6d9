// The only code that uses the network. It sends the same bytes until Twocoin gives a final reply.

const TIMEOUT_SECONDS = 15;
const LONGEST_WAIT_SECONDS = 30;
const FINAL = [
  "stored", "already_stored", "closed", "not_found", "invitation_missing", "invitation_invalid",
  "malformed", "unknown_key", "wrong_value", "missing_answer", "too_large",
];

let endWait = () => {};
export const retryNow = () => endWait();
addEventListener("online", retryNow);

async function post(url, body) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), TIMEOUT_SECONDS * 1000);
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      credentials: "omit",
      signal: timeout.signal,
      body,
    });
    // A proxy or a hotel's login page may reply instead, so a status code alone proves nothing.
    const reply = await response.json().catch(() => null);
    const outcome = response.ok ? reply?.status : (reply?.state ?? reply?.error);
    if (FINAL.includes(outcome)) return { ...reply, outcome };
    const retryAfter = Number(response.headers.get("Retry-After")) || 0;
    if (outcome === "paused" || outcome === "scheduled") return { delay: outcome, retryAfter };
    return { delay: response.status === 429 ? "busy" : "unavailable", retryAfter };
  } catch {
    return { delay: timeout.signal.aborted ? "slow" : "offline", retryAfter: 0 };
  } finally {
    clearTimeout(timer);
  }
}

export async function deliver(url, body, reportDelay) {
  for (let wait = 1; ; wait = Math.min(wait * 2, LONGEST_WAIT_SECONDS)) {
    const reply = await post(url, body);
    if (!reply.delay) return reply;
    reportDelay(reply.delay);
    // Spread out, so that a room full of phones does not retry in step.
    const spread = 1 + crypto.getRandomValues(new Uint8Array(1))[0] / 512;
    await new Promise((resolve) => {
      endWait = resolve;
      setTimeout(resolve, Math.max(wait, reply.retryAfter) * spread * 1000);
    });
  }
}
