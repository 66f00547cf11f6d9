"""The API's routes for rehearsing a survey with simulated people."""

from dataclasses import dataclass

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analytics.api.planning import FractionField
from analytics.models import JobState, Rehearsal
from analytics.rehearsals.figures import Outlook, RehearsalVerdict, Remedy
from analytics.rehearsals.requests import (
    is_current,
    list_rehearsals,
    read_simulated_results,
    request_rehearsal,
)
from analytics.rehearsals.scenario import DEFAULT_SHARE, MAX_RESPONSES, Scenario
from analytics.results.groups import GroupResults
from analytics.results.overall import QuestionResult
from analytics.results.scores import ScoreResult
from surveys.api.base import OwnerView, make_serializer
from surveys.common.serializers import BoundedDictField, StrictSerializer
from surveys.definition.mechanisms.plain import MAX_GROUPS
from surveys.definition.questions import MAX_BACKGROUND
from surveys.models import Survey


class ScenarioSerializer(StrictSerializer):
    responses = serializers.IntegerField(min_value=1, max_value=MAX_RESPONSES)
    share = FractionField(
        default=DEFAULT_SHARE, help_text="The true share of yes to a private question."
    )
    groups = BoundedDictField(
        MAX_BACKGROUND,
        child=BoundedDictField(MAX_GROUPS, child=serializers.IntegerField()),
        required=False,
        help_text="The people asked, by a background question's key and then by choice.",
    )


@dataclass(frozen=True)
class SimulatedResults:
    """A rehearsal's outcome, with one simulated survey's results in the shapes of real ones."""

    verdict: RehearsalVerdict
    outlook: Outlook
    remedies: list[Remedy]
    questions: list[QuestionResult]
    scores: list[ScoreResult]
    groups: GroupResults


@dataclass(frozen=True)
class RehearsalResult:
    """A rehearsal is `current` until the survey's questions or privacy settings change."""

    id: int
    simulated: bool
    current: bool
    responses: int
    share: float
    groups: dict[str, dict[str, int]]
    state: str
    error: str
    result: SimulatedResults | None


RehearsalSerializer = make_serializer(
    RehearsalResult, state=serializers.ChoiceField(JobState.values)
)


def _describe(survey: Survey, rehearsal: Rehearsal | None) -> RehearsalResult:
    if rehearsal is None:
        raise Http404("This survey has no such rehearsal.")
    result = None
    if stored := rehearsal.result:
        advice = stored["verdict"], stored["outlook"], stored["remedies"]
        result = SimulatedResults(*advice, *read_simulated_results(rehearsal))
    return RehearsalResult(
        id=rehearsal.pk,
        simulated=True,
        current=is_current(rehearsal, survey),
        **rehearsal.scenario,
        state=rehearsal.state,
        error=rehearsal.error,
        result=result,
    )


class RehearsalView(OwnerView):
    serializer_class = RehearsalSerializer

    @extend_schema(operation_id="surveys_rehearsal_latest")
    def get(self, request: Request, slug: str) -> Response:
        """The rehearsal that was last asked for."""
        survey = self.get_survey()
        return self.send(_describe(survey, list_rehearsals(survey).first()))

    @extend_schema(
        request=ScenarioSerializer, responses={200: RehearsalSerializer, 202: RehearsalSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Run simulated people through the survey. After a 202, poll `Location` while `pending`."""
        survey = self.get_survey()
        rehearsal = request_rehearsal(survey, Scenario(**self.read(ScenarioSerializer)))
        status = 202 if rehearsal.state == JobState.PENDING else 200
        headers = {"Location": f"{request.path}{rehearsal.pk}/"}
        return self.send(_describe(survey, rehearsal), status=status, headers=headers)


class RehearsalDetail(OwnerView):
    serializer_class = RehearsalSerializer

    def get(self, request: Request, slug: str, number: int) -> Response:
        """One rehearsal. A survey keeps its last five."""
        survey = self.get_survey()
        return self.send(_describe(survey, list_rehearsals(survey).filter(pk=number).first()))
