"""Carry out a rehearsal. This needs SciPy, and no database."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from analytics.disclosure.counting import count_totals
from analytics.disclosure.halves import split_patterns
from analytics.disclosure.totals import Totals
from analytics.jobs import to_stored
from analytics.rehearsals.figures import RehearsalVerdict
from analytics.rehearsals.outlook import forecast_outlook, forecast_questions
from analytics.rehearsals.people import simulate_responses
from analytics.rehearsals.places import Place
from analytics.rehearsals.remedies import list_remedies
from analytics.rehearsals.scenario import Scenario
from analytics.rehearsals.sentences import describe_table, state_problem, state_verdict
from analytics.rehearsals.workload import check_workload
from analytics.results.worker import estimate_groups, estimate_overall
from surveys.ballot_box.patterns import Patterns
from surveys.models import Survey


def judge_draft(draft: Survey, scenario: Scenario, runs: int) -> RehearsalVerdict:
    return state_verdict(draft, scenario, forecast_outlook(Place.simulate(draft, scenario, runs)))


def rehearse(draft: Survey, scenario: Scenario) -> dict[str, Any]:
    """Work out a rehearsal's result, in the form in which it is stored."""
    everyone = Place.simulate(draft, scenario, check_workload(draft, scenario).runs)
    outlook = forecast_outlook(everyone)
    outlook = replace(outlook, questions=forecast_questions(everyone, outlook))
    remedies = list_remedies(everyone, outlook)
    totals = _count(draft, simulate_responses(draft, scenario, 0))
    overall = estimate_overall(draft.get_questions(), totals.overall, totals.n, tested=False)
    return {
        "verdict": asdict(state_verdict(draft, scenario, outlook)),
        "outlook": asdict(outlook),
        "descriptions": [describe_table(table, scenario.share) for table in outlook.tables],
        "problem": state_problem(draft, outlook.problem) if outlook.problem else [],
        "remedies": [asdict(remedy) for remedy in remedies],
        "overall": to_stored(overall.shares),
        "scores": to_stored(overall.scores),
        "groups": estimate_groups(draft.get_questions(), draft.policy, totals).to_json(),
    }


def _count(draft: Survey, responses: Patterns) -> Totals:
    """Count as closing does, but with seeded noise, so that a rehearsal always gives one page."""
    questions, random = draft.get_questions(), np.random.default_rng(0)

    def add_noise(counts: list[int], sigma: float) -> list[int]:
        return [round(count) for count in random.normal(counts, sigma)]

    halves = split_patterns(responses, questions, 1, random) if draft.holdout else ()
    return count_totals(questions, draft.policy, responses, add_noise, halves)[0]
