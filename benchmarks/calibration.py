"""How often each interval misses and each test raises a false alarm. All should be at most 5%.

Run from the project's root: python -m benchmarks.calibration [SURVEYS] [--only NAME] [--size N]
"""

import argparse
from functools import partial

import numpy as np

from analytics.stats.thresholdout import SplitFigure, check_finding
from surveys.definition.mechanisms import TWO_COIN
from tests.stats.shares.row_simulations import SIMULATIONS as DESIGN_SIMULATIONS
from tests.stats.simulations import SHARES, SIMULATIONS, measure_errors, measure_pooling

SIZES = [400, 4000]
TABLES = {"surveys": SIMULATIONS, "designs": DESIGN_SIMULATIONS}


def print_error_rates(table: str, surveys: int, sizes: list[int]) -> None:
    cases = [(share, n) for n in sizes for share in SHARES]
    print("| Method |", " | ".join(f"{share:.0%} of {n:,}" for share, n in cases), "|")
    print("|---|" + "--:|" * len(cases))
    for simulation in TABLES[table]:
        columns = [measure_errors(simulation, *case, TWO_COIN, surveys) for case in cases]
        for name in columns[-1]:
            cells = [
                f"{rate:.1%}" + (f" ({given / surveys:.0%})" if given < 0.95 * surveys else "")
                for rate, given in (column[name] for column in columns)
            ]
            print(f"| {name} |", " | ".join(cells), "|", flush=True)


def print_pooling(surveys: int) -> None:
    """Root-mean-square errors in points, and the mean guess for the group of 36."""
    for fourth in (0.1, 0.4):
        both = measure_pooling([0.1, 0.1, 0.1, fourth, 0.1, 0.1, 0.1], surveys)
        for name, errors in zip(("Pooled", "Unpooled"), both, strict=True):
            error, guess = 100 * np.mean(errors**2) ** 0.5, fourth + errors[:, 3].mean()
            print(f"{name}, one group at {fourth:.0%}: error {error:.1f}, that group {guess:.0%}")


def print_agreement(checks: int) -> None:
    random = np.random.default_rng(0)
    errors = {
        "An honest finding": random.normal(size=checks),
        "A fluke of 2.5": np.full(checks, 2.5),
    }
    for name, explored in errors.items():
        findings = [
            SplitFigure(error / 100, random.normal() / 100, 1 / 100, -1) for error in explored
        ]
        answers = [check_finding(f, None, partial(random.laplace, 0))[0] for f in findings]
        print(f"{name} stands in {np.mean([answer.agrees for answer in answers]):.0%} of checks")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("surveys", type=int, nargs="?", default=1000)
    parser.add_argument("--only", choices=TABLES, help="print this table alone")
    parser.add_argument("--size", type=int, help="respondents in each survey")
    options = parser.parse_args()
    for table in [options.only] if options.only else TABLES:
        print_error_rates(table, options.surveys, [options.size] if options.size else SIZES)
    if not options.only:
        print_pooling(options.surveys)
        print_agreement(options.surveys * 10)
