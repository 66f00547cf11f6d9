"""How shares and scores have changed since earlier waves, overall and in each group.

Each request subtracts the figures that workers have stored for the waves. Stored differences would
go out of date whenever any wave is deleted, ends its holdout or confirms a rewording, and a
finished report would then have to wait for a worker again.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from django.contrib.auth.models import User

from analytics.results.groups import (
    GroupHistory,
    GroupKey,
    GroupResults,
    StoredGroup,
    StoredGroups,
    read_stored_groups,
)
from analytics.results.overall import Results, read_results
from analytics.results.scores import Change, TrendPoint, list_scores
from analytics.stats.comparisons.groups import subtract_shares
from analytics.stats.evidence import adjust_in_parts, counts_as_evidence
from analytics.stats.results import Estimate, IntervalEstimate
from surveys.accounts.access import list_surveys
from surveys.authoring.waves import find_same_questions, list_waves, pair_questions
from surveys.definition.questions import Question
from surveys.errors import Refused
from surveys.models import Survey

# A question's key, with a choice's label or None for its yeses or favourable answers.
ShareKey = tuple[str, str | None]
Key = TypeVar("Key", bound=Hashable)
_Figure = Estimate | IntervalEstimate
_FEWEST_WAVES_IN_TREND = 3


def list_earlier_waves(survey: Survey, user: User) -> list[Survey]:
    """List the earlier waves, oldest first, back to one that is not final or not the user's."""
    if not survey.previous_wave_id:
        return []
    waves = list_waves(survey)
    waves = waves[: waves.index(survey)]
    final = list_surveys(user).filter(pk__in=[wave.pk for wave in waves], final=True)
    seen = set(final.values_list("pk", flat=True))
    gaps = [place for place, wave in enumerate(waves) if wave.pk not in seen]
    return waves[max(gaps, default=-1) + 1 :]


@dataclass(frozen=True)
class _EarlierWave:
    """An earlier wave, with the `keys` of the questions that it asked alike.

    `scores` goes from a score's present name to the name that its questions had together then.
    """

    survey: Survey
    keys: set[str]
    scores: dict[str, str]

    @classmethod
    def match(cls, later: Survey, wave: Survey, same: set[str]) -> Self:
        keys = {
            ours.key
            for ours, theirs in pair_questions(later, wave)
            if ours.key in same and _are_alike(ours, theirs)
        }
        now, before = (
            {frozenset(q.key for q in own): name for name, own in list_scores(questions).items()}
            for questions in (later.get_questions(), wave.get_questions())
        )
        scores = {name: before[own] for own, name in now.items() if own in before and own <= keys}
        return cls(wave, keys, scores)

    def read_scores(self) -> dict[str, IntervalEstimate]:
        return self._rename(_list_scores(read_results(self.survey)))

    def _rename(self, theirs: Mapping[str, IntervalEstimate]) -> dict[str, IntervalEstimate]:
        return {own: theirs[name] for own, name in self.scores.items() if name in theirs}

    def read_groups(self) -> dict[GroupKey, StoredGroup]:
        """Read the groups that can be compared, with their scores under the present names."""
        try:
            groups = _list_whole_groups(read_stored_groups(self.survey))
        except Refused as refusal:
            if refusal.code == "too_many_figures":  # This wave will never have results by group.
                return {}
            raise
        return {
            key: replace(
                group,
                questions={own: q for own, q in group.questions.items() if own in self.keys},
                scores=self._rename(group.scores),
            )
            for key, group in groups.items()
            if key[0] in self.keys
        }


