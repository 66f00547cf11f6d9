"""Whether a gap or a change is good news. Every colour, mark and sentence asks here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReportVerdict:
    """`tone` names its colour."""

    word: str
    mark: str
    tone: str


BETTER = ReportVerdict("better", "▲", "better")
WORSE = ReportVerdict("worse", "▼", "worse")
HIGHER = ReportVerdict("higher", "↑", "neutral")
LOWER = ReportVerdict("lower", "↓", "neutral")


def judge(higher: bool, direction: int) -> ReportVerdict:
    """`direction` is 1 if higher is better, −1 if it is worse, and 0 if nobody has said which."""
    if not direction:
        return HIGHER if higher else LOWER
    return BETTER if higher == (direction > 0) else WORSE
