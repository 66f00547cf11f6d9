"""What the checklist says of the margins to expect: overall, by method, condition and group."""

from collections.abc import Iterator

from analytics.planning.planner import LARGE_MARGIN, USUAL_AUDIENCE
from analytics.planning.question_margins import list_question_margins
from analytics.planning.survey_design import SurveyDesign
from analytics.presentation.wording import format_points
from analytics.rehearsals.requests import find_verdict
from analytics.results.groups import MAX_FIGURES, count_figures
from analytics.stats.planning import Asking, find_sample_size, find_widest_share
from surveys.common.lists import name_questions
from surveys.definition.mechanisms import DIRECT
from surveys.models import State, Survey

_GOOD_MARGIN = 0.05


def check_precision(design: SurveyDesign) -> Iterator[tuple[str, str, bool]]:
    """Yield each check's topic, text and whether it warns. A small audience is warned once."""
    text, small = _check_audience(design)
    yield "precision", text, small
    for topic, (text, warns) in (
        ("methods", _check_methods(design)),
        ("conditions", _check_conditions(design)),
        ("groups", _check_groups(design.survey)),
    ):
        yield topic, text, warns and not small
    yield "size", _warn_of_report_size(design.survey), True


def _count_needed(mechanism: Asking, margin: float) -> int:
    return find_sample_size(find_widest_share(mechanism), margin, mechanism)


def _check_audience(design: SurveyDesign) -> tuple[str, bool]:
    survey, audience = design.survey, design.survey.audience
    enough = max(_count_needed(design.usual, LARGE_MARGIN), survey.min_group)

    def margin_at(n: int) -> str:
        return format_points(design.find_margin(n))

    if audience is None:
        text = (
            f"Expect a margin of up to {margin_at(100)} from 100 responses, {margin_at(400)} from "
            f"400 and {margin_at(2000)} from 2,000. Fewer than {enough:,} will tell you little."
        )
        return text + _say_whose_margin(design, USUAL_AUDIENCE), False
    if audience < survey.min_group:
        text = (
            f"The audience is too small: you expect {audience:,}, and nothing is ever shown for "
            f"fewer than the smallest group, {survey.min_group:,}."
        )
        return text, True
    text = f"If {audience:,} answer, expect a margin of up to {margin_at(audience)}."
    live = survey.shows_live_results and design.hides_answers
    if audience < enough:
        cause = ": chance will drown most of the signal" if design.hides_answers else ""
        text += f" That audience is too small to learn much{cause}. Ask at least {enough:,} people."
    elif design.coins or not design.hides_answers:
        where = "a rare answer" if design.has_private_choices else "a share far from 50%"
        text += f" It is smaller for {where}{', and wider until you close' if live else ''}."
    elif live:
        text += " It is wider until you close."
    return text + _say_whose_margin(design, audience), audience < enough


def _say_whose_margin(design: SurveyDesign, n: int) -> str:
    """Say which questions the usual margin is for, and give the margin of any direct ones."""
    which = "private questions"
    if own := design.questions.with_methods:
        which = "questions with coins" if design.coins else f"“{own[0].text}”"
    if design.hides_answers and design.questions.direct:
        margin = format_points(design.find_margin(n, DIRECT))
        return f" That is for {which}: a direct one has up to {margin} from {n:,}."
    return f" That is for {which}." if own else ""


def _check_methods(design: SurveyDesign) -> tuple[str, bool]:
    """Give each method's margin. Questions with the same method and chances share a line."""
    alike: dict[Asking, list[int]] = {}
    for number, question in enumerate(design.questions, 1):
        if question.has_own_method:
            alike.setdefault(question.mechanism, []).append(number)
    n = design.survey.audience or USUAL_AUDIENCE
    lines = [
        f"With {method.noun} in {name_questions(numbers)}, expect a margin of up to "
        f"{format_points(design.find_margin(n, method))} from {n:,} answers, and ±5 from "
        f"{_count_needed(method, _GOOD_MARGIN):,}. {method.state_cover()}"
        for method, numbers in alike.items()
    ]
    if design.questions.rests_on_covers:
        lines.append(
            "Check that you could not know or guess anyone's answer to an unrelated question or a "
            "list's other statements, and that no two of them rest on the same person or fact."
        )
    wide = any(design.find_margin(n, method) > LARGE_MARGIN for method in alike)
    return "\n".join(lines), bool(design.survey.audience) and wide


def _check_conditions(design: SurveyDesign) -> tuple[str, bool]:
    """Name the question that a condition leaves with the widest margin."""
    survey, n = design.survey, design.survey.audience or USUAL_AUDIENCE
    if not (numbers := [number for number, q in enumerate(design.questions, 1) if q.condition]):
        return "", False
    text = f"Only some people are shown {name_questions(numbers)}."
    if not (pairs := [pair for pair in list_question_margins(survey, n) if pair[0].condition]):
        return text, False
    question, margins = max(pairs, key=lambda pair: (pair[1].share, pair[1].asked == 0))
    asked = n if margins.asked is None else margins.asked
    too_few = asked < survey.min_group
    outcome = f"for a margin of up to {format_points(margins.share)}"
    text += (
        f" Of {n:,} people, about {asked:,} would be asked “{question.text}”, "
        f"{'which is too few for any result' if too_few else outcome}. That is a guess, which "
        "takes the groups to be equal."
    )
    if any(each.hides_answer for each, _ in pairs):
        text += (
            " A private question or a list with a condition stays out of live results and "
            "public reports."
        )
    return text, bool(survey.audience) and (too_few or margins.share > LARGE_MARGIN)


def _check_groups(survey: Survey) -> tuple[str, bool]:
    questions = survey.get_questions()
    if survey.state != State.DRAFT or not questions.background:
        return "", False
    if not (questions.outcomes and (found := find_verdict(survey))):
        text = "A group's margin is far wider than everyone's. A rehearsal says by how much."
        if survey.min_group > 1:
            text += f" A group needs {survey.min_group:,} people to be shown."
        return text, False
    scenario, verdict = found
    sentences = [verdict.headline, *verdict.sentences]
    if len(scenario.groups) < len(questions.background):
        sentences.append("Groups without headcounts are taken to be equal.")
    return "\n".join(sentences), verdict.warning


def _warn_of_report_size(survey: Survey) -> str:
    # Each table has at most a group for each choice, and Other.
    most = [len(question.choices) + 1 for question in survey.get_questions().background]
    if survey.audience:
        most = [min(groups, survey.audience // survey.min_group + 1) for groups in most]
    if (figures := count_figures(survey.get_questions(), survey.policy, sum(most))) <= MAX_FIGURES:
        return ""
    return (
        f"The internal report holds {MAX_FIGURES:,} figures, and this survey's {sum(most):,} "
        f"groups could make {figures:,}. You would then get single breakdowns, but no "
        "report. Ask fewer questions, or merge some background choices."
    )
