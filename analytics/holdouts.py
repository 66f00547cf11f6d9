"""The start and the end of a holdout."""

from django.contrib.auth.models import User

from analytics.models import Holdout
from analytics.samples import check_final, draw_halves
from surveys.audit import record
from surveys.errors import Refused
from surveys.locks import change_survey, survey_transaction
from surveys.models import Survey


def start_holdout(survey: Survey) -> None:
    """After the closing count. If two workers draw halves, the first to store them stands."""
    if not survey.holdout or Holdout.objects.filter(survey=survey).exists():
        return
    exploration, held = (half.to_bytes() for half in draw_halves(survey))
    with survey_transaction(survey.pk):
        Holdout.objects.get_or_create(
            survey=survey, defaults={"exploration": exploration, "held": held}
        )


def end_holdout(survey: Survey, user: User) -> None:
    """Open all the data, for good."""
    with change_survey(survey):
        check_chosen(survey)
        check_final(survey)
        lasting = Holdout.objects.filter(survey=survey, ended=False)
        if lasting.update(ended=True, exploration=b"", held=b""):
            record(survey, user, "ended the holdout")


def check_chosen(survey: Survey) -> None:
    if not survey.holdout:
        raise Refused("no_holdout", "This survey has no holdout. One is chosen before opening.")
