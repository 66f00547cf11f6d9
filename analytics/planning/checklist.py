"""What an owner should know before opening a survey. A warning never stops the opening."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from analytics.planning.checklist_precision import check_precision
from analytics.planning.checklist_privacy import check_privacy
from analytics.planning.planner import ENOUGH_FOR_HOLDOUT, advise_on_holdout
from analytics.planning.survey_design import SurveyDesign
from analytics.results.scores import list_scores
from analytics.retention.periods import name_period
from surveys.authoring.scales import warn_of_doubts
from surveys.authoring.spent_covers import warn_of_spent_covers
from surveys.authoring.waves import mean_the_same, pair_questions
from surveys.ballot_box.fieldwork import check_can_go_into_field
from surveys.common.links import warn_of_link
from surveys.common.lists import join_first, join_words, name_questions
from surveys.definition.questions import Question
from surveys.errors import Refused
from surveys.experiments.checks import check_experiment
from surveys.models import State, Survey
from surveys.paper.printing import warn_of_unthrowable
from surveys.respond.completion import list_placeholders, make_panel_link, warn_of_placeholders
from surveys.translations.texts import SourceText
from surveys.translator.rows import TranslationProgress, list_progress


@dataclass(frozen=True)
class ChecklistItem:
    topic: str
    text: str
    warning: bool = False

    @property
    def summary(self) -> str:
        return self.text.partition("\n\n")[0]

    @property
    def details(self) -> str:
        """The text after its first empty line, which the page keeps one click away."""
        return self.text.partition("\n\n")[2]


def make_checklist(survey: Survey) -> list[ChecklistItem]:
    """List the warnings first. A check with nothing to say gives an empty text, and no item."""
    design, questions = SurveyDesign(survey), survey.get_questions()
    is_draft = survey.state == State.DRAFT
    checks = [
        ("favourable", "\n".join(_state_favourable(questions)), False),
        ("scores", "\n".join(_state_scores(questions)), False),
        ("not applicable", "\n".join(warn_of_doubts(questions)), True),
        ("waves", _warn_of_changed_meanings(survey), True),
        ("repeated cover", warn_of_spent_covers(survey) if is_draft else "", True),
        ("freezing", _describe_freezing(survey), False),
        *(("experiment", text, warns) for text, warns in check_experiment(survey)),
        *check_precision(design),
        *check_privacy(design),
        ("plan", _describe_plan(survey), False),
        ("holdout", *_check_holdout(design)),
        ("languages", *_check_languages(survey)),
        ("panel", warn_of_placeholders(survey) or _warn_of_plain_link(survey), True),
        ("retention", _describe_retention(survey), survey.retention_days == 0),
        ("schedule", _describe_schedule(survey), False),
        ("own coins", warn_of_unthrowable(survey), True),
        ("paper or offline", _describe_fieldwork(survey), False),
        ("link", warn_of_link(survey.url), True),
    ]
    items = [ChecklistItem(topic, text, warns) for topic, text, warns in checks if text]
    return sorted(items, key=lambda item: not item.warning)


def _state_favourable(questions: Sequence[Question]) -> Iterator[str]:
    """Yield one sentence for all the scales whose favourable choices are the same."""
    alike: dict[tuple[str, ...], list[int]] = {}
    for number, question in enumerate(questions, 1):
        if favourable := question.answer_type.favourable:
            alike.setdefault(favourable, []).append(number)
    for favourable, numbers in alike.items():
        labels = join_words([f"“{label}”" for label in favourable], "or")
        example = f"{'such as ' if len(numbers) > 1 else ''}“{questions[numbers[0] - 1].text}”"
        yield f"{labels} counts as favourable in {name_questions(numbers)}, {example}."


def _state_scores(questions: Sequence[Question]) -> Iterator[str]:
    """List the scores. A private score's questions touch one secret, so their odds multiply."""
    scores = list_scores(questions)
    if counted := [f"“{name}” ({len(members)})" for name, members in scores.items()]:
        yield f"Each score is the mean of its questions: {join_words(counted)}."
    for name, members in scores.items():
        if members[0].private and len(members) > 1:
            odds = math.prod(question.design.odds_ratio for question in members)
            yield (
                f"The {len(members)} private questions of “{name}” find a problem more often than "
                "one would. In return, one person's answers to them can together shift the odds "
                f"by up to {odds:,.0f} to 1."
            )


