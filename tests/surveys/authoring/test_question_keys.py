"""A key names one question, and only an editor can say that a reworded one is the same."""

import json

import pytest
from django.urls import reverse

from analytics.experiments.building import compare_with_direct
from surveys.authoring.editing import copy_survey, edit_survey, start_next_wave
from surveys.authoring.lifecycle import open_survey
from surveys.authoring.waves import find_same_questions
from surveys.models import Role
from tests.admin.editing import find_editor, read_form
from tests.analytics.studies import ask, refuse
from tests.helpers import api_for, fill
from tests.languages.translated import download_rows, fill_rows, patch, upload

LATE, STOLE, SMOKE = (
    {"text": text} for text in ("Were you late?", "Have you stolen?", "Do you smoke?")
)
STOLEN_IN_GERMAN = "Haben Sie gestohlen?"
GERMAN = {"de": {"questions": {"q1": {"text": "Verspätet?"}, "q2": {"text": STOLEN_IN_GERMAN}}}}
TYPED_OVER = [LATE, SMOKE | {"key": "q2"}]


@pytest.fixture
def draft(make_draft):
    return make_draft(questions=[LATE, STOLE], translations=GERMAN)


def list_keys(survey):
    survey.refresh_from_db()
    return [question.key for question in survey.get_questions()]


def decide(api, survey, **keys):
    reply = api.post(f"/api/v1/surveys/{survey.slug}/reworded/", keys)
    survey.refresh_from_db()
    return reply


def read_in_german(client, survey):
    return client.get(f"/s/{survey.slug}/?lang=de").text


def add_by_api(survey, api, client):
    patch(api, survey, questions=[*survey.questions, SMOKE])


def add_by_import(survey, api, client):
    api.post("/api/v1/imports/", {"text": SMOKE["text"], "survey": survey.slug})


def add_in_editor(survey, api, client):
    form = read_form(client.get(url := find_editor(survey)))
    client.post(url, form | {"questions": [0, 1], "questions-1-text": SMOKE["text"]})


@pytest.mark.parametrize("add", [add_by_api, add_by_import, add_in_editor])
def test_a_removed_questions_key_is_never_given_out_again(api, owner_client, owner, draft, add):
    patch(api, draft, questions=[LATE])
    copy = copy_survey(draft, owner)
    open_survey(first := copy_survey(draft, owner), owner)
    for survey in (draft, copy, start_next_wave(first, owner)):
        add(survey, api, owner_client)
        assert list_keys(survey) == ["q1", "q3"]
        assert list(survey.translations["de"]["questions"]) == ["q1"]


def test_questions_sent_without_keys_keep_theirs_only_if_they_ask_the_same(api, draft):
    patch(api, draft, questions=[SMOKE, LATE, LATE])
    assert list_keys(draft) == ["q3", "q1", "q4"]
    assert STOLEN_IN_GERMAN not in str(draft.translations)


def test_a_question_that_comes_back_in_a_wave_gets_its_key_back(api, draft, owner):
    open_survey(draft, owner)
    patch(api, wave := start_next_wave(draft, owner), questions=[LATE])
    patch(api, wave, questions=[SMOKE, STOLE, LATE])
    assert list_keys(wave) == ["q3", "q2", "q1"]


def test_arms_share_a_new_key_only_for_the_same_question(api, draft, owner):
    first, second = (arm.survey for arm in compare_with_direct(draft, owner).arms.all())
    patch(api, first, questions=[LATE, STOLE, SMOKE])
    patch(api, second, questions=[LATE, STOLE, {"text": "Do you drink?"}, SMOKE])
    assert (list_keys(first), list_keys(second)) == (["q1", "q2", "q3"], ["q1", "q2", "q4", "q3"])


@pytest.mark.django_db(transaction=True)
def test_a_reworded_question_is_compared_only_while_it_is_confirmed(
    api, owner_client, owner, draft
):
    open_survey(draft, owner)
    fill(draft, [({"q1": 1, "q2": 1}, 70), ({"q1": 0, "q2": 0}, 30)])
    patch(api, wave := start_next_wave(draft, owner), questions=TYPED_OVER)
    open_survey(wave, owner)
    fill(wave, [({"q1": 1, "q2": 0}, 70), ({"q1": 0, "q2": 1}, 30)])
    report, spec = reverse("survey:groups", args=[wave.pk]), {"kind": "waves", "question": "q2"}

    page = owner_client.get(report).text
    assert "fell by" not in page
    assert "Check 1 reworded question" in page
    assert refuse(api, wave, spec)["error"] == "one_wave"

    (listed,) = decide(api, wave, same=["q2"]).json()["questions"]
    assert (listed["elsewhere"], listed["confirmed"]) == ({"Wave 1": STOLE["text"]}, True)
    assert "fell by 80 points" in owner_client.get(report).text
    assert ask(api, wave, spec)["result"]["changes"][0]["estimate"] == pytest.approx(-0.8)

    decide(api, wave, different=["q2"])
    assert "fell by" not in owner_client.get(report).text
    assert list_keys(wave) == ["q1", "q2"]


