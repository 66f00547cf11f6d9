"""Python and the browser's randomizer are both held to the vectors in throws.json."""

import json
import math
from fractions import Fraction
from pathlib import Path

import pytest
from django.template.loader import get_template

from analytics.planning.method_forecasts import USUAL_CHANCES, make_methods
from surveys.definition.covers import STOCK_QUESTIONS
from surveys.definition.mechanisms import (
    DESIGNS,
    DIRECT,
    METHOD_FORMS,
    ChoiceDesign,
    Design,
    FieldDesign,
)
from surveys.definition.questions import Question
from surveys.respond.assets import load_assets
from tests.browser.respondents import link

VECTORS = json.loads(Path(__file__).with_name("throws.json").read_text())
# What the page's own design sends after a throw: for a true no, a true yes, and a true choice.
DECIDE = """async ([url, throws]) => {
    const { decide, decideChoice } = await import(url);
    const design = JSON.parse(document.body.dataset.design);
    return throws.map((text) => text.split(",").map(Number)).map((faces) =>
        [decide(design, faces, 0), decide(design, faces, 1), decideChoice(design, faces, 4, 3)]);
}"""


@pytest.mark.parametrize("name", DESIGNS)
def test_a_throws_rules_rates_and_odds_are_those_of_the_vectors(name):
    design, vector = DESIGNS[name], VECTORS[name]
    sends = {",".join(map(str, faces)): r.sends for r in design.rules for faces in r.throws}

    assert sends == vector["sends"]
    assert design.forced_yes == design.forced_no == float(Fraction(vector["forced"]))
    for choices, odds in vector["odds"].items():
        assert design.spread_over(int(choices), 1).odds_ratio == odds


@pytest.mark.slow
@pytest.mark.parametrize("name", DESIGNS)
def test_the_browser_sends_what_the_vectors_say(page, live_server, make_survey, name):
    sends = VECTORS[name]["sends"]
    meanings = {"truth": [0, 1, 3], "yes": [1, 1, 4], "no": [0, 0, 4]}
    page.goto(link(live_server, make_survey(design=name)))

    sent = page.evaluate(DECIDE, [load_assets()["randomizer.js"].url, list(sends)])

    assert sent == [meanings[each] for each in sends.values()]


@pytest.mark.parametrize(
    ("mechanism", "odds"),
    [
        (Design(1 / 6, 1 / 12), 10),
        (ChoiceDesign(["a", "b", "c"], 1 / 6), 4),
        (FieldDesign("crosswise", p=1 / 4), 3),
        (FieldDesign("crosswise", p=[3 / 4, 1 / 5]), 4),
        (FieldDesign("unrelated", p=2 / 3, unrelated_share=1 / 2), 5),
        (FieldDesign("triangular", p=1 / 4), math.inf),
        (DIRECT, math.inf),
    ],
)
def test_epsilon_comes_from_the_two_rates(mechanism, odds):
    assert mechanism.epsilon == pytest.approx(math.log(odds))


def test_a_kind_without_a_mechanism_is_not_taken_for_direct():
    with pytest.raises(KeyError):
        Question("q", "?", kind="secret").find_design(1)


@pytest.mark.parametrize("form", METHOD_FORMS)
def test_a_registered_method_is_complete_and_agrees_with_its_design_for_data_files(form):
    method = make_methods(USUAL_CHANCES)[form]
    chances = [float(Fraction(chance.usual)) for chance in method.takes_chances]
    in_a_file = FieldDesign(method.name, **dict(zip(method.model.chances, chances, strict=True)))
    stock = STOCK_QUESTIONS[0].methods.get(form)

    assert method.find_report_rates() == pytest.approx([*map(float, in_a_file.find_false_rates())])
    assert method.epsilon < math.inf  # Respondents are told a bound for every private question.
    assert stock is None or stock.keys() == set(method.list_settings())
    for name in ("rule.html", "practice.html", "consent.txt", "sheet.md", "paper.txt"):
        get_template(f"mechanisms/{method.guide}/{name}")
