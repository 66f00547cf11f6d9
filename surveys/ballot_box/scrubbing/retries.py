"""When a scrub is tried again, and what owners and monitors are told meanwhile."""

import logging
from datetime import timedelta

from django.utils import timezone

from surveys.models.installation import Installation, Scrub

# The wait after each failure in a row. The last wait repeats.
RETRY_SECONDS = (0, 1, 2, 4, 8, 15, 30, 60)

logger = logging.getLogger(__name__)


class ScrubBlocked(Exception):
    """The message is for owners, who see a `transient` cause only if it lasts a minute."""

    def __init__(self, cause: str, transient: bool = False) -> None:
        super().__init__(cause)
        self.transient = transient


def is_scrub_due() -> bool:
    now = timezone.now()
    # A time beyond the longest wait means that the clock has stepped back.
    wait = now, now + timedelta(seconds=RETRY_SECONDS[-1])
    return (
        Scrub.objects.filter(emptied=True).exists()
        and not Installation.objects.filter(scrub_retry_at__range=wait).exists()
    )


def record_failure(blocked: ScrubBlocked) -> None:
    installation, _ = Installation.objects.get_or_create(pk=1)
    failures = min(installation.scrub_failures + 1, len(RETRY_SECONDS))
    problem = "" if blocked.transient and failures < len(RETRY_SECONDS) else str(blocked)
    if problem:
        logger.warning("Closed and deleted surveys cannot be scrubbed. %s", problem)
    Installation.objects.update(
        scrub_failures=failures,
        scrub_retry_at=timezone.now() + timedelta(seconds=RETRY_SECONDS[failures - 1]),
        scrub_problem=problem,
    )


def record_success() -> None:
    failed = Installation.objects.exclude(scrub_failures=0)
    failed.update(scrub_failures=0, scrub_retry_at=None, scrub_problem="")
