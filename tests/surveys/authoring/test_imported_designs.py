"""Methods, lists, random questions and conditions in sheets, pasted lines, copies and waves."""

import csv
import io

import pytest
from django.core.exceptions import ValidationError

from analytics.experiments.building import WantedArm, create_experiment
from surveys.authoring.editing import copy_survey, edit_survey, start_next_wave, write_definition
from surveys.authoring.importing.imports import read_json
from surveys.authoring.importing.lines import read_lines, write_lines
from surveys.authoring.importing.sheets import read_rows, write_questions
from surveys.authoring.question_keys import link_questions
from surveys.authoring.rewording import decide_rewordings, list_rewordings
from surveys.authoring.waves import find_same_questions
from surveys.definition.question_rules import clean_questions
from tests.surveys.authoring.test_importing import upload

DEPARTMENTS = ["Sales", "Research and Development", "A | B; c = d", "18 to 29"]
MOTHER = {"name": "crosswise", "unrelated": "Was your mother born in spring?", "p": "1/4"}
DESIGNS = [
    {"key": "dept", "kind": "background", "text": "Department", "choices": DEPARTMENTS},
    {"key": "age", "kind": "direct", "text": "Age", "type": "number", "min": 16, "max": 99},
    {"key": "car", "kind": "direct", "text": "Do you drive?", "not_applicable": "Too young"},
    {"key": "block", "kind": "random", "text": "Block", "choices": ["A", "B"], "weights": [2, 0.5]},
    {"key": "tax", "text": "Tax?", "method": {"name": "forced", "yes": "1/6", "no": 0.1}}
    | {"section": "Money", "section_if": {"block": ["A"]}},
    {"key": "fare", "text": "Fare?", "method": MOTHER, "section": "Money"}
    | {"show_if": {"age": {"min": 18, "max": 65}, "car": ["yes", "Too young"]}},
    {"key": "dope", "text": "Dope?", "show_if": {"dept": DEPARTMENTS[1:3]}}
    | {"method": MOTHER | {"unrelated": "Father in spring?", "opposite": "Father, not spring?"}},
    {"key": "lied", "text": "Lied?", "show_if": {"dept": DEPARTMENTS[:2]}}
    | {
        "method": {
            "name": "unrelated",
            "rule": "Late?",
            "p": "2/3",
            "unrelated": "Odd?",
            "share": 0.5,
        }
    },
    {"key": "bribe", "kind": "list", "text": "I bribed", "items": ["I ran, once", "I swam | dived"]}
    | {"required": False},
]


def link(source):
    return clean_questions(link_questions(None, [*source.questions.values()]), [*source.questions])


def read_last(**cells):
    rows = [
        {"text": "Department", "key": "dept", "kind": "background", "choices": "Sales|R and D"},
        {"text": "Age", "key": "age", "kind": "direct number", "min": "16", "max": "99"},
        {"text": "Do you drive?", "kind": "direct"},
        {"text": "Last?"} | cells,
    ]
    sheet = csv.DictWriter(file := io.StringIO(), list(rows[0] | rows[1] | cells))
    sheet.writeheader()
    sheet.writerows(rows)
    return link(read_rows(file.getvalue().encode(), "questions.csv"))[-1]


def test_every_way_of_copying_keeps_methods_and_conditions(api, make_survey, owner):
    survey = make_survey(questions=DESIGNS, min_group=1)
    questions = survey.get_questions()
    for suffix in ("csv", "xlsx"):
        sheet = write_questions(questions, suffix)
        imported = upload(api, sheet, f"questions.{suffix}", min_group=1).json()
        assert imported["survey"]["questions"] == survey.questions
    assert link(read_json(write_definition(survey))) == survey.questions
    assert copy_survey(survey, owner).questions == survey.questions
    assert start_next_wave(survey, owner).questions == survey.questions
    assert b"method" not in write_questions(questions[:3], "csv")


def test_methods_and_conditions_can_be_pasted_as_they_are_written(make_draft):
    items = [DESIGNS[0] | {"choices": DEPARTMENTS[:2]}, *DESIGNS[1:5], *DESIGNS[7:]]
    questions = make_draft(questions=items, min_group=1).get_questions()
    source = read_lines("\n".join(line for each in questions for line in write_lines(each, 1)))
    for item, question in zip(source.questions.values(), questions, strict=True):
        item["key"] = question.key
    assert link(source) == [question.to_json() for question in questions]


