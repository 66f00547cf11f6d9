"""What the noise on totals costs, in words for owners."""

from analytics.stats.planning import find_margin
from surveys.definition.mechanisms import DIRECT, Design

_EXAMPLE_SIZES = (10, 30, 100)
FROM_RANGES = (
    "Only the counts in these ranges were kept, so the mean and the median are approximate, and "
    "the interval allows for any place within a range."
)


def state_noise(sigma: float) -> str:
    return (
        f"To cover each person's answer, every count was moved at random, typically by about "
        f"{max(sigma, 1):.0f}. The intervals and tests allow for that."
    )


def state_added_margin(share: float, n: int, design: Design, noise: float) -> str:
    """Say what noise adds to a margin. `noise` is its standard deviation in yes − share × n."""
    added = find_margin(share, n, design, noise=noise) - find_margin(share, n, design)
    points = f"{100 * added:.1f} points" if added >= 0.0005 else "under 0.1 points"
    return f"The noise adds {points} to the share's margin."


def state_margins_by_size(sigma: float, design: Design = DIRECT) -> str:
    """Say how noise widens the margin of a share near 50%, where the margin is widest."""

    def compare(n: int) -> str:
        plain, noisy = (find_margin(0.5, n, design, noise=each) for each in (0, sigma / 2**0.5))
        return f"from ±{100 * plain:.1f} to ±{100 * noisy:.1f} points for {n} people"

    *first, last = map(compare, _EXAMPLE_SIZES)
    kind = "direct" if design == DIRECT else "private"
    return f"The noise widens a {kind} question's margin {', '.join(first)}, and {last}."
