"""A list experiment. People say how many statements apply, and never which."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from surveys.definition.mechanisms.base import DesignError, Floats, Mechanism
from surveys.definition.mechanisms.base import gettext_noop as _

MOST_ITEMS = 20


@dataclass(frozen=True)
class ItemList(Mechanism):
    """Everyone sees `items` harmless statements, and half 1 sees the sensitive one too.

    The count is sent as it was chosen. There is no ε, since "all" and "none" give the answer away.
    """

    items: int

    name = "list"
    kind = "list"
    takes = ("required", "items", "pictures")
    types = ("count",)
    has_halves = True
    forces_answers = has_exact_interval = False
    fewest_items: ClassVar[int] = 2
    most_items: ClassVar[int] = 6
    noun = "a list"
    chart_note = "Asked in a list: people said only how many statements apply."
    advice = (
        "In a list, people said only how many statements apply. That leaves wide ranges, so quote "
        "the range."
    )
    drawback = (
        "It needs a large sample, and a survey that gives every row. People may avoid “all” and "
        "“none”, or count the other statements differently beside the sensitive one."
    )

    guide, prompt = "list", "mechanisms/list/prompt.html"
    badge = _("List: you say only how many")
    protection = _(
        "You say only how many statements are true for you, never which. But if you choose 0 or "
        "the highest number, that shows your answer to each of them."
    )
    limit = _(
        "A list gives no guarantee. Someone who knows your answers to all but one of its "
        "statements can work out the last."
    )

    @property
    def chances(self) -> dict[str, ArrayLike]:
        return {"items": self.items}

    @property
    def meaning(self) -> str:
        return (
            "An answer is how many statements apply. The treated had the sensitive statement in "
            "their list as well."
        )

    @property
    def full_noun(self) -> str:
        return f"a list with {self.items} other items"

    @property
    def half_meanings(self) -> list[str]:
        return [f"Saw the list {which} the sensitive statement" for which in ("without", "with")]

    def state_cover(self) -> str:
        """Say how many have no cover, if each item applies as often as a coin shows heads."""
        return (
            f"A list has no bound on what it reveals: about 1 in {2**self.items} of those who see "
            "the sensitive statement may answer “all” or “none”, which gives their answer away."
        )

    def list_flags(self, half_column: str) -> list[str]:
        return ["--treated", half_column, "--items", str(self.items)]

    def explain_column(self, choices: int) -> str:
        return "List: how many apply, with these"

    def explain_reports(self, choices: Sequence[str]) -> list[str]:
        return [f"Said that {count} of the statements apply" for count in range(self.items + 2)]

    def describe_for_registration(self, choices: int) -> dict[str, Any]:
        test = "The difference in mean counts, with a t interval and a design-effect test."
        return {"method": self.name, "chance_of_each_half": 0.5, "epsilon": None, "inference": test}

    def find_false_rates(self) -> tuple[Floats, Floats]:
        raise DesignError("A list's answers are counts. Use estimate_list or fit_list_regression.")


@dataclass(frozen=True)
class ListDesign(ItemList):
    """A list in a data file. The column `treated` says who had the long list."""

    treated: str

    def __post_init__(self) -> None:
        self.check_items(self.items)

    @staticmethod
    def check_items(items: int) -> None:
        if items not in range(1, MOST_ITEMS + 1):
            raise DesignError(
                f"A list has 1 to {MOST_ITEMS} items besides the sensitive one, not {items}."
            )

    @property
    def chances(self) -> dict[str, ArrayLike]:
        return {"items": self.items, "treated": self.treated}

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"columns": self.columns}
