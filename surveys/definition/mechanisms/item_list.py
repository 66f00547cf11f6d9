"""A list experiment. People say how many statements apply, and never which."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from surveys.definition.mechanisms.base import DesignError, Floats, Mechanism
from surveys.definition.mechanisms.base import gettext_noop as _
from surveys.definition.mechanisms.forced import Design

MOST_ITEMS = 20


class ItemList(Design):
    """Half 1 has the sensitive statement in its list. The count is sent as it was chosen.

    There is no ε, because "all" and "none" give the answer away.
    """

    kind = "list"
    types = ("count",)
    noun = "a list"
    badge = _("List: you say only how many")
    guide, prompt = "list", "mechanisms/list/prompt.html"
    protection = _(
        "You say only how many statements are true for you, never which. But if you choose 0 or "
        "the highest number, that shows your answer to each of them."
    )
    limit = _(
        "A list gives no guarantee. Someone who knows your answers to all but one of its "
        "statements can work out the last."
    )
    fewest_items, most_items = 2, 6

    @property
    def has_halves(self) -> bool:
        return True


ITEM_LIST = ItemList(0, 0, "list")


@dataclass(frozen=True)
class ListDesign(Mechanism):
    """A list in a data file, which may come from another study.

    The short list has `items` statements. The column `treated` says who had the long one.
    """

    items: int
    treated: str
    name = "list"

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

    @property
    def meaning(self) -> str:
        return (
            "An answer is how many statements apply. The treated had the sensitive statement in "
            "their list as well."
        )

    @property
    def forces_answers(self) -> bool:
        return False

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"columns": self.columns}

    def find_false_rates(self) -> tuple[Floats, Floats]:
        raise DesignError("A list's answers are counts. Use estimate_list or fit_list_regression.")
