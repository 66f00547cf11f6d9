"""What an owner should know before opening a survey. A warning never stops the opening."""

from collections.abc import Iterator
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from analytics.planning.checklist_methods import check_conditions, check_methods
from analytics.planning.consent import warn_of_consent
from analytics.planning.languages import check_languages
from analytics.planning.meanings import state_favourable, state_scores, warn_of_changed_meanings
from analytics.planning.planner import (
    ENOUGH_FOR_HOLDOUT,
    LARGE_MARGIN,
    USUAL_AUDIENCE,
    advise_on_holdout,
)
from analytics.planning.question_designs import (
    find_direct_margin,
    find_summed_sigma,
    find_usual_margin,
    has_epsilon,
    has_private_choices,
    hides_answers,
    list_limits_of_epsilon,
    list_private_designs,
    plan_usual_design,
    uses_coins,
)
from analytics.presentation.noise_sentences import state_margins_by_size
from analytics.presentation.wording import format_points
from analytics.rehearsals import find_verdict
from analytics.results.groups import MAX_FIGURES, count_figures
from analytics.retention.periods import name_period
from analytics.stats.planning import find_sample_size, find_widest_share
from surveys.authoring.overlaps import warn_of_overlaps
from surveys.authoring.scales import warn_of_doubts
from surveys.authoring.spent_covers import warn_of_spent_covers
from surveys.ballot_box.fieldwork import check_can_go_into_field
from surveys.common.links import warn_of_link
from surveys.definition.mechanisms import format_epsilon
from surveys.definition.policies import MAX_UNLINKABLE_QUESTIONS
from surveys.errors import Refused
from surveys.experiments.checks import check_experiment, warn_of_false_cover
from surveys.models import State, Survey
from surveys.paper.printing import warn_of_unthrowable
from surveys.respond.completion import list_placeholders, make_panel_link, warn_of_placeholders

# Past this, one person's answers together can shift the odds by about 150 to 1.
LARGE_EPSILON = 5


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
        """What follows an empty line, which the page keeps one click away."""
        return self.text.partition("\n\n")[2]


def make_checklist(survey: Survey) -> list[ChecklistItem]:
    """The warnings come first."""
    frozen = (
        f"Opening freezes what you can see: {survey.policy.label.lower()}. It also freezes "
        "the title, the questions, the design, the smallest group, who can answer, "
        "when you see results, the link, the language, the introduction, the consent text and "
        "whether people may answer without the script. To change them later, copy the survey."
    )
    precision = list(_check_precision(survey))
    items = [
        *_check_meanings(survey),
        ChecklistItem("freezing", frozen),
        *(ChecklistItem("experiment", text, warns) for text, warns in check_experiment(survey)),
        *precision,
        *_check_own_ways(survey, warned=precision[0].warning),
        *_check_groups(survey, warned=precision[0].warning),
        *_check_size_of_groups_page(survey),
        *_check_epsilon(survey),
        *_check_direct(survey),
        *_check_privacy(survey),
        *_check_plan(survey),
        *(ChecklistItem("languages", *item) for item in check_languages(survey)),
        *_check_panel(survey),
        *_check_retention(survey),
        ChecklistItem("schedule", _describe_schedule(survey)),
        *_check_ways_of_answering(survey),
        *([ChecklistItem("link", warning, True)] if (warning := warn_of_link(survey.url)) else []),
    ]
    return sorted(items, key=lambda item: not item.warning)


def find_audience(survey: Survey) -> int | None:
    """The owner's guess, or else the number invited."""
    return survey.expected_responses or survey.invited or None


def _check_meanings(survey: Survey) -> Iterator[ChecklistItem]:
    questions = survey.get_questions()
    for topic, state in (("favourable", state_favourable), ("scores", state_scores)):
        if sentences := state(questions):
            yield ChecklistItem(topic, "\n".join(sentences))
    if warnings := warn_of_doubts(questions):
        yield ChecklistItem("not applicable", "\n".join(warnings), True)
    if warning := warn_of_changed_meanings(survey):
        yield ChecklistItem("waves", warning, True)
    if survey.state == State.DRAFT and (warning := warn_of_spent_covers(survey)):
        yield ChecklistItem("repeated cover", warning, True)


