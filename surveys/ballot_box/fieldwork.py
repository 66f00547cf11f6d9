"""Which surveys can be taken into the field, and the layout of the file that comes back.

A collector holds whole responses, so only the coins protect them. A survey that promises more than
that has no field page, no printed form and no imports.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from surveys.common.lists import join_first, join_words
from surveys.common.spreadsheets.writing import escape_formula
from surveys.definition.answer_types.cells import list_label_cells
from surveys.definition.policies import CoarsenedRows, EveryRow
from surveys.definition.questions import Question
from surveys.errors import Refused
from surveys.models import State, Survey

ID = "id"
SURVEY = "survey"


@dataclass(frozen=True)
class Obstacle:
    """A setting that keeps a survey out of the field. Both texts fit into a sentence."""

    code: str
    reason: str
    remedy: str


def list_obstacles(survey: Survey) -> list[Obstacle]:
    """List what keeps the survey out of the field. This works for a draft too."""
    obstacles = []
    direct = [f"“{q.text}”" for q in survey.get_questions() if survey.policy.covers(q)]
    every_row = f"let owners see “{EveryRow.label}”"
    if not survey.policy.keeps_rows:
        reason = "it promises group totals only, and a collector would hold whole responses"
        remedy = every_row if direct else f"{every_row} or “{CoarsenedRows.label}”"
        obstacles.append(Obstacle("tables_only", reason, remedy))
    if survey.access == Survey.Access.INVITATION:
        reason = (
            "it takes one response for each invitation, and these responses would come with none"
        )
        obstacles.append(Obstacle("invitation_only", reason, "let anyone with the link answer"))
    if direct and survey.policy.keeps_rows:
        reason = (
            "its direct questions have no coins and are promised to be seen only as noisy "
            "totals, but a collector would hold each person's answers"
        )
        remedy = f"either {every_row} or stop asking {join_first(direct, 2)} directly"
        obstacles.append(Obstacle("direct_questions", reason, remedy))
    return obstacles


def can_go_into_field(survey: Survey) -> bool:
    return not list_obstacles(survey)


def check_can_go_into_field(survey: Survey) -> None:
    """Refuse with every reason at once, so that mending one does not just uncover the next."""
    if obstacles := list_obstacles(survey):
        reasons = ". Besides, ".join(each.reason for each in obstacles)
        remedies = join_words([each.remedy for each in obstacles])
        step = "change it before opening" if survey.state == State.DRAFT else "make a copy"
        raise Refused(
            obstacles[0].code,
            f"This survey cannot be answered on paper or a shared device: {reasons}. "
            f"To allow that, {step}: {remedies}.",
        )


def name_own_column(name: str, questions: Iterable[Question]) -> str:
    """Put `ID` or `SURVEY` in brackets if a question has that key. No key can have brackets."""
    return f"({name})" if any(question.key == name for question in questions) else name


def list_header(survey: Survey) -> list[str]:
    questions = survey.get_questions()
    own = [name_own_column(name, questions) for name in (ID, SURVEY)]
    return own + [name for question in questions for name in question.column_names]


def describe_device_file(survey: Survey) -> dict[str, Any]:
    """Give field_file.js the escaped text of the file that it saves, in the survey's language."""
    return {
        "name": f"{survey.slug}-responses.csv",
        "header": list_header(survey),
        "survey": escape_formula(survey.slug),
        "questions": [_describe_cells(question) for question in survey.get_questions()],
    }


def _describe_cells(question: Question) -> dict[str, Any]:
    if not question.answer_type.exclusive:
        return {"key": question.key, "ticks": question.answer_type.width}
    labels = question.report_type.cell_labels
    cells = list_label_cells(sorted(labels, key=labels.__getitem__))
    halves = {"has_halves": True} if question.has_halves else {}
    return {"key": question.key, "labels": cells or None} | halves
