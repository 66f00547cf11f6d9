"""What heads a page: the survey, its dates and its turnout, and how sizes and groups are named."""

from bisect import bisect
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from django.utils.dateformat import format as format_date

from analytics.reports.internal.source import ReportGroup
from analytics.results.groups.figures import GroupTable
from surveys.authoring.lifecycle import list_open_periods
from surveys.ballot_box.counting import count_received
from surveys.models import Survey

_BANDS = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
# Among fewer, a turnout in steps of 10% comes close to a count.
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
        note = "Anyone with the link could answer, also more than once."
        return ReportCover(survey.title, dates, size, f"response{'s' * (size != '1')}. {note}")
    percent = 100 * responses / survey.invited
    if banded:  # Readers know how many were invited, so a finer turnout would be a count.
        rough = f"About {round(percent, -1):.0f}%" if percent > 5 else "5% or fewer"
        turnout = rough if survey.invited >= _FEWEST_FOR_TURNOUT else size
        return ReportCover(survey.title, dates, turnout, "of those invited answered")
    note = f"{size} of {survey.invited:,} invited people answered"
    return ReportCover(survey.title, dates, f"{percent:.0f}%", note)


def format_size(people: int, banded: bool) -> str:
    if not banded:
        return f"{people:,}"
    if not (band := bisect(_BANDS, people)):
        return f"under {_BANDS[0]}"
    low = _BANDS[band - 1]
    return f"{low:,} or more" if band == len(_BANDS) else f"{low:,}–{_BANDS[band] - 1:,}"


def name_table(table: GroupTable) -> str:
    """Respondents read "Your department", and the report's readers "Department"."""
    name = table.text.rstrip(":")
    return name[5:6].upper() + name[6:] if name.startswith("Your ") else name


def place_group(group: ReportGroup) -> str:
    """What a reader needs beside a group's name: the group around it, or what it is a group of."""
    return f"in {group.parent_key[1]}" if group.parent_key else name_table(group.table)


def _name_dates(survey: Survey) -> str:
    periods, zone = list_open_periods(survey), ZoneInfo(survey.time_zone)
    ends = periods[0].start if periods else survey.opened_at, survey.closed_at
    days = (format_date(end.astimezone(zone), "j F Y") for end in ends if end)
    return " to ".join(dict.fromkeys(days))
