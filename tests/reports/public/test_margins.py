"""The publishing page's margins and its stop, and what a report prints of a noisy table."""

import re
from itertools import product

import numpy as np
import pytest
from django.urls import reverse

from analytics.disclosure.public_tables import TableSpec
from analytics.reports.public.margins import TableForecast
from analytics.stats.laplace_noise import estimate_noisy_share, find_noisy_margin
from surveys.definition.mechanisms import DESIGNS
from tests.reports.public.helpers import TABS_BY_TEAM, TEAMS, add_nothing, publish, read_ledger

GROUPS = {
    "dept": {"Engineering": 112, "Ops": 66, "Sales": 50, "Help": 37, "IT": 26, "HR": 17, "Law": 13},
    "tenure": {"New": 64, "Some years": 128, "Many years": 96, "Longer": 33},
    "site": {"Leeds": 193, "Bristol": 96, "Remote": 32},
    "manager": {"No": 267, "Yes": 54},
}
PRIVATE = ("bullied", "applied", "skipped")
STAFF = [{"key": key, "text": key} for key in PRIVATE] + [
    {"key": key, "text": key, "kind": "background", "choices": list(sizes)}
    for key, sizes in GROUPS.items()
]
PLAN = [{"kind": "breakdown", "question": q, "by": [by]} for q, by in product(PRIVATE, GROUPS)]


def draw_laplace(random, scale, size):
    chance = 1 - np.exp(-1 / scale)
    return random.geometric(chance, size) - random.geometric(chance, size)


@pytest.fixture
def staff(make_closed):
    random = np.random.default_rng(1)
    columns = {key: random.random(321) < 0.35 for key in PRIVATE} | {
        key: random.permutation(np.repeat(range(len(sizes)), list(sizes.values())))
        for key, sizes in GROUPS.items()
    }
    people = [({key: int(codes[n]) for key, codes in columns.items()}, 1) for n in range(321)]
    return make_closed(people, questions=STAFF, plan=PLAN)


@pytest.fixture
def send(owner_client):
    def post(survey, tables, epsilon, button="confirm"):
        data = {"tables": tables, "table_epsilon": epsilon, button: ""}
        return owner_client.post(reverse("survey:publish", args=[survey.pk]), data)

    return post


def read_tab(client, survey):
    return client.get(reverse("survey:publish", args=[survey.pk])).text


def test_the_admin_cannot_publish_what_the_apis_defaults_drown(
    api, client, owner_client, send, staff
):
    tab = read_tab(owner_client, staff)
    keys = re.findall(r'name="tables" value="([^"]+)"', tab)
    assert len(keys) == len(re.findall(r'id="margin-[^>]+>\s+(?:Over )?±\d+', tab)) == 16
    assert not re.search(r'name="tables"[^>]* checked', tab)
    assert "Noise would drown a typical group of about" in send(staff, keys, 1 / 16).text
    assert not any(send(staff, [key], 1 / 16).status_code == 302 for key in (":dept", keys[4]))
    assert read_ledger(api, staff)["spent"] == 0

    publication = publish(api, staff, lambda counts, scale: [counts[0] + 75, *counts[1:]])
    page, report = client.get(publication["url"]).text, client.get(publication["json_url"]).json()
    assert [table["epsilon"] for table in report["tables"]] == [1 / 16] * 16
    assert report["tables"][0]["rows"][0]["n"] == 187
    assert "Engineering: 91 to 283" in page
    assert "does not show which group is the largest" in page
    assert not re.search(r"about \d|<td>187<|\d%</td><td>\d", page.partition('id="method"')[0])
    assert page.count("<circle") == len(PRIVATE) + 2  # Only "Leeds" and "No" are large enough.


def test_the_advice_is_the_least_spending_that_passes(api, send, staff):
    least = float(re.search(r"spend ε = ([\d.]+) or more", send(staff, [":dept"], 0.1).text)[1])
    assert send(staff, [":dept"], round(least - 0.05, 2)).status_code == 200
    assert send(staff, [":dept"], least).status_code == 302
    assert read_ledger(api, staff)["spent"] == least


