"""A private rule leads people to one of two questions, and they answer that one truly."""

from surveys.definition.mechanisms.base import gettext_noop as _
from surveys.definition.mechanisms.own_method import (
    RULE,
    UNRELATED,
    Birthday,
    ChanceSetting,
    GivenChance,
    OwnMethod,
    RateModel,
)

# An even number, so that exactly half of the days up to it are odd.
_LAST_EARLY_DAY = 10


class Unrelated(OwnMethod):
    name = "unrelated"
    model = RateModel(
        "With chance p the sensitive question was asked, and otherwise an unrelated one. Yes means "
        "yes to whichever was asked.",
        about_p="the chance of being asked the sensitive question",
        chances=("p", "unrelated_share"),
        false_rates=lambda p, share: ((1 - p) * share, (1 - p) * (1 - share)),
        useless="With p = 0, nobody is asked the sensitive question.",
        has_safe_no=True,
    )
    takes_texts = (RULE, UNRELATED)
    takes_chances = (
        ChanceSetting(
            "p",
            label="Chance of being led to yours",
            about="The chance that the rule leads to the sensitive question.",
            planner_label="Unrelated: sensitive one asked",
            usual="2/3",
        ),
        ChanceSetting(
            "share",
            label="Chance that the others say yes",
            about="The share of yes to the unrelated question.",
            planner_label="Unrelated: its yeses",
            usual="1/2",
        ),
    )

    title, noun, cover = "An unrelated question", "an unrelated question", "the unrelated question"
    other_names = ("unrelated question",)
    explanation = (
        "A question that people answer only in their heads leads them to your question or to an "
        "unrelated one. They send only the answer."
    )
    procedure = (
        "People first asked themselves “{rule}” A yes, with chance {p}, led to this question. A no "
        "led to “{unrelated}”, to which a share of {share} is taken to say yes. Only the last "
        "answer was sent."
    )
    proviso = "It holds only if nobody knows the person's unrelated answers."
    drawback = (
        "A no always looks safe, so some say no whichever question they get, and nothing shows "
        "it. If 1 in 10 do, {misreading}."
    )

    guide, prompt = "unrelated", "mechanisms/unrelated/prompt.html"
    badge = _("Private: only you know which question you answer")
    protection = _(
        "Your “yes” or “no” could be the answer to either of two questions. It proves nothing, as "
        "long as nobody knows your answers to the harmless ones."
    )
    limit = _("This holds only if nobody knows your answers to the two harmless questions.")

    def misread(self, share: float, straying: float) -> float:
        yeses = (1 - straying) * (self.forced_yes + self.truthful * share)
        return (yeses - self.forced_yes) / self.truthful

    @classmethod
    def write_stock(cls, birthday: Birthday) -> dict[str, GivenChance]:
        rule = f"Is {birthday} after the {_LAST_EARLY_DAY}th of its month?"
        return {
            "rule": f"{rule} {birthday.fallback}",
            "p": round(1 - birthday.find_chance_by(_LAST_EARLY_DAY), 4),
            "unrelated": f"Is {birthday}, or the one you used instead, on an odd-numbered day?",
            "share": "1/2",
        }
