"""The summary of how questions go together."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple
from typing import Any

from analytics.presentation.charts import CORRELATIONS
from analytics.presentation.summaries import parts
from analytics.presentation.summaries.outcome_words import OutcomeWords
from analytics.presentation.summaries.parts import Chart, Column, Guess, Summary, SummaryTable
from analytics.presentation.wording import (
    CORRELATION,
    ESTIMATED_SHARE,
    PLAIN_PERCENT,
    format_range,
    state_evidence,
)
from analytics.stats.results import Association, Pair

_CHARTED, _NAMED = 15, 3
_CellReader = Callable[[Association], list[Any]]


def summarize_associations(pairs: Sequence[Pair], words: Mapping[str, OutcomeWords]) -> Summary:
    """Summarize the pairs. `words` says how to speak of each question, by the question's key."""
    coins = any(each.coins for each in words.values())
    answers = "true answers" if coins else "answers"
    tested = sort_tested(pairs)
    clear = [pair for pair in tested if parts.is_evidence(pair.association.test)]
    if not tested:
        sentence = "Too few people answered both questions of any pair."
    elif len(pairs) == 1:
        sentence = f"{state_evidence(bool(clear), f'the two {answers} are related')}."
    else:
        which = f"{len(clear) or 'any'} of the {len(tested)} pairs"
        sentence = f"{state_evidence(bool(clear), f'the {answers} are related in {which}')}."

    def name(pair: Pair) -> str:
        return f"“{words[pair.a].text}” and “{words[pair.b].text}”"

    bars = parts.list_bars((name(pair), _get_correlation(pair)) for pair in tested)
    clearest = f" (the {_CHARTED} clearest)" if len(bars) > _CHARTED else ""
    title = f"Correlation of the {answers}{clearest}: 0 is none, 1 is always alike"
    warnings = ((name(pair), pair.association.warnings) for pair in pairs)
    return Summary(
        sentence,
        details=[_describe_pair(pair, words) for pair in clear[:_NAMED]],
        warnings=parts.list_warnings((), warnings, _join_pairs, coins=coins),
        charts=[Chart(title, bars[:_CHARTED], CORRELATIONS)],
        tables=[_build_matrix(pairs, words), *_build_tables(tested, coins)],
    )


def sort_tested(pairs: Sequence[Pair]) -> list[Pair]:
    """List the pairs that have a test, the clearest first."""
    tested = [(test.p_value, pair) for pair in pairs if (test := pair.association.test)]
    return [pair for _, pair in sorted(tested, key=lambda each: each[0])]


def _get_correlation(pair: Pair) -> Guess:
    return Guess(pair.association.correlation, pair.association.interval)


def _join_pairs(labels: list[str]) -> str:
    more = f"; and {len(labels) - _NAMED:,} more" if len(labels) > _NAMED else ""
    return "; ".join(labels[:_NAMED]) + more


def _describe_pair(pair: Pair, words: Mapping[str, OutcomeWords]) -> str:
    a, b, found = words[pair.a], words[pair.b], pair.association
    assert found.b_given_a  # A pair that has a test has all its figures.
    way = "more" if (found.correlation or 0) > 0 else "less"
    who = f"would {a.do}" if a.coins else a.did
    return (
        f"People who {who} {_point_at(a)} are {way} likely than others to {b.do} {_point_at(b)}: "
        f"{format_range(found.b_given_a.interval)} of them would."
    )


def _point_at(words: OutcomeWords) -> str:
    return f"{'for' if words.chosen else 'to'} “{words.text}”"


def _build_matrix(pairs: Sequence[Pair], words: Mapping[str, OutcomeWords]) -> SummaryTable:
    correlations = {frozenset((pair.a, pair.b)): _get_correlation(pair) for pair in pairs}
    names = {key: key if own.text == key else f"{key}: {own.text}" for key, own in words.items()}
    return SummaryTable(
        "Correlations",
        [Column("Question"), *(Column(key, CORRELATION) for key in names)],
        [[names[a], *(correlations.get(frozenset((a, b))) for b in names)] for a in names],
    )


def _build_tables(tested: Sequence[Pair], coins: bool) -> list[SummaryTable]:
    def tabulate(title: str, columns: list[Column], read: _CellReader) -> SummaryTable:
        rows = [[pair.a, pair.b, *read(pair.association)] for pair in tested]
        return SummaryTable(title, [Column("A"), Column("B"), *columns], rows, len(rows) > _CHARTED)

    share = ESTIMATED_SHARE if coins else PLAIN_PERCENT
    correlation = [parts.ANSWERS, *parts.pair_columns("Correlation", CORRELATION), *parts.TEST]
    given = [
        *parts.pair_columns("A among those with B", share),
        *parts.pair_columns("B among those with A", share),
    ]
    cells = [Column(name, share) for name in ("Neither", "Only A", "Only B", "Both")]
    shares = "Estimated shares" if coins else "Shares"
    return [
        tabulate("Pairs, the clearest first", correlation, _list_correlation),
        tabulate("One trait among those with the other", given, _list_given),
        tabulate(f"{shares} of each combination", cells, _list_combinations),
    ]


def _list_correlation(found: Association) -> list[Any]:
    correlation = Guess(found.correlation, found.interval)
    return [found.n, correlation, found.interval, *parts.list_test(found.test)]


def _list_given(found: Association) -> list[Any]:
    return [*parts.list_estimate(found.a_given_b), *parts.list_estimate(found.b_given_a)]


def _list_combinations(found: Association) -> list[Any]:
    """Round the four shares as coarsely as the correlation, since they have no intervals."""
    interval = found.interval and [end / CORRELATION.scale for end in found.interval]
    return [Guess(share, interval) for share in astuple(found.table)] if found.table else []
