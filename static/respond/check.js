// Run the randomizer many times on a true yes and on a true no, and show how often it sends yes.

import { randomize } from "./randomizer.js";

const RUNS = 10000;
const { design } = document.body.dataset;
const percent = new Intl.NumberFormat(`${document.documentElement.lang}-u-nu-latn`, {
  style: "percent",
  minimumFractionDigits: 1,
});

function run() {
  for (const row of document.querySelectorAll("[data-truth]")) {
    let yes = 0;
    for (let count = 0; count < RUNS; count++) yes += randomize(design, Number(row.dataset.truth), crypto);
    row.querySelector(".share").textContent = percent.format(yes / RUNS);
    row.querySelector(".bar span").style.width = `${(100 * yes) / RUNS}%`;
  }
}

const button = document.getElementById("run");
button.onclick = run;
button.disabled = !globalThis.crypto?.getRandomValues;

// The tab that opened this one holds the invitation and the answers chosen so far.
document.getElementById("back").onclick = () => {
  if (opener && !opener.closed) close();
};
