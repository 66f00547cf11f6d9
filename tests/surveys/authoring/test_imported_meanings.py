"""Direction, scores, “not applicable” and nesting, through sheets, copies and waves."""

from dataclasses import replace

import pytest
from django.core.exceptions import ValidationError

from surveys.authoring.editing import copy_survey, edit_survey, start_next_wave, write_definition
from surveys.authoring.importing.imports import preview_import, read_json
from surveys.authoring.importing.lines import read_lines, write_lines
from surveys.authoring.importing.sheets import read_rows, write_questions
from surveys.authoring.rewording import decide_rewordings
from surveys.authoring.waves import find_same_questions
from surveys.definition.questions import Question
from tests.surveys.authoring.test_direction_and_scores import DEPT, NESTED, SCALE, YES_NO

MEANINGFUL = [
    SCALE | {"reverse": True, "score": "Demands", "not_applicable": "I have none"},
    YES_NO | {"good": "no", "score": "Bullying"},
    DEPT | {"choices": ["Tech | IT", "Sales, North"]},
    NESTED | {"parents": ["Tech | IT", "Sales, North", "Tech | IT"]},
]
ROWS = {
    "scale": "Rush?,direct scale,Agreement,",
    "yes_no": "Shouted?,private,,",
    "team": "Dept,background,Tech|Sales,dept,\nTeam,background,Web|Data|Field,",
}


def read_last(row, column, cell):
    sheet = f'question,kind,choices,key,{column}\n{ROWS[row]},"{cell}"\n'
    if row == "team":
        sheet = sheet.replace(f",{column}\n", f",{column},within\n").rstrip() + ",dept\n"
    return preview_import(read_rows(sheet.encode(), "questions.csv")).questions[-1]


@pytest.mark.parametrize(
    ("row", "column", "cells", "name", "value"),
    [
        ("scale", "Reverse", ["yes", "TRUE", "x", "X", "1", "R"], "reverse", True),
        ("scale", "Reverse-scored", ["", "No", "false", "0", "NA", "-"], "reverse", False),
        ("yes_no", "good", ["No", "FALSE", "0"], "good", "no"),
        ("yes_no", "Good answer", ["YES", "true", "1"], "good", "yes"),
        ("scale", "not_applicable", ["Yes", "x", "1"], "not_applicable", "Not applicable"),
        ("scale", "Not applicable", ["N/A"], "not_applicable", "N/A"),
        ("scale", "N/A", ["no", "0", "-", ""], "not_applicable", ""),
        ("yes_no", "not_applicable", ["NA", "n/a", "FALSE"], "not_applicable", ""),
        ("scale", "Score", [" Peer  support "], "score", "Peer support"),
        (
            *("team", "parents"),
            ["Tech|Tech|Sales", "Tech; Tech; Sales;", "Tech, Tech, Sales", "Tech\nTech\nSales"],
            *("parents", ("Tech", "Tech", "Sales")),
        ),
    ],
)
def test_cells_are_read_as_people_write_them(db, row, column, cells, name, value):
    assert {getattr(read_last(row, column, cell), name) for cell in cells} == {value}


@pytest.mark.parametrize(
    ("row", "column", "cell", "fault"),
    [
        ("scale", "reverse", "maybe", "Row 2: “reverse” must be yes, no or empty"),
        ("yes_no", "reverse", "yes", "Row 2: only a scale can be reversed"),
        ("yes_no", "good", "high", "Row 2: “good” must be yes, no or empty"),
        ("scale", "not_applicable", "NA", "Row 2: .* could be a label or an empty cell"),
        ("team", "parents", "Tech||Sales", "Row 3: 'Data' must lie under"),
    ],
)
def test_a_bad_value_is_refused_with_its_row(db, row, column, cell, fault):
    with pytest.raises(ValidationError, match=fault):
        read_last(row, column, cell)


def test_a_pasted_line_takes_a_direction_and_a_score(db):
    text = "Rush? [direct scale, reverse, score Peer support] | Agreement\nHit? [private, good no]"
    rush, hit = preview_import(read_lines(text)).questions
    assert (rush.reverse, rush.score, hit.good) == (True, "Peer support", "no")


def test_questions_written_as_lines_can_be_pasted_back(db):
    items = [*MEANINGFUL[:2], DEPT, NESTED]
    questions = [Question.from_json(item) for item in items]
    text = "\n".join(line for question in questions for line in write_lines(question, 1))
    *pasted, team = preview_import(read_lines(text)).questions
    assert [replace(each, key="") for each in pasted] == [replace(q, key="") for q in questions[:3]]
    assert (team.within, team.parents) == (pasted[2].key, questions[3].parents)


def test_every_way_of_copying_keeps_the_fields(make_survey, owner):
    survey = make_survey(questions=MEANINGFUL)
    sheets = [
        read_rows(write_questions(survey.get_questions(), suffix), f"questions.{suffix}")
        for suffix in ("csv", "xlsx")
    ]
    for source in (*sheets, read_json(write_definition(survey))):
        assert preview_import(source).definition["questions"] == survey.questions
    for draft in (copy_survey(survey, owner), start_next_wave(survey, owner)):
        assert draft.questions == survey.questions


@pytest.mark.parametrize(
    ("place", "change", "compared"),
    [
        (0, {"reverse": False}, False),
        (0, {"not_applicable": ""}, False),
        (1, {"good": "yes"}, False),
        (1, {"good": ""}, True),
        (0, {"not_applicable": "None", "score": "Load"}, True),
    ],
)
def test_waves_are_compared_only_where_answers_mean_the_same(
    make_survey, owner, place, change, compared
):
    wave = start_next_wave(first := make_survey(questions=MEANINGFUL), owner)
    questions = [item | change if n == place else item for n, item in enumerate(wave.questions)]
    edit_survey(wave, owner, {"questions": questions})
    assert (questions[place]["key"] in find_same_questions(wave, [first])[0]) == compared


def test_a_sheet_without_keys_names_the_outer_question_by_its_text(make_draft):
    sheet = b"text,kind,choices,within,parents\nSite,background,N|S,,\nT,background,A|B,site ,S|N"
    site, team = preview_import(read_rows(sheet, "questions.csv"), make_draft()).questions
    assert (site.key, team.within) == ("q4", "q4")


def test_teams_follow_a_department_question_that_gets_a_new_key(make_survey, owner):
    wave = start_next_wave(make_survey(questions=[YES_NO, DEPT, NESTED]), owner)
    edit_survey(wave, owner, {"questions": [YES_NO, DEPT | {"text": "Division"}, NESTED]})
    decide_rewordings(wave, owner, same=[], different=["dept"])
    _, division, team = wave.get_questions()
    assert team.within == division.key != "dept"
