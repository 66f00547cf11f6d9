"""What every mechanism can say about itself. `twocoin.stats` imports this without Django."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
# If a true yes changes the chance of a report by less than this, the report says nothing.
LEAST_GAIN = 1e-9


def gettext_noop(sentence: str) -> str:
    """Mark a sentence for translators. A template translates it when it is shown."""
    return sentence


class DesignError(ValueError):
    """If each report has its own chances, `position` is that of the first faulty report."""

    def __init__(self, cause: str, position: int | None = None) -> None:
        super().__init__(cause if position is None else f"At index {position}: {cause}")
        self.cause, self.position = cause, position


class Mechanism(ABC):
    """The defaults suit a private yes/no question with coins."""

    name: str
    kind: ClassVar[str] = "private"
    # Whether the true answer is never sent, and whether results are split by the answer.
    hides_answer: ClassVar[bool] = True
    forms_groups: ClassVar[bool] = False
    # Some of a question's fields suit only some kinds. These are the ones that this kind takes.
    takes: ClassVar[tuple[str, ...]] = ("required", "method", "pictures")
    # The answer types that it can carry, and the most choices that they can have.
    types: ClassVar[tuple[str, ...]] = ("yes_no",)
    most_choices: ClassVar[int] = 2
    # Whether people give their true answer, and a throw then may replace it.
    thrown: ClassVar[bool] = False
    # Whether a report says if two answers are the same, which exports then explain.
    asks_sameness: ClassVar[bool] = False
    # Whether its two answers come in a random order.
    swaps_answers: ClassVar[bool] = False
    # Whether the interval of its share is exact, and no approximation.
    has_exact_interval: ClassVar[bool] = True
    # Whether its ε holds only while nobody knows a person's unrelated answers.
    rests_on_a_secret: ClassVar[bool] = False

    # Owners read these, in English. `noun` names it in a sentence.
    noun: ClassVar[str]
    # In results: what stands between an answer and its report, what a report of 0 and of 1 is
    # called, and the words that follow "arrived as yes".
    cover: ClassVar[str] = "the coins"
    report_names: ClassVar[tuple[str, str]] = ("no", "yes")
    arrival: ClassVar[str] = " after the coins"
    # Under an exported chart, and in the internal report's advice on how to read it.
    chart_note: ClassVar[str] = ""
    advice: ClassVar[str] = (
        "Chance covers each private answer, so for those questions quote the range: "
        "the figure is only a best guess."
    )
    # In the planner: what its cover depends on, and what is known against it. docs/guides/study.md
    # lists the studies. The field `{misreading}` says what `misread` finds.
    proviso: ClassVar[str] = ""
    drawback: ClassVar[str] = ""

    # Respondents read these, translated. `badge` stands beside a question. If it hides answers,
    # `protection` says what protects people, and `limit` says when that fails.
    badge: ClassVar[str]
    protection: ClassVar[str] = ""
    limit: ClassVar[str] = ""
    # If people do not answer yes or no: for the reports 1 and 0, a word and a label for the form.
    answers: ClassVar[tuple[tuple[int, str, str], ...]] = ()
    # Its folder in templates/mechanisms/, if it hides answers.
    guide: ClassVar[str] = ""
    # The template that asks the question. Without one, the answer type's own widget does.
    widget: ClassVar[str] = ""
    # The template that words the question, if its own text is only a part of what people read.
    prompt: ClassVar[str] = ""

    @property
    @abstractmethod
    def chances(self) -> dict[str, ArrayLike]:
        """The numbers that define it, by name."""

    @property
    @abstractmethod
    def meaning(self) -> str:
        """A sentence for analysts that says what a report means."""

    @abstractmethod
    def find_false_rates(self) -> tuple[Floats, Floats]:
        """Find the chance that a true no is reported as yes, and a true yes as no."""

    @property
    def full_noun(self) -> str:
        return self.noun

    @property
    def columns(self) -> dict[str, str]:
        """The chances that name a data file's column, because they differ from row to row."""
        return {name: value for name, value in self.chances.items() if isinstance(value, str)}

    def fill(self, chances: Mapping[str, ArrayLike]) -> "Mechanism":
        """Give each report its own `chances`. Only a data file's design can differ by report."""
        return self

    def read_chance(self, name: str) -> Floats:
        if name in self.columns:
            raise DesignError(f"{name} names a column, which only analyze_file can read.")
        values = np.asarray(self.chances[name], dtype=float)
        outside = ~((values >= 0) & (values <= 1))
        if outside.any():
            cause = f"{name} is {values[outside][0]:g}, which is no probability from 0 to 1."
            raise DesignError(cause, find_first(outside))
        return values

    @property
    def has_two_samples(self) -> bool:
        """Whether it has a second unknown beside the share, and so needs two samples."""
        return False

    @property
    def has_halves(self) -> bool:
        """Whether a random half of the people see something else. They send `[half, answer]`."""
        return False

    @property
    def half_meanings(self) -> list[str]:
        """What each half saw, for the codebook."""
        return []

    def orient(self, code: int, half: int = 0) -> int:
        """Turn a report into its stored code, or a stored code back into its report.

        A stored yes always points towards a true yes, so the statistics need no special cases.
        """
        return code

    @property
    def forces_answers(self) -> bool:
        """Whether chance tells some people what to say."""
        return True

    @property
    def has_safe_no(self) -> bool:
        """Whether people who fear chance's yes can hide behind a no."""
        return False

    @property
    def works_on_paper(self) -> bool:
        """Whether people can carry it out with no script, at most with real coins or dice."""
        return True

    @cached_property
    def odds_ratio(self) -> float:
        """The most by which one report can shift the odds on the true answer."""
        false_yes, false_no = self.find_false_rates()
        rarest = np.minimum.reduce([false_yes, false_no, 1 - false_yes, 1 - false_no])
        cover = float(np.min(rarest / np.abs(1 - false_yes - false_no)))
        return round(1 + 1 / cover, 12) if cover else math.inf

    @property
    def epsilon(self) -> float:
        return math.log(self.odds_ratio)

    def state_cover(self) -> str:
        return f"One answer shifts the odds by at most {format_odds(self.odds_ratio)} to 1."

    def misread(self, share: float, straying: float) -> float:
        """Find what a true `share` reads as, if a share of people act as `drawback` says."""
        return share

    def list_flags(self, half_column: str) -> list[str]:
        """List the flags that follow its `--design` in `twocoin analyze`."""
        return []

    def explain_column(self, choices: int) -> str:
        """Say how an exported column's answers were sent, if the survey's coins do not say it."""
        return ""

    def explain_reports(self, choices: Sequence[str]) -> list[str]:
        """Say for the codebook what each choice means, or without choices what 0 and 1 mean."""
        verb, after = ("Sent", ", after randomization") if self.hides_answer else ("Chose", "")
        if self.rests_on_a_secret:
            after = f", under {self.full_noun}"
        if choices:
            return [f"{verb} “{choice}”{after}" for choice in choices]
        return [name.strip("“”").capitalize() + after for name in self.report_names]

    def state(self, epsilon: float | None) -> str:
        """Describe the design in words, so that an analyst sees at once if it is the wrong one."""
        figures = [
            f"{name.replace('_', ' ')} "
            + (f'from column "{chance}"' if isinstance(chance, str) else format_fraction(chance))
            for name, chance in self.chances.items()
        ]
        if epsilon is not None:
            figures.append(
                f"epsilon {format_epsilon(epsilon) if epsilon < math.inf else 'unbounded'}"
            )
        return f"{self.name} ({', '.join(figures)}). {self.meaning}"

    def describe(self) -> dict[str, Any]:
        """Describe the design in JSON."""
        return {"name": self.name, "forced_yes": None, "forced_no": None, **self.chances}


def find_first(faulty: NDArray[np.bool_]) -> int | None:
    return int(np.argmax(faulty)) if faulty.ndim else None


def format_epsilon(epsilon: float) -> str:
    """Round up, so that no page claims more privacy than there is."""
    return f"{math.ceil(round(epsilon * 100, 9)) / 100:.2f}"


def format_odds(odds: float) -> str:
    """Round up as for ε, and leave out the decimals of whole odds."""
    return format_epsilon(odds).rstrip("0").removesuffix(".")


def format_fraction(chance: Any) -> str:
    """Write a chance as a simple fraction if it is one, and otherwise as a decimal."""
    fraction = Fraction(float(chance)).limit_denominator(100)
    return str(fraction) if math.isclose(fraction, chance) else f"{float(chance):g}"
