"""Surveys, their lifecycle, their registration and their reworded questions."""

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from surveys.accounts.access import list_surveys
from surveys.api.base import OwnerView
from surveys.authoring.editing import (
    copy_survey,
    create_survey,
    delete_survey,
    edit_survey,
    start_next_wave,
)
from surveys.authoring.lifecycle import close_survey, open_survey, pause_survey
from surveys.authoring.plans import get_registration
from surveys.authoring.rewording import decide_rewordings, list_rewordings
from surveys.authoring.schema import SurveySerializer, read_definition
from surveys.authoring.versions import read_version
from surveys.common.serializers import BoundedListField, StrictSerializer
from surveys.definition.questions import MAX_QUESTIONS
from surveys.models import Registration, Role, Survey

IF_MATCH = OpenApiParameter(
    "If-Match",
    location=OpenApiParameter.HEADER,
    description="The survey's `ETag`. If its definition has changed since, the reply is 412.",
)


class SurveyView(OwnerView):
    serializer_class = SurveySerializer

    def read_if_match(self) -> str | None:
        """Read the version that the caller holds. A compressing proxy marks its tag as weak."""
        tag = self.request.headers.get("If-Match", "*")
        return None if tag == "*" else tag.removeprefix("W/").strip('"')

    def send_with_etag(self, survey: Survey) -> Response:
        return self.send(survey, headers={"ETag": f'"{read_version(survey)}"'})


class SurveyList(SurveyView):
    @extend_schema(operation_id="surveys_list", responses=SurveySerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your surveys and those shared with you, newest first."""
        surveys = list_surveys(self.user).select_related("arm__experiment")
        return self.send_page(surveys, SurveySerializer)

    @extend_schema(responses={201: SurveySerializer})
    def post(self, request: Request) -> Response:
        """Create a draft."""
        return self.send(create_survey(self.user, read_definition(request.data)), status=201)


class SurveyDetail(SurveyView):
    def get(self, request: Request, slug: str) -> Response:
        """The definition, in the form that creating a survey takes."""
        return self.send_with_etag(self.get_survey())

    @extend_schema(parameters=[IF_MATCH])
    def patch(self, request: Request, slug: str) -> Response:
        """Change fields. After opening, a change to a frozen one is refused with 409."""
        survey = self.get_survey()
        edit_survey(survey, self.user, read_definition(request.data, survey), self.read_if_match())
        return self.send_with_etag(survey)

    def delete(self, request: Request, slug: str) -> Response:
        """Delete the survey with all its responses and results."""
        delete_survey(self.get_survey(Role.OWNER), self.user)
        return Response(status=204)


@extend_schema(request=None, parameters=[IF_MATCH])
class OpenSurvey(SurveyView):
    def post(self, request: Request, slug: str) -> Response:
        """Freeze a draft and take responses, or resume after a pause."""
        open_survey(survey := self.get_survey(), self.user, self.read_if_match())
        return self.send(survey)


@extend_schema(request=None)
class PauseSurvey(SurveyView):
    def post(self, request: Request, slug: str) -> Response:
        """Stop taking responses for now."""
        pause_survey(survey := self.get_survey(), self.user)
        return self.send(survey)


@extend_schema(request=None)
class CloseSurvey(SurveyView):
    def post(self, request: Request, slug: str) -> Response:
        """Close for good. Poll the results until `final` is true."""
        close_survey(survey := self.get_survey(), self.user)
        return self.send(survey)


class CopySerializer(StrictSerializer):
    next_wave = serializers.BooleanField(
        default=False, help_text="The same people will answer, so that their epsilons add up."
    )


@extend_schema(request=CopySerializer, responses={201: SurveySerializer})
class CopySurvey(SurveyView):
    def post(self, request: Request, slug: str) -> Response:
        """Make a draft of your own from the survey, or its next wave."""
        survey = self.get_survey(Role.VIEWER)
        if self.read(CopySerializer)["next_wave"]:
            copy = start_next_wave(self.get_survey(Role.EDITOR), self.user)
        else:
            copy = copy_survey(survey, self.user)
        return self.send(copy, status=201)


class RegistrationSerializer(serializers.ModelSerializer[Registration]):
    sha256 = serializers.CharField(help_text="Of `document`, in UTF-8.")

    class Meta:
        model = Registration
        fields = ("registered_at", "sha256", "document")


class RegistrationView(OwnerView):
    serializer_class = RegistrationSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The plan and the definition as opening froze them. `document` is the file to deposit."""
        return self.send(get_registration(self.get_survey()))


class RewordingSerializer(StrictSerializer):
    key = serializers.CharField(source="question.key")
    wording = serializers.CharField(source="question.wording", help_text="Its text and help.")
    elsewhere = serializers.DictField(
        child=serializers.CharField(), help_text="Its other wordings, by wave or arm."
    )
    translated_from = serializers.ListField(child=serializers.CharField())
    confirmed = serializers.BooleanField(help_text="An editor has called it the same question.")


class RewordingsSerializer(StrictSerializer):
    questions = RewordingSerializer(many=True)


class RewordingVerdictsSerializer(StrictSerializer):
    same = BoundedListField(child=serializers.CharField(), max_length=MAX_QUESTIONS, default=list)
    different = BoundedListField(
        child=serializers.CharField(), max_length=MAX_QUESTIONS, default=list
    )


class RewordedView(OwnerView):
    serializer_class = RewordingsSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The questions that were worded differently in a wave, an arm or for a translation."""
        return self.send({"questions": list_rewordings(self.get_survey(), self.user)})

    @extend_schema(request=RewordingVerdictsSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Say by key which are the same question. In a draft, a different one gets a new key."""
        decide_rewordings(self.get_survey(), self.user, **self.read(RewordingVerdictsSerializer))
        return self.get(request, slug)
