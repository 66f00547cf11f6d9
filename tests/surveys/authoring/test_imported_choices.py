"""An imported question never loses its coins by a guess."""

import pytest
from django.core.exceptions import ValidationError

from surveys.authoring.importing.imports import preview_import
from surveys.authoring.importing.lines import read_lines
from surveys.authoring.importing.sheets import read_rows


def read_both_ways(choices):
    row = f'question,choices\nHave you lied?,"{choices}"\n'
    return read_lines(f"Have you lied? | {choices}"), read_rows(row.encode(), "questions.csv")


@pytest.mark.parametrize(
    "choices", ["Ja|Nein", "Sí|No", "Y|N", "Yes/No", "Non|Oui", "Sim|Não", "نعم|لا", "TRUE|FALSE"]
)
def test_yes_and_no_in_any_usual_spelling_stay_private(choices):
    for source in read_both_ways(choices):
        (question,) = source.questions.values()
        assert (question["choices"], question.get("kind"), source.notes) == ([], None, [])


@pytest.mark.parametrize("choices", ["Kyllä|Ei", "Yes|No|Sometimes", "Yes|No|Prefer not to say"])
def test_any_other_choices_leave_the_kind_to_the_owner(choices):
    for source in read_both_ways(choices):
        with pytest.raises(
            ValidationError, match='"Have you lied\\?" lists choices, so name its kind'
        ):
            preview_import(source)


def test_a_question_that_is_said_to_be_background_keeps_yes_and_no_as_choices():
    source = read_rows(b"question,kind,choices\nManager?,background,Yes|No\n", "questions.csv")
    assert (source.questions["Row 2"]["choices"], source.notes) == (["Yes", "No"], [])


@pytest.mark.parametrize(
    ("listed", "count"), [("Under 25,000, Over 25,500", 2), ("18-24,25-34,35+", 3), ("A, B,C", 3)]
)
def test_a_comma_in_a_number_separates_nothing(listed, count):
    assert len(read_both_ways(listed)[1].questions["Row 2"]["choices"]) == count


def test_commas_that_could_be_either_are_refused():
    with pytest.raises(ValidationError, match=r"Row 2: .* Put \| between the choices"):
        read_both_ways("Under 25,000,Over 25,000")
