"""The mechanisms that hide nothing: the answer is sent as it was chosen, or drawn."""

from surveys.definition.mechanisms.base import gettext_noop as _
from surveys.definition.mechanisms.forced import Design

# The most choices of any question. A stored answer is one byte, and two of its codes are reserved.
MAX_GROUPS = 250


class Direct(Design):
    kind = "direct"
    hides_answer = False
    takes = ("not_applicable", "pictures")
    types = ()  # It can carry every type.
    most_choices = 50
    noun = "a direct question"
    chart_note = "Asked directly."
    drawback = "People may lie. If 1 in 10 of those who should say yes do not, {misreading}."
    badge = _("Direct: sent as you answer it")

    def state_cover(self) -> str:
        return "None."

    def misread(self, share: float, straying: float) -> float:
        return (1 - straying) * share

    def explain_column(self, choices: int) -> str:
        return "Direct: sent as chosen"

    def state(self, epsilon: float | None) -> str:
        return "direct, with no randomization. Yes means that the person said yes."


class Background(Design):
    """A background answer puts people into groups, and has no results of its own."""

    kind = "background"
    hides_answer, forms_groups = False, True
    takes = ("within", "pictures")
    types = ("choice",)
    most_choices = MAX_GROUPS
    noun = "a background question"
    badge = _("Background: sent as you choose it")


class Drawn(Design):
    """A random question. Nobody sees it, and the browser draws its answer."""

    kind = "random"
    hides_answer, forms_groups = False, True
    takes = ("required", "weights")
    types = ("choice",)
    most_choices = Direct.most_choices
    noun = "a random question"


DIRECT = Direct(0, 0, "direct")
BACKGROUND = Background(0, 0, "background")
DRAWN = Drawn(0, 0, "random")
