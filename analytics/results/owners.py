"""What only owners see of the overall results: who answered, and the check for always saying no."""

from dataclasses import dataclass, field
from typing import Self

from analytics.disclosure.entry import Disclosure, has_totals
from analytics.results.always_no_check import AlwaysNoCheck, read_checks
from analytics.results.groups import wait_for_groups
from analytics.results.overall import Results
from surveys.models import Survey


@dataclass(frozen=True)
class BackgroundCount:
    label: str
    count: int


@dataclass(frozen=True)
class BackgroundResult:
    """`n` answers are shown. `not_shown` more people skipped it, or gave a choice that too few did.

    Such a choice has a count of 0. While a holdout lasts, `sample` is the exploration half.
    `not_asked` more were not shown the question, because of its condition.
    """

    key: str
    text: str
    sample: str
    n: int
    not_shown: int
    choices: list[BackgroundCount]
    not_asked: int = 0


def read_background(survey: Survey) -> list[BackgroundResult]:
    """Count who answered. The list is empty until the survey is final, or if too few did."""
    questions = survey.get_questions().grouping
    if not (survey.final and questions):
        return []
    if not has_totals(survey):  # A worker is about to draw them, with the results by group.
        wait_for_groups(survey)
    disclosure, results = Disclosure.to_explore(survey), []
    totals = disclosure.totals
    for question in questions if totals.n else ():
        sizes = {group.label: group.n for group in totals.tables[question.key] if not group.other}
        not_asked = totals.not_asked.get(question.key, 0)
        results.append(
            BackgroundResult(
                key=question.key,
                text=question.text,
                sample=disclosure.sample.value,
                n=sum(sizes.values()),
                not_shown=totals.n - sum(sizes.values()) - not_asked,
                not_asked=not_asked,
                choices=[BackgroundCount(each, sizes.get(each, 0)) for each in question.choices],
            )
        )
    return results


@dataclass(frozen=True)
class OwnersResults(Results):
    background: list[BackgroundResult] = field(default_factory=list)
    always_no_checks: list[AlwaysNoCheck] | None = None

    @classmethod
    def complete(cls, survey: Survey, results: Results) -> Self:
        survey.final = results.final  # It may have become final since it was loaded.
        background, checks = read_background(survey), read_checks(survey)
        return cls(**vars(results), background=background, always_no_checks=checks)
