"""Open, pause and close a survey, and tell afterwards when it was open.

Asking for the state that a survey is already in does nothing. The arms of an experiment change
their state together, in one transaction.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils import timezone

from surveys.accounts.audit import record
from surveys.authoring.editing import check_closing_time
from surveys.authoring.plans import check_plan, write_registration
from surveys.authoring.spent_covers import warn_of_spent_covers
from surveys.authoring.versions import check_version
from surveys.ballot_box.counting import start_tally
from surveys.errors import Refused
from surveys.experiments.arms import Arms, check_comparable, list_arms, list_editable_arms
from surveys.locks import change_survey, reload_survey, survey_transaction
from surveys.models import Arm, State, Survey
from surveys.models.survey import SHORT_COLUMNS


def open_survey(
    survey: Survey,
    user: User,
    version: str | None = None,
    check_arms: Callable[[Arms], None] | None = None,
) -> None:
    """Freeze a draft and take responses, or take them again after a pause.

    As with an edit, the slow work holds no lock, and starts again if someone saves meanwhile.
    `check_arms` may refuse the arms, and exactly the arms that it has accepted are opened.
    """
    while True:
        basis = _read_basis(survey)
        reload_survey(survey)
        if check_arms:
            check_arms(list_editable_arms(survey, user))
        check_version(survey, version)
        _refuse_in(survey, State.CLOSED, "Closing is final. Copy the survey to ask again.")
        surveys, now = _list_moving(survey, user), timezone.now()
        if survey.status == State.DRAFT:
            check_ready(survey)
        drafts = [_Opening(each, now) for each in surveys if each.status == State.DRAFT]
        with survey_transaction(survey.pk):
            if _read_basis(survey) != basis:
                continue
            for draft in drafts:
                draft.save(user)
            for each in surveys:
                if each.status == State.PAUSED:
                    _move(each, user, State.OPEN, "resumed")
            return


def _read_basis(survey: Survey) -> list[object]:
    """Read a value that changes whenever the survey, another arm or their experiment does."""
    arms = Arm.objects.filter(experiment__arms__survey=survey.pk)
    surveys = Survey.objects.filter(pk__in=[survey.pk, *arms.values_list("pk", flat=True)])
    return [*arms.values_list(), *surveys.values_list(*SHORT_COLUMNS)]


class _Opening:
    """A draft that is ready to open, with all that takes long to work out."""

    def __init__(self, draft: Survey, now: datetime) -> None:
        wanted_live = draft.results == Survey.Results.LIVE
        # Live results that could be linked to rows go off before the registration records them.
        self.ends_live_results = wanted_live and not draft.shows_live_results
        if self.ends_live_results:
            draft.results = Survey.Results.AFTER_CLOSE
        draft.opened_at, draft.told_of_sharing = now, draft.tells_of_sharing
        self.draft, self.width = draft, draft.get_layout().width
        self.registration = write_registration(draft, now)

    def save(self, user: User) -> None:
        draft = self.draft
        start_tally(draft, self.width)
        if self.registration:
            self.registration.save(force_insert=True)
        draft.status = State.OPEN
        draft.save(update_fields=["status", "opened_at", "results", "told_of_sharing"])
        if self.ends_live_results:
            record(draft, user, "edited", "results: after closing, since live ones could be linked")
        record(draft, user, "opened")


def check_ready(survey: Survey) -> None:
    """Refuse a draft that cannot open yet. An arm is ready only if its whole experiment is."""
    _check_definition(survey)
    if not (arms := list_arms(survey)):
        return
    for arm in arms:
        if arm.needs_review:
            raise Refused(
                "needs_review",
                f"{arm} has the introduction and consent text of another design, which may "
                "promise cover that it lacks. Review its text before you open the experiment.",
                arm=arm.letter,
            )
        try:
            _check_definition(arm.survey)
        except Refused as refusal:
            raise Refused(refusal.code, f"{arm} is not ready. {refusal}") from None
    try:
        check_comparable(arms)
    except ValidationError as error:
        raise Refused("not_ready", error.messages[0]) from None


def _check_definition(survey: Survey) -> None:
    if not survey.get_questions().outcomes:
        raise Refused(
            "not_ready", "Add at least one private or direct question before you open the survey."
        )
    if warning := warn_of_spent_covers(survey):
        raise Refused("not_ready", warning)
    check_plan(survey)
    check_closing_time(survey)


def pause_survey(survey: Survey, user: User) -> None:
    with change_survey(survey):
        _refuse_in(survey, State.DRAFT, "A draft takes no responses, so it cannot be paused.")
        _refuse_in(survey, State.CLOSED, "This survey has closed, so it cannot be paused.")
        for each in _list_moving(survey, user):
            _move(each, user, State.PAUSED, "paused")


def close_survey(survey: Survey, user: User) -> None:
    """Stop for good. A worker then counts the rest, scrubs, and marks the survey final."""
    with change_survey(survey):
        _refuse_in(survey, State.DRAFT, "A draft cannot be closed. Open it, or delete it.")
        now = timezone.now()
        for each in _list_moving(survey, user):
            _close(each, user, now)


def close_if_due(survey: Survey) -> None:
    """Store what the clock has decided, unless the owner has just moved the closing time.

    Arms share their closing time, so the clock has closed them all.
    """
    with change_survey(survey):
        if survey.state == State.CLOSED:
            _close(survey, None, timezone.now())


def _list_moving(survey: Survey, user: User) -> list[Survey]:
    """List the surveys that change state with this one, and refuse unless the user edits all."""
    return [arm.survey for arm in list_editable_arms(survey, user)] or [survey]


def _close(survey: Survey, user: User | None, now: datetime) -> None:
    survey.closed_at = survey.closed_at or min(survey.closes_at or now, now)
    _move(survey, user, State.CLOSED, "closed")


def _refuse_in(survey: Survey, state: State, detail: str) -> None:
    if survey.state == state:
        raise Refused("wrong_state", detail, state=state.value)


def _move(survey: Survey, user: User | None, status: State, action: str) -> None:
    if survey.status != status:
        survey.status = status
        survey.save(update_fields=["status", "closed_at"])
        record(survey, user, action)


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime | None  # A period that is still running has no end.


def find_closing(survey: Survey) -> datetime | None:
    """Find when the survey closed, even if no worker has stored that yet."""
    return (survey.closed_at or survey.closes_at) if survey.state == State.CLOSED else None


def list_open_periods(survey: Survey) -> list[Period]:
    """Find when the survey really took responses, even if its schedule has changed since."""
    if survey.opened_at is None:
        return []
    closing = find_closing(survey)
    end = closing or timezone.now()
    entries = survey.audit_entries.filter(action__in=["paused", "resumed"]).order_by("id")
    moves = list(entries.values_list("at", "action"))
    earlier = list(survey.earlier_opening_times.all())
    changes = {*(at for at, _ in moves), *(time.until for time in earlier)}
    moments = sorted({survey.opened_at, *(at for at in changes if at < end), end})

    periods: list[Period] = []
    for start, stop in pairwise(moments):
        last_move = next((action for at, action in reversed(moves) if at <= start), None)
        opens_at = next((time for time in earlier if time.until > start), survey).opens_at
        start = max(start, opens_at or start)
        if last_move == "paused" or start >= stop:
            continue
        if periods and periods[-1].end == start:
            start = periods.pop().start
        periods.append(Period(start, None if stop == end and not closing else stop))
    return periods
