"""The summaries of a share: among everyone, in groups side by side, and for each choice."""

from collections.abc import Iterable, Sequence

from analytics.presentation.charts import Bar
from analytics.presentation.summaries import lists, parts
from analytics.presentation.summaries.outcome_words import OutcomeWords
from analytics.presentation.summaries.parts import (
    Chart,
    Column,
    Guess,
    Summary,
    SummaryTable,
    is_evidence,
)
from analytics.presentation.wording import (
    format_guess,
    format_p_value,
    format_percent,
    state_evidence,
)
from analytics.stats.results import (
    Breakdown,
    ChoiceShares,
    Difference,
    ListShare,
    Share,
    SplitShare,
    TwoSampleShare,
)

_SECOND_UNKNOWNS = {
    "unrelated_share": "would say yes to the unrelated question",
    "cheaters": "cheaters, who say no whatever happens",
    "honesty": "honesty: of those with the trait, admit it",
}


def summarize_share(share: Share, words: OutcomeWords) -> Summary:
    warnings = parts.list_warnings(share.warnings, coins=words.coins)
    everyone = [("Everyone", share)]
    if share.estimate is None or share.interval is None:
        return Summary("There are too few answers for a share.", warnings=warnings)
    details, tables = [], [tabulate_shares("Share", "Group", everyone, words)]
    if isinstance(share, ListShare):
        figures = lists.ListFigures(share.counts_by_half, share.no_cover, share.design_effect)
        details = [lists.METHOD, figures.no_cover, figures.design_effect]
        tables.append(figures.tabulate())
    elif isinstance(share, SplitShare):
        details = [
            f"Test of whether the two halves agree: chi-squared {share.fit.statistic:.2f} on 1 df, "
            f"p {format_p_value(share.fit.p_value)}."
        ]
    elif isinstance(share, TwoSampleShare):
        tables.append(_tabulate_second_unknown(share))
        if share.cheaters:
            details = [
                "The share counts no cheater as having the trait. If all of them have it, the best "
                f"estimate is {share.estimate + share.cheaters:.1%}."
            ]
    sentence = words.state_share(share.estimate, share.interval)
    chart = Chart(words.share.capitalize(), parts.list_bars(everyone))
    return Summary(sentence, details, warnings, [chart], tables)


def _tabulate_second_unknown(share: TwoSampleShare) -> SummaryTable:
    rows = [
        [words, Guess(getattr(share, name), interval), interval]
        for name, words in _SECOND_UNKNOWNS.items()
        if (interval := getattr(share, f"{name}_interval"))
    ]
    return SummaryTable("", [Column(""), *parts.list_share_columns()], rows)


def summarize_breakdown(
    found: Breakdown, words: OutcomeWords, guesses: Sequence[Bar] = ()
) -> Summary:
    """Summarize the groups. Any pooled `guesses` are charted in place of their own estimates."""
    # Noise can leave a very small group without answers.
    groups = [(group.label, group) for group in found.groups if group.n]
    bars = guesses or parts.list_bars(groups)
    by_p_value = sorted(found.differences, key=lambda difference: difference.test.p_value)
    clear = [each for each in by_p_value if is_evidence(each.test)]
    # One group can stand out although the test across all groups, which is blunter, misses it.
    between = _name_pairs(clear) if clear and not is_evidence(found.test) else "the groups"
    differs = is_evidence(found.test) or bool(clear)
    sentence = f"{state_evidence(differs, f'the {words.whose_share} differs between {between}')}."
    details = ["That does not show them to be alike: the bars say how far apart they may be."]
    if found.test is None:
        sentence = "Fewer than two groups can be shown, so there is nothing to compare."
        details = []
    elif differs:
        details = [_state_extremes(bars, pooled=bool(guesses))]
    if words.of_list:
        details.append(lists.METHOD)
    codes = [code for code in found.warnings if code != "too_few_groups"]
    own_codes = ((label, group.warnings) for label, group in groups)
    return Summary(
        sentence,
        details,
        parts.list_warnings(codes, own_codes, coins=words.coins),
        charts=[Chart(f"{words.share.capitalize()} in each group", bars)],
        tables=[
            tabulate_shares("Groups", "Group", groups, words),
            parts.tabulate_differences("Differences", "Group", found.differences),
            parts.tabulate_test(found.test),
        ],
        test=words.test,
    )


def _name_pairs(differences: Sequence[Difference]) -> str:
    first, *others = differences
    more = f", and in {len(others)} more pair{'s' if others[1:] else ''}" if others else ""
    return f"{first.label} and {first.reference}{more}"


def _state_extremes(bars: Sequence[Bar], pooled: bool) -> str:
    def name(bar: Bar) -> str:
        share = bar.estimate or 0
        figure = format_guess(share, bar.interval) if pooled else format_percent(share, 0)
        return f"{figure} for {bar.label}"

    low, *_, high = sorted(bars, key=lambda bar: bar.estimate or 0)
    return f"The {'best guesses' if pooled else 'shares'} run from {name(low)} to {name(high)}."


def tabulate_shares(
    title: str, noun: str, shares: Iterable[tuple[str, Share]], words: OutcomeWords
) -> SummaryTable:
    """Give each labelled share a row, with the counts behind it. `noun` heads the labels."""
    estimate = parts.list_share_columns(words.coins)
    if words.of_list:
        columns = [*lists.HALVES, *estimate, Column("Standard error", format_percent)]
    else:
        yes = Column(f"Arrived as {words.report}" if words.coins else "Yes", "{:,}".format)
        columns = [parts.ANSWERS, yes, *estimate]
    rows = [[label, *_list_figures(share)] for label, share in shares]
    return SummaryTable(title, [Column(noun), *columns], rows)


def _list_figures(share: Share) -> list[object]:
    if isinstance(share, ListShare):
        return [*map(sum, share.counts_by_half), *parts.list_estimate(share), share.standard_error]
    counts = [share.n, share.yes] if share.n else [None, None]
    return [*counts, *parts.list_estimate(share)]


def summarize_choices(found: ChoiceShares) -> Summary:
    return Summary(
        "These are the shares who would truthfully give each choice.",
        warnings=parts.list_warnings(found.warnings),
        tables=[_tabulate_choices("", found)],
    )


def summarize_group_choices(found: Breakdown, choices: Sequence[ChoiceShares]) -> Summary:
    claim = state_evidence(is_evidence(found.test), "the true shares differ between the groups")
    groups = {group.label: own for group, own in zip(found.groups, choices, strict=True)}
    own_codes = ((label, own.warnings) for label, own in groups.items())
    return Summary(
        f"{claim}." if found.test else "",
        warnings=parts.list_warnings(found.warnings, own_codes),
        tables=[*map(_tabulate_choices, groups, choices), parts.tabulate_test(found.test)],
    )


def _tabulate_choices(title: str, found: ChoiceShares) -> SummaryTable:
    columns = [Column("Choice"), Column("Reported", "{:,}".format), *parts.list_share_columns()]
    rows = [[each.label, each.count, *parts.list_estimate(each)] for each in found.choices]
    return SummaryTable(title, columns, rows)
