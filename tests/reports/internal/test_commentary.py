"""The owner's words on the report."""

import re

import pytest
from django.urls import reverse

from analytics.reports.internal.whole import read_commentary
from surveys.accounts.sharing import share_survey
from tests.helpers import fill

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.any_database]


@pytest.fixture
def address(survey):
    fill(survey, [({"tabs": 0, "team": team}, 10) for team in range(3)])
    return reverse("survey:groups", args=[survey.pk])


def save(client, page, text):
    version = re.search(r'name="version" value="(\w+)"', page.text)[1]
    return client.post(page.request["PATH_INFO"], {"text": text, "version": version}, follow=True)


def list_actions(survey):
    entries = survey.audit_entries.filter(action__contains="commentary").order_by("id")
    return [entry.action.split()[0] for entry in entries]


def test_it_stays_text_is_audited_once_and_is_on_no_groups_page(owner_client, survey, address):
    blank, text = owner_client.get(address), "<script>x</script> **Data** {{ survey }}"

    for _ in range(2):
        page = save(owner_client, blank, text)

    assert 'dir="auto">&lt;script&gt;x&lt;/script&gt; **Data** {{ survey }}</p>' in page.text
    assert "was changed" not in page.text
    assert "**Data**" not in owner_client.get(f"{address}team/0/").text
    assert 'id="commentary"' not in save(owner_client, page, " ").text
    assert list_actions(survey) == ["edited", "removed"]


def test_a_second_tab_is_told_and_keeps_its_text(owner_client, survey, address):
    tab = owner_client.get(address)
    save(owner_client, tab, "First thoughts")

    told = save(owner_client, tab, "Second thoughts")

    assert all(words in told.text for words in ("was changed", "First th", "Second th"))
    assert read_commentary(survey) == "First thoughts"
    save(owner_client, told, "Second thoughts")
    assert read_commentary(survey) == "Second thoughts"


def test_a_line_break_is_one_character_and_too_long_a_text_is_kept(owner_client, survey, address):
    page = save(owner_client, owner_client.get(address), "y" * 2001)
    assert ("at most 2000" in page.text, "y" * 2001 in page.text) == (True, True)
    save(owner_client, page, "a\r\n" * 999 + "bc")
    assert len(read_commentary(survey)) == 2000


def test_a_viewer_cannot_write_it(client, owner, outsider, survey, address):
    share_survey(survey, owner, outsider, "viewer")
    client.force_login(outsider)
    assert "your commentary" not in client.get(address).text
    assert client.post(address, {"text": "Mine"}).status_code == 403
    assert read_commentary(survey) == ""
