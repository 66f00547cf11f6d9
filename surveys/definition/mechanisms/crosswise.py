"""People read two questions, and say only whether their answers to them are the same."""

from fractions import Fraction
from functools import cached_property

from surveys.definition.mechanisms.base import DesignError
from surveys.definition.mechanisms.base import gettext_noop as _
from surveys.definition.mechanisms.own_method import MethodSettings, OwnMethod


class Crosswise(OwnMethod):
    """`p` is the share who would say yes to the unrelated question. A report is 1 for "the same".

    In the extended form, half 1 gets the `opposite` question, to which 1 − p would say yes.
    """

    needs = ("unrelated", "p")
    may_have = ("opposite",)
    noun = "the crosswise method"
    cover = "the unrelated question"
    procedure = (
        "People said only whether their answer was the same as their answer to “{unrelated}”, to "
        "which a share of {p} is taken to say yes."
    )
    report_names = ("“different”", "“the same”")
    forces_answers = False
    asks_sameness = swaps_answers = True
    badge = _("Private: protected by a second question")
    guide, prompt = "crosswise", "mechanisms/crosswise/prompt.html"
    protection = _(
        "You say only whether your answers to two questions are the same. That cannot prove "
        "your sensitive answer, as long as nobody knows your harmless one."
    )
    limit = _("This holds only if nobody knows your answer to the harmless question.")

    @classmethod
    def find_rates(cls, settings: MethodSettings) -> tuple[Fraction, Fraction]:
        p = settings.read_chance("p")
        if 2 * p == 1:
            raise DesignError("with p = 1/2, a crosswise answer says nothing of the true one.")
        return min(p, 1 - p), min(p, 1 - p)

    @property
    def has_halves(self) -> bool:
        return bool(self.settings.opposite)

    @property
    def full_noun(self) -> str:
        usual = super().full_noun
        return usual.replace("the", "the extended", 1) if self.has_halves else usual

    def describe_procedure(self) -> str:
        halves = (
            f" A random half had “{self.settings.opposite}” in its place, so their “the same” is "
            "counted as “different”, and the other way round."
        )
        return super().describe_procedure() + halves * self.has_halves

    @cached_property
    def is_mirrored(self) -> bool:
        """Whether more true yeses give fewer reports of "the same"."""
        return 2 * self.settings.read_chance("p") < 1

    def orient(self, code: int, half: int = 0) -> int:
        return code ^ half ^ self.is_mirrored
