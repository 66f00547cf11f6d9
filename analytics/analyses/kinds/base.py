"""What a kind of analysis provides, beyond the rules for its specs."""

from collections.abc import Mapping

from django.contrib.auth.models import User

from analytics.analyses.computation import Computation, Stored
from analytics.analyses.forms import SpecForm
from analytics.holdouts.findings import Finding
from analytics.models import Analysis
from analytics.presentation.summaries.outcome_words import OutcomeWords
from analytics.presentation.summaries.parts import Json, Summary
from surveys.definition.analyses.spec import Kind, Spec
from surveys.definition.questions import Question
from surveys.models import Survey

# How a summary speaks of each of its questions, by the question's key.
Words = Mapping[str, OutcomeWords]


class AnalysisKind(Kind):
    label: str
    purpose: str
    form: type[SpecForm] = SpecForm
    # Whether it reads only overall counts. Those cover everyone, and outlast the responses.
    overall = False
    # The list in its result whose items each have a test.
    tested_parts = ""
    fewest_outcomes = 1

    def list_outcomes(self, survey: Survey, user: User) -> list[Question]:
        """List the questions that it can be asked of."""
        questions = survey.get_questions().outcomes
        if self.needs_rows:
            return list(survey.policy.list_row_questions(questions))
        return [q for q in questions if not self.by_group or survey.policy.has_tables_for(q)]

    def is_offered(self, survey: Survey, user: User) -> bool:
        if survey.expired and not self.overall:
            return False
        if self.by_group and not survey.get_questions().grouping:
            return False
        return len(self.list_outcomes(survey, user)) >= self.fewest_outcomes

    def list_waves(self, spec: Spec, survey: Survey, user: User) -> list[int]:
        """List the ids of the waves that it reads. A reader will need access to each."""
        return []

    def check_request(self, analysis: Analysis) -> None:
        """Refuse a new analysis at once, if it is already clear that it cannot be computed."""

    def compute(self, work: Computation) -> Stored:
        """Import the statistics inside this method: they load SciPy, which only workers need."""
        raise NotImplementedError

    def add_adjusted_p_values(self, stored: Stored, adjusted: Mapping[str, float]) -> Stored:
        """Replace the key of each test with its adjusted p-value of this moment."""

        def adjust(part: Stored) -> Stored:
            if not (test := part.get("test")):
                return part
            figures = {name: value for name, value in test.items() if name != "key"}
            return part | {"test": figures | {"adjusted_p_value": adjusted[test["key"]]}}

        if name := self.tested_parts:
            stored = stored | {name: [adjust(part) for part in stored[name]]}
        return adjust(stored)

    def list_findings(self, spec: Spec, result: Json) -> list[Finding]:
        """List what a holdout could be asked about in a result."""
        return []

    def summarize(self, survey: Survey, spec: Spec, result: Json, words: Words) -> Summary:
        raise NotImplementedError
