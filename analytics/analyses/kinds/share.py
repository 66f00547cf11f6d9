"""One question's overall share. A plan lists it in order to state a hypothesis."""

from collections.abc import Sequence
from dataclasses import asdict

from django.contrib.auth.models import User

from analytics.analyses.computation import Computation, Stored
from analytics.analyses.kinds.base import AnalysisKind, Words
from analytics.presentation.cards import explain_too_few
from analytics.presentation.summaries.parts import Json, Summary
from analytics.presentation.summaries.share import summarize_share
from surveys.definition.analyses.spec import Kind, Spec
from surveys.definition.questions import Question
from surveys.models import State, Survey


class ShareKind(AnalysisKind):
    name, label = Kind.SHARE, "Overall share"
    purpose = "Say what you expect of everyone's answers."
    overall = True

    def describe(self, spec: Spec, questions: Sequence[Question]) -> str:
        return f"{spec.name_subject(questions)} overall"

    def is_offered(self, survey: Survey, user: User) -> bool:
        return survey.state == State.DRAFT and super().is_offered(survey, user)

    def compute(self, work: Computation) -> Stored:
        from analytics.stats.shares.counts import estimate_count

        work.notes["noise"] = work.disclosure.find_noise(work.outcome.question)
        return asdict(estimate_count(work.disclosure.count_overall(work.outcome), work.design))

    def summarize(self, survey: Survey, spec: Spec, result: Json, words: Words) -> Summary:
        if not result["n"]:
            return Summary(explain_too_few(survey.min_group, result.get("noise", 0)))
        return summarize_share(result, words[spec.question])
