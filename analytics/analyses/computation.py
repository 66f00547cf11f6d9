"""What a kind of analysis has at hand while a worker computes it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from analytics.disclosure.entry import Disclosure, LostPeople
from analytics.disclosure.rows import Answers
from analytics.jobs import make_key
from analytics.models import Analysis
from surveys.definition.analyses.spec import Spec

Stored = dict[str, Any]


class Computation:
    def __init__(self, analysis: Analysis, spec: Spec, disclosure: Disclosure) -> None:
        self.analysis, self.survey, self.disclosure = analysis, analysis.survey, disclosure
        self.spec = spec
        self.outcomes = self.spec.find_outcomes(self.survey.get_questions())
        self.outcome = next(iter(self.outcomes.values()))
        # The p-value of each test, under a digest of what the test asks.
        self.p_values: dict[str, float] = {}
        # These fields are added to the result.
        self.notes: Stored = {}
        if yes := {key: outcome.yes for key, outcome in self.outcomes.items() if outcome.yes}:
            self.notes["counted_as_yes"] = yes

    def select_answers(self, wanted: str) -> Answers:
        """Read the outcome and `by` from the rows. A refusal names what was `wanted`."""
        answers = self.disclosure.select_answers(self.outcome, self.spec.by, wanted)
        self.note_lost(self.disclosure.list_lost(self.spec.by))
        return answers

    def note_lost(self, lost: Sequence[LostPeople]) -> None:
        self.notes["lost"] = [asdict(each) for each in lost]

    def identify(self, key: str) -> Any:
        """Say which outcome a test is about. A yes/no question is known by its key alone."""
        return [key, split] if key and (split := self.outcomes[key].split) else key

    def enter_test(self, part: Stored, name: str, *about: Any) -> None:
        """Enter the test of one part of a result into its family, if that part has a test.

        The result keeps the test's key, because an adjusted p-value would go stale. Stored families
        hold these keys, so `name` and `about` must never change. The order of `about` is ignored.
        """
        if test := part["test"]:
            subject, digests = self.identify(self.spec.question), sorted(map(make_key, about))
            test["key"] = make_key(self.analysis.sample, subject, name, digests)
            self.p_values[test["key"]] = test["p_value"]


def add_adjusted_p_values(result: Stored, adjusted: Mapping[str, float]) -> Stored:
    """Replace the key of each test with its adjusted p-value of this moment.

    A test is in the result itself, or in the items of one of its lists.
    """

    def adjust(part: Any) -> Any:
        if not (isinstance(part, dict) and (test := part.get("test"))):
            return part
        figures = {name: value for name, value in test.items() if name != "key"}
        return part | {"test": figures | {"adjusted_p_value": adjusted[test["key"]]}}

    lists = {name: list(map(adjust, own)) for name, own in result.items() if isinstance(own, list)}
    return dict(adjust(result | lists))
