import pytest
from django.urls import reverse
from django.utils.html import escape, strip_tags

from analytics.analyses.requests import read_analysis, request_analysis
from analytics.analyses.summary import summarize_analysis
from analytics.holdouts.checks import end_holdout
from analytics.models import Analysis
from surveys.models import Member
from tests.analytics.studies import BY_LEVEL, BY_TEAM, RESPONSES, STUDY
from tests.helpers import fill, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)
WEIGHTS = {**BY_TEAM, "kind": "weights", "population": {"Web": 0.2, "Data": 0.3, "Ops": 0.5}}
REGRESSION = {**BY_TEAM, "kind": "regression", "by": ["team", "level"]}
PAIRS = {"kind": "associations"}


@pytest.fixture
def study(make_survey):
    return fill(make_survey(questions=STUDY), RESPONSES)


@pytest.fixture
def show(owner_client, owner):
    def show(survey, spec):
        number = request_analysis(survey, owner, spec).pk
        run_jobs()
        return owner_client.get(reverse("survey:analysis", args=[survey.pk, number])).text

    return show


def form_url(survey, kind):
    return reverse("survey:new_analysis", args=[survey.pk, kind])


def test_each_form_asks_for_what_the_api_would(owner_client, study):
    forms = {
        "breakdown": {"by": "level", "also_by": "team", "reference": "team=Ops"},
        "associations": {"questions": ["copied", "tabs"]},
        "regression": {"by": ["team"], "reference_team": "Data", "reference_level": "New"},
        "weights": {"share_0": "20", "share_1": "30", "share_2": "50"},
    }
    for kind, data in forms.items():
        page = owner_client.post(form_url(study, kind), {"question": "tabs", **data}, follow=True)
        assert "Working on it" in page.text
    assert [analysis.spec for analysis in Analysis.objects.all()] == [
        {**BY_TEAM, "by": ["team", "level"], "reference": {"team": "Ops"}},
        {**PAIRS, "questions": ["tabs", "copied"]},
        {**REGRESSION, "by": ["team"], "reference": {"team": "Data"}},
        WEIGHTS,
    ]


def test_a_fault_is_named_and_what_was_typed_stays(owner_client, study):
    data = {"question": "copied", "weighted": "level", "share_0": "41.5", "share_1": "30"}
    page = owner_client.post(form_url(study, "weights"), data).text
    assert "must add up to 100%, not 71.5%" in page
    assert 'value="41.5"' in page


def test_each_result_has_a_sentence_a_chart_and_a_table(show, study):
    for spec, sentence, cell in (
        (BY_TEAM, "There is evidence that the true share differs", "70.0%"),
        (BY_LEVEL, "There is no clear evidence that the true share differs", "36.7%"),
        (PAIRS, "There is evidence that the two true answers are related", "1,200"),
        (REGRESSION, "goes with “Your team”, allowing for the others", "0.18"),
        (WEIGHTS, "In your population: between 22% and 34%", "1,053"),
    ):
        page = show(study, spec)
        assert (sentence in page, "<circle" in page, f">{cell}</td>" in page) == (True,) * 3, spec


def test_the_wording_follows_the_adjusted_value(show, make_survey):
    sent = [(19, 14), (14, 19)]  # Alone, p is 0.03.
    responses = [
        ({"tabs": tabs, "team": team, "level": level}, sent[level][tabs])
        for team in (0, 1, 2)
        for level in (0, 1)
        for tabs in (0, 1)
    ]
    survey = fill(make_survey(questions=STUDY), responses)
    assert "There is evidence" in show(survey, BY_LEVEL)
    show(survey, BY_TEAM)
    assert "There is no clear evidence" in show(survey, BY_LEVEL)


def test_answers_not_shown_are_counted_and_the_groups_are_whole(show, make_survey):
    sizes = {0: 40, 1: 20, 2: 3}
    survey = fill(make_survey(), [({"tabs": 1, "team": team}, n) for team, n in sizes.items()])
    page = show(survey, BY_TEAM)
    assert "About 3 of 63 answers are not shown" in page
    assert "Every group that is shown is whole" in page
    assert escape('No answers can be shown for "Ops".') in page


def test_trouble_with_a_fit_is_told_in_words(show, make_survey):
    twins = [({"tabs": t, "team": g, "level": g}, 100) for t in (0, 1) for g in (0, 1)]
    assert "only repeats" in show(fill(make_survey(questions=STUDY), twins), REGRESSION)
    none = [({"tabs": 0, "team": 0}, 80), ({"tabs": 1, "team": 0}, 20)]
    some = [({"tabs": tabs, "team": 1}, 50) for tabs in (0, 1)]
    spec = {**REGRESSION, "by": ["team"]}
    page = show(fill(make_survey(), none + some), spec)
    assert escape('For "Your team: Data": For some people') in page
    assert "very near 0% or 100%" in page
    assert escape('For "Your team: Ops": A choice has no answers') in page


