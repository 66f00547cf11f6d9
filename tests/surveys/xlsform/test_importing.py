"""An XLSForm through the API: what is carried over, what is listed, and what is refused."""

import io
import zipfile

import pytest

from surveys.authoring.importing.xlsform import parsing
from surveys.authoring.lifecycle import open_survey
from surveys.models import Survey
from tests.helpers import cast, finish
from tests.surveys.test_tables import make_workbook
from tests.surveys.xlsform.forms import (
    KINDS,
    PLAIN_CHOICES,
    SURVEY,
    find_note,
    post_form,
    split,
    write_form,
    write_plain_form,
)

FORM = write_form()
STALL = {"age": {"min": 18}, "trades": ["yes"]}


def by_key(response):
    assert response.status_code in (200, 201), response.json()
    return {question["key"]: question for question in response.json()["questions"]}


def refusal(response):
    assert response.status_code == 400
    assert not Survey.objects.exists()
    return response.json()["detail"]


def test_every_row_of_a_form_is_carried_over_or_listed(api):
    response = post_form(api, FORM, kinds=KINDS, min_group=1)

    optional = {"required": False}
    direct, background = optional | {"kind": "direct"}, optional | {"kind": "background"}
    assert response.json()["questions"] == [
        {"key": "region", "text": "Your region", "type": "choice", "choices": ["Coast", "Lake"]}
        | background,
        {"key": "town", "text": "Your town", "type": "choice", "within": "region", **background}
        | {"choices": ["Port", "Other (Coast)", "Other (Lake)"]}
        | {"parents": ["Coast", "Coast", "Lake"]},
        {"key": "age", "text": "Your age", "help": "In years", "type": "number", **direct}
        | {"min": 15, "max": 99},
        {"key": "trades", "text": "Do you trade?", "type": "yes_no", **direct},
        {"key": "goods_sold", "text": "What do you sell?", "type": "multiple", **direct}
        | {"choices": ["Fish", "Cloth", "Maize"], "help": "Think of last month. Tick all"}
        | {"section": "Your stall", "section_if": STALL},
        {"key": "bribed", "text": "Did you pay a bribe?", "type": "yes_no", "kind": "private"}
        | {"required": True, "show_if": {"goods_sold": ["Fish", "Maize"]}},
        {"key": "fair", "text": "The fees are fair", "type": "scale", "top": 1, **direct}
        | {"choices": ["Disagree", "Agree", "Not applicable"]},
        {"key": "hours", "text": "Hours that … works", "type": "number", "min": 0, "max": 12}
        | {"section": "Markets", **direct},
        {"key": "stole", "text": "Did you steal?", "type": "yes_no", "kind": "private", **optional},
    ]
    notes = response.json()["notes"]
    for row, words in {
        2: "Left out, because Twocoin has nothing of the type “start”",
        3: "goes into the introduction",
        4: "no longer required",
        5: "lie under no answer to “region”: “t4”",
        7: "no free text",
        11: "goes into the help of row 12",
        13: "formatting is left out",
        16: "asked once",
        17: "quotes an answer",
        19: "Give it a range",
        20: "Its condition “string-length(${who}) > 0” is left out",
        21: "goes into the closing message",
    }.items():
        assert words in find_note(notes, row)
    assert notes[0].startswith("Some routing is left out, in row 20.")
    assert "Settings that are left out: “version”." in notes

    survey = Survey.objects.get()
    assert (survey.title, survey.language, survey.min_group) == ("Markets", "en", 1)
    assert survey.introduction == "**Welcome** to the market study"
    swahili = response.json()["survey"]["translations"]["sw"]
    assert (swahili["introduction"], swahili["closing_message"]) == ("Karibu", "Asante")
    assert swahili["interface"] == {"Yes": "Ndiyo", "No": "Hapana"}
    assert swahili["questions"]["goods_sold"] == {
        "section": "Kibanda chako",
        "text": "Unauza nini?",
        "choices": ["Samaki", "Nguo", ""],
    }
    towns = ["Bandari", "Nyingine (Pwani)", "Nyingine (Ziwa)"]
    assert swahili["questions"]["town"]["choices"] == towns


def test_routing_that_needs_every_row_is_kept_or_dropped_only_on_request(api):
    detail = refusal(post_form(api, FORM, kinds=KINDS))
    assert "need owners to see “Every row” (min_group 1)" in detail
    assert "Row 12 (goods.sold): 'goods_sold' cannot depend on the direct answer" in detail

    response = post_form(api, FORM, kinds=KINDS, drop_conditions=True, min_group=7)
    questions, notes = by_key(response), "\n".join(response.json()["notes"])
    assert not any({"show_if", "section_if"} & question.keys() for question in questions.values())
    assert (questions["bribed"]["kind"], questions["bribed"]["required"]) == ("private", False)
    assert "Row 12 (goods.sold): Its section's condition is left out" in notes
    assert "It was: “What do you sell?” includes “Fish” or “Maize”." in notes
    assert Survey.objects.get().min_group == 7