class WaveChanges:
    """Reads a survey's results with their changes since the `earlier` waves, oldest first."""

    def __init__(self, survey: Survey, earlier: Sequence[Survey]) -> None:
        same = find_same_questions(survey, earlier) if earlier else []
        self._survey = survey
        self._earlier = [
            _EarlierWave.match(survey, *each) for each in zip(earlier, same, strict=True)
        ]

    @classmethod
    def for_user(cls, survey: Survey, user: User) -> Self:
        return cls(survey, list_earlier_waves(survey, user))

    def read_results(self) -> Results:
        """Read everyone's results. Once they are final, each score has its change and trend."""
        results = read_results(self._survey)
        if not (self._earlier and results.final and results.scores):
            return results
        now = _list_scores(results)
        past = {wave.survey.wave: wave.read_scores() for wave in self._earlier}
        before = past[self._earlier[-1].survey.wave]
        (changes,) = _compare({name: (score, before.get(name)) for name, score in now.items()})
        history = GroupHistory(scores=changes, trends=self._list_trends(past, now))
        return replace(results, scores=[history.add_to(score) for score in results.scores])

    def compare_shares(self, results: Results) -> dict[ShareKey, Change]:
        """Compare everyone's shares that the previous wave asked alike, if both may be shown."""
        if not self._earlier:
            return {}
        last = self._earlier[-1]
        before = dict(_list_shares(read_results(last.survey), last.keys))
        now = _list_shares(results, last.keys)
        return _compare({key: (share, before.get(key)) for key, share in now})[0]

    def read_groups(self) -> GroupResults:
        stored = read_stored_groups(self._survey)
        histories = self._compare_groups(_list_whole_groups(stored)) if self._earlier else {}
        return stored.describe(self._survey.get_questions(), histories)

    def _compare_groups(self, now: Mapping[GroupKey, StoredGroup]) -> dict[GroupKey, GroupHistory]:
        """Compare each group. As for standouts, each kind of question is a family of tests."""
        questions, last = self._survey.get_questions(), self._earlier[-1]
        scores = list_scores(questions)
        # Only scores have a trend, so questions need no wave but the last.
        past = {w.survey.wave: w.read_groups() for w in (self._earlier if scores else [last])}
        histories = {}
        for key, group in now.items():
            earlier = {wave: groups[key].scores for wave, groups in past.items() if key in groups}
            histories[key] = GroupHistory(trends=self._list_trends(earlier, group.scores))
        before = past[last.survey.wave]
        for kind in {question.kind for question in questions.outcomes}:
            of_scores, of_questions = _compare(
                {
                    (key, name): (now[key].scores.get(name), score)
                    for key in now.keys() & before.keys()
                    for name, score in before[key].scores.items()
                    if scores[name][0].kind == kind
                },
                {
                    (key, name): (now[key].questions.get(name), figures)
                    for key in now.keys() & before.keys()
                    for name, figures in before[key].questions.items()
                    if questions.by_key[name].kind == kind
                },
            )
            for (key, name), change in of_scores.items():
                histories[key].scores[name] = change
            for (key, name), change in of_questions.items():
                histories[key].questions[name] = change
        return histories

    def _list_trends(
        self,
        past: Mapping[int, Mapping[str, IntervalEstimate]],
        now: Mapping[str, IntervalEstimate],
    ) -> dict[str, list[TrendPoint]]:
        """List the points of each score that this wave and enough earlier ones have."""
        trends = {
            name: [
                TrendPoint(score.estimate, score.interval, wave)
                for wave, scores in {**past, self._survey.wave: now}.items()
                if (score := scores.get(name))
            ]
            for name in now
        }
        return {name: each for name, each in trends.items() if len(each) >= _FEWEST_WAVES_IN_TREND}


def _are_alike(ours: Question, theirs: Question) -> bool:
    """Say whether two waves asked the same people, with the same answers and method."""

    def describe(question: Question) -> object:
        if question.forms_groups:  # Each of its groups is matched on its own.
            return question.kind
        # People answer another method differently, which would pass for a change.
        asked = question.kind, question.method and question.method.name
        return asked, question.type, set(question.choices), question.answer_type.favourable

    same_people = ours.condition.asks_the_same_people(theirs.condition)
    return same_people and describe(ours) == describe(theirs)


def _list_whole_groups(stored: StoredGroups) -> dict[GroupKey, StoredGroup]:
    return {g.find_key(by): g for by, groups in stored.tables for g in groups if not g.incomplete}


def _list_scores(results: Results) -> dict[str, IntervalEstimate]:
    shown = (score for score in results.scores if score.interval)
    return {each.name: IntervalEstimate(each.estimate or 0, each.interval or ()) for each in shown}


def _list_shares(results: Results, keys: set[str]) -> Iterator[tuple[ShareKey, Estimate]]:
    for result in (each for each in results.questions if each.key in keys):
        if result.interval:
            yield (result.key, None), result
        else:
            yield from (((result.key, each.label), each) for each in result.choices or ())


def _compare(
    *parts: Mapping[Key, tuple[_Figure | None, _Figure | None]],
) -> list[dict[Key, Change]]:
    """Subtract each pair's second figure from its first. All the parts are one family of tests."""
    tested = [
        {
            key: subtract_shares(now, then)
            for key, (now, then) in part.items()
            if now and then and now.interval and then.interval
        }
        for part in parts
    ]
    adjusted = adjust_in_parts([[each.test.p_value for each in part.values()] for part in tested])
    return [
        {
            key: Change(found.estimate, found.interval, counts_as_evidence(p_value))
            for (key, found), p_value in zip(part.items(), own, strict=True)
        }
        for part, own in zip(tested, adjusted, strict=True)
    ]
