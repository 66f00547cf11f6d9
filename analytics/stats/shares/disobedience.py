"""What becomes of a share if some people do not follow the instructions.

Each way of not following them only makes another design, under which the share is estimated again:

- Liars have the trait and answer no, and their coins still run.
- Ignorers send no whatever the coins say. They are taken to have the trait as often as the others.
- Random answerers pick either answer, and also have the trait as often as the others. No test can
  find them, since their reports fit some share in both halves of an extended crosswise.

These numbers of people are assumed. `traits/always_no.py` estimates one from several questions.
"""

from analytics.stats.rates import to_rate, to_share
from surveys.definition.mechanisms import Design

# The shares of random answerers for which results are worked out.
ASSUMED = (0.05, 0.1, 0.2)


def allow_for_lying(design: Design, liars: float) -> Design:
    """Find the design that results if this share of those who have the trait lie."""
    return Design(design.forced_yes, design.forced_no + design.truthful * liars)


def allow_for_ignoring(design: Design, ignorers: float) -> Design:
    """Find the design that results if this share of everyone always send no."""
    return Design(design.forced_yes * (1 - ignorers), design.forced_no * (1 - ignorers) + ignorers)


def allow_for_random_answers(design: Design, people: float) -> Design:
    """Find the design that results if this share of everyone answer at random."""
    kept = 1 - people
    return Design(kept * design.forced_yes + people / 2, kept * design.forced_no + people / 2)


def find_liars_needed(rate: float, design: Design, share: float) -> float | None:
    """Find the share of liars that would raise the estimate to `share`.

    An estimate of 0 stays 0 however many lie, so that gives None.
    """
    admitted = to_share(rate, design)
    return max(1 - admitted / share, 0.0) if admitted > 0 else None


def find_ignorers_needed(rate: float, design: Design, share: float) -> float | None:
    return max(1 - rate / to_rate(share, design), 0.0) if rate > 0 else None
