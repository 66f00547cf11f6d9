from django.contrib.auth.models import User

from surveys.models import AuditEntry, Survey


def record(survey: Survey, user: User | None, action: str, detail: str = "") -> None:
    """Add to the audit trail, inside the operation's transaction. No user means the schedule."""
    username = user.get_username() if user else ""
    AuditEntry.objects.create(survey=survey, username=username, action=action, detail=detail)
