"""Fold waiting ballots into the tally."""

import secrets

from django.db import connection, transaction
from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce

from surveys.ballot_box.imports import PACKED, finish_imports
from surveys.ballot_box.live_counts import Release, find_reserve, find_threshold
from surveys.ballot_box.patterns import Patterns
from surveys.models import Ballot, State, Survey
from surveys.models.tally import Tally

# After an import or a worker's outage, this bounds the memory and the time that casts must wait.
MAX_BATCH = 25_000
# A SQLite connection keeps its last 128 statements, at about 170 bytes for each key in them.
_DELETE_BATCH = 250
# The ORM would hold the lock for longer than the database does.
_DELETE_BALLOTS = "DELETE FROM surveys_ballot WHERE id IN ({})"

_waiting = Ballot.objects.filter(survey=OuterRef("pk")).values("survey").annotate(n=Count("*"))
# These annotate surveys. One query reads the ballots and the tally, so no count comes between them.
WAITING = Coalesce(Subquery(_waiting.values("n")), 0) + PACKED
COUNTED = Coalesce("tally__counted", 0)
RECEIVED = COUNTED + WAITING


def start_tally(survey: Survey, width: int) -> None:
    empty = Patterns.from_ballots([], width)
    Tally.objects.create(survey=survey, patterns=empty.to_bytes())


def count_received(survey: Survey) -> int:
    received: int = Survey.objects.values_list(RECEIVED, flat=True).get(pk=survey.pk)
    return received


def count_ballots(survey: Survey) -> int:
    """Count what the `min_group` rules allow, or all once closed. Return how many were folded."""
    finish_imports(survey)
    total = 0
    while True:
        folded = _fold_batch(survey)
        total += folded
        if folded < MAX_BATCH - survey.min_group:
            return total


def _fold_batch(survey: Survey) -> int:
    closed = survey.status == State.CLOSED
    tally = Tally.objects.defer("patterns").get(survey=survey)
    threshold = find_threshold(tally.counted, survey.min_group)
    if not closed and survey.ballots.count() < threshold:
        return 0
    limit = max(MAX_BATCH, threshold)
    rows = survey.ballots.values_list("id", "answers")[:limit]
    ballots = [(key, bytes(answers)) for key, answers in rows]
    closing = closed and len(ballots) < limit
    if not ballots or (not closing and len(ballots) < threshold):  # Another worker was quicker.
        return 0
    reserve = 0 if closing else find_reserve(survey.min_group)
    staying = set(secrets.SystemRandom().sample(range(len(ballots)), reserve))
    batch = [ballot for place, ballot in enumerate(ballots) if place not in staying]

    width = survey.get_layout().width
    patterns = Patterns.from_bytes(tally.patterns)
    patterns = patterns.add(Patterns.from_ballots([answers for _, answers in batch], width))
    waiting = Patterns.from_ballots([ballots[place][1] for place in staying], width)
    releases = tally.releases if closing else _release_counts(survey, tally, patterns, waiting)
    data, keys = patterns.to_bytes(), [key for key, _ in batch]

    # The fold took no lock, so that casting goes on. If another worker has counted since the
    # tally was read, `counted` has moved, and this work is dropped.
    with transaction.atomic(), connection.cursor() as cursor:
        unchanged = Tally.objects.filter(survey=survey, counted=tally.counted)
        if not unchanged.update(counted=patterns.total, releases=releases, patterns=data):
            return 0
        for start in range(0, len(keys), _DELETE_BATCH):
            some = keys[start : start + _DELETE_BATCH]
            cursor.execute(_DELETE_BALLOTS.format(", ".join(["%s"] * len(some))), some)
    return len(batch)


def _release_counts(
    survey: Survey, tally: Tally, patterns: Patterns, waiting: Patterns
) -> dict[str, object]:
    layout = survey.get_layout()
    releases: dict[str, object] = {}
    for question in survey.get_questions().live:
        counted = patterns.count_answers(layout, question)
        behind = waiting.count_answered(layout.get_column(question.key))
        release = Release.from_json(tally.releases.get(question.key, {}))
        releases[question.key] = release.advance(counted, behind, survey.min_group).to_json()
    return releases