def test_a_condition_never_costs_a_question_its_coins(api):
    form = write_plain_form("""
type | name | label | relevant | Kind
select_one yn | drugs | Drugs? | | Private
select_one yn | often | Often? | ${drugs} = 'yes'
select_multiple ab | which | Which?
integer | times | Times?
""")
    assert "Name the kind of which (row 4):" in refusal(post_form(api, form))
    assert "no key “drug”" in refusal(
        post_form(api, form, kinds={"drug": "private", "*": "direct"})
    )
    assert "Row 4 (which): only a direct" in refusal(
        post_form(api, form, kinds={"which": "private"})
    )

    response = post_form(api, form, kinds={"*": "direct"}, preview=True)
    assert by_key(response)["drugs"]["kind"] == "private"
    assert "“drugs” is private" in find_note(response.json()["notes"], 3)

    ranges = {"times": {"min": 0, "max": 2}}
    response = post_form(api, form, kinds={"*": "private"}, ranges=ranges)
    assert [question["kind"] for question in by_key(response).values()] == ["private"] * 3
    assert by_key(response)["times"]["choices"] == ["0", "1", "2"]
    assert "Left out, because it cannot be private" in find_note(response.json()["notes"], 4)


def test_a_form_joins_a_draft_in_the_drafts_language_and_outside_its_last_section(api, make_draft):
    own = [{"key": "boss", "text": "Je, wewe ni mkubwa?", "kind": "direct"}]
    own += [{"key": "pay", "text": "Mshahara?", "section": "Kazi", "section_if": {"boss": ["yes"]}}]
    translations = {"en": {"questions": {"boss": {"text": "Are you the boss?"}}}}
    translations["sw"] = {"interface": {"Yes": "Naam"}}
    draft = make_draft(questions=own, language="sw", translations=translations, min_group=1)

    response = post_form(api, FORM, kinds=KINDS, survey=draft.slug)

    assert by_key(response)["region"]["section"] == draft.title
    assert by_key(response)["region"]["choices"] == ["Pwani", "Ziwa"]
    saved = response.json()["survey"]["translations"]
    assert saved["en"]["questions"]["boss"] == {"text": "Are you the boss?"}
    assert saved["en"]["questions"]["region"]["choices"] == ["Coast", "Lake"]
    assert saved["sw"] == {"interface": {"Yes": "Naam", "No": "Hapana"}}


@pytest.mark.slow
def test_a_form_in_a_language_that_is_not_built_in_opens_and_says_what_is_missing(api, client):
    form = write_plain_form(
        "type | name | label::Kiswahili\nselect_one yn | rushwa | Ulitoa rushwa?",
        "list_name | name | label::Kiswahili\nyn | yes | Ndiyo\nyn | no | Hapana",
    )
    kinds = {"*": "private"}
    assert "cannot tell the language of “Kiswahili”" in refusal(post_form(api, form, kinds=kinds))

    response = post_form(api, form, kinds=kinds, languages={"Kiswahili": "sw"})
    assert by_key(response)["rushwa"]["type"] == "yes_no"
    assert "not built in for Swahili" in response.json()["notes"][0]
    slug = response.json()["survey"]["slug"]
    checklist = api.get(f"/api/v1/surveys/{slug}/checklist/").content.decode()
    assert "Swahili, untranslated:" in checklist
    assert api.post(f"/api/v1/surveys/{slug}/open/").status_code == 200
    page = client.get(f"/s/{slug}/").content.decode()
    assert all(words in page for words in ("Ulitoa rushwa?", "Ndiyo", "Hapana"))


def test_names_labels_and_types_that_twocoin_would_refuse_are_changed_and_listed(api):
    long = "n" * 40
    form = write_plain_form(
        f"""
type | name | label | label::français | label::Klingonese | parameters | appearance
select_multiple ab | crop | Crops | Cultures | x
select_one ab or_other | crop_1 | {"x" * 1001}
select_one twins | _2nd | <script>alert(1)</script>
select_one ab | {long}a | | Seulement ici | | randomize=true
range | {long}b | Share | | | start=1 end=0 step=0.5
begin group | grid | Grid | | | | table-list
select_one ab | Crop | Again
end group
select_one_from_file towns.csv | town | Town
""",
        PLAIN_CHOICES + "\ntwins | one | Same\ntwins | two | Same\ntwins | three",
    )
    response = post_form(api, form, kinds={"*": "direct"})
    questions, notes = by_key(response), response.json()["notes"]

    assert [*questions] == ["crop", "crop_1_v2", "q_2nd", "n" * 32, "n" * 29 + "_v2", "crop_v2"]
    assert questions["crop_1_v2"]["text"] == "x" * 999 + "…"
    assert questions["q_2nd"]["text"] == "<script>alert(1)</script>"
    assert questions["q_2nd"]["choices"] == ["Same (one)", "Same (two)", "three"]
    assert questions["n" * 29 + "_v2"]["choices"] == ["0", "0.5", "1"]
    assert questions["crop_v2"]["section"] == "Grid"
    assert [*response.json()["survey"]["translations"]] == ["fr"]
    assert "taken to be English" in notes[0]
    assert "“Klingonese” is left out" in notes[1]
    for row, words in {3: "cut to 1,000", 4: "“q_2nd”", 5: "shuffled", 10: "not in the"}.items():
        assert words in find_note(notes, row)


