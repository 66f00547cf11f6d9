"""Python, the browser's randomizer and the printed rules are all held to wheels.json."""

import html
import json
import math
import random
import re
from fractions import Fraction
from itertools import pairwise, product
from pathlib import Path

import pytest
from django.urls import reverse
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from analytics.planning.checklist import make_checklist
from surveys.definition.mechanisms.hand_throws import find_hand_throw
from surveys.definition.mechanisms.registry import make_method, read_settings
from surveys.errors import Refused
from surveys.paper.printing import name_equipment, write_paper_form
from surveys.respond.assets import load_assets
from tests.browser.methods import WHEEL, make_wheel
from tests.browser.respondents import link, script_throws

VECTORS = json.loads(Path(__file__).with_name("wheels.json").read_text())
DECIDE = """async (question, [url, throws]) => {
    const { decide } = await import(url);
    const design = JSON.parse(question.dataset.design);
    return throws.map((text) => [0, 1].map((truth) =>
        decide(design, text.split(",").map(Number), truth)));
}"""
CHANCES = st.one_of(
    st.fractions(0, 1, max_denominator=40), st.fractions(0, 1, max_denominator=10**6)
)


def make_questions(vectors):
    return [make_wheel(each["yes"], each["no"], f"w{n}") for n, each in enumerate(vectors)]


@settings(max_examples=30)
@given(CHANCES, CHANCES)
def test_the_scripts_dice_give_any_wheels_chances(yes, no):
    assume(yes and no and yes + no < 0.999)
    wheel = make_method(read_settings({"name": "forced", "yes": str(yes), "no": str(no)}))
    design = json.loads(wheel.for_script)

    assert max(design["sides"]) <= 256
    assert len(wheel.for_script) < 12_000
    # In order, a throw comes just before those that begin with it. So none is counted twice.
    throws = sorted(design["yes"] + design["no"])
    assert all(b[: len(a)] != a for a, b in pairwise(throws))
    for sent, chance in (("yes", yes), ("no", no)):
        found = sum(Fraction(1, math.prod(design["sides"][: len(each)])) for each in design[sent])
        exact = max(yes.denominator, no.denominator) <= 256
        assert found == chance if exact else 0 <= found - chance < Fraction(1, 10**10)


@pytest.mark.parametrize(("slices", "most"), [(8, 8), (12, 12), (16, 7), (36, 36)])
def test_real_dice_or_coins_give_exactly_the_chances_that_they_can_make(slices, most):
    for yes, no in ((a, b) for a in range(1, most, slices // 6) for b in range(1, most - a)):
        chances = Fraction(yes, slices), Fraction(no, slices)
        throw = find_hand_throw(*chances)
        totals = [sum(each) for each in product(throw.faces, repeat=throw.count)]
        assert set(throw.yes).isdisjoint(throw.no)
        for forcing, chance in zip((throw.yes, throw.no), chances, strict=True):
            assert Fraction(sum(total in forcing for total in totals), len(totals)) == chance


def test_the_own_coins_form_and_the_paper_form_print_the_vectors_rules(client, make_survey):
    vectors = [each for each in VECTORS if each["by_hand"]]
    survey = make_survey(questions=make_questions(vectors))

    for page in (client.get(f"/s/{survey.slug}/own-coins/").text, write_paper_form(survey)):
        tables = re.findall(
            r'here, (roll|flip) a \w+ (\w+).*?<ul class="totals">(.*?)</ul>', page, re.S
        )
        for (verb, times, table), vector in zip(tables, vectors, strict=True):
            yes, no, _ = ([*map(int, re.findall(r"<b>(\d+)", r))] for r in table.split("<li")[1:])
            assert {verb: int(times.replace("once", "1")), "yes": yes, "no": no} == vector[
                "by_hand"
            ]
            assert re.findall("<strong>(.*?)<", table) == [
                *("Enter “Yes”", "Enter “No”", "Enter your true answer")
            ]
        assert "wheel" not in re.sub("<style>.*</style>|<[^>]*>", "", page, flags=re.S)
    assert name_equipment(survey) == "a coin and a die"


def test_chances_that_nobody_can_throw_have_no_form_by_hand_and_the_owner_is_told(
    owner_client, make_survey
):
    survey = make_survey(questions=[WHEEL, make_wheel(0.13, 0.07, "odd")])
    told = "No simple throw of real dice or coins gives the forced chances of 'odd'."

    for send in (owner_client.get, owner_client.post):
        assert send(f"/s/{survey.slug}/own-coins/").status_code == 404
    for rest in ("", "check/"):
        assert "own-coins" not in owner_client.get(f"/s/{survey.slug}/{rest}").text
    preview = reverse("survey:preview", args=[survey.pk])
    assert owner_client.get(f"{preview}?page=own_coins").status_code == 404
    with pytest.raises(Refused, match=told):
        write_paper_form(survey)
    assert any(told in item.text and item.warning for item in make_checklist(survey))
    page = owner_client.get(reverse("survey:field", args=[survey.pk])).text
    assert told in html.unescape(page)
    assert "Form in English" not in page


@pytest.mark.slow
def test_the_browser_sends_what_the_vectors_say_and_the_check_page_runs_each_wheel(
    page, live_server, make_survey
):
    survey = make_survey(questions=make_questions(VECTORS))
    meanings = {"truth": [0, 1], "yes": [1, 1], "no": [0, 0]}
    page.goto(link(live_server, survey))
    for question, vector in zip(page.locator("[data-key]").all(), VECTORS, strict=True):
        assert json.loads(question.get_attribute("data-design"))["sides"] == vector["sides"]
        sent = question.evaluate(DECIDE, [load_assets()["randomizer.js"].url, [*vector["sends"]]])
        assert sent == [meanings[each] for each in vector["sends"].values()]

    page.goto(link(live_server, survey, "check/"))
    script_throws(page, list(random.Random(1).randbytes(320_000)))
    page.get_by_role("button", name="Run it 10,000 times").click()
    chances = [(Fraction(each["yes"]), Fraction(each["no"])) for each in VECTORS]
    expected = [float(100 * share) for yes, no in chances for share in (1 - no, yes)]
    for column, tolerance in ((".expected", 0.06), (".share", 1.5)):
        shown = [float(text.rstrip("%")) for text in page.locator(column).all_text_contents()]
        assert shown == pytest.approx(expected, abs=tolerance)
