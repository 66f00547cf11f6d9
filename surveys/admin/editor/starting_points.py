"""What a new survey starts from: settings that suit a purpose, and example questions."""

from dataclasses import dataclass, field
from typing import Any

from django.http import HttpRequest, HttpResponse

from surveys.admin.editor import example_questions
from surveys.admin.pages import render_admin
from surveys.definition.policies import CoarsenedRows, EveryRow, TotalsOnly
from surveys.models import Survey


@dataclass(frozen=True)
class StartingPoint:
    """`settings` and `example` hold values for the editor's form. Nothing is stored until Save."""

    name: str
    purpose: str
    summary: str
    settings: dict[str, Any]
    example: dict[str, Any] = field(default_factory=dict)
    advice: str = ""


STARTING_POINTS = {
    "staff": StartingPoint(
        name="Staff or class",
        purpose="People you know, who may fear being recognised.",
        summary="You see group totals only, after closing. Each person answers once, with an "
        "invitation that you mail or print.",
        settings={
            "release": TotalsOnly.name,
            # With 10, a class would have hardly any groups left.
            "min_group": 5,
            "results": Survey.Results.AFTER_CLOSE,
            "access": Survey.Access.INVITATION,
        },
        example={"title": "Staff survey", "questions": example_questions.STAFF},
        advice="Put in your own departments and sites, in the last section. Four private questions "
        "make up the Bullying score, because one alone seldom shows which department has a "
        "problem. They cost privacy: with two coins, a person's four answers together can shift "
        "the odds by up to 81 to 1, against 3 to 1 for one.",
    ),
    "study": StartingPoint(
        name="A study of strangers",
        purpose="A panel or a sample, for a paper or an ethics board.",
        summary="You get every row for your own analysis, after closing. Anyone with the link "
        "can answer.",
        settings={"release": EveryRow.name, "results": Survey.Results.AFTER_CLOSE},
        example={"title": "Everyday rule-breaking", "questions": example_questions.STUDY},
        advice="Once you have saved, the Methods tab has a paragraph for your consent text.",
    ),
    "lecture": StartingPoint(
        name="A lecture",
        purpose="A room that answers on phones while you watch.",
        summary="Results appear live on the projector. Anyone who scans its code can answer.",
        settings={"release": CoarsenedRows.name, "results": Survey.Results.LIVE},
        example={"title": "What does this room not admit?", "questions": example_questions.LECTURE},
        advice="Once the survey is open, choose Projector.",
    ),
}


def start_page(request: HttpRequest) -> HttpResponse:
    context = {"title": "New survey", "starting_points": STARTING_POINTS}
    return render_admin(request, "admin/start.html", context)


def find_starting_point(request: HttpRequest) -> StartingPoint | None:
    """Read the choice from the address, where it outlasts Back and a reload."""
    return STARTING_POINTS.get(request.GET.get("start", ""))
