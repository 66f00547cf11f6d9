"""Waves: surveys that ask the same people again, so that their epsilons add up."""

from django.contrib.auth.models import User

from surveys.access import list_surveys
from surveys.models import Survey


def list_waves(survey: Survey) -> list[Survey]:
    """Every wave, oldest first, drafts and `survey` included."""
    waves = [survey]
    while earlier := Survey.objects.filter(next_wave=waves[0]).first():
        waves.insert(0, earlier)
    while later := Survey.objects.filter(previous_wave=waves[-1]).first():
        waves.append(later)
    return waves


def list_visible_waves(survey: Survey, user: User) -> list[Survey]:
    """Each wave has its own team, so a colleague may see only some."""
    waves = list_waves(survey)
    shared = list_surveys(user).filter(pk__in=[wave.pk for wave in waves])
    visible = set(shared.values_list("pk", flat=True))
    return [wave for wave in waves if wave.pk in visible]
