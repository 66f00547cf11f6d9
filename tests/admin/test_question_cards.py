"""What the server makes of the editor's cards, whatever the page's script did."""

import re

import pytest

from surveys.authoring.editing import edit_survey, start_next_wave
from surveys.authoring.importing.lines import read_lines
from surveys.definition.covers import STOCK_QUESTIONS
from surveys.definition.question_rules import clean_questions
from surveys.models import Survey
from tests.admin.test_stale_saves import find_editor, read_form
from tests.helpers import QUESTIONNAIRE
from tests.surveys.authoring.test_imported_designs import DESIGNS
from tests.surveys.authoring.test_imported_meanings import MEANINGFUL


def save(client, draft, changes):
    return client.post(url := find_editor(draft), read_form(client.get(url)) | changes)


def test_a_private_question_loses_its_coins_only_once_that_is_confirmed(owner_client, make_draft):
    draft = make_draft()
    for kind in ("direct", "background"):
        card = {"questions-0-was": "private", "questions-0-kind": kind}
        refused = save(owner_client, draft, card | {"questions-0-choices": "Tabs\nSpaces"})
        assert "Question 1: it was private." in refused.text
    assert Survey.objects.get().questions == draft.questions
    owner_client.post(find_editor(draft), read_form(refused) | {"questions-0-confirmed": "on"})
    assert Survey.objects.get().get_questions()[0].background


def test_a_survey_without_coins_is_not_told_of_losing_them(owner_client, make_draft):
    draft = make_draft(
        questions=[{"text": "Lied?", "method": {"name": "forced", "yes": 0.1, "no": 0.1}}]
    )
    card = {"questions-0-was": "private", "questions-0-kind": "direct"}
    page = save(owner_client, draft, card).text
    assert "Direct (no cover)" in page
    assert "Tick “Take the cover away”" in page
    assert "no coins" not in page
    assert "coins away" not in page


def test_what_a_type_hides_counts_for_nothing(owner_client, make_draft):
    draft = make_draft()
    hidden = {"type": "yes_no", "choices": "A\nB", "min": "x", "max": "9", "top": "1"}
    hidden |= {"reverse": "on", "not_applicable": "N/A", "within": "2", "parents": "Web"}
    saved = save(owner_client, draft, {f"questions-0-{name}": hidden[name] for name in hidden})
    assert (saved.status_code, Survey.objects.get().questions) == (302, draft.questions)


def test_faults_are_listed_together_and_what_was_typed_stays(owner_client, make_draft):
    changes = {
        "questions-3-min": "1.5",
        "questions-6-choices": "Never",
        "questions-e-section": "End",
    }
    draft = make_draft(questions=QUESTIONNAIRE)
    page = save(owner_client, draft, changes | {"questions": [*range(9), "e"]}).text
    assert "Question 4: its lowest value must be a whole number" in page
    assert "Question 7: a private question needs 2 to 6 choices" in page
    assert "Question 10: write its text, or remove its section" in page
    assert ('value="1.5"' in page, 'value="End"' in page) == (True, True)


def test_a_colleagues_version_is_shown_in_full_as_it_would_be_pasted(
    owner_client, make_draft, owner
):
    draft = make_draft()
    form = read_form(owner_client.get(url := find_editor(draft)))
    theirs = [item | {"key": ""} for item in QUESTIONNAIRE]
    edit_survey(draft, owner, {"questions": theirs})
    refused = owner_client.post(url, form | {"questions-0-text": "Mine?"})
    _, *lines = refused.context["adminform"].form.errors["questions"]
    pasted = read_lines("\n".join(lines)).questions.values()
    assert clean_questions(list(pasted)) == clean_questions(theirs)


def test_saving_keeps_what_the_answers_mean(owner_client, make_draft):
    draft = make_draft(questions=MEANINGFUL)
    assert save(owner_client, draft, {"title": "Other"}).status_code == 302
    assert Survey.objects.values_list("title", "questions").get() == ("Other", draft.questions)


def test_saving_keeps_methods_and_conditions(owner_client, make_draft):
    draft = make_draft(questions=DESIGNS, min_group=1)
    assert save(owner_client, draft, {"title": "Other"}).status_code == 302
    assert Survey.objects.values_list("title", "questions").get() == ("Other", draft.questions)


@pytest.mark.slow
def test_a_faulty_method_or_condition_is_refused_with_its_question(owner_client, make_draft):
    draft = make_draft(questions=DESIGNS, min_group=1)
    for changes, fault in (
        ({"questions-3-weights": "2 or 1"}, "Question 4: write a number for each choice"),
        ({"questions-4-section": ""}, "Question 5: name the section that starts here"),
        ({"questions-5-p": "50%"}, "Question 6: with p = 1/2"),
        ({"questions-5-show_if": '{"1": 7}'}, "name at least one answer"),
        ({"questions-6-opposite": ""}, "Question 7: write the opposite question"),
        (
            {"questions-8-was": "private", "questions-8-kind": "direct"},
            "Question 9: it was private",
        ),
        ({"questions": [0, 1, 2, *range(4, 9)]}, "no question has the key"),
    ):
        assert fault in save(owner_client, draft, changes).text
    assert Survey.objects.get().questions == draft.questions


def test_a_wave_is_not_offered_the_birthdays_of_an_earlier_one(owner_client, make_survey, owner):
    method = {"name": "unrelated", **STOCK_QUESTIONS[1].methods["unrelated"]}
    wave = start_next_wave(make_survey(questions=[{"text": "Lied?", "method": method}]), owner)
    page = owner_client.get(find_editor(wave)).text
    assert re.findall(r'"person": "([^"]+)", "spent": true', page) == ["father"]
