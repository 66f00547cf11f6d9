// Twocoin's randomizer turns your true answer into the one that is sent.
// An answer is 1 for yes or 0 for no. `source` is the browser's `crypto`.

const YES = 1, NO = 0;
const TAILS = 1, HEADS = 2;

// For each design: the sides of what it throws, and what it then sends.
const DESIGNS = {
  "two-coin": {
    sides: [2, 2],
    decide([first, second], truth) {
      if (first === TAILS) return truth;
      return second === HEADS ? YES : NO;
    },
  },
  "die": {
    sides: [6],
    decide([die], truth) {
      if (die === 6) return YES;
      if (die === 1) return NO;
      return truth;
    },
  },
  "three-coin": {
    sides: [2, 2, 2],
    decide(coins, truth) {
      if (coins.every((coin) => coin === HEADS)) return YES;
      if (coins.every((coin) => coin === TAILS)) return NO;
      return truth;
    },
  },
};

// A number from 1 to `sides`. Six sides cannot share a byte's 256 values
// evenly, so the values left over are drawn again.
function roll(sides, source) {
  const byte = new Uint8Array(1);
  do source.getRandomValues(byte);
  while (byte[0] >= 256 - (256 % sides));
  return 1 + (byte[0] % sides);
}

// The throw is never told the answer, so it cannot depend on it.
export function toss(design, source) {
  return DESIGNS[design].sides.map((sides) => roll(sides, source));
}

export function decide(design, faces, truth) {
  return DESIGNS[design].decide(faces, truth);
}

// Only the answer to send comes out. How the coins fell is forgotten.
export function randomize(design, truth, source) {
  return decide(design, toss(design, source), truth);
}
