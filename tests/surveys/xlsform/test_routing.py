"""A `relevant` is carried over only if Twocoin then asks exactly the people whom the form would."""

import itertools
import operator
import random

import pytest

from surveys.authoring.importing.xlsform.conversion import convert_by_key
from surveys.authoring.importing.xlsform.file import FormFile
from surveys.definition.gates import find_gates
from surveys.definition.question_rules import clean_questions
from surveys.definition.questions import Question

SOURCES = [
    {"type": "select_one yn", "name": "must", "required": "yes"},
    {"type": "select_one abc", "name": "may"},
    {"type": "select_one abc", "name": "then", "required": "yes", "relevant": "${must} = '1'"},
    {"type": "integer", "name": "n", "constraint": "0 < . and . <= 4"},
    {"type": "select_multiple abc", "name": "ticks"},
]
CHOICES = [("yn", "1", "Yes"), ("yn", "0", "No"), *(("abc", c, c.upper()) for c in "abc")]
SIGNS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}


def convert(expressions):
    """Each expression is the condition of one more question, whose key is t0, t1 and so on."""
    targets = [
        {"type": "select_one yn", "name": f"t{n}", "relevant": text}
        for n, text in enumerate(expressions)
    ]
    sheets = {
        "survey": [row | {"label": row["name"]} for row in [*SOURCES, *targets]],
        "choices": [dict(zip(["list_name", "name", "label"], c, strict=True)) for c in CHOICES],
    }
    headers = {name: list({key: 0 for row in rows for key in row}) for name, rows in sheets.items()}
    numbered = {name: list(enumerate(rows, 2)) for name, rows in sheets.items()}
    source = convert_by_key(FormFile("form", headers, numbered, []), None, kinds={"*": "direct"})
    notes = {change.split()[2].strip("():"): change for change in source.changes}
    return {item["key"]: item for item in clean_questions([*source.questions.values()])}, notes


def test_the_usual_ways_to_write_a_condition_are_read_and_the_others_listed():
    read = {
        "${must}=1": {"must": ["yes"]},
        '${must} != "1"': {"must": ["no"]},
        "not(selected( ${must} , ‘0’ ))": {"must": ["yes"]},
        "'a' = ${may} or ${may}='c'": {"may": ["A", "C"]},
        "${may} != 'a' and ${may} != ''": {"may": ["B", "C"]},
        "${must} = '1' and ${then} != 'a'": {"must": ["yes"], "then": ["B", "C"]},
        "1 < ${n} and ${n} < 3.5": {"n": {"min": 2, "max": 3}},
        "${n} = 1 or ${n} = 4": {"n": ["1", "4"]},
        "count-selected(${ticks}) > 0": {"ticks": ["A", "B", "C"]},
        "(${n}<2 and ${may}='a') or (${n}<2 and ${may}='b')": {"n": {"max": 1}, "may": ["A", "B"]},
        "true()": None,
    }
    listed = {
        "${may} != 'a'": "also holds when “may” has no answer",
        "${then} != 'a'": "also holds when “then” has no answer",
        "${must} = 1 or ${n} = 1": "only by “and”",
        "selected(${ticks}, 'a') and selected(${ticks}, 'b')": "any one of some choices",
        "not(selected(${ticks}, 'a'))": "any one of some choices",
        "${ticks} = 'a'": "any one of some choices",
        "${must} = 1 and ${n} + 1 > 2": "fixed values",
        "${may} = ${then}": "fixed values",
        "${last-saved#may} = 'a'": "not among the questions",
        "${t22} = 1": "not among the questions that are asked before it",
        "not(" * 40 + "${must} = 1" + ")" * 40: "nested too deeply",
    }
    questions, notes = convert([*read, *listed, "true()", "${may} = 'A'"])

    for n, (text, condition) in enumerate(read.items()):
        assert questions[f"t{n}"].get("show_if") == condition, text
        assert f"t{n}" not in notes
    for n, (text, cause) in enumerate(listed.items(), len(read)):
        assert "show_if" not in questions[f"t{n}"], text
        assert cause in notes[f"t{n}"], text
    assert "t23" not in questions
    assert "no answer meets its condition" in notes["t23"]


def draw_expression(rng, depth):
    """Returns its text, and a function that works it out as XPath does."""
    if depth and (way := rng.choice(["and", "and", "or", "not", ""])):
        (one, first), (other, second) = (draw_expression(rng, depth - 1) for _ in range(2))
        if way == "not":
            return f"not({one})", lambda given: not first(given)
        join = all if way == "and" else any
        return f"({one} {way} {other})", lambda given: join([first(given), second(given)])
    name = rng.choice([source["name"] for source in SOURCES])
    if name == "n":
        sign, end = rng.choice([*SIGNS]), rng.randint(0, 5)
        return f"${{n}} {sign} {end}", lambda given: SIGNS[sign](float(given["n"] or "nan"), end)
    value, sign = rng.choice([*("01" if name == "must" else "abc"), ""]), rng.choice(["=", "!="])
    if value and rng.random() < 0.6:
        return f"selected(${{{name}}}, '{value}')", lambda given: value in given[name].split()
    return f"${{{name}}} {sign} '{value}'", lambda given: SIGNS[sign](given[name], value)


def list_respondents(questions):
    """Every way to fill in the form, as ODK stores it and as Twocoin does."""
    ticks = [" ".join(each) for n in range(4) for each in itertools.combinations("abc", n)]
    for values in itertools.product("01", ["", *"abc"], ["", *"abc"], ["", *"1234"], ticks):
        given = dict(zip([source["name"] for source in SOURCES], values, strict=True))
        if bool(given["then"]) == (given["must"] == "1"):
            sent = {key: int(given[key]) if given[key] else None for key in ("must", "n")}
            sent |= {
                key: "abc".index(given[key]) if given[key] else None for key in ("may", "then")
            }
            sent["ticks"] = ["abc".index(each) for each in given["ticks"].split()]
            yield given, {key: questions[key].encode(answer) for key, answer in sent.items()}


@pytest.mark.slow
def test_a_condition_that_is_not_listed_shows_its_question_to_the_same_people():
    rng, outcomes = random.Random(5), []
    for _ in range(5):
        drawn = [draw_expression(rng, rng.randint(0, 3)) for _ in range(190)]
        items, notes = convert([text for text, _ in drawn])
        questions = {key: Question.from_json(item) for key, item in items.items()}
        gates, respondents = find_gates([*questions.values()]), list(list_respondents(questions))
        for n, (text, is_relevant) in enumerate(drawn):
            key = f"t{n}"
            if "Its condition" in notes.get(key, ""):
                assert key not in gates
                continue
            outcomes.append(key in gates)
            for given, stored in respondents:
                shown = key in questions and (key not in gates or gates[key].is_open(stored.get))
                assert shown == is_relevant(given), (text, given)

    assert sum(outcomes) > 300
