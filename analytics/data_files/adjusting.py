"""Adjusts a file's p-values. All its tests of one kind form a family."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from analytics.stats.evidence import adjust_p_values
from analytics.stats.results import (
    Association,
    Breakdown,
    FamilyTest,
    Regression,
)


def adjust_breakdowns(breakdowns: Sequence[Breakdown]) -> list[Breakdown]:
    overall = adjust_tests([breakdown.test for breakdown in breakdowns])
    pairwise = adjust_tests([d.test for breakdown in breakdowns for d in breakdown.differences])
    return [
        replace(
            breakdown,
            test=next(overall),
            differences=tuple(
                replace(difference, test=next(pairwise) or difference.test)
                for difference in breakdown.differences
            ),
        )
        for breakdown in breakdowns
    ]


def adjust_regressions(regressions: Sequence[Regression]) -> list[Regression]:
    tests = adjust_tests(
        [effect.test for regression in regressions for effect in regression.effects]
    )
    return [
        replace(fit, effects=tuple(replace(effect, test=next(tests)) for effect in fit.effects))
        for fit in regressions
    ]


def adjust_associations(associations: Sequence[Association]) -> list[Association]:
    tests = adjust_tests([association.test for association in associations])
    return [replace(association, test=next(tests)) for association in associations]


def adjust_tests(tests: Sequence[FamilyTest | None]) -> Iterator[FamilyTest | None]:
    adjusted = adjust_p_values([test.p_value if test else None for test in tests])
    for test, p_value in zip(tests, adjusted, strict=True):
        if test is None or p_value is None:
            yield None
        else:
            yield replace(test, adjusted_p_value=p_value)