def test_three_levels_cascade_though_towns_share_a_name_and_other_filters_are_listed(api):
    form = write_form(
        """
type | name | label | choice_filter
select_one state | state | State
select_one county | county | County | ${state} = s
select_one town | town | Town | s = ${state} and c = ${county}
select_one town | other | Another town | name != ${town}
""",
        """
list_name | name | label | s | c
state | 1 | North
state | 2 | South
county | 1 | Hill | 1
county | 1 | Dale | 2
town | a | Ash | 2 | 1
town | b | Birch | 1 | 1
""",
        "allow_choice_duplicates\nyes",
    )
    response = post_form(api, form, kinds={"*": "background"})

    assert by_key(response)["town"]["within"] == "county"
    assert by_key(response)["town"]["parents"] == ["Dale", "Hill"]
    assert "choice filter “name != ${town}” is left out" in find_note(response.json()["notes"], 5)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("select_one agree", "select_one agreed", "Row 14: List name not in choices sheet: agreed"),
        ("end group\n", "", "Row 10:"),
        ("${trades}", "${trade}", "Row 10:"),
        ("select_multiple goods", "select_multiple ${who}", "cannot be read"),
        ("Your age", "#REF!", 'row 6, column "label::English (en)": the cell shows the error'),
        ("type | name", "My survey?\ntype | name", "Delete the rows above"),
        ("start | start", "begin group | g\n" * 21, "more than 20 groups are open"),
        ("start | start", "\n".join(f"integer | n{n} | N" for n in range(201)), "at most 200"),
    ],
    ids=["list", "group", "reference", "answers", "error", "title", "depth", "questions"],
)
def test_a_faulty_form_is_refused_with_its_row(api, old, new, cause):
    assert cause in refusal(post_form(api, write_form(SURVEY.replace(old, new)), kinds=KINDS))


def add_part(content, packing=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(FORM), "a", packing) as archive:
        archive.writestr("xl/media/extra", content)
    return file.getvalue()


@pytest.mark.slow
def test_a_form_past_a_limit_is_refused_before_pyxform_sees_it(api, monkeypatch):
    monkeypatch.setattr(parsing, "workbook_to_json", pytest.fail)
    survey = split(SURVEY)
    for data, cause in [
        (add_part(bytes(2**21), zipfile.ZIP_STORED), "larger than the limit of 2 MB"),
        (add_part(bytes(11 * 2**20)), "unpacks to more than the limit of 10 MB"),
        (make_workbook(survey=survey, choices=[[n] for n in range(10_100)]), "10,000 rows"),
        (make_workbook(survey=[[*survey[0], *range(300)]]), "has 311 columns"),
    ]:
        assert cause in refusal(post_form(api, data, kinds=KINDS))


def test_a_sheet_of_questions_may_be_named_survey_and_takes_no_kinds(api):
    data = make_workbook(survey=[["question"], ["Have you lied?"]])
    assert "Only an XLSForm takes kinds" in refusal(post_form(api, data, kinds=KINDS))
    assert by_key(post_form(api, data))["q1"]["text"] == "Have you lied?"


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_form_with_250_choices_and_30_languages_is_counted_to_its_last_group(api, client):
    tags = ["en", *(f"en-x-{number}" for number in range(29))]
    labels = [f"label::Dialect ({tag})" for tag in tags]
    survey = [["type", "name", *labels], ["select_one towns", "town", *tags]]
    survey += [["select_one yn", "lied", *tags]]
    choices = [["list_name", "name", *labels], ["yn", "y", "Yes"], ["yn", "n", "No"]]
    choices += [["towns", n, *(f"Town {n} {tag}" for tag in tags)] for n in range(250)]
    post_form(api, make_workbook(survey=survey, choices=choices), kinds={"town": "background"})
    open_survey(saved := Survey.objects.get(), saved.owner)

    assert "Town 249 en-x-28" in client.get(f"/s/{saved.slug}/?lang=en-x-28").content.decode()
    cast(saved, {"town": 249, "lied": 1}, times=6)
    cast(saved, {"town": None, "lied": 0}, times=5)
    finish(saved)
    (table,) = api.get(f"/api/v1/surveys/{saved.slug}/groups/").json()["tables"]
    sizes = {group["label"]: group["n"] for group in table["groups"]}
    assert sizes == {"Town 249 en": 6, "Other or not stated": 5}


def test_a_form_without_labels_is_refused_for_that_and_not_for_its_language(api):
    form = write_form("type | name\nselect_one yn | lied")
    assert (
        "Row 2 (lied): Left out, because it has no label" in post_form(api, form).json()["detail"]
    )
