"""Store a closed survey's totals, and delete what they replace, in one transaction.

Counting and drawing come first and hold no lock, so that other surveys' responses need not wait.
A draw exists only in memory until that transaction commits, and only a survey's first draw is
stored. So a crash loses no answer, and nobody ever sees a second draw.
"""

from collections.abc import Callable
from dataclasses import replace

from numpy.random import default_rng

from analytics.disclosure import noise
from analytics.disclosure.blanking import hide_small_groups
from analytics.disclosure.counting import count_totals
from analytics.disclosure.halves import restore_backgrounds, split_patterns
from analytics.disclosure.totals import Cell, Totals
from analytics.models import StoredTables
from analytics.models.holdout import Holdout
from analytics.stats.thresholdout import BUDGET
from surveys.ballot_box.patterns import Patterns
from surveys.definition.answer_types import SKIP
from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.policies import EveryRow
from surveys.locks import survey_transaction
from surveys.models import State, Survey
from surveys.models.tally import Tally


def store_totals(
    survey: Survey, before_deleting: Callable[[Totals, Patterns], None] | None = None
) -> tuple[int, dict[str, Cell]] | None:
    """Return the responses counted and the overall counts, or None until the last is counted.

    This is safe to repeat, to run twice at once and to kill. `before_deleting` is for a registered
    plan that needs exact answers: it gets blanked rows, and their exact totals.
    """
    # Check this first. No ballot follows closing, so the tally that is read next is the last one.
    if survey.status != State.CLOSED or survey.ballots.exists():
        return None
    # Read the tally before looking for totals. If there are none yet, it was read whole.
    counted, data = Tally.objects.values_list("counted", "patterns").get(survey=survey)
    stored = StoredTables.objects.filter(survey=survey)
    if not stored.exists():
        responses = Patterns.from_bytes(data)
        if before_deleting:
            before_deleting(*_count_exactly(survey, responses))
        _draw(survey, responses)
    return counted, Totals.from_json(stored.get().counts).overall


def _count_exactly(survey: Survey, responses: Patterns) -> tuple[Totals, Patterns]:
    questions = survey.get_questions()
    rows = hide_small_groups(responses, questions, survey.min_group)
    return count_totals(questions, EveryRow(survey.min_group), rows, noise.add_noise)[0], rows


def _draw(survey: Survey, responses: Patterns) -> None:
    questions, policy, chance = survey.get_questions(), survey.policy, default_rng()
    holdout, stored_halves = Holdout.objects.filter(survey=survey), {}
    halves: tuple[Patterns, ...] = ()
    if survey.holdout and not holdout.exclude(ended_at=None).exists():
        if first := holdout.values_list("exploration", flat=True).first():
            explored = Patterns.from_bytes(first)
        else:
            shown = hide_small_groups(responses, questions, survey.min_group)
            explored, held = split_patterns(shown, questions, survey.min_group, chance)
            stored_halves = {"exploration": _keep(survey, explored), "held": _keep(survey, held)}
        halves = restore_backgrounds(responses, explored, questions, survey.min_group, chance)
    everyone, *of_halves = count_totals(
        questions, policy, responses, noise.add_noise, halves, survey.closed_with_exact_totals
    )
    everyone = count_halves(everyone, responses, survey.get_layout(), survey.min_group)
    by_half = [totals.to_json() for totals in of_halves]
    # Rows whose exact totals were already shown stay whole, but nothing reads their direct answers.
    untouched = survey.closed_with_exact_totals and policy.keeps_rows
    kept, counts = None if untouched else _keep(survey, responses), everyone.to_json()
    with survey_transaction(survey.pk):
        if StoredTables.objects.filter(survey=survey).exists():
            return
        tally = Tally.objects.filter(survey=survey)
        if not tally.exists():  # The survey has just been deleted.
            return
        StoredTables.objects.create(survey=survey, counts=counts)
        if stored_halves:
            Holdout.objects.create(survey=survey, budget=BUDGET, **stored_halves)
        if by_half:
            lasting = holdout.filter(ended_at=None)
            lasting.update(exploration_totals=by_half[0], held_totals=by_half[1])
        if kept is not None:
            tally.update(patterns=kept, releases={}, patterns_deleted=not policy.keeps_rows)


def _keep(survey: Survey, patterns: Patterns) -> bytes:
    """Return what the policy allows to stay of these responses, ready to store."""
    layout = survey.get_layout()
    if not survey.policy.keeps_rows:
        return Patterns.from_ballots([], layout.width).to_bytes()
    if not (survey.policy.adds_noise and layout.direct_columns):
        return patterns.to_bytes()
    codes = patterns.codes.copy()
    codes[:, layout.direct_columns] = SKIP
    # Sorted and merged afresh: a row's old place would tell its direct answers.
    return Patterns.from_rows(codes, patterns.counts).to_bytes()


def delete_rows(survey: Survey) -> bool:
    """Delete the rows and keep the totals, when retention ends. Return False if there were none."""
    nothing = Patterns.from_ballots([], survey.get_layout().width).to_bytes()
    whole = Tally.objects.filter(survey=survey, patterns_deleted=False)
    stored = whole.filter(survey__in=StoredTables.objects.values("survey"))
    return bool(stored.update(patterns=nothing, releases={}, patterns_deleted=True))


def count_halves(
    totals: Totals, responses: Patterns, layout: BallotLayout, min_group: int
) -> Totals:
    """Add the counts by half that an extended crosswise's fit test needs, since rows may go.

    These counts are exact, so each half must mix the reports of `min_group` people.
    """
    overall = dict(totals.overall)
    for question in layout.questions:
        if not (question.private and question.has_halves and (cell := overall.get(question.key))):
            continue
        second = responses.counts * (responses.codes[:, layout.get_half_column(question.key)] == 1)
        yes = int(second @ (responses.codes[:, layout.get_column(question.key)] == 1))
        if min_group <= (n := int(second.sum())) <= cell.n - min_group:
            overall[question.key] = cell._replace(second_half=(yes, n))
    return replace(totals, overall=overall)
