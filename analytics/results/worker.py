"""A worker's side of the results: from a survey's totals to the figures that it stores."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db import transaction

from analytics.disclosure.entry import Disclosure
from analytics.disclosure.totals import Cell, GroupTotals, Totals
from analytics.jobs import run_job, to_stored
from analytics.models import GroupEstimates, JobState, Result
from analytics.results.always_no_check import run_checks
from analytics.results.groups import (
    GroupFigures,
    StoredGroup,
    StoredGroups,
    check_size,
    count_rows,
)
from analytics.results.overall import StoredOverall
from analytics.results.question_estimates import Estimator, estimate_question
from analytics.results.score_estimates import Score, estimate_scores, prepare_scores
from analytics.results.standouts import find_standouts
from analytics.stats.comparisons.pooling import pool_counts
from surveys.definition.outcomes import needs_yes
from surveys.definition.policies import Policy
from surveys.definition.questionnaire import Questionnaire
from surveys.definition.questions import Question
from surveys.models import Survey


def store_results(survey: Survey, counted: int, cells: Mapping[str, Cell], closing: bool) -> None:
    disclosure = Disclosure.to_explore(survey) if closing else None
    figures = to_stored(estimate_overall(survey.get_questions(), cells, counted, disclosure))
    with transaction.atomic():
        Result.objects.get_or_create(survey=survey)
        # A slow worker must not put older results over newer ones.
        older = Result.objects.filter(survey=survey, counted__lte=counted, closing=False)
        older.update(counted=counted, closing=closing, **figures)


def estimate_overall(
    questions: Questionnaire,
    cells: Mapping[str, Cell],
    people: int,
    disclosure: Disclosure | None = None,
    tested: bool = True,
) -> StoredOverall:
    """Estimate everyone's figures. The scores use any rows that `disclosure` has."""
    shares = {
        key: estimate_question(questions.by_key[key], cell, people, tested=tested)
        for key, cell in cells.items()
    }
    scores = prepare_scores(questions, disclosure)
    counts = {score.name: score.count(cells, people, score.spread) for score in scores}
    return StoredOverall(shares, estimate_scores(counts))


def run_group_estimates(job_id: int) -> None:
    """Store a survey's results by group. This is safe to repeat, to run twice and to kill."""
    jobs = GroupEstimates.objects.filter(pk=job_id)

    def work(job: GroupEstimates) -> None:
        survey, disclosure = job.survey, Disclosure.to_explore(job.survey)
        if disclosure.sample != job.key:  # The holdout has ended since.
            jobs.delete()
            return
        questions, totals = survey.get_questions(), disclosure.totals
        if survey.policy.list_row_questions(questions) and not survey.expired:
            checks = to_stored(run_checks(disclosure))
            jobs.update(row_counts=count_rows(disclosure.rows), always_no=checks)
        # A job that is run again keeps its figures, since the rows behind them may be gone.
        figures = (
            job.result or estimate_groups(questions, survey.policy, totals, disclosure).to_json()
        )
        jobs.update(state=JobState.DONE, error="", result=figures | {"sample": job.key})

    run_job(jobs, work)


def estimate_groups(
    questions: Questionnaire, policy: Policy, totals: Totals, disclosure: Disclosure | None = None
) -> StoredGroups:
    """Estimate every group's figures. The scores use any rows that `disclosure` has."""
    check_size(questions, policy, sum(map(len, totals.tables.values())))
    outcomes, scores = questions.outcomes, prepare_scores(questions, disclosure)
    tables = [
        (by, _estimate_table(outcomes, scores, by, groups)) for by, groups in totals.tables.items()
    ]
    standouts = find_standouts(outcomes, totals, scores)
    return StoredGroups(totals.n, policy.min_group, tables, standouts)


def _estimate_table(
    outcomes: Sequence[Question], scores: Sequence[Score], by: str, groups: Sequence[GroupTotals]
) -> list[StoredGroup]:
    columns = {question.key: _estimate_column(question, groups) for question in outcomes}
    return [
        StoredGroup(
            group.label,
            group.choices,
            group.other,
            group.n,
            group.incomplete,
            questions={key: column[place] for key, column in columns.items() if place in column},
            scores=estimate_scores({score.name: score.count_group(by, group) for score in scores}),
        )
        for place, group in enumerate(groups)
    ]


def _estimate_column(question: Question, groups: Sequence[GroupTotals]) -> dict[int, GroupFigures]:
    """Estimate one question in each group that may show it, under the group's place."""
    estimator = Estimator.make(question)
    column = {
        place: GroupFigures(**vars(estimator.estimate(cell, group.n)))
        for place, group in enumerate(groups)
        if (cell := group.cells.get(question.key))
    }
    if question.private and not needs_yes(question):
        outcome = estimator.outcome
        counts = [count for place in column if (count := groups[place].count_yes(outcome))]
        for place, share in zip(column, pool_counts(counts, outcome.design), strict=True):
            column[place] = replace(column[place], pooled_estimate=share)
    return column
