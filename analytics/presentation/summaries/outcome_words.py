"""How a summary speaks of its question: what counts as yes, and whether there were coins."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from analytics.presentation.wording import describe_share, format_percent, format_range

_VERBS = {
    "yes_no": ("say", "said", "saying"),
    "count": ("say", "said", "saying"),
    "number": ("answer", "answered", "answering"),
    "multiple": ("tick", "ticked", "ticking"),
}
_CHOOSE = ("choose", "chose", "choosing")


@dataclass(frozen=True)
class OutcomeWords:
    """With `coins`, a share is of true answers that nobody saw. Without, it is a plain count.

    `chosen` names the answers that count as yes. It is empty for a yes/no question. `report`
    names the report that is counted.
    """

    text: str
    coins: bool
    type: str = "yes_no"
    chosen: str = ""
    report: str = "yes"

    @property
    def do(self) -> str:
        return self._conjugate(0)

    @property
    def did(self) -> str:
        return self._conjugate(1)

    @property
    def doing(self) -> str:
        return self._conjugate(2)

    def _conjugate(self, form: int) -> str:
        usual = "that the statement applies" if self.of_list else "yes"
        return f"{_VERBS.get(self.type, _CHOOSE)[form]} {self.chosen or usual}"

    @property
    def of_list(self) -> bool:
        return self.type == "count"

    @property
    def test(self) -> str:
        """The name of the test that compares two of its shares."""
        return "test by Welch’s method" if self.of_list else "likelihood-ratio test"

    @property
    def share(self) -> str:
        """The share's name in a heading."""
        return "estimated share" if self.coins else "share"

    @property
    def whose_share(self) -> str:
        """The share's name in a sentence."""
        share = "true share" if self.coins else "share"
        return f"{share} {self.doing}" if self.chosen else share

    @property
    def answer(self) -> str:
        if self.chosen:
            return self.doing
        return "the true answer" if self.coins else "the answer"

    def state_share(self, estimate: float, interval: Sequence[float]) -> str:
        if self.coins:
            return describe_share(interval, self.do)
        return f"{format_percent(estimate, 0)} {self.did} (95% interval: {format_range(interval)})."


def state_yeses(words: Iterable[OutcomeWords]) -> list[str]:
    """Say which answers counted as yes, once for all the questions that share them."""
    texts: dict[str, list[str]] = {}
    for each in words:
        if each.chosen:
            texts.setdefault(each.doing, []).append(f"“{each.text}”")
    return [
        f"For {', '.join(names)}, {doing} counts as yes, and any other answer as no."
        for doing, names in texts.items()
    ]
