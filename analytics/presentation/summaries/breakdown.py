"""The summary of a breakdown: groups side by side.

With coins, the one figure shown for a group is its pooled estimate. Its own estimate, and the
differences between those, would seem to contradict that, so they stay folded away together.
"""

from collections.abc import Sequence
from dataclasses import replace

from analytics.presentation.summaries import parts
from analytics.presentation.summaries.outcome_words import OutcomeWords
from analytics.presentation.summaries.parts import (
    Column,
    Guess,
    Json,
    Summary,
    SummaryTable,
    is_evidence,
)
from analytics.presentation.wording import (
    ESTIMATED_SHARE,
    POINTS,
    format_guess,
    format_percent,
    state_breakdown,
)
from analytics.stats.rates import clip

_POOLING = (
    "A small group's own figure is mostly noise, so each best guess leans towards the "
    "other groups. That understates a group that really stands apart. The intervals, differences "
    "and tests use each group's own answers alone: go by those."
)
# With an interval wider than this, the whole table of groups does without decimals.
_NARROW = 0.1


def summarize_breakdown(result: Json, words: OutcomeWords, *, pooled: bool) -> Summary:
    # Noise can leave a very small group without answers.
    result = {**result, "groups": [group for group in result["groups"] if group["n"]]}
    groups, differences, test = result["groups"], result["differences"], result["test"]
    guesses = [{**group, "estimate": _guess(group)} for group in groups]
    pooled = pooled and bool(groups)
    clear = sorted(
        (difference for difference in differences if is_evidence(difference["test"])),
        key=lambda difference: difference["test"]["p_value"],
    )
    pairs = [(difference["label"], difference["reference"]) for difference in clear]
    sentence = f"{state_breakdown(is_evidence(test), pairs, words.whose_share)}."
    details = []
    if test is None:
        sentence = "Fewer than two groups can be shown, so there is nothing to compare."
    elif is_evidence(test) or clear:
        details.append(_state_extremes(guesses, pooled))
    else:
        details.append(
            "That does not show them to be alike: the bars say how far apart they may be."
        )
    if pooled:
        details.append(_POOLING)
    codes = [code for code in result["warnings"] if code != "too_few_groups"]
    tables = _build_tables(result, words)
    return Summary(
        sentence,
        details,
        warnings=parts.list_warnings(
            codes, ((group["label"], group) for group in groups), coins=words.coins
        ),
        charts=[parts.chart_groups(f"{words.share.capitalize()} in each group", guesses)],
        tables=_fold_own_estimates(result, *tables) if pooled else tables,
        pooled=pooled,
    )


def _guess(group: Json) -> float:
    pooled = group.get("pooled_estimate")
    return float(group["estimate"] if pooled is None else clip(pooled, *group["interval"]))


def _state_extremes(guesses: Sequence[Json], pooled: bool) -> str:
    def name(group: Json) -> str:
        share, interval = group["estimate"], group["interval"]
        figure = format_guess(share, interval) if pooled else format_percent(share, 0)
        return f"{figure} for {group['label']}"

    low, *_, high = sorted(guesses, key=lambda group: group["estimate"])
    return f"The {'best guesses' if pooled else 'shares'} run from {name(low)} to {name(high)}."


def _build_tables(result: Json, words: OutcomeWords) -> list[SummaryTable]:
    return [
        SummaryTable(
            "Groups",
            [Column("Group"), *parts.list_group_columns(words)],
            [*map(parts.list_group, result["groups"])],
        ),
        SummaryTable(
            "Differences",
            [Column("Group"), *parts.DIFFERENCE],
            [*map(parts.list_difference, result["differences"])],
        ),
        parts.tabulate_test(result["test"]),
    ]


def _fold_own_estimates(
    result: Json, shares: SummaryTable, differences: SummaryTable, test: SummaryTable
) -> list[SummaryTable]:
    """Downloads keep every column in its place, and gain the best guess as their last."""
    groups = result["groups"]
    group, answers, arrived, own, interval = shares.columns
    own = replace(own, name="Own estimate")
    narrow = all(high - low <= _NARROW for low, high in (g["interval"] for g in groups))
    unit = replace(ESTIMATED_SHARE, decimals=int(narrow))
    gaps = {str(d["choices"]): Guess(d["estimate"], d["interval"]) for d in result["differences"]}
    shares = SummaryTable(
        shares.title,
        [group, answers, arrived, own, replace(interval, show=unit), Column("Best guess", unit)],
        [[*parts.list_group(g), Guess(_guess(g), g["interval"])] for g in groups],
    )
    unpooled = SummaryTable(
        "Each group from its own answers alone",
        [group, arrived, own, Column("Difference, points", POINTS)],
        [
            [g["label"], g["yes"], Guess(g["estimate"], g["interval"]), gaps.get(str(g["choices"]))]
            for g in groups
        ],
        technical=True,
    )
    differences = replace(differences, title="Differences, in points")
    return [
        shares.keep_off_page(arrived.name, own.name),
        differences.keep_off_page("Difference, points"),
        test,
        unpooled,
    ]
