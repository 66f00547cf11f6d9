"""Making, listing and ending report links, through the API and the admin."""

import csv
import io
import json

import openpyxl
import pytest
from django.urls import reverse

from analytics.models import ReportLink
from surveys.accounts.sharing import share_survey
from surveys.authoring.editing import delete_survey
from surveys.models import Survey
from tests.helpers import api_for, fill, run_jobs
from tests.reports.links.staff import SHORT, TOTALS_ONLY, ask_for_link, make_link

SALES = {"by": "dept", "group": "Sales"}


def share(survey, page="share"):
    return reverse(f"survey:{page}", args=[survey.pk])


def test_a_link_works_until_it_is_ended_and_the_audit_trail_has_no_token(api, client, closed):
    address = f"/api/v1/surveys/{closed.slug}/report-links/"
    whole, sales = make_link(api, closed), make_link(api, closed, **SALES)
    again = ask_for_link(api, closed, **SALES)

    assert (again.status_code, again.json()) == (200, sales)
    assert api.get(address).json()["results"] == [whole, sales]
    assert (whole["by"], whole["group"], sales["group"]) == (None, None, "Sales")
    assert client.get(sales["url"]).status_code == client.get(sales["json_url"]).status_code == 200

    assert [api.delete(f"{address}{sales['id']}/").status_code for _ in "12"] == [204, 404]
    renewed = make_link(api, closed, **SALES)

    ended, wrong = client.get(sales["url"]), client.get(f"/r/staff/{'0' * 32}")
    assert (ended.status_code, ended.content) == (404, wrong.content)
    assert client.get(sales["json_url"]).status_code == 404
    assert client.get(whole["url"]).status_code == client.get(renewed["url"]).status_code == 200
    trail = closed.audit_entries.filter(action__contains="link").order_by("id")
    assert list(trail.values_list("username", "action", "detail")) == [
        ("owner", "made a report link", "to the whole report"),
        ("owner", "made a report link", "to the page of “Sales” (dept)"),
        ("owner", "ended a report link", "to the page of “Sales” (dept)"),
        ("owner", "made a report link", "to the page of “Sales” (dept)"),
    ]


def test_a_faulty_target_is_refused_and_never_taken_for_the_whole_report(api, closed):
    faults = {
        "by": [{"group": "Sales"}, {**SALES, "by": "tabs"}, {"by": "", "group": ""}, {"by": None}],
        "group": [{"by": "dept"}, {**SALES, "group": "Other or not stated"}],
        "grop": [{"grop": "Sales"}],
    }
    for field, targets in faults.items():
        for target in targets:
            response = ask_for_link(api, closed, **target)
            assert response.status_code == 400, target
            assert field in response.json()["detail"]
    small = ask_for_link(api, closed, by="dept", group="Legal")
    assert (small.status_code, small.json()["error"]) == (409, "too_few")
    assert not ReportLink.objects.exists()


def test_only_a_final_totals_only_survey_whose_respondents_were_told_has_links(
    api, owner_client, make_closed, make_survey
):
    untold = make_closed()
    Survey.objects.filter(pk=untold.pk).update(told_of_sharing=False)
    tiny = fill(make_survey(**TOTALS_ONLY), [({"tabs": 1}, 4)])
    cases = [
        (make_closed(release="rows"), "not_totals_only", "Totals and coarsened rows"),
        (untold, "not_told", "Its next wave will tell them"),
        (make_survey(**TOTALS_ONLY), "not_final", "once the survey has closed"),
        (tiny, "too_few", "fewer than 5 responses"),
    ]
    for survey, code, words in cases:
        refusal = ask_for_link(api, survey)
        assert (refusal.status_code, refusal.json()["error"]) == (409, code)
        assert words in owner_client.post(share(survey), {"target": "whole"}).text
    assert not ReportLink.objects.exists()


def test_an_editor_is_told_of_the_links_but_sees_none(api, client, closed, owner, outsider):
    link = make_link(api, closed)
    share_survey(closed, owner, "outsider", "editor")
    client.force_login(outsider)

    page = client.get(share(closed)).text

    assert "There is 1 link." in page
    assert link["url"] not in page
    assert ask_for_link(api_for(outsider), closed).status_code == 403


def test_one_survey_cannot_end_the_link_of_another(api, owner_client, closed, make_survey):
    link, other = make_link(api, closed), make_survey()

    refusal = api.delete(f"/api/v1/surveys/{other.slug}/report-links/{link['id']}/")
    for chosen in (link["id"], "all"):
        owner_client.post(share(other, "end_links"), {"link": chosen})

    assert (refusal.status_code, ReportLink.objects.count()) == (404, 1)


def test_the_sheet_has_each_managers_link_and_keeps_text_as_text(client, owner, make_closed):
    formula = '=HYPERLINK("x") <b>'
    survey = make_closed(
        questions=json.loads(json.dumps(SHORT).replace('"Retail"', json.dumps(formula)))
    )
    client.force_login(owner)
    for target in ("whole", "team:Exports", "team:", "team:", "", "team:Contracts"):
        client.post(share(survey), {"target": target})
    urls = {link.group: link.url for link in survey.report_links.all()}
    assert list(urls) == ["", "Exports", "Compilers", "Firmware", formula]

    rows = list(csv.reader(io.StringIO(client.get(share(survey, "links_csv")).text)))
    sheet = openpyxl.load_workbook(
        io.BytesIO(client.get(share(survey, "links_xlsx")).content)
    ).active

    assert [row[3] for row in rows] == ["link", *list(urls.values())[1:]]
    assert rows[-1] == ["Your team", f"'{formula}", "Sales", urls[formula]]
    assert (sheet["B5"].value, sheet["B5"].data_type) == (formula, "s")
    assert "<b>" not in client.get(share(survey)).text + client.get(urls[formula]).text
    assert survey.audit_entries.filter(action="downloaded the report links").count() == 2

    client.post(share(survey, "end_links"), {"link": ""})
    assert survey.report_links.count() == 5
    client.post(share(survey, "end_links"), {"link": "all"})
    assert not survey.report_links.exists()


@pytest.mark.usefixtures("_without_scrubbing")
def test_a_survey_without_groups_has_a_link_which_goes_with_it(api, client, make_survey, owner):
    survey = fill(make_survey(questions=SHORT[-4:-3], **TOTALS_ONLY), [({"tabs": 1}, 9)])
    run_jobs()
    link = make_link(api, survey)
    assert "Do you prefer tabs" in client.get(link["url"]).text

    delete_survey(survey, owner)

    assert client.get(link["url"]).status_code == 404
    assert not ReportLink.objects.exists()
