"""How shares and scores have changed since earlier waves, overall and in each group.

This is arithmetic on the figures that workers have stored for each wave. It is done on reading,
because who may see an earlier wave, and which questions count as the same, can change at any time.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from django.contrib.auth.models import User

from analytics.results.groups import GroupResult, GroupResults, read_stored_groups
from analytics.results.overall import Results, read_results
from analytics.results.scores import Change, ScoreResult, TrendPoint, list_scores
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
# A background question's key, with a group's choices and whether it is Other.
_GroupKey = tuple[str, frozenset[str], bool]
# A group, with a question's key or a score's name.
_FigureKey = tuple[_GroupKey, str]
Key = TypeVar("Key", bound=Hashable)
_FEWEST_WAVES_IN_TREND = 3


def list_earlier_waves(survey: Survey, user: User) -> list[Survey]:
    """Oldest first. A wave that is not final, or not the user's to see, hides those before it."""
    if not survey.previous_wave_id:
        return []
    waves = list_waves(survey)
    waves = waves[: waves.index(survey)]
    final = list_surveys(user).filter(pk__in=[wave.pk for wave in waves], final=True)
    seen = set(final.values_list("pk", flat=True))
    gaps = [place for place, wave in enumerate(waves) if wave.pk not in seen]
    return waves[max(gaps, default=-1) + 1 :]


def compare_with_wave(survey: Survey, results: Results, earlier: Survey) -> dict[ShareKey, Change]:
    """Everyone's shares that both waves asked alike, and that both may show."""
    alike = _find_alike(survey, [earlier])[earlier]
    before = _list_shares(read_results(earlier), alike)
    return _compare((_list_shares(results, alike), before))[0]


def add_score_changes(survey: Survey, results: Results, earlier: Sequence[Survey]) -> Results:
    """Give everyone's scores their `change` and `trend`, once the results are final."""
    if not (earlier and results.final and results.scores):
        return results
    past = {}
    for wave, alike in _find_alike(survey, earlier).items():
        theirs = _list_figures((score.name, score) for score in read_results(wave).scores)
        names = _match_scores(survey, wave, alike)
        past[wave.wave] = {own: theirs[name] for own, name in names.items() if name in theirs}
    now = _list_figures((score.name, score) for score in results.scores)
    (changes,) = _compare((now, past[earlier[-1].wave]))
    waves = past | {survey.wave: now}
    scores = [_add_history(score, score.name, changes, waves) for score in results.scores]
    return replace(results, scores=scores)


def add_group_changes(
    survey: Survey, groups: GroupResults, earlier: Sequence[Survey]
) -> GroupResults:
    """Give each group's questions and scores their `change`, and its scores their `trend`.

    As for standouts, private and direct figures are adjusted as two families.
    """
    if not earlier:
        return groups
    # Only scores have a trend, so questions need no wave but the last.
    last, past = earlier[-1], {}
    needed = earlier if list_scores(survey.get_questions()) else [last]
    for wave, alike in _find_alike(survey, needed).items():
        past[wave.wave], questions_before = _read_earlier_groups(survey, wave, alike, wave is last)
    whole = [
        (_name_group(table.by, vars(group)), group)
        for table in groups.tables
        for group in table.groups
        if not group.incomplete
    ]
    of_scores: dict[_FigureKey, Change] = {}
    of_questions: dict[_FigureKey, Change] = {}
    scores_now: dict[_FigureKey, IntervalEstimate] = {}
    for kind in {question.kind for question in survey.get_questions().outcomes}:
        scores = _list_figures(
            ((name, s.name), s) for name, group in whole for s in group.scores if s.kind == kind
        )
        questions = _list_figures(
            ((name, q.key), q) for name, group in whole for q in group.questions if q.kind == kind
        )
        changes = _compare((scores, past[last.wave]), (questions, questions_before))
        of_scores |= changes[0]
        of_questions |= changes[1]
        scores_now |= scores
    waves = past | {survey.wave: scores_now}

    def add_to(by: str, group: GroupResult) -> GroupResult:
        name = _name_group(by, vars(group))
        return replace(
            group,
            scores=[_add_history(s, (name, s.name), of_scores, waves) for s in group.scores],
            questions=[
                replace(q, change=change) if (change := of_questions.get((name, q.key))) else q
                for q in group.questions
            ],
        )

    tables = [replace(t, groups=[add_to(t.by, group) for group in t.groups]) for t in groups.tables]
    return replace(groups, tables=tables)


