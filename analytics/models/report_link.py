import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse

from surveys.models import Survey


def make_token() -> str:
    return secrets.token_hex(16)


class ReportLink(models.Model):
    """A link to a survey's internal report, or to one group's page. Ending a link deletes it.

    Nothing is stored when it is read. A group's link goes to one person, so even a count of its
    visits would describe that person.
    """

    survey = models.ForeignKey(Survey, models.CASCADE, db_index=False, related_name="report_links")
    token = models.CharField(max_length=32, unique=True, default=make_token)
    # A background question's key and one of its choices. Both are empty for the whole report.
    by = models.TextField(blank=True)
    group = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(name="one_link_each", fields=["survey", "by", "group"])
        ]

    def __str__(self) -> str:
        """Name the link for the audit trail, without its token, since every viewer reads that."""
        return f"to the page of “{self.group}” ({self.by})" if self.by else "to the whole report"

    @property
    def url(self) -> str:
        return f"{settings.BASE_URL}{reverse('report_link:page', args=[self.token])}"

    @property
    def json_url(self) -> str:
        return f"{settings.BASE_URL}{reverse('report_link:json', args=[self.token])}"
