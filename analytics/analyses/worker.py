"""A worker's side of an analysis: compute it, adjust its family of tests and write its headline."""

from collections.abc import Callable

from analytics.analyses.computation import Computation, add_adjusted_p_values
from analytics.analyses.kinds.registry import read_spec
from analytics.analyses.requests import list_analyses, prepare_planned
from analytics.analyses.summary import summarize_result
from analytics.disclosure.entry import Disclosure
from analytics.disclosure.totals import Totals
from analytics.jobs import run_job
from analytics.models import Analysis, Family, JobState
from analytics.models.jobs import HEADLINE_DUE
from analytics.stats.evidence import adjust_p_values, counts_as_evidence
from surveys.ballot_box.patterns import Patterns
from surveys.errors import Refused
from surveys.locks import survey_transaction
from surveys.models import State, Survey


def run_analysis(analysis_id: int) -> None:
    """Compute an analysis. This is safe to repeat, to run twice at once and to kill."""

    def work(analysis: Analysis) -> None:
        if read_spec(analysis.spec).overall:
            _run(analysis, Disclosure.to_explore(analysis.survey))
        else:
            _run(analysis, Disclosure.for_analysis(analysis))
        store_headlines(analysis.survey_id)

    run_job(Analysis.objects.filter(pk=analysis_id), work)


def list_surveys_without_headlines() -> set[int]:
    return set(Analysis.objects.filter(HEADLINE_DUE).order_by().values_list("survey", flat=True))


def store_headlines(survey_id: int) -> None:
    """Write the missing headlines. A new test that changes what is evidence clears them all."""
    while analysis := Analysis.objects.filter(HEADLINE_DUE, survey=survey_id).first():
        family = Family.objects.filter(survey=survey_id, planned=analysis.planned)
        adjusted = family.values_list("adjusted", flat=True).first() or {}
        result = add_adjusted_p_values(analysis.result, adjusted)
        sentence = summarize_result(analysis.survey, read_spec(analysis.spec), result).sentence
        with survey_transaction(survey_id):
            if (family.values_list("adjusted", flat=True).first() or {}) == adjusted:
                Analysis.objects.filter(pk=analysis.pk).update(headline=sentence)


def prepare_early_plan(survey: Survey) -> Callable[[Totals, Patterns], None] | None:
    """Prepare to run planned analyses of direct answers that closing is about to delete.

    Opening refuses such a plan, but a stored survey can have one, and what is registered must run.
    """
    if survey.status != State.CLOSED or not (refused := survey.list_refused_plan()):
        return None

    def run_early(totals: Totals, rows: Patterns) -> None:
        for spec, hypothesis in refused:
            with survey_transaction(survey.pk):
                analysis = prepare_planned(survey, spec, hypothesis)
                stored = list_analyses(survey).filter(key=analysis.key)
                if not stored.exists():
                    analysis.state = JobState.FAILED  # So that no other worker takes it up.
                    analysis.save()
            try:
                _run(stored.get(), Disclosure.before_deleting(survey, totals, rows))
            except Refused as refusal:
                stored.update(error=str(refusal))

    return run_early


def _run(analysis: Analysis, disclosure: Disclosure) -> None:
    spec = read_spec(analysis.spec)
    computation = Computation(analysis, spec, disclosure)
    result = spec.compute(computation) | computation.notes
    families = Family.objects.filter(survey=analysis.survey, planned=analysis.planned)
    while True:
        # Adjusting takes no lock, so that casting goes on. If the family has grown, it is redone.
        known, before = families.values_list("p_values", "adjusted").first() or ({}, {})
        p_values = known | computation.p_values
        adjusted = dict(zip(p_values, adjust_p_values(list(p_values.values())), strict=True))
        overturned = any(
            counts_as_evidence(before[key]) != counts_as_evidence(adjusted[key]) for key in before
        )
        with survey_transaction(analysis.survey_id):
            if len(families.values_list("p_values", flat=True).first() or {}) != len(known):
                continue
            unfinished = Analysis.objects.filter(pk=analysis.pk).exclude(state=JobState.DONE)
            if unfinished.update(state=JobState.DONE, error="", result=result):
                Family.objects.update_or_create(
                    survey=analysis.survey,
                    planned=analysis.planned,
                    defaults={"p_values": p_values, "adjusted": adjusted},
                )
                if overturned:
                    list_analyses(analysis.survey).update(headline="")
            return