def _find_alike(survey: Survey, waves: Sequence[Survey]) -> dict[Survey, set[str]]:
    """For each wave, the keys of the questions that it shares with the survey, answers and all."""

    def describe(question: Question) -> object:
        if question.forms_groups:  # Each of its groups is matched on its own.
            return question.kind
        # People answer another method differently, which would pass for a change.
        asked = question.kind, question.method and question.method.name
        return asked, question.type, set(question.choices), question.answer_type.favourable

    return {
        wave: {
            ours.key
            for ours, theirs in pair_questions(survey, wave)
            if ours.key in same
            and describe(ours) == describe(theirs)
            and ours.condition.asks_the_same_people(theirs.condition)
        }
        for wave, same in zip(waves, find_same_questions(survey, waves), strict=True)
    }


def _match_scores(survey: Survey, wave: Survey, alike: set[str]) -> dict[str, str]:
    """The earlier name of each score that had just the same questions."""
    now, before = (
        {frozenset(q.key for q in own): name for name, own in list_scores(questions).items()}
        for questions in (survey.get_questions(), wave.get_questions())
    )
    return {name: before[keys] for keys, name in now.items() if keys in before and keys <= alike}


def _read_earlier_groups(
    survey: Survey, wave: Survey, alike: set[str], with_questions: bool
) -> tuple[dict[_FigureKey, IntervalEstimate], dict[_FigureKey, IntervalEstimate]]:
    """The scores and the questions that can be compared, under this survey's names for them."""
    groups = [
        (_name_group(by, group), group)
        for by, table in _read_tables(wave)
        for group in table
        if by in alike and not group["incomplete"]
    ]

    def pick(part: str, names: Mapping[str, str]) -> dict[_FigureKey, IntervalEstimate]:
        return {
            (group_name, own): IntervalEstimate(figures["estimate"], figures["interval"])
            for group_name, group in groups
            for own, theirs in names.items()
            if (figures := group.get(part, {}).get(theirs, {})).get("interval")
        }

    keys = {key: key for key in alike if with_questions}
    return pick("scores", _match_scores(survey, wave, alike)), pick("questions", keys)


def _read_tables(wave: Survey) -> Any:
    """A wave that will never have results by group has none to compare."""
    try:
        return read_stored_groups(wave)["tables"]
    except Refused as refusal:
        if refusal.code == "too_many_figures":
            return []
        raise


def _name_group(by: str, group: Mapping[str, Any]) -> _GroupKey:
    return by, frozenset(group["choices"]), group["other"]


def _list_shares(results: Results, keys: set[str]) -> dict[ShareKey, IntervalEstimate]:
    def list_all() -> Iterator[tuple[ShareKey, Estimate]]:
        for result in (each for each in results.questions if each.key in keys):
            if result.interval:
                yield (result.key, None), result
            else:
                yield from (((result.key, each.label), each) for each in result.choices or ())

    return _list_figures(list_all())


def _list_figures(
    shares: Iterable[tuple[Key, Estimate | ScoreResult]],
) -> dict[Key, IntervalEstimate]:
    return {
        key: IntervalEstimate(share.estimate, share.interval)
        for key, share in shares
        if share.estimate is not None and share.interval
    }


def _compare(
    *parts: tuple[Mapping[Key, IntervalEstimate], Mapping[Key, IntervalEstimate]],
) -> list[dict[Key, Change]]:
    """One family of tests. Each part has its figures now, and before."""
    tested = [
        {key: subtract_shares(now[key], before[key]) for key in now if key in before}
        for now, before in parts
    ]
    adjusted = adjust_in_parts([[each.test.p_value for each in part.values()] for part in tested])
    return [
        {
            key: Change(found.estimate, list(found.interval), counts_as_evidence(p_value))
            for (key, found), p_value in zip(part.items(), own, strict=True)
        }
        for part, own in zip(tested, adjusted, strict=True)
    ]


def _add_history(
    score: ScoreResult,
    key: Key,
    changes: Mapping[Key, Change],
    waves: Mapping[int, Mapping[Key, IntervalEstimate]],
) -> ScoreResult:
    trend = [
        TrendPoint(wave, figure.estimate, list(figure.interval))
        for wave, figures in waves.items()
        if (figure := figures.get(key))
    ]
    shown = score.estimate is not None and len(trend) >= _FEWEST_WAVES_IN_TREND
    return replace(score, change=changes.get(key), trend=trend if shown else [])
