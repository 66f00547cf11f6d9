"""What a rehearsal finds. Shares, margins and gaps are fractions."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Precision:
    """`interval` is the mean of the intervals to expect, and `margin` is half of its width.

    `gap` is the least true difference from everyone else at which a group would stand out in four
    surveys of five. It is None if no difference is enough, and for everyone together.
    `from_noise` is the part of the margin that the noise on totals adds.
    """

    margin: float
    interval: list[float]
    gap: float | None
    from_noise: float = 0


@dataclass(frozen=True)
class GroupOutlook:
    """What to expect of one group, including the number of its `responses`.

    It has its own column in a share `shown` of surveys, with `n` people on average. `private` and
    `direct` are for a question of that kind, if the group would have figures for one.
    """

    label: str
    responses: float
    shown: float
    n: float | None
    private: Precision | None
    direct: Precision | None

    @property
    def precision(self) -> Precision | None:
        return self.private or self.direct


@dataclass(frozen=True)
class TableOutlook:
    """`hidden` is the share of responses whose answer goes into "Other or not stated"."""

    by: str
    text: str
    hidden: float
    groups: list[GroupOutlook]


@dataclass(frozen=True)
class ScoreOutlook:
    """What to expect of a score, overall and in a middle-sized group. `questions` is a count."""

    name: str
    kind: str
    questions: int
    everyone: Precision | None
    middle_group: Precision | None


@dataclass(frozen=True)
class QuestionOutlook:
    """What to expect of a list, or a question with a method or condition. `asked` is a count."""

    key: str
    text: str
    method: str
    asked: int
    everyone: Precision | None
    middle_group: Precision | None


@dataclass(frozen=True)
class Chances:
    """The share of surveys in which so many private questions, with this total ε, find a group.

    `unadjusted` is for a 5% test of that group alone. `marked` allows for all the report's tests.
    """

    questions: int
    epsilon: float
    unadjusted: float
    marked: float


@dataclass(frozen=True)
class ProblemOutlook:
    """Finding that a `share` of one group has a problem, against a `usual` share elsewhere.

    `several` is for the draft's `score`, or without one for a score that it could have.
    """

    by: str
    group: str
    share: float
    usual: float
    score: str | None
    one: Chances
    several: Chances


@dataclass(frozen=True)
class Outlook:
    """What to expect, averaged over the simulated surveys. `private` and `direct` are overall."""

    simulated_surveys: int
    private: Precision | None
    direct: Precision | None
    tables: list[TableOutlook]
    scores: list[ScoreOutlook] = field(default_factory=list)
    problem: ProblemOutlook | None = None
    questions: list[QuestionOutlook] = field(default_factory=list)

    @property
    def precision(self) -> Precision | None:
        return self.private or self.direct

    def list_shown(self) -> list[tuple[TableOutlook, GroupOutlook]]:
        """List the groups that have figures more often than not, smallest first."""
        shown = [(t, g) for t in self.tables for g in t.groups if g.shown >= 0.5 and g.precision]
        return sorted(shown, key=lambda pair: pair[1].responses)

    def find_middle_group(self, by: str = "") -> tuple[TableOutlook, GroupOutlook] | None:
        """Find the shown group of median size, among all tables or in the table `by`."""
        shown = [pair for pair in self.list_shown() if by in ("", pair[0].by)]
        return shown[(len(shown) - 1) // 2] if shown else None

    def find_group(self, by: str, label: str) -> GroupOutlook:
        return next(g for t in self.tables if t.by == by for g in t.groups if g.label == label)


@dataclass(frozen=True)
class RehearsalVerdict:
    """`warning` says that results by group would disappoint."""

    headline: str
    sentences: list[str]
    warning: bool


@dataclass(frozen=True)
class Remedy:
    """`changes` can be sent to the survey as they are. If empty, the owner must edit it."""

    name: str
    title: str
    gain: str
    cost: str
    changes: dict[str, Any]
