"""People read two questions, and say only whether their answers to them are the same."""

from typing import ClassVar

from surveys.definition.mechanisms.base import gettext_noop as _
from surveys.definition.mechanisms.own_method import (
    OPPOSITE,
    UNRELATED,
    Birthday,
    ChanceSetting,
    GivenChance,
    OwnMethod,
    RateModel,
    TextSetting,
)

_FIRST_DAYS = 7


class Crosswise(OwnMethod):
    name = "crosswise"
    model = RateModel(
        'Yes means "both or neither": the same answer to the sensitive question and to an '
        "unrelated one, to which a share p would say yes.",
        about_p="the unrelated question's share (yes is 'both or neither')",
        optional=("opposite",),
        false_rates=lambda p, opposite=0: (1 - abs(opposite - p),) * 2,
        useless="With p = 1/2, a crosswise answer says nothing of the true one.",
    )
    takes_texts: ClassVar[tuple[TextSetting, ...]] = (UNRELATED,)
    takes_chances = (
        ChanceSetting(
            "p",
            label="Chance of a yes to the unrelated question",
            about="The share of yes to crosswise's unrelated question.",
            planner_label="Crosswise: unrelated yeses",
            usual="1/4",
        ),
    )
    asks_sameness = swaps_answers = True

    title, noun, cover = "Crosswise", "the crosswise method", "the unrelated question"
    report_names = ("“different”", "“the same”")
    explanation = (
        "People read your question and an unrelated one, and say only whether their two answers "
        "are the same. Those who answer at random pull the result towards 50%."
    )
    procedure = (
        "People said only whether their answer was the same as their answer to “{unrelated}”, to "
        "which a share of {p} is taken to say yes."
    )
    proviso = "It holds only if nobody knows the person's unrelated answer."
    drawback = (
        "People who answer at random pull the result towards 50%, which gives false positives. "
        "If 1 in 10 do, {misreading}."
    )

    guide, prompt = "crosswise", "mechanisms/crosswise/prompt.html"
    badge = _("Private: protected by a second question")
    answers = (
        (1, _("Same"), _("Same: both yes or both no")),
        (0, _("Different"), _("Different: one yes and one no")),
    )
    protection = _(
        "You say only whether your answers to two questions are the same. That cannot prove "
        "your sensitive answer, as long as nobody knows your harmless one."
    )
    limit = _("This holds only if nobody knows your answer to the harmless question.")

    def misread(self, share: float, straying: float) -> float:
        return share + straying * (0.5 - share)

    @classmethod
    def write_stock(cls, birthday: Birthday) -> dict[str, GivenChance]:
        question = f"Is {birthday} on one of the first {_FIRST_DAYS} days of its month?"
        return {
            "unrelated": f"{question} {birthday.fallback}",
            "p": round(birthday.find_chance_by(_FIRST_DAYS), 4),
        }


class ExtendedCrosswise(Crosswise):
    """Half 1 gets the opposite question, to which a share of 1 − p would say yes."""

    takes_texts = (UNRELATED, OPPOSITE)
    title, other_names = "Extended crosswise", ("extended",)
    explanation = (
        f"{Crosswise.explanation} A random half gets the opposite of the unrelated question, "
        "which tests whether the two halves agree."
    )
    procedure = Crosswise.procedure + (
        " A random half had “{opposite}” in its place, so their “the same” is counted as "
        "“different”, and the other way round."
    )
    arrival = ", once the answers of those with the opposite question are swapped"
    drawback = (
        "The same as for crosswise. Its two halves test whether people favour one of the two "
        "answers, but that test cannot detect random answers."
    )

    @classmethod
    def write_stock(cls, birthday: Birthday) -> dict[str, GivenChance]:
        opposite = f"Is {birthday} after the {_FIRST_DAYS}th of its month? {birthday.fallback}"
        return super().write_stock(birthday) | {"opposite": opposite}
