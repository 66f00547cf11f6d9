"""What may be shown before closing: each private question's overall counts, in steps."""

from analytics.disclosure.totals import Cell
from surveys.ballot_box.live_counts import Release
from surveys.models import Survey
from surveys.models.tally import Tally


def read_live_counts(survey: Survey) -> tuple[int, dict[str, Cell]]:
    """The responses counted so far, and the counts of each question that has enough answers."""
    counted, releases = Tally.objects.values_list("counted", "releases").get(survey=survey)
    questions = survey.get_questions().live if survey.results == Survey.Results.LIVE else ()
    shown = {q.key: Release.from_json(releases.get(q.key, {})).shown for q in questions}
    return counted, {key: Cell(*counts) for key, counts in shown.items() if counts.n}
