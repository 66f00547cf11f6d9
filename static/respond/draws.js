// What chance decides for one person: their halves, their random questions and the order of two
// answers. It is kept until they send, since whoever saw both lists would know the sensitive item.

const { memory, database } = document.body.dataset;
// A preview has no key, so it keeps nothing.
const key = (memory ?? database) && `${memory ?? database}:drawn`;
// Where storage is blocked or full, the tab's name keeps the draws. Unlike the tab's history, it
// has only one copy to erase. Its first word may be an experiment's arm. See draw.js.
const MARK = ` ${key}=`;

// Returns an index into `weights`, drawn from four random bytes.
export function drawPlace(weights, source) {
  const [number] = source.getRandomValues(new Uint32Array(1));
  let left = ((number + 0.5) / 2 ** 32) * weights.reduce((sum, weight) => sum + weight);
  return weights.findIndex((weight) => (left -= weight) < 0);
}

function readStorage() {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function recall() {
  try {
    return new Map(key && JSON.parse(readStorage() ?? window.name.split(MARK)[1]));
  } catch {
    return new Map();
  }
}

export function forgetDraws() {
  [window.name] = window.name.split(MARK);
  if (readStorage()) localStorage.removeItem(key);
}

function remember(draws) {
  const text = JSON.stringify([...draws]);
  try {
    localStorage.setItem(key, text);
  } catch {
    window.name = window.name.split(MARK)[0] + MARK + text;
  }
}

// `wanted` has a name and its weights for each draw. Whatever was drawn before stays.
export function makeDraws(wanted) {
  const earlier = recall();
  const isValid = (place, weights) => Number.isInteger(place) && place in weights;
  const draws = new Map(wanted.map(([name, weights]) => [name, isValid(earlier.get(name), weights) ? earlier.get(name) : drawPlace(weights, crypto)]));
  if (key && draws.size) remember(draws);
  return draws;
}
