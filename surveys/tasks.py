"""Celery sweeps. They carry nothing: what is to be done is read from the database."""

from celery import shared_task

from surveys import heartbeat
from surveys.background import background_task
from surveys.ballot_box.scrubbing import erasing
from surveys.invitations.mail import sending


@background_task(threads=1, is_due=sending.is_mail_due)
def send_mail() -> None:
    """Send all surveys' mail in one task, so that a slow mail server ties up only one thread."""
    sending.send_due_mail()


@background_task(threads=1, is_due=erasing.is_any_deletion_unfinished)
def scrub_deleted() -> None:
    erasing.empty_deleted()


@shared_task
def record_heartbeat() -> None:
    heartbeat.record_heartbeat()
