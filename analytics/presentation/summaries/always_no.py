"""The summary of shares that are corrected for people who always say no."""

from collections.abc import Sequence

from analytics.presentation.summaries import parts
from analytics.presentation.summaries.parts import Chart, Column, Summary, SummaryTable
from analytics.presentation.wording import ESTIMATED_SHARE, format_ends
from analytics.stats.results import Correction

ASSUMPTION = (
    "The model assumes that these people say no to every question whatever chance tells them, that "
    "everyone else follows the instructions, and that true answers go together only in pairs."
)
WHOSE_SHARE = (
    "A corrected share is that of everyone else. If those who always say no have more to hide, the "
    "true share is higher still."
)
PROVEN = "More people said no to everything than chance and any true answers could explain."
_UNPROVEN = (
    "The answers alone give no clear evidence that anyone always says no, so the correction rests "
    "on that assumption."
)
_NO_FIT = "The share who always say no could not be estimated."


def summarize_correction(found: Correction, texts: Sequence[str]) -> Summary:
    """Summarize the correction of the questions whose wording is in `texts`."""
    test = parts.tabulate_test(found.test, "Test of whether anyone always says no")
    proven, warnings = parts.is_evidence(found.test), parts.list_warnings(found.warnings)
    if not found.always_no:
        return Summary(_NO_FIT, [PROVEN] if proven else [], warnings, tables=[test])
    rows, bars = [], []
    for text, share in zip(texts, found.questions, strict=True):
        rows.append([text, *parts.list_estimate(share), *parts.list_estimate(share.corrected)])
        bars += parts.list_bars(
            [(f"Usual: {text}", share), (f"Corrected: {text}", share.corrected)]
        )
    usual = parts.pair_columns("Usual share", ESTIMATED_SHARE)
    corrected = parts.pair_columns("Corrected share", ESTIMATED_SHARE)
    always_no = [parts.list_estimate(found.always_no)]
    return Summary(
        state_always_no(found.always_no.interval),
        [ASSUMPTION, PROVEN if proven else _UNPROVEN, WHOSE_SHARE],
        warnings,
        charts=[Chart("Each share, as usual and corrected", bars)],
        tables=[
            SummaryTable("Corrected shares", [Column("Question"), *usual, *corrected], rows),
            SummaryTable("People who always say no", parts.list_share_columns(), always_no),
            test,
        ],
    )


def state_always_no(interval: Sequence[float]) -> str:
    low, high = format_ends(interval)
    size = f"Between {low} and {high}" if interval[0] else f"At most {high}"
    return f"{size} of people seem to say no whatever the truth is."
