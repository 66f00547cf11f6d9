import csv
import io
import re
from collections import Counter

import openpyxl
import pytest
from django.core.exceptions import ValidationError
from django.db import connection

from surveys.authoring.lifecycle import close_survey
from surveys.errors import Refused
from surveys.invitations import downloads, issuing
from surveys.invitations.issuing import derive_token, make_invitations
from surveys.models import Invitation, Survey
from tests.helpers import cast
from tests.traces import dump_tables, find_tables_with


def test_each_invitation_works_once_as_a_link_or_a_typed_code(api, survey, routes):
    first, second, *_ = api.post(routes, {"count": 5}).json()
    assert first["link"] == f"{survey.url}#{first['code']}"

    cast(survey, {"tabs": 1}, invitation=first["link"])
    cast(survey, {"tabs": 1}, invitation=second["code"].upper().replace("-", " "))

    with pytest.raises(Refused, match="already used"):
        cast(survey, {"tabs": 1}, invitation=first["code"])
    totals = {"invited": 5, "received": 2, "mail_enabled": False, "mailings": []}
    assert api.get(routes).json() == totals


def test_an_invitation_opens_no_other_survey(survey, make_survey, owner):
    other = make_survey(access="invitation")
    with pytest.raises(Refused, match="wrong"):
        cast(other, {"tabs": 1}, invitation=make_invitations(survey, owner, 5)[0])


def test_a_mailed_token_depends_on_the_survey_the_address_and_the_secret_key(settings):
    tokens = {derive_token(id, f"{name}@example.org") for id in (1, 2) for name in "ab"}
    assert derive_token(1, "a@example.org") in tokens
    settings.SECRET_KEY = "another"
    assert len(tokens | {derive_token(1, "a@example.org")}) == 5


def test_no_table_holds_a_token(owner_client, pages):
    file = owner_client.post(pages, {"count": 5, "format": "csv"}).content.decode()
    codes = [row["code"] for row in csv.DictReader(io.StringIO(file))]
    stored = repr(dump_tables()).replace("-", "")
    assert len(set(codes)) == 5
    assert not [code for code in codes if code.replace("-", "") in stored]
    assert find_tables_with("made invitations") == {"surveys_auditentry"}


@pytest.mark.parametrize(("count", "cause"), [(4, "at least 5"), (99_996, "at most 100,000")])
def test_a_batch_below_the_smallest_group_or_past_the_limit_is_refused(api, routes, count, cause):
    api.post(routes, {"count": 5})
    response = api.post(routes, {"count": count})
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert Invitation.objects.count() == api.get(routes).json()["invited"] == 5


def test_only_an_opened_survey_for_invited_people_gets_invitations(
    make_draft, make_survey, survey, owner
):
    close_survey(survey, owner)
    causes = {"first": make_draft(access="invitation"), "Anyone": make_survey(), "closed": survey}
    for cause, unfit in causes.items():
        with pytest.raises(Refused, match=cause):
            make_invitations(unfit, owner, 5)
    assert not Invitation.objects.exists()


def test_closing_in_mid_batch_leaves_no_rows_behind_the_scrub(survey, owner, monkeypatch):
    def close_first():
        Survey.objects.update(status="closed")
        return "token"

    monkeypatch.setattr(issuing, "make_token", close_first)
    with pytest.raises(Refused, match="closed"):
        make_invitations(survey, owner, 5)
    assert not Invitation.objects.exists()


@pytest.mark.parametrize(
    ("module", "step", "calls"), [(downloads, "write_csv", 0), (issuing, "change_survey", 1)]
)
def test_a_download_that_fails_midway_invites_nobody_and_can_be_made_again(
    survey, owner, monkeypatch, module, step, calls
):
    monkeypatch.setattr(issuing, "MAX_INVITATIONS", 10)
    monkeypatch.setattr(issuing, "ROWS_PER_TRANSACTION", 5)
    works = [getattr(module, step)] * calls

    def fail_later(*arguments):
        if not works:
            raise OSError("No space left on device")
        return works.pop()(*arguments)

    with monkeypatch.context() as broken:
        broken.setattr(module, step, fail_later)
        with pytest.raises(OSError, match="No space"):
            downloads.download_invitations(survey, owner, 10, "csv")
    survey.refresh_from_db()
    assert survey.invited == 0
    assert not survey.audit_entries.filter(action="made invitations").exists()

    downloads.download_invitations(survey, owner, 10, "csv")
    assert survey.invited == 10


def test_two_downloads_at_once_cannot_pass_the_limit_together(survey, owner, monkeypatch):
    monkeypatch.setattr(issuing, "MAX_INVITATIONS", 10)
    with pytest.raises(ValidationError, match="at most 10"):  # noqa: SIM117
        with issuing.issue_invitations(survey, owner, 6):
            make_invitations(Survey.objects.get(), owner, 6)
    assert Survey.objects.get().invited == 6


@pytest.mark.django_db(transaction=True)
def test_place_and_transaction_say_nothing_of_whose_an_invitation_is(make_survey, owner):
    survey = make_survey(access="invitation", min_group=1000)
    make_invitations(survey, owner, 2001)

    place, writer = ("survey_id", "0") if connection.vendor == "sqlite" else ("ctid", "xmin::text")
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT digest, {writer} FROM surveys_invitation ORDER BY {place}")
        digests, transactions = zip(*cursor.fetchall(), strict=True)
    assert len(digests) == 2001
    assert list(digests) == sorted(digests)
    assert min(Counter(transactions).values()) >= survey.min_group


def test_the_excel_sheet_holds_working_links(api, survey, routes):
    response = api.post(routes, {"count": 5, "format": "xlsx"})
    header, *rows = openpyxl.load_workbook(io.BytesIO(response.content)).active.values
    assert (response.status_code, response["Cache-Control"]) == (201, "no-store")
    assert (header, len(rows)) == (("link", "code"), 5)
    for link, _ in rows:
        cast(survey, {"tabs": 0}, invitation=link)


def test_slips_speak_the_surveys_language_and_keep_its_title_inert(make_survey, owner_client):
    survey = make_survey(access="invitation", language="de", title="<script>x</script>")
    page = f"/admin/surveys/survey/{survey.pk}/invitations/"
    slips = owner_client.post(page, {"count": 5, "format": "slips"}).text
    codes = re.findall("<code[^>]*>(.*?)</code>", slips)
    assert len(codes) == slips.count("<svg") == slips.count("Er gilt einmal") == 5
    assert "<script" not in slips
    for code in codes:
        cast(survey, {"tabs": 0}, invitation=code)


def test_too_many_slips_are_refused_before_any_is_made(owner_client, pages):
    assert (
        "at most 1,000 slips" in owner_client.post(pages, {"count": 1001, "format": "slips"}).text
    )
    assert not Invitation.objects.exists()


def test_without_mail_the_page_says_so_and_offers_the_download(owner_client, api, pages, routes):
    page = owner_client.get(pages).text
    assert "not set up to send mail" in page
    assert "Make and download" in page
    assert 'type="file"' not in page
    refusal = api.post(f"{routes}mail/", {"addresses": ["a@example.org"]})
    assert (refusal.status_code, refusal.json()["error"]) == (409, "no_mail")
