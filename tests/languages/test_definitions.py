"""Translations through the API: their rules, following an edit, and freezing."""

import hashlib
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from analytics.planning.checklist import make_checklist
from analytics.planning.methods_sheet import write_methods
from surveys.authoring.lifecycle import close_survey
from surveys.models import Survey
from tests.helpers import QUESTIONS
from tests.languages.translated import (
    ARABIC,
    SWAHILI,
    TRANSLATIONS,
    download_rows,
    fill_rows,
    patch,
    read_translations,
    upload,
)

TABS, COPIED, TEAM = QUESTIONS
ODDS = (
    "Chance alone sends each choice 1 time in {times}. "
    "A sent answer shifts the odds by at most {ratio} to 1."
)


def list_warnings(survey):
    return [i.text for i in make_checklist(survey) if i.topic == "languages" and i.warning]


@pytest.mark.parametrize(
    ("translation", "fault"),
    [
        ({"titel": "x"}, "sw.titel: unknown key"),
        ({"title": 5}, "sw.title: it must be text"),
        ({"title": "x" * 201}, "sw.title: it is longer than 200"),
        ({"title": "a\x1b"}, "sw.title: it holds a control character"),
        ({"consent": "x"}, "sw.consent: the survey has no such text"),
        ({"questions": {"nope": {"text": "x"}}}, "sw.questions.nope: the survey has no question"),
        ({"questions": {"team": {"choices": ["a"]}}}, "the question has 3 choices, not 1"),
        ({"questions": {"team": {"choices": ["a", "a", "b"]}}}, "choices.2: two choices"),
        ({"questions": {"team": {"choices": ["Ops", "", ""]}}}, "choices.1: two choices"),
        ({"questions": {"team": {"kind": "private"}}}, "sw.questions.team.kind"),
        ({"interface": {"Sned": "x"}}, "sw.interface.Sned: the interface has no such sentence"),
        ({"interface": {ODDS: "{times} 9"}}, "it lacks {ratio}"),
        ({"interface": {ODDS: "{times} {uwiano}"}}, "it lacks {ratio}"),
        ({"interface": {ODDS: "{times} {ratio} {x}"}}, "it has {x}"),
        ({"interface": {ODDS: "{times} {ratio}, ١٠٠"}}, "100 is in only one"),
        ({"interface": {ODDS: "1{times} {ratio}"}}, "touches a placeholder"),
        ([], "sw: it must be an object"),
    ],
)
def test_a_faulty_translation_is_named_and_nothing_is_saved(api, make_draft, translation, fault):
    draft = make_draft()
    reply = patch(api, draft, title="New", translations={"ar": ARABIC, "sw": translation})
    assert (reply.status_code, draft.title, draft.translations) == (400, "Team habits", {})
    assert fault in reply.json()["detail"]


def test_faulty_languages_are_refused_in_a_new_survey(api):
    for fields, fault in [
        ({"translations": {"Swahili": {}}}, "'Swahili' is not a language's BCP 47 tag"),
        ({"language": "xx"}, "'xx' is not a language's BCP 47 tag"),
        ({"translations": {"sw": {}, "SW": {}}}, "listed twice"),
        ({"translations": {"en": {"title": "x"}}}, "is written in English"),
        ({"translations": {"de": {"interface": {"Send": "Los"}}}}, "German is built in"),
        ({"translations": {f"en-x-{n}": {} for n in range(30)}}, "at most 30 languages, not 31"),
        ({"outdated_translations": {"de": 1}}, "older wording as text"),
        ({"title": None, "translations": {"de": {}}}, "title"),
    ]:
        reply = api.post("/api/v1/surveys/", {"title": "T", **fields})
        assert fault in reply.json()["detail"]
    assert not Survey.objects.exists()


def test_an_imported_definitions_translations_are_checked_even_in_a_preview(api):
    faulty = {"de": {"questions": {"tabs": {"text": "a\x1b"}}}}
    definition = json.dumps({"title": "T", "questions": [TABS], "translations": faulty}).encode()
    for preview in (True, False):
        fields = {"file": SimpleUploadedFile("t.json", definition), "preview": preview}
        reply = api.post("/api/v1/imports/", fields, format="multipart")
        assert "de.questions.tabs.text: it holds a control character" in reply.json()["detail"]
    assert not Survey.objects.exists()


def test_copies_waves_and_definitions_carry_translations(api, make_survey):
    outdated = {"ar": {"title": "Habits"}}
    survey = make_survey(translations=TRANSLATIONS, outdated_translations=outdated)
    survey.translations["sw"]["interface"]["0123abcd"] = "A sentence that has been removed"
    survey.save()
    address = f"/api/v1/surveys/{survey.slug}/"
    text = api.get(f"{address}definition.json").text
    for copy in (
        api.post(f"{address}copy/").json(),
        api.post(f"{address}copy/", {"next_wave": True}).json(),
        api.post("/api/v1/imports/", {"text": text}).json()["survey"],
    ):
        assert (copy["translations"], copy["outdated_translations"]) == (TRANSLATIONS, outdated)


