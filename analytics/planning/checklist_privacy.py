"""What the checklist says of how much a survey can reveal about one person."""

from collections.abc import Iterator

from analytics.planning.consent import warn_of_consent
from analytics.planning.survey_design import SurveyDesign
from analytics.presentation.noise_sentences import state_margins_by_size
from surveys.authoring.overlaps import warn_of_overlaps
from surveys.definition.mechanisms.base import format_epsilon, format_odds
from surveys.definition.policies import MAX_UNLINKABLE_QUESTIONS
from surveys.experiments.checks import warn_of_false_cover
from surveys.models import Survey

# Past this, one person's answers together can shift the odds by about 150 to 1.
LARGE_EPSILON = 5


def check_privacy(design: SurveyDesign) -> Iterator[tuple[str, str, bool]]:
    """Yield each check of privacy: its topic, its text and whether it is a warning."""
    survey = design.survey
    if design.has_epsilon:
        large = survey.epsilon_over_waves > LARGE_EPSILON
        yield "privacy", f"{_state_odds(design, large)}\n\n{_state_epsilons(design, large)}", large
    if direct := len(design.questions.direct):
        yield "direct", _describe_direct(design, direct), False
        yield "direct", warn_of_false_cover(survey), True
    for topic, warning in _warn_of_live_results(design):
        yield topic, warning, True
    for warning in warn_of_overlaps(design.questions):
        yield "overlap", warning, True
    yield "consent", warn_of_consent(survey), True


def _state_odds(design: SurveyDesign, large: bool) -> str:
    private = design.questions.private
    odds = [question.design.odds_ratio for question in private]
    most = max(odds, default=design.survey.get_design().odds_ratio)
    usual = most if any(question.method for question in private) else min(odds, default=most)
    text = (
        f"One private answer shifts the odds on what is true by at most {format_odds(usual)} to 1, "
        f"so a suspicion of 10% can become {usual / (usual + 9):.0%}."
    )
    if most > usual:
        text += f" With your longest list of choices, it is {format_odds(most)} to 1."
    if design.questions.rests_on_secrets:
        text += " That assumes that nobody knows the person's unrelated answers."
    if large:
        waves = " and waves" if design.survey.epsilon_carried else ""
        text += (
            f" Over all your private questions{waves} that adds up to a lot. Each answer keeps its "
            "own cover, but if the questions touch the same secret, one person's answers together "
            "can come close to giving it away. Ask only what you need."
        )
    return text


def _state_epsilons(design: SurveyDesign, large: bool) -> str:
    survey, private, sizes = design.survey, design.questions.private, design.coin_designs
    most = max((q.design.epsilon for q in private), default=survey.get_design().epsilon)
    if any(question.method for question in private):
        text = f"A private answer has at most ε = {format_epsilon(most)}"
    elif len(sizes) > 1:
        each = (f"{format_epsilon(s.design.epsilon)} with {s.choices} choices" for s in sizes)
        text = f"A private answer has ε = {', '.join(each)}"
    else:
        text = f"Each private answer has ε = {format_epsilon(most)}"
    whole = "the whole survey" if design.epsilon_covers_all else "all private questions together"
    text += f", and {whole} ε = {format_epsilon(survey.epsilon_total)}."
    if survey.epsilon_carried:
        text += f" Added up over the waves, ε = {format_epsilon(survey.epsilon_over_waves)}."
    if large:
        text += " That is large."
    text += " ε (epsilon) is the most that a person's answers reveal; lower is more private."
    return " ".join([text, *design.list_limits_of_epsilon()])


def _describe_direct(design: SurveyDesign, count: int) -> str:
    subject = "1 question is" if count == 1 else f"{count} questions are"
    text = (
        f"{subject} direct, and sent as chosen. Whoever runs the server can read those answers. "
        "You see them only after closing, "
    )
    if not design.survey.policy.adds_noise:
        return text + "in rows that show what each person chose."
    return text + (
        "as totals with random noise, so that even someone who knew all other answers would "
        "guess one person's right at most 3 times in 4. Closing deletes the answers themselves."
        f"\n\n{state_margins_by_size(design.summed_sigma)}"
    )


def _warn_of_live_results(design: SurveyDesign) -> Iterator[tuple[str, str]]:
    survey, questions = design.survey, design.questions
    advice = "Showing results only after closing prevents it."
    if survey.results == Survey.Results.LIVE and survey.policy.can_link_steps_to_rows(questions):
        many = "questions and choices" if design.has_private_choices else "questions"
        risk = (
            f"With this many private {many}, someone who watches the live results could match "
            "them to exported rows, and so find what one person sent."
        )
        if survey.shows_live_results:
            direct = ", but the direct ones have none" if questions.direct else ""
            yield "results", f"{risk} Each private answer would keep its cover{direct}. {advice}"
        else:
            way = f"ask at most {MAX_UNLINKABLE_QUESTIONS} private yes/no questions"
            later = "This survey will show its results only after closing."
            yield "live results", f"{later} {risk} To keep live results, {way}."
    if survey.shows_live_results and any(question.is_list for question in questions.live):
        risk = (
            "A list's live counts can move with each response. Someone who watches them while a "
            "known person answers sees that person's count, and with “all” or “none” their true "
            "answer."
        )
        yield "results", f"{risk} {advice}"
