"""The one shape in which every kind of import hands over what it has read."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Self

from django.core.exceptions import ValidationError

from surveys.authoring.scales import settle_doubts
from surveys.common.quoting import quote

# The kind of a question that lists choices and does not say whether it gets coins.
UNDECIDED = "undecided"


@dataclass(frozen=True)
class Source:
    """What a text or a file holds, before it is checked against the rules for a survey."""

    # Each question is keyed by the place where it stands, such as "Row 4".
    questions: dict[str, dict[str, Any]]
    # Only a JSON definition and an XLSForm have a title and the survey's other fields.
    fields: dict[str, Any] = field(default_factory=dict)
    # The preview shows these notes about what was left out.
    notes: list[str] = field(default_factory=list)
    # What an XLSForm's rows lose or gain on the way, row by row.
    changes: list[str] = field(default_factory=list)
    # An XLSForm's translations. Unlike a survey's, they key each question's `choices` by label.
    translations: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def undecided(self) -> dict[str, dict[str, Any]]:
        return {
            place: item for place, item in self.questions.items() if item.get("kind") == UNDECIDED
        }

    def decide(self, kinds: Mapping[str, str]) -> Self:
        """Give each undecided question the kind that `kinds` has under its place, if any."""
        decided = {
            place: item | {"kind": kinds[place]}
            for place, item in self.undecided.items()
            if kinds.get(place)
        }
        return replace(self, questions=self.questions | decided)

    def settle_doubts(self, answers: Mapping[str, Any]) -> Self:
        settled = {place: settle_doubts(item, answers) for place, item in self.questions.items()}
        return replace(self, questions=settled)

    def list_translations(self) -> dict[str, dict[str, Any]]:
        """Put the translated choices in order, now that no doubt can take one off its scale."""
        items = {item.get("key"): item for item in self.questions.values()}
        listed = deepcopy(self.translations)
        for translation in listed.values():
            for key, texts in translation.get("questions", {}).items():
                if labels := texts.get("choices"):
                    texts["choices"] = [labels.get(label, "") for label in items[key]["choices"]]
                    texts["not_applicable"] = labels.get(items[key].get("not_applicable"), "")
        return listed

    def check_decided(self) -> None:
        faults = [
            f"{place}: {quote(item['text'])} lists choices, so name its kind: “private” for coins, "
            "or “background” or “direct” to have true answers sent. Put it in a column named "
            "“kind”, or in a pasted list after the question, as in [private]."
            for place, item in self.undecided.items()
        ]
        if faults:
            raise ValidationError(faults)
