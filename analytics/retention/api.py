"""Set or shorten a retention period."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analytics.retention.periods import shorten_retention
from surveys.api.surveys import SurveyView
from surveys.common.serializers import StrictSerializer
from surveys.models import Role
from surveys.models.survey import LONGEST_RETENTION_DAYS


class RetentionSerializer(StrictSerializer):
    days = serializers.IntegerField(
        min_value=0, max_value=LONGEST_RETENTION_DAYS, help_text="Counted from closing."
    )
    confirm = serializers.BooleanField(
        default=False,
        help_text="Without it nothing changes, and the 409 says when the responses would go.",
    )


@extend_schema(request=RetentionSerializer)
class ShortenRetention(SurveyView):
    def post(self, request: Request, slug: str) -> Response:
        """Set or shorten `retention_days` after opening, even once closed. It cannot be undone."""
        survey, fields = self.get_survey(Role.OWNER), self.read(RetentionSerializer)
        shorten_retention(survey, self.user, fields["days"], fields["confirm"])
        return self.send(survey)
