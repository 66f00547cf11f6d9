"""The Results tab, its page on people who always say no, and the projector."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from analytics.presentation.always_no import (
    CorrectedNote,
    describe_alarm,
    describe_corrected,
    summarize_always_no,
)
from analytics.presentation.cards import Card, explain_wait, make_cards, warn_of_repeats
from analytics.presentation.overview import Line, outline_question, outline_score, write_verdict
from analytics.presentation.slides import make_slide
from analytics.presentation.summaries.always_no import ASSUMPTION, WHOSE_SHARE
from analytics.presentation.wording import describe_share
from analytics.results.always_no import read_always_no
from analytics.results.always_no_check import AlwaysNoCheck, read_checks
from analytics.results.overall import Results, read_results
from analytics.results.owners import BackgroundResult, read_background
from surveys.admin.pages import render_page, survey_page
from surveys.authoring.plans import list_planned_shares
from surveys.common.links import draw_qr_code, warn_of_link
from surveys.definition.questions import Question
from surveys.models import Survey

# Up to this many results are shown in full. More get a line each, which opens.
MAX_CARDS = 5


@survey_page()
def results_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    results, private = read_results(survey), survey.get_questions().private
    survey.final = results.final  # It may have become final since it was loaded.
    checks = read_checks(survey)
    parts = _list_parts(survey, results, checks or [])
    lines = [part.line for part in parts if part.card]
    scales = {result.key for result in results.questions if result.top}
    # A score's interval is for one look, so it waits for the final results.
    scores = [outline_score(s, s.questions[0] in scales) for s in results.scores if results.final]
    compact = len(lines) > MAX_CARDS
    return render_page(
        request,
        survey,
        "admin/survey/results.html",
        "Results",
        results=results,
        notice=explain_wait(survey, results),
        repeats=warn_of_repeats(results),
        verdict=write_verdict(scores, lines) if compact else [],
        checking=checks is None,
        alarms=[describe_alarm(survey, check) for check in checks or () if check.evidence],
        assumption=f"{ASSUMPTION} {WHOSE_SHARE}",
        scores=scores,
        parts=parts,
        compact=compact,
        tones={line.tone for line in lines if line.bar},
        direct=len(survey.get_questions().direct),
        has_lists=bool(survey.get_questions().lists),
        designs=sorted({q.design.odds_ratio: q.design for q in private}.items()),
        has_coins=any(question.uses_coins for question in private),
        rests_on_secrets=survey.get_questions().rests_on_secrets,
        planned=list_planned_shares(survey),
    )


@dataclass(frozen=True)
class Part:
    """A question's place on the page. It has either a `card` or its `background` counts."""

    section: str
    question: Question
    line: Line
    card: Card | None = None
    background: BackgroundResult | None = None
    corrected: CorrectedNote | None = None


def _list_parts(survey: Survey, results: Results, checks: Sequence[AlwaysNoCheck]) -> list[Part]:
    cards = {card.result.key: card for card in make_cards(survey, results)}
    background = {result.key: result for result in read_background(survey)}
    corrected = {
        each.key: describe_corrected(usual, each.corrected, check.sample)
        for check in checks
        for each in check.questions
        if each.corrected and (usual := cards[each.key].bar)
    }
    parts, section = [], ""
    for question in survey.get_questions():
        section = question.section or section
        if (card := cards.get(question.key)) and (question.hides_answer or results.final):
            line, note = outline_question(card, question.direction), corrected.get(question.key)
            parts.append(Part(section, question, line, card, corrected=note))
        elif counts := background.get(question.key):
            line = Line(question.text, 0, "How many gave each answer")
            parts.append(Part(section, question, line, background=counts))
    return parts


class LimitForm(forms.Form):
    limit = forms.FloatField(
        label="Your own limit, in %",
        help_text="The true share at which you would act differently. Leave it empty for the top "
        "of the result's interval.",
        min_value=0.1,
        max_value=99.9,
        required=False,
    )


@survey_page()
def always_no_page(request: HttpRequest, survey: Survey, key: str) -> HttpResponse:
    form = LimitForm(request.GET, label_suffix="")
    percent = form.cleaned_data["limit"] if form.is_valid() else None
    found = read_always_no(survey, key, percent and percent / 100)
    question = survey.get_question(key)
    return render_page(
        request,
        survey,
        "admin/survey/always_no.html",
        "Results",
        question=question,
        found=found,
        result=describe_share(found.interval),
        summary=summarize_always_no(found, question.design.cover),
        form=form,
        check=next(
            (c for c in read_checks(survey) or () if key in [q.key for q in c.questions]), None
        ),
    )


@survey_page()
def projector_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    number = 0
    with suppress(ValueError):
        number = int(request.GET.get("slide", 0))
    results = read_results(survey)
    context = {
        "survey": survey,
        "repeats": warn_of_repeats(results),
        "results": results,
        "slide": make_slide(survey, results, number),
        "qr_code": draw_qr_code(survey.shared_url),
        # A browser adds "https://" by itself, but not always "http://".
        "site": survey.url.removeprefix("https://").rpartition("/s/")[0],
        "slug": survey.experiment_slug or survey.slug,
        "link_warning": warn_of_link(survey.url),
    }
    return render(request, "projector/page.html", context)
