"""A private rule leads people to one of two questions, and they answer that one truly."""

from fractions import Fraction

from surveys.definition.mechanisms.base import gettext_noop as _
from surveys.definition.mechanisms.own_method import MethodSettings, OwnMethod


class Unrelated(OwnMethod):
    """A yes to the `rule`, with chance `p`, leads to the sensitive question.

    A no leads to the `unrelated` one, to which a known `share` would say yes.
    """

    needs = ("rule", "p", "unrelated", "share")
    noun = "an unrelated question"
    cover = "the unrelated question"
    procedure = (
        "People first asked themselves “{rule}” A yes, with chance {p}, led to this question. A no "
        "led to “{unrelated}”, to which a share of {share} is taken to say yes. Only the last "
        "answer was sent."
    )
    forces_answers = False
    badge = _("Private: only you know which question you answer")
    guide, prompt = "unrelated", "mechanisms/unrelated/prompt.html"
    protection = _(
        "Your “yes” or “no” could be the answer to either of two questions. It proves nothing, as "
        "long as nobody knows your answers to the harmless ones."
    )
    limit = _("This holds only if nobody knows your answers to the two harmless questions.")

    @classmethod
    def find_rates(cls, settings: MethodSettings) -> tuple[Fraction, Fraction]:
        p, share = settings.read_chance("p"), settings.read_chance("share")
        return (1 - p) * share, (1 - p) * (1 - share)
