"""Owners and their colleagues: who may act, and what they did."""

from django.conf import settings
from django.db import models
from rest_framework_api_key.models import AbstractAPIKey

from surveys.models.survey import Survey


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = "viewer"
    EDITOR = "editor"
    OWNER = "owner"


class Member(models.Model):
    """A colleague with whom the owner shares a survey."""

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role.choices[:2])

    class Meta:
        constraints = [models.UniqueConstraint(name="one_role_each", fields=["survey", "user"])]


class AuditEntry(models.Model):
    """Something that an owner or colleague did. Responses never appear here."""

    # An entry about accounts has no survey.
    survey = models.ForeignKey(Survey, models.CASCADE, null=True, related_name="audit_entries")
    at = models.DateTimeField(auto_now_add=True)
    # Only the name is kept, so that the trail outlives the account. Twocoin's own acts have none.
    username = models.CharField(max_length=150, blank=True)
    action = models.CharField(max_length=40)
    detail = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]


class TeamNotice(models.Model):
    """Tells one colleague of a transfer or an administrator's deletion, until they dismiss it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # The notice of a deletion has no survey, because it must outlast it.
    survey = models.ForeignKey(Survey, models.CASCADE, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    text = models.TextField()

    class Meta:
        ordering = ["-id"]


class ProviderIdentity(models.Model):
    """An account's issuer and id at the sign-on provider. Only that pair is unique and lasting."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="identity"
    )
    issuer = models.TextField()
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_account_each", fields=["issuer", "subject"])
        ]


class ApiToken(AbstractAPIKey):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    read_only = models.BooleanField(default=False)

    class Meta(AbstractAPIKey.Meta):
        verbose_name = "API token"
        verbose_name_plural = "API tokens"


class SentForm(models.Model):
    """An admin form that has been acted on. It holds nothing of the form or of the reply."""

    fingerprint = models.CharField(primary_key=True, max_length=64)
    at = models.DateTimeField(auto_now_add=True, db_index=True)
    # A repeat is sent to this page, which is empty until the first request has finished.
    next_page = models.TextField(blank=True)