def test_a_confirmation_holds_for_its_wordings_and_carries_through_waves(api, owner, draft):
    waves = [draft]
    for change in ({"text": "Did you steal?"}, {"text": "Did you steal?", "help": "This year"}):
        open_survey(waves[-1], owner)
        waves.append(wave := start_next_wave(waves[-1], owner))
        patch(api, wave, questions=[LATE, change | {"key": "q2"}])
        assert find_same_questions(wave, [waves[-2]]) == [{"q1"}]
        decide(api, wave, same=["q2"])
    assert (
        find_same_questions(wave, [draft]) == find_same_questions(draft, [wave]) == [{"q1", "q2"}]
    )
    patch(api, wave, questions=TYPED_OVER)
    assert find_same_questions(wave, [waves[1]]) == [{"q1"}]


def test_an_old_translation_is_neither_shown_nor_registered_until_confirmed(
    api, client, owner, draft
):
    patch(api, draft, questions=TYPED_OVER, holdout=True)
    open_survey(draft, owner)
    page = read_in_german(client, draft)
    assert ("Verspätet?" in page, SMOKE["text"] in page, STOLEN_IN_GERMAN in page) == (1, 1, 0)
    assert list(json.loads(draft.registration.document)["translations"]["de"]["questions"]) == [
        "q1"
    ]

    decide(api, draft, same=["q2"])
    assert STOLEN_IN_GERMAN in read_in_german(client, draft)
    assert draft.audit_entries.get(action="added to a translation").detail.endswith("q2.text")
    withdrawn = patch(api, draft, outdated_translations={"de": {"questions.q2.text": "Other?"}})
    assert withdrawn.json()["error"] == "frozen"


def test_opening_does_not_freeze_a_translation_that_nobody_sees(api, client, owner, draft):
    patch(api, draft, questions=TYPED_OVER)
    open_survey(draft, owner)
    rows = fill_rows(download_rows(api, draft, "de"), {SMOKE["text"]: "Rauchen Sie?"})
    assert upload(api, draft, "de", rows).json()["changed"] == 1
    assert "Rauchen Sie?" in read_in_german(client, draft)


def test_a_reworded_choice_is_shown_in_the_original(api, client, owner, make_draft):
    german = {"de": {"questions": {"q1": {"choices": ["Rot", "Blau"]}}}}
    draft = make_draft(questions=[LATE | {"choices": ["Red", "Blue"]}], translations=german)
    patch(api, draft, questions=[LATE | {"choices": ["Red", "Green"]}])
    open_survey(draft, owner)
    page = read_in_german(client, draft)
    assert ("Rot" in page, "Green" in page, "Blau" in page) == (True, True, False)


def test_the_editor_asks_and_a_different_question_gets_its_own_key(owner_client, draft):
    form = read_form(owner_client.get(url := find_editor(draft)))
    asked = owner_client.post(url, form | {"questions-1-text": SMOKE["text"]}, follow=True)
    assert "Is it still the same question?" in asked.text
    answer = {"version": asked.context["version"], "question.q2": "different"}
    owner_client.post(asked.request["PATH_INFO"], answer)
    assert list_keys(draft) == ["q1", "q3"]
    assert (list(draft.translations["de"]["questions"]), draft.outdated_translations) == (
        ["q1"],
        {},
    )


def test_opening_asks_about_a_question_typed_over_in_one_arm(api, owner_client, owner, make_draft):
    draft = make_draft(questions=[LATE, STOLE])
    _, second = (arm.survey for arm in compare_with_direct(draft, owner).arms.all())
    patch(api, second, questions=TYPED_OVER)
    asked = owner_client.get(opening := reverse("survey:open", args=[draft.pk]), follow=True)
    assert asked.context["rewordings"][0].elsewhere == {"Arm B": SMOKE["text"]}
    answer = {"version": asked.context["version"], "question.q2": "same"}
    assert owner_client.post(asked.redirect_chain[-1][0], answer).url == opening
    assert "Open this experiment?" in owner_client.get(opening).text


def test_an_answer_counts_only_for_the_wording_that_was_shown(api, owner_client, owner, draft):
    patch(api, draft, questions=TYPED_OVER)
    shown = owner_client.get(url := reverse("survey:reworded", args=[draft.pk]))
    edit_survey(draft, owner, {"questions": [LATE, {"key": "q2", "text": "Unseen?"}]})
    answer = {"version": shown.context["version"], "question.q2": "same"}
    assert "have changed since you read" in owner_client.post(url, answer, follow=True).text
    assert decide(api, draft).json()["questions"][0]["confirmed"] is False


def test_only_reworded_questions_can_be_confirmed(api, draft):
    patch(api, draft, questions=TYPED_OVER)
    assert "has the key 'q1'" in decide(api, draft, same=["q1"]).json()["detail"]
    assert "cannot be both" in decide(api, draft, same=["q2"], different=["q2"]).json()["detail"]


def test_the_wording_of_a_wave_that_is_not_shared_stays_unseen(api, make_survey, owner, outsider):
    wave = start_next_wave(make_survey(questions=[LATE, STOLE]), owner)
    patch(api, wave, questions=TYPED_OVER)
    wave.members.create(user=outsider, role=Role.EDITOR)
    assert decide(api_for(outsider), wave).json() == {"questions": []}
