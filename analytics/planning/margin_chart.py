"""The planner's chart: margin against the number of respondents, with a curve for each design."""

import math
from collections.abc import Mapping, Sequence

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from analytics.planning.planner import Forecast
from analytics.stats.planning import WIDEST_MARGIN, Asking, find_margin

_POINTS = 80
_TICKS = 4


def draw_margins(
    share: float, designs: Mapping[str, Asking], forecasts: Sequence[Forecast]
) -> SafeString:
    width = _TICKS * _round_up(max(forecast.respondents for forecast in forecasts) * 1.5 / _TICKS)
    height = _TICKS * _round_up(max(forecast.margin for forecast in forecasts) * 150 / _TICKS)
    height = min(height, 100 * WIDEST_MARGIN)
    # The points lie closer together on the left, where the curves bend.
    sizes = sorted({math.ceil(width * (step / _POINTS) ** 2) for step in range(1, _POINTS + 1)})

    def place(n: float, margin: float) -> tuple[str, str]:
        return f"{100 * n / width:.2f}", f"{100 - 100 * 100 * margin / height:.2f}"

    curves = [
        {
            "design": forecast.design,
            "mark": place(forecast.respondents, forecast.margin),
            "points": " ".join(
                ",".join(place(n, find_margin(share, n, designs[forecast.design]))) for n in sizes
            ),
        }
        for forecast in forecasts
    ]
    ticks = [
        {
            "x": 100 * tick // _TICKS,
            "y": 100 - 100 * tick // _TICKS,
            "respondents": f"{width * tick / _TICKS:,.10g}",
            "margin": f"±{height * tick / _TICKS:g}",
        }
        for tick in range(_TICKS + 1)
    ]
    return render_to_string("charts/margins.html", {"curves": curves, "ticks": ticks})


def _round_up(value: float) -> float:
    """Round up to a number that reads well on an axis."""
    unit = 10.0 ** math.floor(math.log10(value))
    return next(step * unit for step in (1, 1.5, 2, 2.5, 3, 4, 5, 10) if step * unit >= value)
