"""One question's overall share. A plan lists it in order to state a hypothesis."""

from collections.abc import Sequence
from dataclasses import asdict

from django.contrib.auth.models import User
from msgspec import convert

from analytics.analyses.computation import Computation, Stored
from analytics.analyses.kinds.base import AnalysisSpec, Words
from analytics.presentation.cards import explain_too_few
from analytics.presentation.summaries.parts import Summary
from analytics.presentation.summaries.shares import summarize_share
from analytics.stats.results import ListShare, Share
from surveys.definition.analyses.spec import SHARE
from surveys.definition.questions import Question
from surveys.models import State, Survey


class ShareSpec(AnalysisSpec):
    kind, label = SHARE, "Overall share"
    purpose = "Say what you expect of everyone's answers."
    overall = True

    def describe(self, questions: Sequence[Question]) -> str:
        return f"{self.name_subject(questions)} overall"

    @classmethod
    def is_offered(cls, survey: Survey, user: User) -> bool:
        return survey.state == State.DRAFT and super().is_offered(survey, user)

    def compute(self, work: Computation) -> Stored:
        from analytics.analyses.samples import read_overall

        return asdict(read_overall(work, work.outcome, work.disclosure).estimate_overall())

    def summarize(self, survey: Survey, result: Stored, words: Words) -> Summary:
        said = words[self.question]
        if not (result["n"] or said.of_list):
            return Summary(explain_too_few(survey.min_group, result.get("noise", 0)))
        return summarize_share(convert(result, ListShare if said.of_list else Share), said)