def _check_precision(survey: Survey) -> Iterator[ChecklistItem]:
    design, audience = plan_usual_design(survey), find_audience(survey)
    enough = max(
        find_sample_size(find_widest_share(design), LARGE_MARGIN, design), survey.min_group
    )

    def margin_at(n: int) -> str:
        return format_points(find_usual_margin(survey, n))

    if audience is None:
        yield ChecklistItem(
            "precision",
            f"Expect a margin of up to {margin_at(100)} from 100 responses, {margin_at(400)} from "
            f"400 and {margin_at(2000)} from 2,000. Fewer than {enough:,} will tell you little."
            + _describe_direct_margin(survey, USUAL_AUDIENCE),
        )
    elif audience < survey.min_group:
        yield ChecklistItem(
            "precision",
            f"The audience is too small: you expect {audience:,}, and nothing is ever shown for "
            f"fewer than the smallest group, {survey.min_group:,}.",
            warning=True,
        )
    else:
        text = f"If {audience:,} answer, expect a margin of up to {margin_at(audience)}."
        if small := audience < enough:
            cause = ": chance will drown most of the signal" if hides_answers(survey) else ""
            text += f" That audience is too small to learn much{cause}."
            text += f" Ask at least {enough:,} people."
        else:
            where = "a rare answer" if has_private_choices(survey) else "a share far from 50%"
            live = survey.shows_live_results and hides_answers(survey)
            if uses_coins(survey) or not hides_answers(survey):
                text += f" It is smaller for {where}{', and wider until you close' * live}."
            elif live:
                text += " It is wider until you close."
        yield ChecklistItem("precision", text + _describe_direct_margin(survey, audience), small)


def _describe_direct_margin(survey: Survey, n: int) -> str:
    """Say which questions the usual margin is for, and give the margin of any direct ones."""
    direct, own = (
        hides_answers(survey) and survey.get_questions().direct,
        survey.get_questions().with_methods,
    )
    if not (direct or own):
        return ""
    which = "private questions"
    if own:
        which = "questions with coins" if uses_coins(survey) else f"“{own[0].text}”"
    margin = format_points(find_direct_margin(survey, n))
    return f" That is for {which}{f': a direct one has up to {margin} from {n:,}' * bool(direct)}."


def _check_own_ways(survey: Survey, warned: bool) -> Iterator[ChecklistItem]:
    for topic, check in (("methods", check_methods), ("conditions", check_conditions)):
        for text, warns in check(survey, find_audience(survey)):
            yield ChecklistItem(topic, text, warns and not warned)


def _check_groups(survey: Survey, warned: bool) -> Iterator[ChecklistItem]:
    """An audience that is too small altogether has had its warning."""
    if survey.state != State.DRAFT or not survey.get_questions().background:
        return
    if not (survey.get_questions().outcomes and (found := find_verdict(survey))):
        text = "A group's margin is far wider than everyone's. A rehearsal says by how much."
        if survey.min_group > 1:
            text += f" A group needs {survey.min_group:,} people to be shown."
        yield ChecklistItem("groups", text)
        return
    scenario, verdict = found
    sentences = [verdict.headline, *verdict.sentences]
    if len(scenario.groups) < len(survey.get_questions().background):
        sentences.append("Groups without headcounts are taken to be equal.")
    yield ChecklistItem("groups", "\n".join(sentences), verdict.warning and not warned)


