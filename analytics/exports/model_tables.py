"""The fitted models that a replication package's rows can reproduce, as its scripts read them.

An analysis of an exploration half is left out, since which rows it had is not kept.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from analytics.analyses.computation import Stored
from analytics.analyses.kinds.how_many import HowManySpec
from analytics.analyses.kinds.registry import read_spec
from analytics.analyses.kinds.regression import RegressionSpec, read_fit
from analytics.analyses.predictors import CodedColumn, Predictor
from analytics.analyses.requests import list_analyses
from analytics.exports.columns import spell_for_csv
from analytics.models import JobState, Sample
from analytics.results.always_no_check import read_checks
from analytics.stats.results import JointRegression, ListRegression, Regression, Term
from surveys.common.spreadsheets.writing import Cell
from surveys.definition.outcomes import Outcome
from surveys.definition.questions import Question
from surveys.models import Survey

_SHARE = "estimate interval_low interval_high"
_HEADERS = {
    "how_many.csv": f"questions n fewest most {_SHARE}",
    "always_no.csv": f"questions n corrected fewest most {_SHARE}",
    "regressions.csv": "analysis model forced_yes forced_no items n log_likelihood",
    "regression_terms.csv": "analysis equation term variable level power fitted coefficient "
    "standard_error",
    "regression_coding.csv": "analysis variable column value number",
}
# A file's name, and one of its lines.
Lines = Iterator[tuple[str, list[Cell]]]


def tabulate_models(survey: Survey) -> dict[str, list[list[Cell]]]:
    """Return each file's lines, by its name. A file that would have no line is left out."""
    files: dict[str, list[list[Cell]]] = {}
    for name, line in _list_lines(survey):
        files.setdefault(name, [[*_HEADERS[name].split()]]).append(line)
    return files


def _list_lines(survey: Survey) -> Lines:
    questions, corrections = survey.get_questions(), [*map(asdict, read_checks(survey) or ())]
    kinds = HowManySpec.kind, RegressionSpec.kind
    done = list_analyses(survey).filter(state=JobState.DONE, sample=Sample.EVERYONE)
    counted = set()
    for number, item, result in done.filter(spec__kind__in=kinds).values_list(
        "pk", "spec", "result"
    ):
        spec = read_spec(item)
        # A plan that was registered under other rules may have read answers that are now deleted.
        if not (result and result["n"] and survey.policy.allows_analysis(spec, questions)):
            continue
        if isinstance(spec, RegressionSpec) and result["terms"]:
            yield from _list_regression(number, spec, questions, read_fit(result))
        if result.get("shares") and (keys := " ".join(spec.questions)) not in counted:
            counted.add(keys)
            for counts, share in _list_numbers(result).items():
                yield "how_many.csv", [keys, result["n"], *counts, *_list_figures(share)]
        corrections.append(result)
    # If a check and an analysis have the same questions, the analysis comes later and is kept.
    fitted = [each for each in corrections if each.get("always_no")]
    for keys, each in {" ".join(q["key"] for q in f["questions"]): f for f in fitted}.items():
        yield from (("always_no.csv", [keys, each["n"], *line]) for line in _list_corrected(each))


def _list_numbers(result: Stored) -> dict[tuple[int, int], Stored]:
    """Key each share by the fewest and the most traits that its people have."""
    most = len(result["shares"]) - 1
    shares = {(count, count): share for count, share in enumerate(result["shares"])}
    return shares | {(1, most): result["at_least_one"], (2, most): result["at_least_two"]}


def _list_corrected(result: Stored) -> Iterator[list[Cell]]:
    yield [None, None, None, *_list_figures(result["always_no"])]
    for question in result["questions"]:
        yield [question["key"], None, None, *_list_figures(question["corrected"])]
    for counts, share in _list_numbers(result).items() if "shares" in result else ():
        yield [None, *counts, *_list_figures(share["corrected"])]


def _list_figures(share: Stored) -> list[Cell]:
    return [share["estimate"], *share["interval"]]


def _list_regression(
    number: int, spec: RegressionSpec, questions: Sequence[Question], fit: Regression
) -> Lines:
    """List a model's lines. Every model explains a `hidden` answer, and some an `outcome` too."""
    outcome, predictors = spec.find_outcome(questions), spec.list_predictors(questions)
    own, last, design = outcome.question, predictors[-1], outcome.design
    variables = {each.name: each.sources for each in predictors if not each.private}
    if isinstance(fit, JointRegression):
        private = Outcome(last.sources[0].question)
        model, design = "joint", private.design
        variables |= {"(report)": _code_outcome(private), "(outcome)": _code_outcome(outcome)}
        equations = {"outcome": fit.terms, "hidden": fit.predictor_terms}
    elif isinstance(fit, ListRegression):
        model, equations = "list", {"hidden": fit.terms, "outcome": fit.control_terms}
        variables["(outcome)"] = [CodedColumn(own, own.key, range(len(own.items) + 2))]
        variables["(half)"] = [CodedColumn(own, own.half_name, (0, 1))]
    else:
        model, equations = "plain", {"hidden": fit.terms}
        variables["(report)"] = _code_outcome(outcome)
    about = [design.forced_yes, design.forced_no, len(own.items)]
    yield "regressions.csv", [number, model, *about, fit.n, fit.log_likelihood]
    for equation, terms in equations.items():
        for term in terms:
            yield "regression_terms.csv", [number, equation, *_describe_term(term, predictors)]
    for name, sources in variables.items():
        for source in sources:
            values = spell_for_csv(source.question.answer_type.values)
            for value, counts_as in zip(values, source.numbers, strict=False):
                yield "regression_coding.csv", [number, name, source.column, value, counts_as]


def _code_outcome(outcome: Outcome) -> list[CodedColumn]:
    """Code a report as 1 if it points towards a true yes. Of several ticks, any one does."""
    question = outcome.question
    if not question.answer_type.exclusive:
        return [CodedColumn(question, question.column_names[i], (0, 1)) for i in outcome.indices]
    codes = map(question.mechanism.orient, range(len(question.answer_type.values)))
    return [CodedColumn(question, question.key, [int(code in outcome.indices) for code in codes])]


def _describe_term(term: Term, predictors: Sequence[Predictor]) -> list[Cell]:
    about: list[Cell] = [None, None, 0]
    if predictor := next((each for each in predictors if each.term == term.covariate), None):
        level = predictor.levels.index(term.level) if predictor.levels else None
        name = "(hidden)" if predictor.private else predictor.name
        about = [name, level, 1 + predictor.squared]
    fitted = not {"collinear", "no_answers"}.intersection(term.warnings)
    return [term.name, *about, int(fitted), term.coefficient, term.standard_error]
