"""Import-linter says who may import a tally or a holdout. These hold what it cannot see."""

import ast
import re
from pathlib import Path

import pytest

import analytics.models
from analytics.disclosure.entry import Disclosure, read_live_counts
from analytics.disclosure.ledger import pay_for_tables
from analytics.disclosure.public_tables import TableSpec, draw_tables
from analytics.disclosure.totals import Cell
from analytics.holdouts.checks import end_holdout
from analytics.models import Analysis, NoisyTable, Sample
from analytics.models.holdout import Holdout
from surveys.ballot_box.counting import count_ballots
from surveys.errors import Refused
from surveys.models.tally import Tally
from tests.analytics.studies import RESPONSES, STUDY
from tests.helpers import cast, fill

ROOT = Path(__file__).parents[2]
DOORS = ("surveys/ballot_box", "analytics/disclosure", "/models/", "/migrations/")
RELATIONS = "|".join(
    model._meta.get_field("survey").remote_field.get_accessor_name() for model in (Tally, Holdout)
)
LOOKUP = re.compile(
    rf"(\w+__)?({RELATIONS})(__\w+)?|(\w+\.)?(Tally|Holdout)\b(?<!^Holdout)|.*\b(surveys_tally|analytics_holdout)\b.*"
)


def find_ways_around(source):
    """Attributes, keyword arguments and strings that name either model or a relation to it."""
    names = (
        getattr(
            node, {ast.Attribute: "attr", ast.keyword: "arg", ast.Constant: "value"}[type(node)]
        )
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute | ast.keyword | ast.Constant)
    )
    return [name for name in names if isinstance(name, str) and LOOKUP.fullmatch(name)]


@pytest.mark.parametrize(
    "source",
    [
        "survey.tally.patterns",
        "survey.halves.held",
        "Survey.objects.values('tally__patterns')",
        "Analysis.objects.filter(survey__halves__held=b'')",
        "apps.get_model('surveys', 'Tally')",
        "cursor.execute('SELECT patterns FROM surveys_tally')",
    ],
)
def test_each_way_around_an_import_is_noticed(source):
    assert find_ways_around(source)


def test_no_other_code_reaches_a_tally_or_a_half():
    paths = [
        path for app in ("surveys", "analytics", "twocoin") for path in (ROOT / app).rglob("*.py")
    ]
    found = {
        name: ways
        for path in paths
        if not any(door in f"{(name := path.relative_to(ROOT).as_posix())}" for door in DOORS)
        and (ways := find_ways_around(path.read_text()))
    }
    assert len(paths) > 100
    assert not found
    assert not hasattr(analytics.models, "Holdout")
    # The constructor takes any half, so others must use the methods that choose one.
    choosing = [path for path in paths if re.search(r"\bDisclosure\(", path.read_text())]
    assert {path.parent.name for path in choosing} == {"disclosure"}
    templates = (ROOT / "templates").rglob("*.*")
    assert not [path for path in templates if re.search(rf"\w\.({RELATIONS})\b", path.read_text())]


def test_overall_counts_wait_for_closing_if_the_survey_says_so(make_survey):
    for results, shown in (("live", {"tabs": Cell(3, (3,))}), ("after_close", {})):
        survey = make_survey(results=results, min_group=1)
        cast(survey, {"tabs": 1}, 3)
        count_ballots(survey)
        assert read_live_counts(survey) == (3, shown)


def test_no_sample_or_table_leaves_before_the_survey_is_final(survey):
    for leave in (
        lambda: Disclosure.to_explore(survey).rows,
        lambda: Disclosure.to_explore(survey).totals,
        lambda: Disclosure.for_analysis(Analysis(survey=survey, planned=True)).rows,
        lambda: pay_for_tables(survey, [TableSpec(("team",))], 1),
    ):
        with pytest.raises(Refused, match="needs the final results"):
            leave()


@pytest.mark.django_db(transaction=True)
def test_the_door_keeps_the_held_half_whatever_its_caller_asks(make_survey, owner):
    survey = fill(make_survey(questions=STUDY, holdout=True), RESPONSES)
    unplanned = Analysis(survey=survey, sample=Sample.EVERYONE)
    breakdown = TableSpec(("team",), "tabs")

    half = Disclosure.to_explore(survey)
    assert (half.sample, half.rows.patterns.total, half.totals.n) == (Sample.EXPLORATION, 600, 600)
    assert Disclosure.for_analysis(Analysis(survey=survey, planned=True)).totals.n == 1200
    with pytest.raises(Refused, match="Only a planned analysis"):
        Disclosure.for_analysis(unplanned)
    with pytest.raises(Refused, match="until the holdout has ended"):
        pay_for_tables(survey, [breakdown], 1)
    NoisyTable.objects.create(survey=survey, key=breakdown.key, cost=1)
    with pytest.raises(Refused, match="until the holdout has ended"):
        draw_tables(survey.pk)

    end_holdout(survey, owner)
    assert Disclosure.for_analysis(unplanned).rows.patterns.total == 1200