def _check_size_of_groups_page(survey: Survey) -> Iterator[ChecklistItem]:
    """Each table has at most a group for each choice, and Other."""
    most = [len(question.choices) + 1 for question in survey.get_questions().background]
    if audience := find_audience(survey):
        most = [min(groups, audience // survey.min_group + 1) for groups in most]
    if (figures := count_figures(survey.get_questions(), survey.policy, sum(most))) > MAX_FIGURES:
        yield ChecklistItem(
            "size",
            f"The internal report holds {MAX_FIGURES:,} figures, and this survey's {sum(most):,} "
            f"groups could make {figures:,}. You would then get single breakdowns, but no "
            "report. Ask fewer questions, or merge some background choices.",
            warning=True,
        )


def _check_epsilon(survey: Survey) -> Iterator[ChecklistItem]:
    if not has_epsilon(survey):
        return
    text = _state_odds(survey)
    if large := survey.epsilon_over_waves > LARGE_EPSILON:
        text += (
            f" Over all your private questions{' and waves' * bool(survey.epsilon_carried)} that "
            "adds up to a lot. Each answer keeps its own cover, but if the questions touch the "
            "same secret, one person's answers together can come close to giving it away. "
            "Ask only what you need."
        )
    others = len(survey.get_questions().direct) or survey.get_questions().lists
    whole = "all private questions together" if others else "the whole survey"
    total = format_epsilon(survey.epsilon_total)
    text += f"\n\n{_state_epsilons(survey)}, and {whole} ε = {total}."
    if survey.epsilon_carried:
        text += f" Added up over the waves, ε = {format_epsilon(survey.epsilon_over_waves)}."
    text += " That is large." * large
    text += " ε (epsilon) is the most that a person's answers reveal; lower is more private."
    yield ChecklistItem("privacy", " ".join([text, *list_limits_of_epsilon(survey)]), large)


def _state_odds(survey: Survey) -> str:
    designs = [shared.design for shared in list_private_designs(survey)] or [survey.get_design()]
    least, most = designs[0].odds_ratio, designs[-1].odds_ratio
    if any(each.method for each in survey.get_questions().private):
        least = most = max(each.design.odds_ratio for each in survey.get_questions().private)
    more = f" With your longest list of choices, it is {most:g} to 1." * (most > least)
    if survey.get_questions().rests_on_secrets:
        more += " That assumes that nobody knows the person's unrelated answers."
    return (
        f"One private answer shifts the odds on what is true by at most {least:g} to 1, so a "
        f"suspicion of 10% can become {least / (least + 9):.0%}.{more}"
    )


def _state_epsilons(survey: Survey) -> str:
    shared, private = list_private_designs(survey), survey.get_questions().private
    if any(question.method for question in private):
        most = max(question.design.epsilon for question in private)
        return f"A private answer has at most ε = {format_epsilon(most)}"
    if len(shared) > 1:
        each = (f"{format_epsilon(s.design.epsilon)} with {s.choices} choices" for s in shared)
        return f"A private answer has ε = {', '.join(each)}"
    design = shared[0].design if shared else survey.get_design()
    return f"Each private answer has ε = {format_epsilon(design.epsilon)}"


def _check_direct(survey: Survey) -> Iterator[ChecklistItem]:
    if not (direct := len(survey.get_questions().direct)):
        return
    subject = "1 question is" if direct == 1 else f"{direct} questions are"
    text = (
        f"{subject} direct, and sent as chosen. Whoever runs the server can read those answers. "
        "You see them only after closing, "
    )
    if survey.policy.adds_noise:
        text += (
            "as totals with random noise, so that even someone who knew all other answers would "
            "guess one person's right at most 3 times in 4. Closing deletes the answers themselves."
            f"\n\n{state_margins_by_size(find_summed_sigma(survey))}"
        )
    else:
        text += "in rows that show what each person chose."
    yield ChecklistItem("direct", text)
    if warning := warn_of_false_cover(survey):
        yield ChecklistItem("direct", warning, warning=True)


def _check_retention(survey: Survey) -> Iterator[ChecklistItem]:
    if survey.retention_days is not None and survey.policy.keeps_rows:
        yield ChecklistItem(
            "retention",
            f"The responses are deleted {name_period(survey.retention_days)}, and respondents are "
            "told so. The results and group tables stay, but no rows"
            f"{' or holdout' * survey.holdout}. After opening, the period can only be shortened.",
            warning=survey.retention_days == 0,
        )


def _check_privacy(survey: Survey) -> Iterator[ChecklistItem]:
    policy, questions = survey.policy, survey.get_questions()
    if survey.results == Survey.Results.LIVE and policy.can_link_steps_to_rows(questions):
        many = "questions and choices" if has_private_choices(survey) else "questions"
        risk = (
            f"With this many private {many}, someone who watches the live results could match "
            "them to exported rows, and so find what one person sent."
        )
        if survey.shows_live_results:
            direct = ", but the direct ones have none" * bool(survey.get_questions().direct)
            advice = "Showing results only after closing prevents it."
            text = f"{risk} Each private answer would keep its cover{direct}. {advice}"
            yield ChecklistItem("results", text, True)
        else:
            yield ChecklistItem(
                "live results",
                f"This survey will show its results only after closing. {risk} To keep live "
                f"results, ask at most {MAX_UNLINKABLE_QUESTIONS} private yes/no questions.",
                True,
            )
    if survey.shows_live_results and any(each.is_list for each in questions.live):
        yield ChecklistItem(
            "results",
            "A list's live counts can move with each response. Someone who watches them while a "
            "known person answers sees that person's count, and with “all” or “none” their true "
            "answer. Showing results only after closing prevents it.",
            True,
        )
    for warning in warn_of_overlaps(survey.get_questions()):
        yield ChecklistItem("overlap", warning, True)
    if warning := warn_of_consent(survey):
        yield ChecklistItem("consent", warning, True)


def _check_plan(survey: Survey) -> Iterator[ChecklistItem]:
    if planned := len(survey.plan):
        yield ChecklistItem(
            "plan",
            f"Opening also freezes and registers your plan of {planned} "
            f"{'analysis' if planned == 1 else 'analyses'}. Others will be labelled exploratory.",
        )
    if survey.holdout:
        audience = find_audience(survey)
        advice = advise_on_holdout(audience, plan_usual_design(survey))
        small = audience is not None and audience < ENOUGH_FOR_HOLDOUT
        yield ChecklistItem("holdout", f"You chose to keep a holdout. {advice}", small)


def _check_panel(survey: Survey) -> Iterator[ChecklistItem]:
    if warning := warn_of_placeholders(survey):
        yield ChecklistItem("panel", warning, True)
    elif list_placeholders(survey):
        yield ChecklistItem(
            "panel",
            "The plain link fills nothing in your completion link. Give the panel "
            f"{make_panel_link(survey)} with its own placeholder for the dots, such as SONA's "
            "%SURVEY_CODE%.",
            True,
        )


def _check_ways_of_answering(survey: Survey) -> Iterator[ChecklistItem]:
    if warning := warn_of_unthrowable(survey):
        yield ChecklistItem("own coins", warning, True)
    yield ChecklistItem("paper or offline", _describe_fieldwork(survey, on_paper=not warning))


def _describe_fieldwork(survey: Survey, on_paper: bool) -> str:
    try:
        check_can_go_into_field(survey)
    except Refused as refusal:
        return f"These settings rule out paper forms and shared devices.\n\n{refusal}"
    text = f"It can also be answered {'on paper or ' * on_paper}on a shared device."
    if not survey.url.startswith("https:"):
        text += " For a device to work offline too, this server would need HTTPS."
    return text


def _describe_schedule(survey: Survey) -> str:
    opens, closes = (
        moment and f"{moment.astimezone(ZoneInfo(survey.time_zone)):%-d %b %Y, %H:%M}"
        for moment in (survey.opens_at, survey.closes_at)
    )
    start = f"from {opens}" if opens else "from the moment you open it"
    zone = f" ({survey.time_zone})" if opens or closes else ""
    return f"It takes responses {start} until {closes or 'you close it'}{zone}."
