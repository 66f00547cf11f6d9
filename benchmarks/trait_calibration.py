"""How often the intervals of "how many" and of "always no" miss. All should be at most 5%.

Run from the project's root: python -m benchmarks.trait_calibration [SURVEYS]
"""

import sys
from collections.abc import Iterable

from tests.stats.traits.trait_simulations import measure_always_no, measure_how_many

CASES = [(share, n) for n in (400, 4000) for share in (0.02, 0.1, 0.5)]


def print_row(name: str, rates: Iterable[float]) -> None:
    print(f"| {name} |", " | ".join(f"{rate:.1%}" for rate in rates), "|", flush=True)


def print_error_rates(surveys: int) -> None:
    print("| Method |", " | ".join(f"{share:.0%} of {n:,}" for share, n in CASES), "|")
    print("|---|" + "--:|" * len(CASES))
    columns = [measure_always_no(*case, surveys, assumed=0.2) for case in CASES]
    for place, name in enumerate(("20% lie", "20% ignore their coins")):
        print_row(name, (column[place] for column in columns))
    for questions, together in ((3, False), (3, True), (6, False)):
        name = f"{questions} traits, {'all or none' if together else 'independent'}"
        columns = [measure_how_many(*case, surveys, questions, together) for case in CASES]
        print_row(f"{name}: at least one", (column[0] for column in columns))
        print_row(f"{name}: worst interval", (max(column) for column in columns))


if __name__ == "__main__":
    print_error_rates(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
