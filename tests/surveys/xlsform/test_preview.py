"""The admin's preview of an XLSForm, which asks for what the form does not say."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from surveys.models import Survey
from tests.surveys.xlsform.forms import SURVEY, write_form


def test_the_preview_asks_until_all_is_decided_and_its_answers_hold_for_one_file(client, owner):
    def post(**fields):
        posted.update({name.replace("_", "-", 1): value for name, value in fields.items()})
        named = {f"{prefix}-{name}": value for name, value in posted.items()}
        return client.post(url, named | others)

    client.force_login(owner)
    url, posted = reverse("admin:surveys_survey_import"), {}
    first = client.post(url, {"file": SimpleUploadedFile("markets.xlsx", write_form())}).context
    prefix, others = first["xlsform"].prefix, {"kept": first["kept"].sign()}
    assert first["waiting"] == "xlsform"

    unanswered = post(rest="").text
    assert "7 questions still need a kind" in unanswered
    assert unanswered.count("Choose its kind.") == 7
    faults = post(rest="direct", min_debts=0, max_debts=999).context["faults"]
    assert faults == [
        "Row 19 (debts): a number takes at most 250 values, and 0 to 999 holds 1,000."
    ]
    post(max_debts=9, group_10="private", kind_goods_sold="direct", kind_fair="direct")
    page = post(kind_stole="omit")
    ((doubt, _),) = page.context["doubts"]
    others[doubt.name] = "no_point"
    page = post()
    assert "This routing needs you to see “Every row”" in page.content.decode()
    others[page.context["visibility"]["way"].html_name] = "every_row"
    page = post()
    assert "Only if “Your age” is 18 or more and" in page.content.decode()
    assert re.search("Row 5 .town.: .*a cascade needs background", page.content.decode())

    another = SimpleUploadedFile("other.xlsx", write_form(SURVEY.replace("Your age", "Your debts")))
    named = {f"{prefix}-{name}": value for name, value in posted.items()}
    assert client.post(url, named | others | {"file": another}).context["waiting"] == "xlsform"

    others |= {"save": "", "shown": page.context["shown"], "no_coins": page.context["shown"]}
    assert post().status_code == 302
    survey = Survey.objects.get()
    assert [question.key for question in survey.get_questions().private] == ["bribed"]
    assert (survey.questions[-1]["key"], survey.questions[-1]["max"]) == ("debts", 9)
    assert (survey.policy.label, survey.policy_chosen) == ("Every row", True)
    fair = {"choices": ["Sikubali", "Nakubali"], "not_applicable": "Haihusiki"}
    assert survey.translations["sw"]["questions"]["fair"] == fair
