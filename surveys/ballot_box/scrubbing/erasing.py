"""Remove all that could be tied to a response, once a survey is counted, expired or deleted.

First the rows go, in short transactions. Then one scrub of the database's files serves every survey
that is waiting for it. A `Scrub` row records how far each has come, so any step can be cut short.
"""

from django.db import OperationalError, connection, transaction

from surveys.ballot_box.receipt_digests import keep_receipt_digests
from surveys.ballot_box.scrubbing import postgresql_files, retries, sqlite_files
from surveys.ballot_box.scrubbing.retries import ScrubBlocked
from surveys.errors import describe_outage
from surveys.models import Mailing, Roster, Survey, Undelivered
from surveys.models.erasure import Moment, erase_data, erase_models, list_erased_tables
from surveys.models.installation import Scrub


def empty_ballot_box(survey: Survey) -> None:
    """Erase the rows after the closing count. The survey then waits for `scrub_files`."""
    keep_receipt_digests(survey)
    erase_data(survey.pk, Moment.CLOSING)
    Scrub.objects.get_or_create(survey_id=survey.pk, deleted=False, defaults={"emptied": True})


def forget_addresses(survey: Survey) -> None:
    erase_models(survey.pk, Undelivered, Roster, Mailing)


def scrub_after_deletion(survey: Survey) -> None:
    """Ask for a scrub, in the transaction that deletes the survey. A draft needs none."""
    if survey.opened_at:
        Scrub.objects.create(survey_id=survey.pk, deleted=True)
        transaction.on_commit(empty_deleted, robust=True)


def scrub_after_expiry(survey: Survey) -> None:
    """Erase and ask for a scrub, last in the transaction that deletes a survey's responses."""
    erase_data(survey.pk, Moment.EXPIRY)
    # A slow second count may have left a row, whose scrub could be under way already.
    Scrub.objects.filter(survey_id=survey.pk, deleted=False).delete()
    Scrub.objects.create(survey_id=survey.pk, deleted=False, expired=True, emptied=True)


def is_any_deletion_unfinished() -> bool:
    return Scrub.objects.filter(emptied=False).exists()


def empty_deleted() -> None:
    """Erase the rows that deleted surveys left, which were too many for one transaction."""
    for scrub in list(Scrub.objects.filter(emptied=False)):
        erase_data(scrub.survey_id, Moment.CLOSING)
        Scrub.objects.filter(pk=scrub.pk, emptied=False).update(emptied=True)


def scrub_files() -> list[Scrub]:
    """Scrub the files, and return the finished scrubs. If that is blocked, record the cause."""
    if not (scrubs := list(Scrub.objects.filter(emptied=True))):
        return []
    files = sqlite_files if connection.vendor == "sqlite" else postgresql_files
    try:
        files.scrub_tables(_list_tables(scrubs), scrubs)
    except ScrubBlocked as blocked:
        retries.record_failure(blocked)
        return []
    except OperationalError as error:
        retries.record_failure(ScrubBlocked(f"The database reports: {describe_outage(error)}."))
        return []
    retries.record_success()
    return scrubs


def _list_tables(scrubs: list[Scrub]) -> list[str]:
    if any(scrub.deleted for scrub in scrubs):
        return connection.introspection.django_table_names(only_existing=True)
    expired = any(scrub.expired for scrub in scrubs)
    return list_erased_tables(Moment.EXPIRY if expired else Moment.CLOSING)
