import math

from django import template

from analytics.presentation.wording import (
    ESTIMATED_SHARE,
    PLAIN_PERCENT,
    format_chance,
    format_percent,
    format_points,
    format_range,
    is_vague,
)
from surveys.definition.mechanisms.base import format_odds

register = template.Library()
register.filter("percent", format_percent)
register.filter("percent_range", format_range)
register.filter("fine_guess", lambda share, interval: ESTIMATED_SHARE.format_guess(share, interval))
register.filter(
    "plain_percent", lambda share, interval: PLAIN_PERCENT.format_guess(share, interval)
)
register.filter("vague", is_vague)
register.filter("points", format_points)
register.filter("chance", format_chance)
register.filter("one_line", lambda text: " ".join(text.split()))
register.filter("typed_percent", lambda share: f"{100 * share:g}%")
register.filter("odds", lambda epsilon: f"{format_odds(math.exp(epsilon))} to 1")
