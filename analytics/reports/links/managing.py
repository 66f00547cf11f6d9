"""Make and end report links. Only a survey's owner can make them, end them or see them.

A link outlasts a colleague's place on the team, so it must not be something that a viewer can copy.
"""

from collections.abc import Iterable
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from analytics.disclosure.entry import check_final
from analytics.models import ReportLink
from analytics.reports.internal.source import list_groups
from analytics.results.groups import read_groups
from surveys.accounts.audit import record
from surveys.ballot_box.counting import count_received
from surveys.common.spreadsheets.writing import write_csv, write_xlsx
from surveys.errors import Refused
from surveys.locks import change_survey
from surveys.models import Survey


class Target(NamedTuple):
    """A background question's key and one of its choices, or neither for the whole report."""

    by: str = ""
    group: str = ""


WHOLE_REPORT = Target()


def check_shareable(survey: Survey) -> None:
    if not survey.policy.allows_links:
        raise Refused(
            "not_totals_only",
            "Only a survey that gives group totals only has report links, since all its figures by "
            f"group have noise. This one was set to “{survey.policy.label}”.",
        )
    if not survey.tells_of_sharing:
        raise Refused(
            "not_told",
            "This survey was opened before Twocoin told respondents that totals may be shared, so "
            "it has no report links. Its next wave will tell them, and can have links.",
        )
    check_final(survey)
    if count_received(survey) < survey.min_group:
        raise Refused(
            "too_few",
            f"The survey closed with fewer than {survey.min_group} responses, so it has no figures "
            "to share.",
        )


def list_links(survey: Survey) -> QuerySet[ReportLink]:
    return ReportLink.objects.filter(survey=survey)


def list_targets(survey: Survey) -> list[Target]:
    """List the pages that can have a link, in the report's order."""
    check_shareable(survey)
    groups = list_groups(read_groups(survey))
    return [WHOLE_REPORT, *(Target(*group.key) for group in groups if group.has_page)]


def make_links(
    survey: Survey, user: User, targets: Iterable[Target]
) -> list[tuple[ReportLink, bool]]:
    """Return each target's link, and whether it is new. A target that has a link keeps it."""
    possible, made = set(list_targets(survey)), []
    with change_survey(survey):
        for target in targets:
            if target not in possible:
                raise _explain_missing_page(survey, target)
            link, new = list_links(survey).get_or_create(survey=survey, **target._asdict())
            if new:
                record(survey, user, "made a report link", str(link))
            made.append((link, new))
    return made


def _explain_missing_page(survey: Survey, target: Target) -> Exception:
    choices = {question.key: question.choices for question in survey.get_questions().background}
    if target.by not in choices:
        return ValidationError({"by": "Give the key of one of the survey's background questions."})
    if target.group not in choices[target.by]:
        return ValidationError({"group": f"Give one of the choices of {target.by!r}."})
    return Refused(
        "too_few",
        f"“{target.group}” has no page, since too few of its people answered. The smallest group "
        f"is {survey.min_group}.",
    )


def end_links(survey: Survey, user: User, number: int | None = None) -> int:
    """End one link for good, or all without a `number`. Return how many were ended."""
    with change_survey(survey):
        links = list_links(survey) if number is None else list_links(survey).filter(pk=number)
        for link in links:
            record(survey, user, "ended a report link", str(link))
        return links.delete()[0]


def write_sheet(survey: Survey, user: User, suffix: str) -> bytes:
    """List the groups' links for a mail merge, which must not send anyone the whole report's."""
    questions = {question.key: question for question in survey.get_questions().background}
    rows = [["question", "group", "within", "link"]]
    for link in list_links(survey).exclude(by=""):
        question = questions[link.by]
        parents = dict(zip(question.choices, question.parents, strict=False))
        rows.append([question.text, link.group, parents.get(link.group, ""), link.url])
    record(survey, user, "downloaded the report links")
    return write_csv(rows) if suffix == "csv" else write_xlsx({"Links": rows})
