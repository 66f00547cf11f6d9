"""Each shared question's share in each arm, and the differences, as a worker has stored them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from msgspec import convert

from analytics.models import StoredComparison
from analytics.results.groups import WAIT_SECONDS
from analytics.results.overall import Results, read_results
from analytics.stats.evidence import CONFIDENCE
from analytics.stats.results import Estimate
from surveys.definition.outcomes import needs_yes
from surveys.definition.questions import find_kind
from surveys.experiments.arms import read_arms
from surveys.experiments.shared_questions import SharedQuestion, match_questions
from surveys.heartbeat import wait_for_worker
from surveys.models import Arm, Experiment

CAVEAT = (
    "More admissions are not proof of more truth. People who misread the instructions or answer "
    "at random can raise a share too, and the arms may differ in who gave up or skipped. Only a "
    "check against known facts shows which arm is closer to the truth."
)


@dataclass(frozen=True)
class ArmSummary:
    """`asks_with` puts the arm's `design` into words, and `chance` is that of being drawn."""

    arm: str
    survey: str
    title: str
    design: str
    asks_with: str
    weight: int
    chance: float
    received: int


@dataclass(frozen=True)
class ArmShare(Estimate):
    """One arm's share. Its figures are None for as long as the arm's own results withhold them."""

    arm: str
    kind: str
    n: int | None = None
    yes: int | None = None
    warnings: list[str] = field(default_factory=list)
    noise: float = 0
    # Arms are compared by their clipped estimates, so the unbiased one is no field of theirs.
    unbiased_estimate: ClassVar[None] = None  # type: ignore[misc]

    @property
    def hides_answer(self) -> bool:
        return find_kind(self.kind).hides_answer


@dataclass
class ArmDifference:
    """The share in `arm` minus that in `reference`.

    Until every response is counted there are no p-values, and `anytime_interval` is the one to
    read.
    """

    arm: str
    reference: str
    estimate: float
    standard_error: float
    interval: Sequence[float]
    anytime_interval: Sequence[float] | None
    p_value: float | None
    adjusted_p_value: float | None = None


@dataclass
class ComparedShare:
    """`yes` holds a scale's favourable choices, or the one choice that this entry is about."""

    key: str
    text: str
    yes: list[str]
    shares: list[ArmShare]
    differences: list[ArmDifference]
    warnings: list[str]

    @property
    def randomized(self) -> bool:
        return any(share.hides_answer for share in self.shares)


@dataclass(frozen=True)
class ExperimentResults:
    experiment: str
    state: str
    final: bool
    confidence: float
    arms: list[ArmSummary]
    questions: list[ComparedShare]
    left_out: list[str]
    warnings: list[str]
    caveat: str = CAVEAT


def read_comparison(experiment: Experiment) -> ExperimentResults:
    """Read the stored comparison. Until there is one, the questions come without figures."""
    arms = read_arms(experiment)
    stored = StoredComparison.objects.filter(experiment=experiment).first()
    results = [read_results(arm.survey) for arm in arms]
    final = bool(stored and stored.closing) and all(each.final for each in results)
    shared, left_out = match_questions(arms)
    warnings = {
        "responses_before_draw": experiment.had_responses,
        "arm_deleted": experiment.lost_arm,
        "responses_imported": any(each.imported for each in results),
        "uneven_arms": final and stored and stored.uneven,
    }
    return ExperimentResults(
        experiment=experiment.slug,
        state=results[0].state,
        final=final,
        confidence=CONFIDENCE,
        arms=list(map(_summarize, arms, results)),
        questions=convert(stored.questions, list[ComparedShare])
        if stored
        else list_entries(shared),
        left_out=left_out,
        warnings=[code for code, applies in warnings.items() if applies],
    )


def await_comparison(experiment: Experiment) -> ExperimentResults:
    """Wait briefly for a worker, so that a program gets the comparison once the arms are final."""
    arms = experiment.arms
    done = StoredComparison.objects.filter(experiment=experiment, closing=True)
    wait_for_worker(
        lambda: done.exists() or arms.filter(survey__final=False).exists() or not arms.exists(),
        WAIT_SECONDS,
    )
    return read_comparison(experiment)


def list_entries(shared: Sequence[SharedQuestion]) -> list[ComparedShare]:
    """List what is compared, without figures. Each unordered choice gets an entry of its own."""
    entries = []
    for each in shared:
        first = next(iter(each.asked.values()))
        found = {"wording_differs": each.reworded, "conditions_differ": each.asks_other_people}
        sets = [[choice] for choice in first.choices] if needs_yes(first) else []
        entries += [
            ComparedShare(
                key=each.key,
                text=first.text,
                yes=yes,
                shares=[ArmShare(letter, q.kind) for letter, q in each.asked.items()],
                differences=[],
                warnings=[code for code, applies in found.items() if applies],
            )
            for yes in sets or [list(first.answer_type.favourable)]
        ]
    return entries


def _summarize(arm: Arm, results: Results) -> ArmSummary:
    return ArmSummary(
        arm=arm.letter,
        survey=arm.survey.slug,
        title=arm.survey.title,
        design=arm.protection.name,
        asks_with=arm.protection.noun,
        weight=arm.weight,
        chance=arm.chance,
        received=results.received,
    )
