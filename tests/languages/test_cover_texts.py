"""An owner translates a method's harmless questions and a list's items like any other text."""

from copy import deepcopy

from surveys.definition.mechanisms import ItemList
from tests.browser.methods import EXTENDED, LIST, UNRELATED
from tests.languages.translated import download_rows, fill_rows, patch, read_translations, upload

QUESTIONS = [EXTENDED, UNRELATED, LIST]
HALF, OPPOSITE = (EXTENDED["method"][name] for name in ("unrelated", "opposite"))
TRAIN, MARATHON, KEY = LIST["items"]
GERMAN = {
    HALF: "November oder Dezember?",
    OPPOSITE: "Januar bis Oktober?",
    UNRELATED["method"]["rule"]: "Nach dem Zehnten?",
    TRAIN: "Zug <verpasst>.",
    KEY: "Schlüssel verloren.",
}


def test_they_are_translated_by_sheet_and_follow_their_originals(api, client, make_draft, owner):
    survey = make_draft(questions=QUESTIONS, min_group=1)
    sheet = fill_rows(download_rows(api, survey, "de"), GERMAN)
    assert upload(api, survey, "de", sheet).json()["changed"] == len(GERMAN)
    survey.refresh_from_db()
    assert read_translations(survey)["de"]["questions"] == {
        "extended": {"method": {"unrelated": GERMAN[HALF], "opposite": GERMAN[OPPOSITE]}},
        "unrelated": {"method": {"rule": "Nach dem Zehnten?"}},
        "list": {"items": [GERMAN[TRAIN], "", GERMAN[KEY]]},
    }

    edited = deepcopy(QUESTIONS)
    edited[0]["method"] |= {"unrelated": "Is it in December?", "p": "1/12"}
    edited[2]["items"] = [MARATHON, TRAIN, "I have lost a phone."]
    assert patch(api, survey, questions=edited).status_code == 200
    assert survey.outdated_translations == {
        "de": {"questions.extended.method.unrelated": HALF, "questions.list.items.3": KEY}
    }
    api.post(f"/api/v1/surveys/{survey.slug}/open/")
    page = client.get(f"/s/{survey.slug}/?lang=de").text
    shown = ["Is it in December?", GERMAN[OPPOSITE], "Nach dem Zehnten?", MARATHON]
    places = [page.index(text) for text in (*shown, "Zug &lt;verpasst&gt;.", "lost a phone")]
    assert places == sorted(places)
    assert GERMAN[HALF] not in page
    assert GERMAN[KEY] not in page


def test_no_translation_of_the_interface_can_hide_what_a_list_shows(client, make_survey):
    interface = {ItemList.protection: "Hakuna anayejua."}
    survey = make_survey(
        questions=[LIST], min_group=1, translations={"sw": {"interface": interface}}
    )

    page = client.get(f"/s/{survey.slug}/?lang=sw").text

    assert page.index("Hakuna anayejua.") < page.index(ItemList.protection)


def test_a_translation_that_would_change_the_design_is_refused(api, make_draft):
    survey = make_draft(questions=QUESTIONS, min_group=1)
    for texts, fault in [
        ({"extended": {"method": {"unrelated": "Mai?", "opposite": "Mai?"}}}, "would both read"),
        ({"extended": {"method": {"p": "1/3"}}}, "method.p: the survey has no such text"),
        ({"list": {"items": ["Eins", "Zwei"]}}, "the question has 3 items, not 2"),
    ]:
        reply = patch(api, survey, translations={"de": {"questions": texts}})
        assert reply.status_code == 400
        assert fault in reply.text
