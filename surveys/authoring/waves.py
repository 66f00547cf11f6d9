"""Waves: surveys that ask the same people again, so that their epsilons add up."""

from collections.abc import Iterable

from django.contrib.auth.models import User

from surveys.accounts.access import list_surveys
from surveys.authoring.spent_covers import list_used_covers
from surveys.definition.questions import Question
from surveys.errors import Refused
from surveys.models import State, Survey


def list_waves(survey: Survey) -> list[Survey]:
    """List every wave, oldest first, including drafts and `survey` itself."""
    waves = [survey]
    while earlier := Survey.objects.filter(next_wave=waves[0]).first():
        waves.insert(0, earlier)
    while later := Survey.objects.filter(previous_wave=waves[-1]).first():
        waves.append(later)
    return waves


def list_visible_waves(survey: Survey, user: User) -> list[Survey]:
    """List the waves that the user may see. Each wave has its own team."""
    waves = list_waves(survey)
    if len(waves) == 1:
        return waves
    shared = list_surveys(user).filter(pk__in=[wave.pk for wave in waves])
    visible = set(shared.values_list("pk", flat=True))
    return [wave for wave in waves if wave.pk in visible]


def find_same_questions(survey: Survey, others: Iterable[Survey]) -> list[set[str]]:
    """Find, for each other wave, the keys of the questions that may be compared with it.

    A shared key is not enough, since one question can be typed over another. The wording must be
    equal too, or an editor must have confirmed that both wordings are the same question.
    Its answers must also mean the same.
    """
    waves = list_waves(survey)
    wordings = {each.key: find_same_wordings(each, waves) for each in survey.get_questions()}
    return [
        {
            ours.key
            for ours, theirs in pair_questions(survey, other)
            if theirs.wording in wordings[ours.key] and mean_the_same(ours, theirs)
        }
        for other in others
    ]


def pair_questions(survey: Survey, other_wave: Survey) -> list[tuple[Question, Question]]:
    theirs = {question.key: question for question in other_wave.get_questions()}
    return [(ours, theirs[ours.key]) for ours in survey.get_questions() if ours.key in theirs]


def mean_the_same(one: Question, other: Question) -> bool:
    """Tell whether two questions' answers have the same meaning.

    Offering “not applicable” changes who is counted, but rewording its label does not. Naming a
    welcome answer changes no figure, so only naming the opposite one shows a change of meaning.
    """
    counted = {(each.reverse, bool(each.not_applicable)) for each in (one, other)}
    return len(counted) == 1 and {one.good, other.good} != {"yes", "no"}


def find_same_wordings(question: Question, surveys: Iterable[Survey]) -> set[str]:
    """Collect the question's own wording, and all that the surveys' confirmations link to it."""
    same = {question.wording}
    confirmed = [set(survey.same_wordings.get(question.key, ())) for survey in surveys]
    while linked := [each for each in confirmed if each & same and each - same]:
        same.update(*linked)
    return same


def check_next_wave(survey: Survey) -> None:
    """Keep the waves a single line of opened surveys, so that the sum of ε misses none."""
    if survey.state == State.DRAFT:
        raise Refused("wrong_state", "Open this survey before you start its next wave.")
    if Survey.objects.filter(previous_wave=survey).exists():
        raise Refused("wave_exists", "This survey already has a next wave. Start from the latest.")


def unlink_wave(survey: Survey) -> None:
    """Join the waves on either side of one that is deleted. Its ε and its covers stay used."""
    earlier = Survey.objects.filter(next_wave=survey).first()
    if earlier is None:
        return
    Survey.objects.filter(pk=survey.pk).update(previous_wave=None)
    joined = Survey.objects.filter(previous_wave=survey).update(previous_wave=earlier)
    if not joined:
        opened = survey.state != State.DRAFT
        asked = survey.epsilon_total if opened else 0
        earlier.epsilon_carried = round(survey.epsilon_carried - earlier.epsilon_total + asked, 12)
        earlier.used_covers = list_used_covers(survey) if opened else earlier.used_covers
        earlier.save(update_fields=["epsilon_carried", "used_covers"])
