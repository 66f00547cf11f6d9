"""People who always say no, in sentences and charts: what if some did, and what the check found."""

from collections.abc import Sequence
from dataclasses import dataclass

from analytics.models import Sample
from analytics.presentation.charts import Axis, Bar
from analytics.presentation.summaries.always_no import (
    PROVEN,
    state_always_no,
)
from analytics.presentation.summaries.parts import Chart
from analytics.presentation.wording import (
    describe_share,
    format_ends,
    format_guess,
    format_percent,
    format_range,
)
from analytics.results.always_no import AlwaysNo, AlwaysNoCase, AlwaysNoEstimate
from analytics.results.always_no_check import AlwaysNoCheck
from analytics.stats.messages import WARNINGS
from analytics.stats.results import TraitShare
from surveys.common.lists import join_words
from surveys.models import Survey

_MISFITS = {
    "too_many_yes": "unlikely: too many yeses arrived",
    "too_few_yes": "unlikely: too few yeses arrived",
}


@dataclass(frozen=True)
class AlwaysNoSection:
    title: str
    meaning: str
    verdict: str
    chart: Chart


@dataclass(frozen=True)
class AlwaysNoSummary:
    conclusion: str
    sections: list[AlwaysNoSection]


def summarize_always_no(found: AlwaysNo, cover: str) -> AlwaysNoSummary:
    """Put both cases into words. `cover` names what people would ignore, such as "the coins"."""
    own = found.limit != found.interval[1]
    limit = f"{100 * found.limit:g}%" if own else format_ends(found.interval)[1]
    conclusion = f"The conclusion to test: the true share is below {limit}."
    if found.limit == 1:
        conclusion = "The true share could already be as high as 100%, so there is no conclusion "
        conclusion += "that this could change."
    elif found.estimate >= found.limit:
        conclusion = f"The best estimate already reaches {limit}. People who always say no would "
        conclusion += "put it higher still."
    elif found.limit < found.interval[1]:
        conclusion += " That is already uncertain, even if nobody always says no."
    lying = _judge(found, found.lying, limit, "of those whose true answer is yes lied")
    ignoring = _judge(found, found.ignoring_coins, limit, f"of everyone ignored {cover}")
    return AlwaysNoSummary(
        conclusion,
        [
            AlwaysNoSection(
                "If some lie",
                "Their true answer is yes, but they act in every way as if it were no. The liars "
                "are counted among those whose true answer is yes.",
                lying,
                _chart(found, found.lying, "Estimated share if some lie", "lie"),
            ),
            AlwaysNoSection(
                f"If some ignore {cover}",
                "They send no even where chance calls for a yes, as anyone can by hand. Their "
                "true answers are assumed to be like everyone else's.",
                ignoring,
                _chart(
                    found,
                    found.ignoring_coins,
                    f"Estimated share if some ignore {cover}",
                    "send no",
                ),
            ),
        ],
    )


def _judge(found: AlwaysNo, case: AlwaysNoCase, limit: str, did: str) -> str:
    if found.limit == 1 or found.estimate >= found.limit:
        return ""
    if (needed := case.tipping_point) is None:
        return (
            "The best estimate stays at 0% however many do this. But the more who do, the higher "
            "the true share could be, so go by the bars."
        )
    share = format_percent(needed, 0 if 0.02 <= needed <= 0.98 else 1)
    return (
        f"The best estimate would reach {limit} if {share} {did}. That is about "
        f"{case.tipping_people:,} of the {found.n:,} who answered."
    )


def _chart(found: AlwaysNo, case: AlwaysNoCase, title: str, act: str) -> Chart:
    nobody = AlwaysNoEstimate(found.estimate, found.interval, 0, found.warnings)
    bars = []
    for each in (nobody, *case.estimates):
        label = (
            f"{each.always_no:.0%} {act} · {format_guess(each.estimate, each.interval)} "
            f"({format_range(each.interval)})"
        )
        notes = [_MISFITS[code] for code in each.warnings]
        bars.append(Bar(each.estimate, each.interval, " · ".join([label, *notes])))
    # A screen reader gets the chart's title alone, so that holds the figures too.
    description = " ".join(f"{part}." for part in (title, *(bar.label for bar in bars)))
    return Chart(description, bars, Axis(mark=found.limit))


@dataclass(frozen=True)
class Alarm:
    finding: str
    basis: str
    warnings: Sequence[str]


@dataclass(frozen=True)
class CorrectedNote:
    """`figure` is for a line of its own, and the rest for a question's details."""

    figure: str
    sentence: str
    chart: Chart


def describe_alarm(survey: Survey, check: AlwaysNoCheck) -> Alarm:
    texts = join_words([f"“{survey.get_question(each.key).text}”" for each in check.questions])
    half = " in the exploration half" if check.sample == Sample.EXPLORATION else ""
    basis = f"{PROVEN} This rests on the {check.n:,} people{half} who answered {texts}"
    basis += ". The usual estimates for these questions are probably too low"
    warnings = [WARNINGS[code] for code in check.warnings]
    if check.always_no is None:
        return Alarm("Some people seem to say no whatever the truth is.", f"{basis}.", warnings)
    finding = state_always_no(check.always_no.interval)
    return Alarm(finding, f"{basis}, so each has a corrected share beside it.", warnings)


def describe_corrected(usual: Bar, corrected: TraitShare, sample: str) -> CorrectedNote:
    figure = format_range(corrected.interval)
    half = ", in the exploration half" if sample == Sample.EXPLORATION else ""
    bars = [
        Bar(usual.estimate, usual.interval, f"Usual · {format_range(usual.interval)}"),
        Bar(corrected.estimate, corrected.interval, f"Corrected · {figure}"),
    ]
    lead = f"Corrected for people who always say no{half}:"
    sentence = describe_share(corrected.interval)
    return CorrectedNote(
        figure,
        f"{lead} {sentence[0].lower()}{sentence[1:]}",
        Chart(" ".join(f"{bar.label}." for bar in bars), bars),
    )
