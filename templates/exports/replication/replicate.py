"""Recompute the survey's estimates from its randomized rows. Needs nothing but Python.

python replicate.py        each private question, checked against results.csv
python replicate.py KEY    the same for each choice of the background question KEY
"""

import csv
import math
import sys
from collections import Counter
from pathlib import Path

ROWS = "rows-randomized-do-not-average.csv"
FIGURES = ["n", "yes", "unbiased_estimate", "estimate", "standard_error"]
FIGURES += ["interval_low", "interval_high"]


def read(name):
    with Path(__file__).with_name(name).open(encoding="utf-8-sig", newline="") as file:
        yield from csv.DictReader(file)


def clip(value, low=0.0, high=1.0):
    return min(max(value, low), high)


def find_highest_rate(yes, n, low, high, alpha):
    """The highest rate of yes reports that the exact likelihood-ratio test accepts."""
    if yes >= n * high:
        return high

    def log_likelihood(count, rate):
        return count * math.log(rate) + (n - count) * math.log1p(-rate)

    def accepts(rate, rivals):
        chances = (math.exp(ways + log_likelihood(count, rate)) for count, ways in rivals)
        return sum(chances) < 1 - alpha

    # As the rate rises, the counts above `yes` come to fit better than it, one by one.
    fitted, first = clip(yes / n, low, high), max(yes, math.floor(n * low))
    best, edges, rivals = log_likelihood(yes, fitted), [fitted], []
    for count in range(first + 1, n + 1):
        if best - log_likelihood(yes, edges[-1]) > math.log(2 / alpha):
            break  # By Chernoff's bound, no higher rate is accepted.
        slope = (log_likelihood(count, clip(count / n, low, high)) - best) / (count - yes)
        edges.append(clip(1 / (1 + math.exp(-slope)), fitted, high))
    else:
        edges.append(high)
    for count in range(yes + 1, first + len(edges) - 1):
        ways = math.lgamma(n + 1) - math.lgamma(count + 1) - math.lgamma(n - count + 1)
        rivals.append((count, ways))
    while not (accepts(edges[-1], rivals) or accepts(edges[-2], rivals)):
        del edges[-1], rivals[-1]
    inside, outside = edges[-2:]
    if accepts(outside, rivals):
        return outside
    for _ in range(50):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if accepts(middle, rivals) else (inside, middle)
    return inside


def estimate(yes, n, design):
    """The figures for `yes` yes reports among `n`."""
    forced_yes, forced_no = float(design["forced_yes"]), float(design["forced_no"])
    truthful, alpha = 1 - forced_yes - forced_no, 1 - float(design["confidence"])
    unbiased = (yes / n - forced_yes) / truthful
    rate = clip(yes / n, forced_yes, 1 - forced_no)
    error = math.sqrt(rate * (1 - rate) / n) / truthful
    lowest = 1 - find_highest_rate(n - yes, n, forced_no, 1 - forced_yes, alpha)
    highest = find_highest_rate(yes, n, forced_yes, 1 - forced_no, alpha)
    ends = [clip((end - forced_yes) / truthful) for end in (lowest, highest)]
    return [n, yes, unbiased, clip(unbiased), error, *ends]


def main(by=None):
    (design,) = read("design.csv")
    results, groups = list(read("results.csv")), [""]
    if by:
        entries = [row for row in read("codebook.csv") if row["kind"] == "background"]
        groups = [row["value"] for row in entries if row["key"] == by and row["value"]]
        if not groups:
            sys.exit(f"codebook.csv has no background question with the key {by}.")
    reports = Counter()
    for row in read(ROWS):
        reports.update((r["key"], row[by] if by else "", row[r["key"]]) for r in results)

    sys.stdout.reconfigure(encoding="utf-8")
    table, differing = csv.writer(sys.stdout, lineterminator="\n"), []
    table.writerow(["key", "group", *FIGURES])
    for result in results:
        key = result["key"]
        for group in groups:
            yes = reports[key, group, "1"]
            n = reports[key, group, "0"] + yes
            figures = estimate(yes, n, design) if n else [0] * len(FIGURES)
            if n:
                table.writerow([key, group, *(round(figure, 6) for figure in figures)])
        stated = [float(result[name] or 0) for name in FIGURES]
        if not by and math.dist(figures, stated) > 1e-6:
            differing.append(key)
    if differing:
        sys.exit(f"These differ from results.csv: {', '.join(differing)}")
    if not by:
        print("These figures match results.csv.", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:2])
