"""What every kind of analysis provides, beyond the rules for its specs."""

from collections.abc import Mapping
from typing import ClassVar

from django.contrib.auth.models import User

from analytics.analyses.computation import Computation, Stored
from analytics.analyses.forms import SpecForm
from analytics.holdouts.findings import Finding
from analytics.models import Analysis
from analytics.presentation.summaries.outcome_words import OutcomeWords
from analytics.presentation.summaries.parts import Summary
from surveys.definition.analyses.spec import Spec
from surveys.definition.questions import Question
from surveys.models import Survey

# How a summary speaks of each of its questions, by the question's key.
Words = Mapping[str, OutcomeWords]


class AnalysisSpec(Spec):
    """A subclass is a kind of analysis, and an instance is one analysis that someone asked for."""

    label: ClassVar[str]
    purpose: ClassVar[str]
    form: ClassVar[type[SpecForm]] = SpecForm
    # Whether the kind reads only overall counts. Those cover everyone, and outlast the responses.
    overall: ClassVar[bool] = False
    fewest_outcomes: ClassVar[int] = 1
    # Pages are given the classes, which Django's templates would otherwise call.
    do_not_call_in_templates = True

    @classmethod
    def list_outcomes(cls, survey: Survey, user: User) -> list[Question]:
        """List the questions that this kind can be asked of."""
        questions = survey.get_questions().outcomes
        if cls.needs_rows:
            return list(survey.policy.list_row_questions(questions))
        return [q for q in questions if not cls.by_group or survey.policy.has_tables_for(q)]

    @classmethod
    def is_offered(cls, survey: Survey, user: User) -> bool:
        if survey.expired and not cls.overall:
            return False
        if cls.by_group and not survey.get_questions().grouping:
            return False
        return len(cls.list_outcomes(survey, user)) >= cls.fewest_outcomes

    def list_waves(self, survey: Survey, user: User) -> list[int]:
        """List the ids of the waves that the analysis reads. A reader will need access to each."""
        return []

    def check_request(self, analysis: Analysis) -> None:
        """Refuse a new analysis at once, if it is already clear that it cannot be computed."""

    def compute(self, work: Computation) -> Stored:
        """Compute the result as the API gives it.

        Import the statistics inside this method: they load SciPy, which only workers need.
        """
        raise NotImplementedError

    def summarize(self, survey: Survey, result: Stored, words: Words) -> Summary:
        raise NotImplementedError

    def list_findings(self, result: Stored) -> list[Finding]:
        """List what a holdout could be asked about in a result."""
        return []
