"""A worker's side of a holdout: measure the finding that a check asks about."""

from collections.abc import Mapping
from functools import partial

from analytics.disclosure.entry import Disclosure
from analytics.disclosure.holdout import answer_check, load_sampler
from analytics.holdouts.findings import Finding
from analytics.jobs import run_job
from analytics.models import Check
from analytics.stats import thresholdout
from analytics.stats.thresholdout import Sampler
from surveys.errors import Refused
from surveys.models import Survey


def run_check(check_id: int, draw_noise: Sampler | None = None) -> None:
    """Answer a check. This is safe to repeat, to run twice at once and to kill."""

    def answer(check: Check) -> None:
        measure = partial(_measure, check.survey, Finding(**check.finding))
        answer_check(check, measure, draw_noise or load_sampler())

    run_job(Check.objects.filter(pk=check_id), answer)


def _measure(survey: Survey, finding: Finding, *halves: Disclosure) -> thresholdout.SplitFigure:
    outcomes = finding.find_outcomes(survey.get_questions())
    design = outcomes[0].design
    too_few = Refused("too_few", "This cannot be checked: one half shows too few answers for it.")
    if finding.other_question:
        pair = finding.question, finding.other_question
        explored, held = (half.count_pairs(outcomes)[pair] for half in halves)
        if explored is None or held is None:
            raise too_few
        try:
            return thresholdout.frame_association(explored, held, design, outcomes[1].design)
        except ValueError as error:
            raise Refused("no_figure", str(error)) from None

    by = [question.key for question in survey.get_questions() if question.key in finding.choices]
    first, second = (half.count_groups(outcomes[0], by) for half in halves)

    def frame(choices: Mapping[str, str]) -> thresholdout.SplitFigure:
        group = tuple(choices[key] for key in by)
        explored, held = first.groups.get(group), second.groups.get(group)
        if not (explored and explored.answered and held and held.answered):
            raise too_few
        if len(second.groups) == 1 and not second.not_shown:
            raise Refused(
                "covered", "This group is the whole holdout, so the overall share covers it."
            )
        return thresholdout.frame_share(explored, held, design)

    if finding.reference_choices:
        return thresholdout.frame_difference(
            frame(finding.choices), frame(finding.reference_choices)
        )
    return frame(finding.choices)
