import html
import re
from datetime import UTC, datetime

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from analytics.planning.methods_sheet import render_sheet, write_methods
from surveys.authoring.editing import start_next_wave
from surveys.common.markup import escape_markdown, quote_markdown
from tests.helpers import QUESTIONNAIRE, cast, finish

# What another program makes of the Markdown, with raw HTML allowed.
render_elsewhere = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
HOSTILE = "<script>x</script> | [a](javascript:x) ![b](//c) **d** `e` &amp; \\| # {{ k }}"


def list_tags(page):
    return re.findall(r"<(\w+)", page)


def test_the_sheet_states_the_questions_the_design_and_each_epsilon(make_draft):
    sheet = write_methods(make_draft(design="die", expected_responses=400), k=3)
    for line in [
        "spaces? (`tabs`) | Yes or no, randomized (required) | 1.61 |",
        "| 3 | Your team (`team`) | Web; Data; Ops, sent as chosen (optional) | No cover |",
        "| Two to five | 4 in 6 | The true answer |",
        "| ε, rounded up | One person | A group of 3 people |",
        "| One private question | 1.61 | 4.83 |",
        "| The whole survey | 3.22 | 9.66 |",
        "| Expected responses | 400, for a 95% margin of up to ±7.3 points |",
        "## What is stored, and for how long",
        "## What is not covered",
    ]:
        assert line in sheet
    assert "1 time in 6 it becomes “yes”" in sheet.partition("for a consent form")[2]
    assert "ε = ln 5 per question (at most 3.22 over" in sheet.partition("for a paper")[2]


def test_the_sheet_follows_the_settings(make_draft):
    usual = write_methods(make_draft())
    settings = {"access": "invitation", "min_group": 1, "own_coins": False}
    other = write_methods(make_draft(**settings, results="after_close"))
    for words in ("answering twice", "fewer than 5 people", "throw by hand", "is blanked"):
        assert (words in usual, words in other) == (True, False)
    for words in ("Each invitation as a hash", "a single person's randomized reports"):
        assert (words in usual, words in other) == (False, True)


def test_the_sheet_adds_up_the_waves(survey, owner):
    assert "over the waves" not in write_methods(survey)
    assert "| Added up over the waves | 4.40 | 21.98 |" in write_methods(
        start_next_wave(survey, owner)
    )


@pytest.mark.django_db(transaction=True)
def test_the_paragraph_for_a_paper_gains_the_number_of_responses_at_closing(survey):
    cast(survey, {"tabs": 1}, times=7)
    assert "We received" not in write_methods(survey)
    finish(survey)
    survey.opened_at = datetime(2026, 3, 1, 9, tzinfo=UTC)
    for day, words in ((1, "on 1 March 2026."), (2, "between 1 March 2026 and 2 March 2026.")):
        survey.closed_at = datetime(2026, 3, day, 17, tzinfo=UTC)
        assert f"We received 7 responses {words}" in write_methods(survey)


@pytest.mark.parametrize("render", [render_sheet, render_elsewhere])
def test_owners_text_stays_text(make_draft, render):
    def make(text):
        background = {"text": "Team", "kind": "background", "choices": [text, "Other"]}
        fields = dict.fromkeys(("title", "introduction", "consent", "contact"), text)
        return render(write_methods(make_draft(questions=[{"text": text}, background], **fields)))

    page = make(HOSTILE)
    assert list_tags(page) == list_tags(make("Harmless"))
    assert html.unescape(page).count(HOSTILE) == 3
    # The introduction, the consent text and the contact are Markdown, so their marks are dropped.
    words = "<script>x</script> | [a](javascript:x) ![b](//c) d e & | # {{ k }}"
    assert html.unescape(page).count(words) == 3


@given(st.text("\\`*_[]()<>|&#~!-+=:.;1a \n\t", min_size=1, max_size=12))
def test_any_text_reads_the_same_after_escaping(text):
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    quoted = re.findall("<p>(.*)</p>", render_elsewhere(quote_markdown(text)))
    assert list(map(html.unescape, quoted)) == lines
    cell = re.search("<th>(.*)</th>", render_elsewhere(f"| {escape_markdown(text)} |\n|---|"))
    assert html.unescape(cell[1]) == " ".join(lines)


def test_the_admin_and_the_api_give_the_same_file(api, owner_client, survey):
    admin = owner_client.get(reverse("survey:methods", args=[survey.pk]), {"k": 9, "download": ""})
    url = f"/api/v1/surveys/{survey.slug}/methods.md"
    assert admin.text == api.get(url, {"k": 9}, HTTP_ACCEPT="text/markdown").text
    assert "A group of 9 people" in admin.text
    assert admin["Content-Disposition"] == f'attachment; filename="{survey.slug}-methods.md"'
    assert api.get(url, {"k": 1}).status_code == 400


def test_the_sheet_of_a_survey_of_group_totals_states_its_rules_and_limits(make_draft):
    rows = write_methods(make_draft(questions=QUESTIONNAIRE))
    tables = write_methods(make_draft(questions=QUESTIONNAIRE, release="tables", min_group=7))
    for words in (
        "| Owners can see | Group totals only |",
        "Nothing is shown for fewer than 7 responses",
        "with no order or time | Closing |",
        "are shown only totals, after the survey closes, for groups of at least 7 people",
    ):
        assert (words in rows, words in tables) == (False, True), words
    for words in ("is blanked", "Laplace", "| Direct answers, in the tally | Closing |"):
        assert (words in rows, words in tables) == (True, False), words
    for words in ("σ = 1.48", "at most 3 times in 4", "ρ = 0.91", "Waves add up", "A backup made"):
        assert (words in rows, words in tables) == (True, True), words


def test_the_paragraph_for_a_paper_names_the_plan_and_the_holdout(make_survey):
    plan = [{"kind": "share", "question": "tabs"}]
    plain, planned = (
        write_methods(make_survey(**fields)).partition("for a paper")[2]
        for fields in ({}, {"plan": plan, "holdout": True})
    )
    for words in ("One analysis was registered before data collection (SHA-256 ", "held out"):
        assert (words in plain, words in planned) == (False, True)
    assert "findings could be checked" in planned  # Nobody has checked any.


def test_group_totals_with_a_smallest_group_of_one_promise_no_group(make_draft):
    sheet = write_methods(make_draft(questions=QUESTIONNAIRE, release="tables", min_group=1))
    assert "a group may be as small as one person" in sheet
    assert not any(
        words in sheet for words in ("fewer than 1", "at least 1", "each person's answers")
    )
