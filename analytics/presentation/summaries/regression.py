"""The summary of a logistic regression."""

import math
from collections.abc import Iterator, Mapping, Sequence

from analytics.presentation.summaries import parts
from analytics.presentation.summaries.outcome_words import OutcomeWords
from analytics.presentation.summaries.parts import Chart, Column, Summary, SummaryTable, is_evidence
from analytics.presentation.wording import format_number, state_evidence
from analytics.stats.results import JointRegression, ListRegression, Regression, Term
from surveys.common.lists import join_words

_QUESTION, _CHOICE, _REFERENCE = Column("Question"), Column("Choice"), Column("Compared with")
_OF_A_LIST = (
    "For a list, the model also takes the other statements to be independent and equally common. "
    "That sharpens its figures, but they can differ from the groups' plain shares, which assume "
    "less."
)
_OF_A_PRIVATE_PREDICTOR = (
    "was asked privately, and its figures are those of the true answer. The model fits that answer "
    "together with the outcome, and assumes that everyone followed the instructions."
)


def summarize_regression(fit: Regression, words: OutcomeWords, texts: Mapping[str, str]) -> Summary:
    """Summarize a fit. `texts` has the wording of each covariate, by its name."""
    slopes = [(term.covariate, term) for term in fit.terms if term.covariate]
    named = ((": ".join(filter(None, [texts[key], t.level])), t.warnings) for key, t in slopes)
    warnings = parts.list_warnings(fit.warnings, named, coins=words.coins)
    if not fit.terms:
        return Summary("No model could be fitted.", warnings=warnings)
    clear = [effect.name for effect in fit.effects if is_evidence(effect.test)]
    linked = [f"“{texts[name]}”" for name in clear if name not in (f"{each}^2" for each in clear)]
    if len(texts) > 1:
        subject = f"{join_words(linked) or 'any of these'}, allowing for the others"
    else:
        subject = f"“{next(iter(texts.values()))}”"
    sentence = state_evidence(bool(linked), f"{words.answer} goes with {subject}")
    references = {effect.name: effect.reference for effect in fit.effects}
    details = [
        f"The model rests on {fit.n:,} answers. Each bar is the share that it expects if everyone "
        "had given that choice and were otherwise as they are. It shows what goes together, not "
        "what causes what.",
        *_explain_numbers(references, texts),
    ]
    ratios = [
        [texts[key], t.level or "1 more", references[key], t.odds_ratio, t.odds_ratio_interval]
        for key, t in slopes
    ]
    tests, predicted, charts = [], [], []
    for effect in fit.effects:
        text, shares = texts[effect.name], [(_label(p.value), p) for p in effect.predictions]
        tests.append([text, *parts.list_full_test(effect.test)])
        predicted += [[text, label, *parts.list_estimate(share)] for label, share in shares]
        charts.append(Chart(f"Predicted share by “{text}”", parts.list_bars(shares)))
    share_columns = [_QUESTION, _CHOICE, *parts.list_share_columns(words.coins)]
    odds_ratio = parts.pair_columns("Odds ratio", format_ratio)
    tables = [
        SummaryTable("Odds ratios", [_QUESTION, _CHOICE, _REFERENCE, *odds_ratio], ratios),
        SummaryTable("Tests", [_QUESTION, *parts.FULL_TEST], tests),
        SummaryTable("Predicted shares", share_columns, predicted, technical=True),
        _tabulate_terms("Coefficients", fit.terms),
    ]
    if isinstance(fit, ListRegression):
        details.insert(1, _OF_A_LIST)
        tables.append(_tabulate_terms("Coefficients of the other statements", fit.control_terms))
    if isinstance(fit, JointRegression):
        details.append(f"“{texts[fit.terms[-1].name]}” {_OF_A_PRIVATE_PREDICTOR}")
        tables.append(_tabulate_terms("Coefficients of the private answer", fit.predictor_terms))
    tested = any(effect.test for effect in fit.effects)
    sentence = f"{sentence}." if tested else "There is nothing to compare."
    return Summary(sentence, details, warnings, charts, tables)


def _explain_numbers(
    references: Mapping[str, str | None], texts: Mapping[str, str]
) -> Iterator[str]:
    numbers = [name for name, reference in references.items() if reference is None]
    curves = [name for name in numbers if f"{name}^2" in numbers]
    for name in curves:
        yield (
            f"“{texts[name]}” is a number with its square, so it follows a curve. Its test is of "
            "the two together, and neither odds ratio means anything alone. Go by its bars, which "
            "are at the answers of the 10th, 50th and 90th percentile."
        )
    if straight := [name for name in numbers if name.removesuffix("^2") not in curves]:
        named = join_words([f"“{texts[name]}”" for name in straight])
        yield (
            f"For {named}, an odds ratio is for 1 more, and the bars are at the answers of the "
            "10th, 50th and 90th percentile."
        )


def _tabulate_terms(title: str, terms: Sequence[Term]) -> SummaryTable:
    error = Column("Standard error", format_coefficient)
    columns = [Column("Term"), *parts.pair_columns("Log odds", format_coefficient), error]
    rows = [[t.name, t.coefficient, t.interval, t.standard_error] for t in terms]
    return SummaryTable(title, columns, rows, technical=True)


def _label(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.10g}"


def format_ratio(ratio: float) -> str:
    return format_number(ratio, _count_decimals(ratio - 1)) if ratio >= 0.01 else f"{ratio:.1g}"


def format_coefficient(value: float) -> str:
    return format_number(value, _count_decimals(value))


def _count_decimals(size: float) -> int:
    """Use more than two decimals where two would show no effect, as they would for a square."""
    return 1 - math.floor(math.log10(abs(size))) if 1e-6 < abs(size) < 0.005 else 2
