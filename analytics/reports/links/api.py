from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analytics.models import ReportLink
from analytics.reports.links.managing import Target, end_links, list_links, make_links
from surveys.api.base import OwnerView
from surveys.common.serializers import StrictSerializer
from surveys.definition.analyses.schema import make_name_field
from surveys.models import Role


class LinkTargetSerializer(StrictSerializer):
    by = make_name_field(
        required=False, help_text="A background question's key. Leave it out for the whole report."
    )
    group = make_name_field(required=False, help_text="One of that question's choices.")


class ReportLinkSerializer(serializers.ModelSerializer[ReportLink]):
    by = serializers.SerializerMethodField()
    group = serializers.SerializerMethodField()
    url = serializers.URLField()
    json_url = serializers.URLField()

    class Meta:
        model = ReportLink
        fields = ("id", "by", "group", "url", "json_url", "created_at")

    def get_by(self, link: ReportLink) -> str | None:
        return link.by or None

    def get_group(self, link: ReportLink) -> str | None:
        return link.group or None


class ReportLinkList(OwnerView):
    serializer_class = ReportLinkSerializer

    @extend_schema(responses=ReportLinkSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """For the survey's owner: the links that work, oldest first."""
        return self.send_page(list_links(self.get_survey(Role.OWNER)), ReportLinkSerializer)

    @extend_schema(
        request=LinkTargetSerializer,
        responses={200: ReportLinkSerializer, 201: ReportLinkSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        """Make a link to the internal report, or to one group's page. 200 means that it had one."""
        survey = self.get_survey(Role.OWNER)
        [(link, new)] = make_links(survey, self.user, [Target(**self.read(LinkTargetSerializer))])
        return self.send(link, status=201 if new else 200)


class ReportLinkDetail(OwnerView):
    serializer_class = ReportLinkSerializer

    def delete(self, request: Request, slug: str, number: int) -> Response:
        """End a link. It never works again."""
        if not end_links(self.get_survey(Role.OWNER), self.user, number):
            raise Http404("This survey has no such link.")
        return Response(status=204)
