"""Write the mail in the survey's languages. It is plain text, which cannot track anyone."""

from dataclasses import dataclass
from itertools import accumulate

from django.template.loader import render_to_string
from django.utils.translation import gettext

from surveys.common.dates import format_datetime
from surveys.common.direction import drop_isolates
from surveys.invitations.issuing import make_link
from surveys.models import Mailing, Survey
from surveys.translations.activation import use_language
from surveys.translations.choosing import list_languages
from surveys.validators import faults_of, validate_one_line

MAX_SUBJECT = 250
MAX_MESSAGE = 10_000
SAMPLE_TOKEN = "xxxx-xxxx-xxxx"
_BETWEEN_LANGUAGES = "\n\n* * *\n\n"


@dataclass(frozen=True)
class Letter:
    """The owner's part of a mail. An empty subject stands for the usual one."""

    subject: str = ""
    message: str = ""

    def __post_init__(self) -> None:
        with faults_of("subject"):
            validate_one_line(self.subject)


def suggest_subject(survey: Survey, kind: str) -> str:
    """Write the subject in as many of the survey's languages as fit."""
    subjects = []
    for language in list_languages(survey):
        with use_language(survey, language, html=False) as shown:
            if kind == Mailing.Kind.REMINDER:
                subjects.append(gettext("Reminder: %(title)s") % {"title": shown.title})
            else:
                subjects.append(gettext("Invitation: %(title)s") % {"title": shown.title})
    joined = accumulate(_drop_repeats(subjects), lambda one, other: f"{one} / {other}")
    return max(
        (each for each in joined if len(each) <= MAX_SUBJECT), default=subjects[0][:MAX_SUBJECT]
    )


def write_body(survey: Survey, kind: str, message: str, token: str) -> str:
    """Write to everyone in every language, so that no address is tied to a language."""
    parts, private = [], survey.get_questions().private
    for language in list_languages(survey):
        with use_language(survey, language, html=False) as shown:
            context = {
                "survey": shown,
                "coins": bool(private) and all(each.mechanism.thrown for each in private),
                "direct": bool(survey.get_questions().direct),
                "reminder": kind == Mailing.Kind.REMINDER,
                "link": make_link(survey, token),
                "code": token,
                "closes": format_datetime(survey.closes_at, survey.time_zone),
            }
            parts.append(render_to_string("invitations/mail.txt", context).strip())
    return f"{message}\n\n{_BETWEEN_LANGUAGES.join(_drop_repeats(parts))}".strip() + "\n"


def _drop_repeats(texts: list[str]) -> list[str]:
    """Leave out a language that has no translation, and so would repeat the survey's own."""
    firsts: dict[str, str] = {}
    for text in texts:
        firsts.setdefault(drop_isolates(text), text)
    return list(firsts.values())
