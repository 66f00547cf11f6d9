"""A holdout's held half leaves only through Thresholdout, within its budget."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import datetime

from django.utils import timezone

from analytics.disclosure.entry import Disclosure, check_final
from analytics.models import Check, JobState
from analytics.models.holdout import Holdout
from analytics.stats import thresholdout
from analytics.stats.thresholdout import Sampler
from surveys.errors import Refused
from surveys.locks import survey_transaction
from surveys.models import Survey


@dataclass(frozen=True)
class HoldoutStatus:
    """Each check that the holdout contradicts spends one unit of `budget`."""

    budget: int
    spent: int
    ended_at: datetime | None

    @property
    def left(self) -> int:
        return self.budget - self.spent

    def check_usable(self) -> None:
        if self.ended_at:
            raise Refused("holdout_ended", "The holdout has ended, so it can check nothing more.")
        if not self.left:
            raise Refused(
                "budget_spent",
                f"The holdout has contradicted {self.budget} findings, which spends its budget. "
                "More checks would give it away.",
            )


def read_holdout(survey: Survey) -> HoldoutStatus:
    survey.policy.check_keeps_rows("holdout")
    if not survey.holdout:
        raise Refused("no_holdout", "This survey has no holdout. One is chosen before opening.")
    check_final(survey)
    return HoldoutStatus(**Holdout.objects.values("budget", "spent", "ended_at").get(survey=survey))


def answer_check(
    check: Check,
    measure: Callable[[Disclosure, Disclosure], thresholdout.SplitFigure],
    draw_noise: Sampler,
) -> None:
    """Store Thresholdout's answer about the figure that `measure` takes from the two halves."""
    survey = check.survey
    read_holdout(survey).check_usable()
    figures = measure(Disclosure(survey, "exploration"), Disclosure(survey, "held"))
    # The draw, its answer and its cost are one transaction: a killed worker has revealed nothing,
    # and parallel checks take turns at the budget.
    with survey_transaction(survey.pk):
        unanswered = Check.objects.filter(pk=check.pk, state=JobState.PENDING)
        if not unanswered.exists():
            return
        read_holdout(survey).check_usable()
        holdout = Holdout.objects.only("threshold", "spent").get(survey=survey)
        answer, holdout.threshold = thresholdout.check_finding(
            figures, holdout.threshold, draw_noise
        )
        holdout.spent += not answer.agrees
        holdout.save(update_fields=["threshold", "spent"])
        result = {"exploration_estimate": figures.exploration, **asdict(answer)}
        unanswered.update(state=JobState.DONE, result=result)


def load_sampler() -> Sampler:
    import opendp.prelude as dp  # Large, and most workers never need it.

    dp.enable_features("contrib")
    space = dp.atom_domain(T=float, nan=False), dp.absolute_distance(T=float)
    return lambda scale: float(dp.m.make_laplace(*space, scale=scale)(0.0))


def erase_halves(survey: Survey) -> bool:
    """End the holdout, which opens everyone's responses. Return False if it had already ended."""
    if read_holdout(survey).ended_at:
        return False
    Holdout.objects.filter(survey=survey).update(
        ended_at=timezone.now(),
        threshold=None,
        exploration=b"",
        held=b"",
        exploration_totals=None,
        held_totals=None,
    )
    return True
