"""An analysis as people read it, for pages and exports alike: a sentence, charts and tables."""

from dataclasses import replace

from analytics.analyses.computation import Stored
from analytics.analyses.kinds.base import AnalysisSpec
from analytics.analyses.kinds.registry import read_spec
from analytics.analyses.requests import AnalysisResult
from analytics.presentation.noise_sentences import state_noise
from analytics.presentation.summaries.outcome_words import OutcomeWords, state_yeses
from analytics.presentation.summaries.parts import Summary
from surveys.common.lists import join_first, join_words
from surveys.definition.outcomes import name_yes
from surveys.models import Survey

WORKING = "Working on it. The result will appear here in a moment."


def summarize_analysis(survey: Survey, analysis: AnalysisResult) -> Summary:
    if analysis.result is None:
        return Summary(analysis.error or WORKING)
    return summarize_result(survey, read_spec(analysis.spec), analysis.result)


def summarize_result(survey: Survey, spec: AnalysisSpec, result: Stored) -> Summary:
    """Add what all summaries say to the summary that its kind writes."""
    words, some_wave_private = {}, "kinds_differ" in result.get("warnings", ())
    for key, outcome in spec.find_outcomes(survey.get_questions()).items():
        question, chosen = outcome.question, name_yes(outcome.yes, outcome.question)
        coins = question.hides_answer or some_wave_private
        shape, report = question.answer_type.shape, question.design.report_names[1]
        words[key] = OutcomeWords(question.text, coins, shape, chosen, report)
    summary = spec.summarize(survey, result, words)
    noise = [state_noise(result["noise"])] if result.get("noise") else []
    return replace(
        summary,
        lost=_state_lost(result, survey),
        details=[
            *summary.details,
            *_state_asked(spec, survey),
            *state_yeses(words.values()),
            *noise,
        ],
        warnings=[*_explain_not_shown(result, survey), *summary.warnings],
        coins=any(each.coins and not each.of_list for each in words.values()),
        charts=[chart for chart in summary.charts if chart.bars],
        tables=[table for table in summary.tables if table.rows],
    )


def _state_asked(spec: AnalysisSpec, survey: Survey) -> list[str]:
    """Write one sentence for each condition, since all of a score's questions often share one."""
    texts: dict[str, list[str]] = {}
    for question in spec.list_used(survey.get_questions()):
        texts.setdefault(question.asked_if, []).append(f"“{question.text}”")
    return [
        f"{join_first(own, 2)} {'were' if own[1:] else 'was'} asked only if {condition}."
        for condition, own in texts.items()
        if condition
    ]


def _state_lost(result: Stored, survey: Survey) -> str:
    tables: dict[str, list[str]] = {}
    for each in result.get("lost", ()):
        part = f"{each['lost']:,} of {each['n']:,} in “{each['group']}”"
        tables.setdefault(survey.get_question(each["by"]).text, []).append(part)
    if not tables:
        return ""
    cause = f"skipped one of its questions{_name_other_causes(survey)}"
    if survey.policy.blanks_rows:
        cause += ", or had a rare background blanked"
    lists = " ".join(f"Under “{text}”: {join_words(parts)}." for text, parts in tables.items())
    return f"This analysis lacks the people who {cause}. {lists}"


def _name_other_causes(survey: Survey) -> str:
    in_rows = survey.policy.list_row_questions(survey.get_questions())
    outside = " or found it not applicable" if any(q.not_applicable for q in in_rows) else ""
    unasked = " or were not asked it" if any(q.asked_if for q in in_rows) else ""
    return outside + unasked


def _explain_not_shown(result: Stored, survey: Survey) -> list[str]:
    if not (missing := result.get("not_shown")):
        return []
    about = "About " if result.get("noise") else ""
    lead = f"{about}{missing:,} of {missing + result['n']:,} answers are not shown here."
    if result.get("lost") == []:
        least = survey.min_group
        small = f", or are in a group of fewer than {least}" if least > 1 else ""
        return [
            f"{lead} Those people skipped a question that this uses{_name_other_causes(survey)}"
            f"{small}. Every group that is shown is whole."
        ]
    return [f"{lead} They are not a random part of the people, so this can bias the result."]
