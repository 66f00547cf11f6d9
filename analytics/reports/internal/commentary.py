"""The owner's own words on the report's first page. They are plain text."""

import hashlib

from django.contrib.auth.models import User
from django.db import transaction

from analytics.models import Commentary
from surveys.accounts.audit import record
from surveys.errors import Refused
from surveys.models import Survey


def read_commentary(survey: Survey) -> str:
    return Commentary.objects.filter(survey=survey).values_list("text", flat=True).first() or ""


def name_version(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@transaction.atomic
def save_commentary(survey: Survey, user: User, text: str, replaces: str) -> None:
    """`replaces` is the version that the writer saw. Saving the same text again does nothing."""
    commentary = Commentary.objects.select_for_update().get_or_create(survey=survey)[0]
    if text == commentary.text:
        return
    if replaces != name_version(commentary.text):
        raise Refused(
            "stale",
            "The commentary was changed after you opened this page, and the report below shows it "
            "as it is now. Save again to replace it with your text.",
        )
    commentary.text = text
    commentary.save()
    record(survey, user, f"{'edited' if text else 'removed'} the report's commentary")