def test_rewording_outdates_a_translation_until_either_is_mended(api, make_draft):
    draft = make_draft(translations={"ar": ARABIC})
    assert not list_warnings(draft)
    for text in ("Do you hate tabs?", "Do you loathe tabs?"):
        patch(api, draft, title="Habits", questions=[TABS | {"text": text}, COPIED, TEAM])
    older = {"title": "Team habits", "questions.tabs.text": TABS["text"]}
    assert (draft.translations, draft.outdated_translations) == ({"ar": ARABIC}, {"ar": older})
    assert "was translated from older wording: title and question 1." in list_warnings(draft)[0]
    languages = api.get(f"/api/v1/surveys/{draft.slug}/languages/").json()["languages"]
    assert [each["outdated"] for each in languages] == [[], list(older)]

    patch(api, draft, translations={"ar": ARABIC | {"title": "عادات"}})
    assert draft.outdated_translations == {"ar": {"questions.tabs.text": TABS["text"]}}
    patch(api, draft, questions=QUESTIONS)
    assert draft.outdated_translations == {}
    patch(api, draft, title="Other")
    patch(api, draft, outdated_translations={})
    assert not list_warnings(draft)


def test_translations_follow_moved_choices_and_renamed_keys(api, make_draft):
    draft = make_draft(translations={"sw": SWAHILI})
    team = TEAM | {"choices": ["Ops", "Sales", "Web", "Data"]}
    patch(api, draft, questions=[COPIED | {"key": "tabs"}, {"key": "copied", "text": "New?"}, team])
    assert draft.translations["sw"]["questions"] == {
        "tabs": SWAHILI["questions"]["copied"],
        "team": {"text": "Timu yako", "choices": ["Uendeshaji", "", "Wavuti", "Takwimu"]},
    }
    assert draft.outdated_translations == {}
    assert "Swahili, untranslated: question 2 and question 3." in list_warnings(draft)[0]

    patch(api, draft, questions=[team | {"choices": ["Ops", "Wavuti", "Web", "BI"]}])
    assert draft.translations["sw"]["questions"]["team"]["choices"] == [
        *("Uendeshaji", "", "", "Takwimu")
    ]
    assert draft.outdated_translations == {"sw": {"questions.team.choices.4": "Data"}}


def test_a_language_is_complete_once_the_sentences_that_its_survey_uses_are(api, make_draft):
    draft = make_draft(translations={"sw": SWAHILI})
    missing = api.get(f"/api/v1/surveys/{draft.slug}/languages/").json()["languages"][1]
    missing = missing["untranslated_interface"]
    assert ("Skip" in missing, "Send" in missing, "Three heads" in missing) == (True, False, False)
    assert f"{len(missing)} of the interface’s" in list_warnings(draft)[0]
    rows = download_rows(api, draft, "sw")
    upload(api, draft, "sw", fill_rows(rows, {row[2]: row[2] for row in rows if not row[3]}))
    assert not list_warnings(draft)


def test_a_survey_cannot_take_the_language_of_its_translation(api, make_draft):
    draft = make_draft(translations=TRANSLATIONS)
    assert "Remove that first" in patch(api, draft, language="ar").json()["fields"]["language"][0]
    assert (draft.language, read_translations(draft)) == ("en", TRANSLATIONS)


def test_opening_registers_and_freezes_and_a_further_language_is_audited(api, make_survey, owner):
    partial = {"questions": ARABIC["questions"], "contact": "هدى"}
    survey = make_survey(translations={"ar": partial}, contact="Ask us", holdout=True)
    document = survey.registration.document
    assert json.loads(document)["translations"] == {"ar": {"questions": ARABIC["questions"]}}

    reworded = {"questions": ARABIC["questions"] | {"tabs": {"text": "هل؟"}}}
    for translations in ({}, {"ar": {}}, {"ar": reworded}):
        assert patch(api, survey, translations=translations).json()["error"] == "frozen"
    translations = {"ar": ARABIC | {"contact": "المكتب"}, "sw": SWAHILI}
    assert patch(api, survey, translations=translations).json()["translations"] == translations
    assert set(survey.audit_entries.values_list("action", "detail")) >= {
        ("added a language", "Swahili (sw)"),
        ("added to a translation", "Arabic (ar): title"),
    }
    registered = api.get(f"/api/v1/surveys/{survey.slug}/registration/").json()
    assert registered["sha256"] == hashlib.sha256(document.encode()).hexdigest()
    assert "English, Arabic and Swahili (added after opening)." in write_methods(survey)

    close_survey(survey, owner)
    assert patch(api, survey, translations=translations | {"de": {}}).json()["error"] == "frozen"
    assert patch(api, survey, translations=translations).status_code == 200


def test_languages_that_lack_the_same_share_a_line_of_the_checklist(make_draft):
    draft = make_draft(translations={tag: {"title": tag} for tag in ("de", "ja", "sw")})
    _, texts, interface = list_warnings(draft)[0].splitlines()
    assert texts.startswith("German, Japanese and Swahili, untranslated: question 1")
    assert interface.startswith("Japanese and Swahili, untranslated: ")
