"""A worker's side of the results by group: from a survey's totals to the figures that it stores."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from analytics.disclosure.entry import Disclosure
from analytics.disclosure.totals import GroupTotals, Totals
from analytics.jobs import run_job
from analytics.models import GroupEstimates, JobState
from analytics.results.always_no_check import run_checks
from analytics.results.groups import check_size, count_rows
from analytics.results.question_estimates import estimate_question
from analytics.results.score_estimates import Score, estimate_in_group, prepare_scores
from analytics.results.standouts import find_standouts
from analytics.stats.comparisons.pooling import pool_counts
from surveys.definition.outcomes import Outcome, needs_yes
from surveys.definition.policies import Policy
from surveys.definition.questions import Question


def run_group_estimates(job_id: int) -> None:
    """Safe to repeat, to run twice at once and to kill at any point."""
    jobs = GroupEstimates.objects.filter(pk=job_id)

    def work(job: GroupEstimates) -> None:
        survey, disclosure = job.survey, Disclosure.to_explore(job.survey)
        if disclosure.sample != job.key:  # The holdout has ended since.
            jobs.delete()
            return
        questions, totals = survey.get_questions(), disclosure.totals
        if survey.policy.list_row_questions(questions) and not survey.expired:
            jobs.update(row_counts=count_rows(disclosure.rows), always_no=run_checks(disclosure))
        figures = job.result or estimate_groups(questions, survey.policy, totals, disclosure)
        jobs.update(state=JobState.DONE, error="", result=figures | {"sample": job.key})

    run_job(jobs, work)


def estimate_groups(
    questions: Sequence[Question],
    policy: Policy,
    totals: Totals,
    disclosure: Disclosure | None = None,
) -> dict[str, Any]:
    """What `GroupResults.from_stored` reads. The scores use any rows that `disclosure` has."""
    check_size(questions, policy, sum(map(len, totals.tables.values())))
    outcomes = [question for question in questions if not question.forms_groups]
    scores = prepare_scores(questions, disclosure)
    return {
        "n": totals.n,
        "fewest": policy.min_group,
        "tables": [
            [by, _estimate_table(outcomes, scores, by, groups)]
            for by, groups in totals.tables.items()
        ],
        "standouts": [asdict(standout) for standout in find_standouts(outcomes, totals, scores)],
    }


def _estimate_table(
    outcomes: Sequence[Question], scores: Sequence[Score], by: str, groups: Sequence[GroupTotals]
) -> list[dict[str, Any]]:
    figures: list[dict[str, Any]] = [{} for _ in groups]
    for question in outcomes:
        key = question.key
        shown = [pair for pair in zip(groups, figures, strict=True) if key in pair[0].cells]
        for group, own in shown:
            own[key] = estimate_question(question, group.cells[key], group.n)
        if question.private and not needs_yes(question):
            outcome = Outcome.choose(question)
            counts = [count for group, _ in shown if (count := group.count_yes(outcome))]
            for (_, own), share in zip(shown, pool_counts(counts, outcome.design), strict=True):
                own[key]["pooled_estimate"] = share
    return [
        {
            "label": group.label,
            "choices": group.choices,
            "other": group.other,
            "n": group.n,
            "incomplete": group.incomplete,
            "questions": own,
            "scores": estimate_in_group(scores, by, group),
        }
        for group, own in zip(groups, figures, strict=True)
    ]