def _warn_of_changed_meanings(survey: Survey) -> str:
    if not (earlier := survey.previous_wave):
        return ""
    pairs = pair_questions(survey, earlier)
    changed = [f"“{ours.text}”" for ours, theirs in pairs if not mean_the_same(ours, theirs)]
    if not changed:
        return ""
    return (
        f"{join_first(changed, 3)} will not be compared with wave {earlier.wave}, because the "
        "favourable end, the welcome answer or the offer of “not applicable” has changed."
    )


def _describe_freezing(survey: Survey) -> str:
    return (
        f"Opening freezes what you can see: {survey.policy.label.lower()}. It also freezes "
        "the title, the questions, the design, the smallest group, who can answer, "
        "when you see results, the link, the language, the introduction, the consent text and "
        "whether people may answer without the script. To change them later, copy the survey."
    )


def _describe_plan(survey: Survey) -> str:
    if not (planned := len(survey.plan)):
        return ""
    return (
        f"Opening also freezes and registers your plan of {planned} "
        f"{'analysis' if planned == 1 else 'analyses'}. Others will be labelled exploratory."
    )


def _check_holdout(design: SurveyDesign) -> tuple[str, bool]:
    if not design.survey.holdout:
        return "", False
    audience = design.survey.audience
    text = f"You chose to keep a holdout. {advise_on_holdout(audience, design.usual)}"
    return text, audience is not None and audience < ENOUGH_FOR_HOLDOUT


def _check_languages(survey: Survey) -> tuple[str, bool]:
    progress = list_progress(survey)
    if len(progress) == 1 and progress[0].language.built_in:
        return "", False
    names = join_words([each.language.english_name for each in progress])
    lacking: dict[str, list[str]] = {}
    for each in progress:
        for gap in _list_gaps(each):
            lacking.setdefault(gap, []).append(each.language.english_name)
    gaps = [f"{join_words(languages)}, {gap}." for gap, languages in lacking.items()]
    summary = f"People can answer in {names}. Opening freezes what is translated by then."
    return "\n".join([summary, *gaps]), bool(gaps)


def _list_gaps(progress: TranslationProgress) -> Iterator[str]:
    if progress.untranslated:
        yield f"untranslated: {_name_texts(progress.untranslated)}"
    if progress.outdated:
        texts = _name_texts(progress.outdated)
        yield f"not shown since it was translated from older wording: {texts}"
    if count := len(progress.sentences):
        yield f"untranslated: {count} of the interface’s buttons and explanations"


def _name_texts(texts: Sequence[SourceText]) -> str:
    """Name each question once, however many of its parts are meant."""
    names = [text.about.partition(" (")[0].lower() for text in texts]
    names = [name.partition(",")[0].rpartition(" before ")[2] for name in names]
    return join_first(list(dict.fromkeys(names)), most=8)


def _warn_of_plain_link(survey: Survey) -> str:
    if not list_placeholders(survey):
        return ""
    return (
        "The plain link fills nothing in your completion link. Give the panel "
        f"{make_panel_link(survey)} with its own placeholder for the dots, such as SONA's "
        "%SURVEY_CODE%."
    )


def _describe_retention(survey: Survey) -> str:
    if survey.retention_days is None or not survey.policy.keeps_rows:
        return ""
    lost = "rows or holdout" if survey.holdout else "rows"
    return (
        f"The responses are deleted {name_period(survey.retention_days)}, and respondents are "
        f"told so. The results and group tables stay, but no {lost}. After opening, the period can "
        "only be shortened."
    )


def _describe_schedule(survey: Survey) -> str:
    opens, closes = (
        moment and f"{moment.astimezone(ZoneInfo(survey.time_zone)):%-d %b %Y, %H:%M}"
        for moment in (survey.opens_at, survey.closes_at)
    )
    start = f"from {opens}" if opens else "from the moment you open it"
    zone = f" ({survey.time_zone})" if opens or closes else ""
    return f"It takes responses {start} until {closes or 'you close it'}{zone}."


def _describe_fieldwork(survey: Survey) -> str:
    try:
        check_can_go_into_field(survey)
    except Refused as refusal:
        return f"These settings rule out paper forms and shared devices.\n\n{refusal}"
    on_paper = "" if survey.get_questions().unthrowable else "on paper or "
    text = f"It can also be answered {on_paper}on a shared device."
    if not survey.url.startswith("https:"):
        text += " For a device to work offline too, this server would need HTTPS."
    return text
