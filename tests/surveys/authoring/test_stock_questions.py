"""The unrelated questions that the editor offers."""

import re
from datetime import date, timedelta

import pytest

from surveys.definition.covers import STOCK_QUESTIONS

DAYS = [(date(2021, 1, 1) + timedelta(step)).day for step in range(4 * 365 + 1)]


def read_day(text):
    return int(re.search(r"\d+", text)[0])


def test_each_chance_is_the_share_of_the_calendar_that_its_question_names():
    for stock in STOCK_QUESTIONS:
        crosswise, unrelated = stock.methods["extended-crosswise"], stock.methods["unrelated"]
        first = [day for day in DAYS if day <= read_day(crosswise["unrelated"])]
        assert crosswise["p"] == pytest.approx(len(first) / len(DAYS), abs=5e-5)
        assert read_day(crosswise["opposite"]) == max(first)
        others = [day for day in DAYS if day <= read_day(unrelated["rule"])]
        assert unrelated["p"] == pytest.approx(1 - len(others) / len(DAYS), abs=5e-5)
        assert (unrelated["share"], 2 * sum(day % 2 for day in others)) == ("1/2", len(others))
