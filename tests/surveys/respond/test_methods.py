"""What the pages of a survey with methods and lists say, and what they leave out."""

import re

import pytest

from surveys.definition.questionnaire import Questionnaire
from surveys.respond.form import Form
from surveys.respond.form_sections import arrange_sections
from surveys.respond.routing.draws import Draw
from surveys.translations.sentences import list_sentences
from surveys.translator.used_sentences import list_used_sentences
from tests.browser.methods import CROSSWISE, EXTENDED, LIST, MIXED, UNRELATED, WHEEL
from tests.helpers import QUESTIONNAIRE, QUESTIONS

IN_THE_HEAD = [CROSSWISE, EXTENDED, UNRELATED, LIST]


@pytest.mark.parametrize(
    ("questions", "access", "absent"),
    [
        (IN_THE_HEAD, "invitation", "coins?|die|dice|throw\\w*|flip|wheel|randomized|may replace"),
        (IN_THE_HEAD, "link", "coins?|die|dice|throw\\w*|flip|wheel|randomized|may replace"),
        ([WHEEL], "link", "coins?|flip|heads|tails"),
    ],
)
def test_no_page_paper_or_mail_speaks_of_what_the_survey_does_not_use(
    make_draft, questions, access, absent
):
    others = [QUESTIONS[2], QUESTIONNAIRE[3]]
    survey = make_draft(questions=[*questions, *others], min_group=1, access=access)

    used = list_used_sentences(survey)
    said = [each.english for each in list_sentences().values() if each.key in used]

    assert "Practice question" in said
    assert [each for each in said if re.search(rf"\b({absent})\b", each, re.I)] == []


def test_each_method_is_taught_once_unless_a_condition_may_have_hidden_it(client, make_survey):
    team = QUESTIONS[2]
    hidden = {**CROSSWISE, "show_if": {team["key"]: team["choices"][:1]}}
    later = {**EXTENDED, "key": "later", "section": "More", "method": {**CROSSWISE["method"]}}
    later["method"]["unrelated"] = "Is your aunt’s birthday in January to March?"
    questions = [team, hidden, *(each for each in MIXED if each is not CROSSWISE), later]
    survey = make_survey(questions=questions, min_group=1)

    asked = survey.get_questions()
    sections = arrange_sections(Form(asked))
    blocks = [(each.guide, each.teaches) for section in sections for each in section.blocks]
    page = client.get(f"/s/{survey.slug}/").text

    assert blocks[1:] == [
        *(("crosswise", True), ("coins", True), ("wheel", True), ("wheel", False)),
        *(("crosswise", True), ("unrelated", True), ("list", True), ("crosswise", False)),
    ]
    assert page.count('class="quiz"') == page.count('class="right"') == 6
    assert page.count("<svg") == 2
    # Of the two wheels, and of the three crosswise questions, the page states the weakest cover.
    assert re.findall(r"odds by at most (\d+) to 1", page) == ["5", "3", "10", "5"]
    by_hand = client.get(f"/s/{survey.slug}/own-coins/", follow=True).text
    assert re.findall(r"odds by at most (\d+) to 1", by_hand) == ["5", "10", "5"]


def test_a_survey_with_only_coins_gets_nothing_of_the_methods(client, make_survey):
    for questions in (QUESTIONS, QUESTIONNAIRE):
        page = client.get(f"/s/{make_survey(questions=questions).slug}/").text
        assert not re.search("methods|guide|quiz|data-plain|data-half|by-coins", page)
        assert page.count("data-design") == 1


def test_a_returned_form_asks_no_sensitive_question_on_its_own(make_draft):
    crosswise, extended, unrelated, listed = make_draft(
        questions=IN_THE_HEAD, min_group=1
    ).get_questions()
    for half, question, seen in (
        (1, crosswise, crosswise.method.texts["unrelated"]),
        (0, extended, extended.method.texts["unrelated"]),
        (1, extended, extended.method.texts["opposite"]),
        (1, unrelated, unrelated.method.texts["rule"]),
        (0, listed, listed.items[0]),
    ):
        form = Form(Questionnaire([question]), own=True, draw=Draw({question.key: half}))
        assert form.fields[0].title == f"{seen} …"
