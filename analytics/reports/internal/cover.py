"""What surrounds the figures on each page: its cover, a warning, and notes on reading them."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from django.utils.dateformat import format as format_date

from analytics.models import Sample
from analytics.reports.internal.source import ReportSource, format_size
from surveys.authoring.lifecycle import list_open_periods
from surveys.ballot_box.counting import count_received
from surveys.models import Survey

# If fewer people were invited, a turnout in steps of 10% would come close to a count.
_FEWEST_FOR_TURNOUT = 50


@dataclass(frozen=True)
class ReportCover:
    """`turnout` is a figure, and `turnout_note` the words that follow it."""

    title: str
    dates: str = ""
    turnout: str = ""
    turnout_note: str = ""


def read_cover(survey: Survey, banded: bool) -> ReportCover:
    dates = _name_dates(survey)
    if survey.wave > 1:
        dates = f"Wave {survey.wave} · {dates}"
    responses = count_received(survey)
    size = format_size(responses, banded)
    if not survey.invited:
        noun = "response" if size == "1" else "responses"
        note = f"{noun}. Anyone with the link could answer, also more than once."
        return ReportCover(survey.title, dates, size, note)
    percent = 100 * responses / survey.invited
    if banded:  # Readers know how many were invited, so a finer turnout would be a count.
        rough = f"About {round(percent, -1):.0f}%" if percent > 5 else "5% or fewer"
        turnout = rough if survey.invited >= _FEWEST_FOR_TURNOUT else size
        return ReportCover(survey.title, dates, turnout, "of those invited answered")
    note = f"{size} of {survey.invited:,} invited people answered"
    return ReportCover(survey.title, dates, f"{percent:.0f}%", note)


def _name_dates(survey: Survey) -> str:
    periods, zone = list_open_periods(survey), ZoneInfo(survey.time_zone)
    ends = periods[0].start if periods else survey.opened_at, survey.closed_at
    days = (format_date(end.astimezone(zone), "j F Y") for end in ends if end)
    return " to ".join(dict.fromkeys(days))


def write_notes(source: ReportSource) -> list[str]:
    notes = []
    if source.scores:
        notes.append("A score is the mean share of favourable answers, or yeses, to its questions.")
    notes.append("The true figure very likely (95%) lies in its range.")
    if source.earlier_wave:
        notes.append("Changes are in points, and one without a mark may be chance.")
    notes += dict.fromkeys(q.mechanism.advice for q in source.questions if q.hides_answer)
    if source.find_noisiest() or any(result.noise for result in source.everyone.questions):
        notes.append(
            "A little random noise in each count covers people's answers. The ranges allow for it."
        )
    if source.has_groups:
        notes.append("In a small group, even a large gap can go unseen.")
    notes.append("The figures say nothing of those who did not take part.")
    return notes


def warn_of_sample(source: ReportSource) -> str:
    if source.groups.sample != Sample.EXPLORATION or not source.groups.tables:
        return ""
    return (
        "While the holdout lasts, the groups hold only the exploration half. "
        "The overall figures use everyone."
    )