def test_where_the_coins_alone_drown_a_table_no_spending_is_advised(make_closed, send):
    survey = make_closed([({"tabs": t, "team": g}, 10) for t in (0, 1) for g in (0, 1, 2)])
    page = send(survey, ["tabs:team"], 3).text
    assert re.search(
        r"cannot be published. .* about 20 would get (over )?±\d+ points.* not be enough", page
    )


def test_margins_say_nothing_of_a_hidden_group(make_closed, owner_client):
    def read_margins(data, ops, skips):
        sizes = {0: 200, 1: data, 2: ops, None: skips}
        survey = make_closed([({"tabs": 1, "team": team}, n) for team, n in sizes.items()])
        return re.findall(r'id="margin-[^>]+>([^<]+)', read_tab(owner_client, survey))

    assert read_margins(60, 3, 0) == read_margins(60, 0, 3)
    assert read_margins(60, 3, 0) != read_margins(30, 33, 0)


@pytest.mark.parametrize(("n", "share", "scale"), [(200, 0.4, 2), (150, 0.5, 4), (2000, 0.2, 20)])
def test_a_margin_is_what_published_intervals_then_have(n, share, scale):
    random, design = np.random.default_rng(2), DESIGNS["two-coin"]
    yeses = random.binomial(n, 1 / 4 + share / 2, 200)
    yes, no = np.array([yeses, n - yeses]) + draw_laplace(random, scale, (2, 200))
    ends = [
        estimate_noisy_share(*cells, scale, design).interval for cells in zip(yes, no, strict=True)
    ]
    margin = find_noisy_margin(share, n, scale, design)
    assert np.median(np.diff(ends)) / 2 == pytest.approx(margin, rel=0.05)


def test_a_margin_allows_for_skips_and_for_a_holdouts_half(make_closed):
    people = [({"tabs": 0, "copied": c, "team": g}, 500) for c in (0, 1, None) for g in (0, 1, 2)]
    # 1,000 answers a group, half of them yes: (0.5 + √(1.96² × 250 + 2.118² × 4)) ÷ 500 = 6.4%.
    for holdout in (False, True):
        forecast = TableForecast(make_closed(people, holdout=holdout))
        assert forecast.find_margin(TableSpec(("team",), "copied"), 1).margin == "±7 points"


def test_a_noisy_table_can_stay_public_but_not_return(api, owner_client, send, closed):
    publish(api, closed, tables=[TEAMS], epsilon=0.01)
    assert 'value=":team" checked' in read_tab(owner_client, closed)
    assert "better left out" in send(closed, [":team"], 1, "review").text
    assert send(closed, [":team", "tabs:team"], 1).status_code == 302
    assert send(closed, [], 1).status_code == 302
    assert "cannot be made smaller" in send(closed, [":team"], 1).text
    assert read_ledger(api, closed)["spent"] == 1.01


def test_new_margins_spend_nothing_and_keep_the_ticks(api, send, closed):
    page = send(closed, [":team"], 0.5, "margins").text
    assert "±12 people in each count" in page
    assert 'value=":team" checked' in page
    assert read_ledger(api, closed)["spent"] == 0


def test_a_report_prints_no_estimate_that_the_noise_pushed_to_an_end(api, client, make_closed):
    sent = {(0, 0): 320, (0, 1): 80, (1, 0): 200, (1, 1): 200, (2, 0): 9, (2, 1): 9}
    survey = make_closed([({"team": g, "tabs": t}, n) for (g, t), n in sent.items()])
    page = client.get(publish(api, survey, add_nothing, tables=[TABS_BY_TEAM])["url"]).text
    assert re.findall(r"</td><td>([^<]+)</td><td>", page) == ["Unclear", "50%", "Unclear"]


def test_group_totals_only_are_published_overall(api, client, owner_client, make_closed, send):
    survey = make_closed(release="tables")
    tab = read_tab(owner_client, survey)
    assert "overall results and nothing by group" in tab
    assert 'name="tables"' not in tab
    assert send(survey, [":team"], 1).status_code == 200
    assert send(survey, [], 1).status_code == 302
    publication = publish(api, survey)
    assert "would truthfully say yes" in (page := client.get(publication["url"]).text)
    assert "Your team" not in page
    assert publication["ledger"]["spent"] == 0