def test_cells_are_read_as_people_type_them():
    for typed, chance in (("1/4", "1/4"), ("1 in 4", "1/4"), ("¼", "1/4"), ("0,25", 0.25)):
        cells = {"method": "Crosswise model", "unrelated": MOTHER["unrelated"], "p": typed}
        assert read_last(**cells)["method"] == MOTHER | {"p": chance}
    forced = {"method": "forced response", "forced yes": "16.7 %", "method_no": ".1", "No": "4"}
    assert read_last(**forced)["method"] == {"name": "forced", "yes": 0.167, "no": 0.1}
    as_json = '{"name": "forced", "yes": "1/6", "no": 0.1}'
    assert read_last(method=as_json, items="NA", show_if="-")["method"] == DESIGNS[4]["method"]
    listed = read_last(kind="private", method="list", items="I ran, once; I swam")
    assert (listed["kind"], listed["items"]) == ("list", ["I ran, once", "I swam"])
    for typed in ("2,1", "2:1", "[2, 1]", "2,0; 1,0"):
        assert read_last(kind="random", choices="A|B", weights=typed)["weights"] == [2, 1]
    both = {"dept": ["Sales", "R and D"], "age": {"min": 18, "max": 64}}
    for typed in (
        "dept = Sales | R and D and age>=18 AND age < 65",
        "Department = sales or r and d\nAge = 18-64",
        "“Department” = “Sales”, “R and D”; age = 18 to 64",
        '{"dept": ["Sales", "R and D"], "age": {"min": 18, "max": 64}}',
    ):
        assert read_last(show_if=typed)["show_if"] == both
    assert read_last(show_if="do you drive? = Yes")["show_if"] == {"q3": ["yes"]}


def test_a_sections_condition_may_stand_above_or_beside_its_questions():
    first = "text,kind,choices,section,section_if\nB,random,1|2,,\n"
    above, beside = ",,,S,b = 1\nX?,,,,\nY?,,,,", "X?,,,S,b = 1\nY?,,,S,b = 1"
    for rows in (above, beside, beside.removesuffix("b = 1")):
        questions = link(read_rows(f"{first}{rows}\nZ?,,,S,b = 2".encode(), "questions.csv"))
        found = [item.get("section_if") for item in questions]
        assert found == [None, {"q1": ["1"]}, None, {"q1": ["2"]}]


def test_a_cell_that_cannot_be_used_is_refused_with_its_row():
    for cells, fault in (
        ({"method": "triangular"}, "the method must be forced"),
        ({"unrelated": "Spring?"}, "it gives “unrelated”, so name the method"),
        ({"method": "extended", "unrelated": "Spring?", "p": "1/4"}, "needs its “opposite”"),
        ({"method": "crosswise", "unrelated": "Spring?", "p": "25"}, "between 0 and 1"),
        ({"method": "crosswise", "unrelated": "Spring?", "p": "4-Jan"}, "looks like a date"),
        ({"method": '{"name": "forced", "yes": []}'}, "under “method”, .yes."),
        ({"method": "list", "kind": "direct"}, "cannot be a list"),
        ({"kind": "random", "choices": "A|B", "weights": "a | b"}, "a number for each choice"),
        ({"kind": "random", "choices": "A|B", "weights": "1,000 | 2"}, "a number for each choice"),
        ({"show_if": "Sales"}, "is no condition"),
        ({"show_if": "{dept"}, "starts as JSON does"),
        ({"show_if": "dept != Sales"}, "list the answers that do show it"),
        ({"show_if": "dept = Sales; dept = R and D"}, "named twice"),
        ({"show_if": "dept = Sales; Department = R and D"}, "no question has the key"),
        ({"show_if": "dept = Sales or age = 20"}, "has no answer"),
        ({"show_if": "age > old"}, "must give a whole number"),
        ({"section_if": "dept = Sales"}, "only a question that starts a section"),
    ):
        with pytest.raises(ValidationError, match=f"Row 5.*{fault}"):
            read_last(**cells)


def test_another_method_or_cover_is_a_rewording_and_another_chance_is_not(make_survey, owner):
    wave = start_next_wave(first := make_survey(questions=DESIGNS, min_group=1), owner)
    changes = {
        "dept": {"text": "Division"},
        "tax": {"method": {"name": "forced", "yes": "1/4", "no": "1/4"}},
        "fare": {"method": MOTHER | {"unrelated": "Was your aunt born in spring?"}},
        "dope": {"method": None},
        "bribe": {"items": ["I flew", "I sang"]},
    }
    edit_survey(wave, owner, {"questions": [q | changes.get(q["key"], {}) for q in DESIGNS]})
    reworded = {each.question.key for each in list_rewordings(wave, owner)}
    assert reworded == changes.keys() - {"tax"}
    assert not reworded & find_same_questions(wave, [first])[0]

    decide_rewordings(wave, owner, same=["fare", "bribe"], different=["dept"])
    assert {"fare", "bribe", "tax"} <= find_same_questions(wave, [first])[0]
    division, *_, lied, _ = wave.questions
    assert (division["key"], lied["show_if"]) == ("q1", {"q1": DEPARTMENTS[:2]})


def test_arms_are_asked_about_another_text_but_not_about_another_method(make_draft, owner):
    coins = make_draft(questions=[{"key": "a", "text": "Tax?"}, {"key": "b", "text": "Fare?"}])
    other = [{"key": "a", "text": "Tax?", "method": MOTHER}, {"key": "b", "text": "Bus fare?"}]
    create_experiment(owner, [WantedArm(coins), WantedArm(make_draft(questions=other))])
    coins.refresh_from_db()
    assert [each.question.key for each in list_rewordings(coins, owner)] == ["b"]
