"""The interface's sentences keep their ids, and with them the owners' translations."""

import json
import shutil
import sys
from datetime import UTC, datetime
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps

from analytics.experiments.building import compare_with_direct
from surveys.authoring.editing import start_next_wave
from surveys.authoring.lifecycle import close_survey
from surveys.models import Survey
from surveys.translations.sentences import PLACEHOLDER, list_names, list_sentences
from surveys.translator.used_sentences import list_used_sentences
from tests.analytics.planning.own_methods import BLOCK, ROUTED, SITE
from tests.browser.methods import CROSSWISE, MIXED, make_wheel
from tests.helpers import NESTED, QUESTIONNAIRE, QUESTIONS
from tests.languages.translated import (
    SWAHILI,
    download_rows,
    fill_rows,
    patch,
    read_translations,
    upload,
)
from tests.surveys.respond.test_languages import list_messages

SENT = {"sw": {"interface": {"Send": "Tuma", "No": "Hapana"}}}
# These are for an owner's preview, or for an address that no survey links to.
FOR_NO_RESPONDENT = (
    *("Preview", "What would be sent", "This survey cannot be used on a shared device"),
    "This survey’s script changes no answer",
    *("This survey has no private question", "There is no survey at this link"),
    *("Check that the link is complete", "Nothing was stored. Open the survey’s link again."),
)


@pytest.fixture
def reword(settings, tmp_path, monkeypatch):
    """Become a later release, in which "Send" reads "Submit" and "No" has been removed."""

    def forget():
        list_sentences.cache_clear()
        list_names.cache_clear()

    def upgrade():
        folder = shutil.copytree(settings.LOCALE_PATHS[0], tmp_path / "locale")
        catalogue = folder / "de/LC_MESSAGES/django.po"
        text = catalogue.read_text().replace('msgid "Send"\n', 'msgid "Submit"\n')
        catalogue.write_text(text.replace('msgid "No"\nmsgstr "Nein"\n', ""))
        (folder / "reworded.json").write_text(json.dumps({"Send": "Submit", "No": None}))
        monkeypatch.setattr(
            sys.modules[list_sentences.__module__],
            "settings",
            SimpleNamespace(LOCALE_PATHS=[folder]),
        )
        forget()

    yield upgrade
    forget()


def test_each_sentence_has_one_id_and_kept_its_placeholders_when_reworded():
    sentences = list_sentences()
    assert sorted(each.message for each in sentences.values()) == sorted(list_messages())
    for name, key in list_names().items():
        if key in sentences:
            placeholders = (PLACEHOLDER.findall(each) for each in (name, sentences[key].english))
            assert sorted(next(placeholders)) == sorted(next(placeholders)), name


def test_a_rewording_leaves_surveys_definitions_and_sheets_valid(api, make_survey, owner, reword):
    survey, closed = make_survey(translations=SENT), make_survey(translations=SENT)
    close_survey(closed, owner)
    definition = api.get(f"/api/v1/surveys/{survey.slug}/definition.json").text
    blank = make_survey()
    sheet = fill_rows(download_rows(api, blank, "sw"), SENT["sw"]["interface"])
    reword()

    today = {"sw": {"interface": {"Submit": "Tuma"}}}
    assert patch(api, survey, contact="Room 12", translations=SENT).json()["translations"] == today
    assert patch(api, closed, translations=today).status_code == 200
    assert api.post(f"/api/v1/surveys/{closed.slug}/copy/").json()["translations"] == today
    imported = api.post("/api/v1/imports/", {"text": definition}).json()["survey"]
    assert imported["translations"] == today
    assert upload(api, blank, "sw", sheet).json() == {"changed": 1, "notes": []}
    assert read_translations(blank) == today


def test_what_was_stored_under_its_english_is_migrated(client, make_survey):
    survey = make_survey(translations={"sw": SWAHILI}, holdout=True)
    untyped = [{name: item[name] for name in item if name != "type"} for item in survey.questions]
    Survey.objects.update(translations={"sw": SWAHILI}, questions=untyped)
    import_module("surveys.migrations.0016_one_shape").store_ids_and_types(apps, None)
    migrated = Survey.objects.get()
    assert (migrated.translations, migrated.questions) == (survey.translations, survey.questions)
    assert ">Tuma</button>" in client.get(f"/s/{survey.slug}/?lang=sw").text
    assert json.loads(survey.registration.document)["translations"] == {"sw": SWAHILI}


@pytest.mark.slow
def test_every_sentence_for_respondents_is_on_some_surveys_sheet(make_draft, make_survey, owner):
    direct = [each for each in QUESTIONNAIRE if each.get("kind") == "direct"]
    times = {
        "opens_at": datetime(2998, 5, 1, tzinfo=UTC),
        "closes_at": datetime(2999, 5, 1, tzinfo=UTC),
    }
    panel = {"completion_url": "https://panel.example/?id={id}", "contact": "Us", "consent": "Yes"}
    towns = SITE | {"key": "town", "choices": [f"Town {number}" for number in range(60)]}
    in_two_towns = {"text": "Do you cycle?", "show_if": {"town": ["Town 1", "Town 2"]}}
    told = {"controller": "Us", "purpose": "Study", "lawful_basis": "Consent"}
    surveys = [
        make_draft(design="die", access="invitation", retention_days=1, **times, **told),
        make_draft(design="three-coin", retention_days=0, **times),
        make_draft(own_coins=False, example=True),
        make_draft(questions=[*MIXED, make_wheel("1/3", "1/6", "die")], min_group=1),
        make_draft(questions=[CROSSWISE, QUESTIONS[2]]),
        make_draft(questions=[BLOCK, SITE, ROUTED], min_group=1),
        make_draft(questions=[towns, in_two_towns, CROSSWISE], min_group=1),
        start_next_wave(make_survey(questions=[CROSSWISE]), owner),
        make_draft(questions=direct, access="invitation"),
        make_draft(questions=[QUESTIONNAIRE[3] | {"not_applicable": "None"}, *NESTED]),
        *(make_draft(questions=QUESTIONNAIRE, design=name) for name in ("die", "three-coin")),
        make_draft(questions=QUESTIONNAIRE, min_group=1, consent="Yes"),
        make_draft(questions=QUESTIONNAIRE, retention_days=9, min_group=1, **times, **panel),
        start_next_wave(make_survey(questions=QUESTIONNAIRE), owner),
        *(arm.survey for arm in compare_with_direct(make_draft(), owner).arms.all()),
        *(
            make_draft(questions=questions, release=release, min_group=size, **panel)
            for questions in (QUESTIONS[:2], QUESTIONS, direct, [*direct, QUESTIONS[2]])
            for release in ("rows", "tables")
            for size in (1, 5)
        ),
    ]
    used = {key for survey in surveys for key in list_used_sentences(survey)}
    unused = {each.name for each in list_sentences().values() if each.key not in used}
    assert {name for name in unused if not name.startswith(FOR_NO_RESPONDENT)} == set()
