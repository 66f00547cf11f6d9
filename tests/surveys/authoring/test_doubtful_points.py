"""A label such as “N/A” becomes a point on a scale only with the owner's knowledge."""

import pytest
from django.urls import reverse

from analytics.planning.checklist import make_checklist
from surveys.authoring.scales import NO_POINT, POINT, Doubt, find_doubts
from surveys.definition.questions import Question
from surveys.models import Survey
from tests.admin.editing import find_editor, read_form
from tests.surveys.authoring.test_importing import IMPORTS

POINTS = ["Never", "Once", "Often"]
LIST = """Late? [direct scale] | Never | Once | Often | N/A
Rushed? [direct scale] | N/A | Never | Once | Often
Lied? [private scale] | Never | Once | Often | Don't know"""
MOVABLE, PRIVATE = Doubt("N/A", movable=True), Doubt("Don't know", movable=False)


def find_labels(*choices, type_="scale"):
    return [doubt.label for doubt in find_doubts(Question("", "", choices=choices, type=type_))]


def test_such_labels_are_found_at_either_end_in_every_language():
    for label in (
        *("N/A", "n.a.", "9 = NA", "NOT APPLICABLE", "Don’t know / no opinion", "Doesn't apply"),
        *("Weiß nicht", "k. A.", "Keine Angabe", "No sé", "NS/NC", "No aplica", "Sans objet"),
        *("Je ne sais pas", "Non concerné(e)", "Não se aplica", "Não sei", "لا أعرف", "لا ينطبق"),
    ):
        assert find_labels(*POINTS, label) == find_labels(label, *POINTS) == [label]
    assert find_labels(*POINTS, "Not sure", "N/A") == ["N/A", "Not sure"]


def test_real_points_raise_no_doubt():
    for label in ("Not at all", "Trifft nicht zu", "Na maioria das vezes", "No", "No sé nada", "5"):
        assert find_labels(label, *POINTS) == []
    assert find_labels("No", "Not sure", "Yes") == find_labels("A", "N/A", type_="choice") == []


@pytest.mark.parametrize(
    ("answer", "choices", "label"), [(NO_POINT, POINTS, "N/A"), (POINT, [*POINTS, "N/A"], "")]
)
def test_the_editor_asks_once_for_all_scales_with_the_label(
    owner_client, make_draft, answer, choices, label
):
    scale = {"kind": "direct", "type": "scale", "choices": POINTS}
    url = find_editor(make_draft(questions=[scale | {"text": text} for text in ("A", "B")]))
    typed = {f"questions-{n}-choices": "Never\nOnce\nOften\nN/A" for n in (0, 1)}
    sent = read_form(owner_client.get(url)) | typed
    assert owner_client.post(url, sent).text.count('value="no_point"') == 1
    assert Survey.objects.get().questions[0]["choices"] == POINTS

    owner_client.post(url, sent | {MOVABLE.name: answer})
    saved = Survey.objects.get().get_questions()
    assert [(list(q.choices), q.not_applicable) for q in saved] == [(choices, label)] * 2
    remembered = f'type="hidden" name="{MOVABLE.name}" value="point"'
    assert (remembered in owner_client.get(url).text) == (answer == POINT)


def test_an_import_waits_for_each_answer_and_lets_people_skip_a_private_scale(owner_client):
    url, sent = reverse("admin:surveys_survey_import"), {"text": LIST, MOVABLE.name: NO_POINT}
    asking = owner_client.post(url, sent | {"save": ""})
    assert ("Remove it, and let people skip" in asking.text, Survey.objects.count()) == (True, 0)

    sent[PRIVATE.name] = NO_POINT
    shown = owner_client.post(url, sent).context["shown"]
    owner_client.post(url, sent | {"save": "", "no_coins": shown})
    saved = [
        (q.choices, q.not_applicable, q.required) for q in Survey.objects.get().get_questions()
    ]
    assert saved == [(tuple(POINTS), label, False) for label in ("N/A", "N/A", "")]


def test_the_api_warns_in_the_import_and_in_the_checklist(api):
    _, direct, private = api.post(IMPORTS, {"text": LIST}).json()["notes"]
    assert direct.startswith("In questions 1 and 2, “N/A” counts as a point")
    assert "remove it and let people skip the question" in private
    first = make_checklist(Survey.objects.get())[0]
    assert (first.warning, first.text) == (True, f"{direct}\n{private}")