@pytest.mark.slow
@pytest.mark.parametrize("holdout", [False, True])
@pytest.mark.parametrize("people", [0, 4, 6])
def test_next_to_no_answers_give_words_and_no_failure(show, make_survey, people, holdout):
    plan = [{"kind": kind, "question": "copied"} for kind in ("share", "waves")]
    survey = make_survey(questions=STUDY, plan=plan, holdout=holdout)
    fill(survey, [({"tabs": 1, "team": 0, "level": 0}, people)])
    for spec, sentence in (
        (plan[0], "fewer than 5 people answered"),
        (plan[1], "Fewer than two waves"),
        (BY_TEAM, "nothing to compare"),
        (PAIRS, "Too few people answered both"),
        (REGRESSION, "too few answers"),
        (WEIGHTS, "No weighted share"),
    ):
        assert sentence in show(survey, spec)


def test_owners_text_stays_text(show, owner_client, make_survey):
    markup = '"></svg><img src=x>'
    questions = [{**question, "text": markup} for question in STUDY]
    questions[2]["choices"] = [markup, "test", "key"]
    plan = [{**BY_TEAM, "question": "copied", "reference": {"team": markup}, "hypothesis": markup}]
    survey = make_survey(questions=questions, plan=plan, holdout=True)
    tab = reverse("survey:analyses", args=[survey.pk])
    pages = [owner_client.get(tab).text]
    fill(survey, RESPONSES)
    weights = {**WEIGHTS, "population": {markup: 0.2, "test": 0.3, "key": 0.5}}
    pages += [show(survey, spec) for spec in (plan[0], BY_TEAM, PAIRS, REGRESSION, weights)]
    pages += [owner_client.get(url).text for url in (tab, form_url(survey, "weights"))]
    assert all("<img src=x" not in page and escape(markup) in page for page in pages)


def test_a_table_flattens_to_plain_figures(owner, study):
    number = request_analysis(study, owner, BY_TEAM).pk
    run_jobs()
    analysis = read_analysis(study, owner, number)
    header, web, *_ = summarize_analysis(study, analysis).tables[0].flatten()
    assert header[3:6] == ["Own estimate", "Own estimate, 95% low", "Own estimate, 95% high"]
    stored = analysis.result["groups"][0]
    assert web[:6] == ["Web", 400, 240, pytest.approx(0.7), *stored["interval"]]
    assert (header[6:], web[6:]) == (["Best guess"], [stored["pooled_estimate"]])


def test_a_failed_analysis_can_be_tried_again_or_deleted(owner_client, owner, study):
    number = request_analysis(study, owner, BY_TEAM).pk
    Analysis.objects.update(state="failed", error="It broke.")
    url = reverse("survey:analysis", args=[study.pk, number])
    assert "It broke." in owner_client.get(url).text
    assert "Working on it" in owner_client.post(f"{url}retry/", follow=True).text
    owner_client.post(f"{url}delete/")
    assert owner_client.get(url).status_code == 404


def test_an_explored_analysis_can_be_run_on_everyone_once_the_holdout_has_ended(
    show, owner_client, owner, make_survey
):
    survey = fill(make_survey(questions=STUDY, holdout=True), RESPONSES)
    assert "Run it on everyone" not in show(survey, BY_TEAM)
    end_holdout(survey, owner)
    url = reverse("survey:analysis", args=[survey.pk, Analysis.objects.get().pk])
    assert f'formaction="{url}retry/">Run it on everyone' in owner_client.get(url).text
    owner_client.post(f"{url}retry/")
    run_jobs()
    sizes = {analysis.sample: analysis.result["n"] for analysis in Analysis.objects.all()}
    assert sizes == {"exploration": 600, "everyone": 1200}


def test_a_viewer_reads_and_changes_nothing(client, owner, outsider, make_survey):
    survey = fill(make_survey(questions=STUDY, holdout=True), RESPONSES)
    tab = reverse("survey:analyses", args=[survey.pk])
    url = f"{tab}{request_analysis(survey, owner, BY_TEAM).pk}/"
    run_jobs()
    client.force_login(outsider)
    assert client.get(url).status_code == 404
    Member.objects.create(survey=survey, user=outsider, role="viewer")
    assert "Budget: 10 of 10" in client.get(url).text
    changes = [f"{url}{action}/" for action in ("retry", "delete", "check")]
    changes += [
        f"{tab}{a}/" for a in ("new/breakdown", "holdout", "holdout/end", "plan/1/1/remove")
    ]
    assert {client.post(change).status_code for change in changes} == {403}


def test_a_warning_names_each_pair_of_questions_in_full(show, make_survey):
    texts = [f"Have you ever, in the course of your work here, {deed}?" for deed in ("lied", "hid")]
    survey = make_survey(questions=[{"text": text} for text in texts])
    fill(survey, [({"q1": 0, "q2": 0}, 20), ({"q1": 0, "q2": 1}, 20)])
    assert f"For “{texts[0]}” and “{texts[1]}”:" in strip_tags(show(survey, PAIRS))
