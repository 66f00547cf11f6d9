"""Plan, make, read, change and end experiments. An arm's own routes open and close them."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analytics.api.planning import FractionField
from analytics.experiments.building import (
    WantedArm,
    change_experiment,
    confirm_review,
    create_experiment,
    end_experiment,
)
from analytics.experiments.comparison import ExperimentResults, await_comparison
from analytics.experiments.copies import COPIES
from analytics.experiments.planner import USUAL_DESIGNS, ExperimentForecast, forecast_experiment
from surveys.accounts.access import get_survey
from surveys.api.base import OwnerView, make_serializer
from surveys.api.surveys import IF_MATCH, SurveyView
from surveys.common.serializers import BoundedListField, StrictSerializer
from surveys.definition.questions import MAX_PRIVATE_CHOICES
from surveys.experiments.arms import get_experiment, list_experiments, read_arms
from surveys.models import Experiment, Role
from surveys.models.experiment import MAX_ARMS, MAX_WEIGHT
from surveys.models.survey import MAX_EXPECTED_RESPONSES


class WantedArmSerializer(StrictSerializer):
    survey = serializers.SlugField(max_length=50)
    weight = serializers.IntegerField(min_value=1, max_value=MAX_WEIGHT, default=1)
    copy_with = serializers.ChoiceField(
        list(COPIES), required=False, help_text="Use a new copy of this draft, with this design."
    )


class WantedArmsSerializer(StrictSerializer):
    arms = BoundedListField(child=WantedArmSerializer(), max_length=MAX_ARMS)


class ArmSerializer(StrictSerializer):
    arm = serializers.CharField(source="letter", help_text="Its letter.")
    survey = serializers.SlugField(source="survey.slug")
    title = serializers.CharField(source="survey.title")
    design = serializers.CharField(
        source="protection.name", help_text="A design, a method, `list`, `direct` or `mixed`."
    )
    weight = serializers.IntegerField()
    chance = serializers.FloatField()
    needs_review = serializers.BooleanField(help_text="If so, the experiment cannot open yet.")


class ExperimentSerializer(StrictSerializer):
    slug = serializers.SlugField(source="experiment.slug")
    url = serializers.URLField(source="experiment.url", help_text="The one link for respondents.")
    state = serializers.CharField(help_text="That of its arms.")
    arms = ArmSerializer(source="*", many=True)

    def to_representation(self, experiment: Experiment) -> Any:
        return super().to_representation(read_arms(experiment))


class ExperimentView(OwnerView):
    serializer_class: type[serializers.Serializer[Any]] = ExperimentSerializer

    def get_experiment(self) -> Experiment:
        return get_experiment(self.user, self.usual_role, slug=self.kwargs["slug"])

    def read_wanted(self) -> list[WantedArm]:
        return [
            WantedArm(**arm | {"survey": get_survey(self.user, Role.EDITOR, slug=arm["survey"])})
            for arm in self.read(WantedArmsSerializer)["arms"]
        ]


class ExperimentList(ExperimentView):
    @extend_schema(operation_id="experiments_list", responses=ExperimentSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The experiments of which you can see every arm, newest first."""
        return self.send_page(list_experiments(self.user), ExperimentSerializer)

    @extend_schema(request=WantedArmsSerializer, responses={201: ExperimentSerializer})
    def post(self, request: Request) -> Response:
        """Put two to eight surveys behind one link. They are all drafts or all open."""
        return self.send(create_experiment(self.user, self.read_wanted()), status=201)


class ExperimentDetail(ExperimentView):
    def get(self, request: Request, slug: str) -> Response:
        """The link and the arms."""
        return self.send(self.get_experiment())

    @extend_schema(request=WantedArmsSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Replace the arms and their weights, until they open."""
        change_experiment(experiment := self.get_experiment(), self.user, self.read_wanted())
        return self.send(experiment)

    def delete(self, request: Request, slug: str) -> Response:
        """End the link and keep the surveys. Refused once opening has registered it."""
        end_experiment(self.get_experiment(), self.user)
        return Response(status=204)


@extend_schema(request=None, parameters=[IF_MATCH])
class ReviewArm(SurveyView):
    def post(self, request: Request, slug: str) -> Response:
        """Confirm that a copied arm's introduction and consent are true of its own design."""
        confirm_review(survey := self.get_survey(), self.user, {}, self.read_if_match())
        return self.send(survey)


class ArmAssumptionsSerializer(StrictSerializer):
    design = BoundedListField(
        child=serializers.ChoiceField(list(USUAL_DESIGNS)),
        max_length=MAX_ARMS,
        help_text="For each arm.",
    )
    share = BoundedListField(
        child=FractionField(), max_length=MAX_ARMS, help_text="The share to expect in each arm."
    )
    weight = BoundedListField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_WEIGHT),
        max_length=MAX_ARMS,
        required=False,
        source="weights",
        help_text="A split of your own, to set beside the best.",
    )
    respondents = serializers.IntegerField(
        min_value=1, max_value=MAX_EXPECTED_RESPONSES, required=False, help_text="In all arms."
    )
    power = FractionField(required=False, help_text="From 0.5. Default: 0.8.")
    choices = serializers.IntegerField(min_value=2, max_value=MAX_PRIVATE_CHOICES, required=False)


class ExperimentPlannerView(OwnerView):
    serializer_class = make_serializer(ExperimentForecast)

    @extend_schema(parameters=[ArmAssumptionsSerializer])
    def get(self, request: Request) -> Response:
        """The respondents that an experiment needs, with the best split and with an even one."""
        given = self.read(ArmAssumptionsSerializer)
        forecast = forecast_experiment(
            [USUAL_DESIGNS[name] for name in given.pop("design")], given.pop("share"), **given
        )
        return self.send(forecast)


class ExperimentResultsView(ExperimentView):
    serializer_class = make_serializer(ExperimentResults)

    def get(self, request: Request, slug: str) -> Response:
        """Each shared question's share in each arm, and the differences."""
        return self.send(await_comparison(self.get_experiment()))
