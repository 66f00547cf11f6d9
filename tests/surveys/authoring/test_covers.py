"""No two waves rest on the same unrelated question or list item."""

import pytest
from django.core.exceptions import ValidationError

from analytics.planning.methods_sheet import write_methods
from surveys.authoring.editing import copy_survey, delete_survey, edit_survey, start_next_wave
from surveys.authoring.lifecycle import open_survey
from surveys.authoring.rewording import decide_rewordings
from surveys.authoring.waves import find_same_questions
from surveys.definition.covers import STOCK_QUESTIONS, name_cover
from surveys.errors import Refused
from tests.analytics.planning.own_methods import COINS, CROSSWISE, LIST, UNRELATED


def with_items(*items):
    return {"questions": [COINS, LIST | {"items": list(items)}]}


def test_a_wave_opens_only_with_covers_that_no_other_has_used_even_a_deleted_one(
    make_survey, owner
):
    first = make_survey(questions=[COINS, LIST, UNRELATED], min_group=1)
    second = start_next_wave(first, owner)
    with pytest.raises(Refused, match=r"question 2 \(“I own a .* and 2 more\) and question 3"):
        open_survey(second, owner)
    edit_survey(second, owner, with_items("I can swim", "i READ a newspaper."))
    with pytest.raises(Refused, match=r"of question 2 \(“i READ a newspaper.”\)\."):
        open_survey(second, owner)
    edit_survey(second, owner, with_items("I can swim", "I have a cat"))
    decide_rewordings(second, owner, same=["sold"], different=[])
    open_survey(second, owner)
    assert find_same_questions(second, [first]) == [{"lied", "sold"}]
    open_survey(copy_survey(second, owner), owner)  # A copy is for other people.

    delete_survey(second, owner)
    third = start_next_wave(first, owner)
    delete_survey(first, owner)
    for item in ("I have a cat", "I went to a rally"):
        edit_survey(third, owner, with_items("I can drive", item))
        with pytest.raises(Refused, match=item):
            open_survey(third, owner)


def test_a_next_wave_moves_stock_questions_to_other_people_and_is_compared(make_survey, owner):
    mother, father = (each.methods for each in STOCK_QUESTIONS[:2])
    questions = [
        CROSSWISE | {"method": {"name": "crosswise", **mother["extended-crosswise"]}},
        UNRELATED | {"method": {"name": "unrelated", **father["unrelated"]}},
    ]
    rule = mother["crosswise"]["unrelated"]
    translations = {
        "de": {"questions": {"doped": {"text": "Gedopt?", "method": {"unrelated": "Mutter?"}}}}
    }
    waves = [make_survey(questions=questions, translations=translations)]
    for _ in range(2):
        waves.append(start_next_wave(waves[-1], owner))
        open_survey(waves[-1], owner)

    covers = {name_cover(t) for w in waves for q in w.get_questions() for t in q.cover_texts}
    assert len(covers) == 6
    assert find_same_questions(waves[2], waves[:2]) == [{"doped", "bribed"}] * 2
    assert len({(wave.epsilon_total, wave.get_layout().width) for wave in waves}) == 1
    assert waves[1].outdated_translations == {"de": {"questions.doped.method.unrelated": rule}}

    # Another method asks about the same birthday in other words.
    last = start_next_wave(waves[-1], owner)
    again = UNRELATED | {"method": {"name": "unrelated", **mother["unrelated"]}}
    with pytest.raises(ValidationError, match="already covers the question 'doped'"):
        edit_survey(last, owner, {"questions": [questions[0], again]})
    edit_survey(last, owner, {"questions": [again]})
    with pytest.raises(Refused, match="mother’s birthday"):
        open_survey(last, owner)


def test_a_sum_over_waves_says_what_an_earlier_waves_covers_leave_open(client, make_survey, owner):
    for earlier, said in (([COINS, LIST], True), ([COINS], False)):
        wave = start_next_wave(make_survey(questions=earlier, min_group=1), owner)
        edit_survey(wave, owner, {"questions": [COINS]})
        open_survey(wave, owner)
        for text in (client.get(f"/s/{wave.slug}/").text, write_methods(wave)):
            assert ("leaves out any list" in text) == said
