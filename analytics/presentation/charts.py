"""Interval charts. A page and an SVG file draw the same bars, each along its own `Track`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analytics.presentation.wording import NO_DOT, is_vague


@dataclass(frozen=True)
class Bar:
    estimate: float | None
    interval: Sequence[float]
    label: str = ""
    outer: Sequence[float] | None = None  # A second, wider interval, drawn as a thin line.


@dataclass(frozen=True)
class Axis:
    """Evenly spaced ticks from `low` to `high`, and a dashed line at `mark`."""

    low: float = 0
    high: float = 1
    labels: Sequence[str] = ("0%", "25%", "50%", "75%", "100%")
    mark: float | None = None

    def locate(self, value: float) -> float:
        """Place a value between 0, at the low end, and 1."""
        return min(max((value - self.low) / (self.high - self.low), 0), 1)

    def locate_dot(self, bar: Bar) -> float | None:
        """Place a bar's dot, or return None if its interval covers most of the axis."""
        if bar.estimate is None or is_vague([self.locate(end) for end in bar.interval]):
            return None
        return self.locate(bar.estimate)


@dataclass(frozen=True)
class Track:
    """Where an axis lies across an SVG element. `y` is in pixels from the element's top."""

    left: float
    width: float
    unit: str = ""

    def draw_bar(self, bar: Bar, axis: Axis, y: int) -> str:
        dot = axis.locate_dot(bar)
        context = {
            "y": y,
            "left": self._place(0),
            "width": f"{self.width:g}{self.unit}",
            "estimate": dot is not None and self._place(dot),
            "interval": [self._place(axis.locate(end)) for end in bar.interval],
            "outer": [self._place(axis.locate(end)) for end in bar.outer or ()],
            "mark": axis.mark is not None and self._place(axis.locate(axis.mark)),
        }
        return _render("charts/bar.svg", context)

    def draw_ticks(self, axis: Axis, y: int) -> str:
        last = len(axis.labels) - 1
        ticks = [(self._place(number / last), label) for number, label in enumerate(axis.labels)]
        return _render("charts/ticks.svg", {"y": y, "ticks": ticks})

    def _place(self, fraction: float) -> str:
        return f"{self.left + fraction * self.width:.2f}{self.unit}"


SHARES = Axis()
CORRELATIONS = Axis(-1, 1, ("−1", "−0.5", "0", "0.5", "1"), mark=0)
_PAGE = Track(0, 100, "%")


def draw_intervals(bars: Sequence[Bar], description: str, axis: Axis = SHARES) -> str:
    """Draw a chart for any width. The labels are HTML, which wraps where SVG text would be cut."""
    context = {
        "description": description,
        "rows": [(bar.label, _PAGE.draw_bar(bar, axis, y=10)) for bar in bars],
        "ticks": _PAGE.draw_ticks(axis, y=1),
    }
    return _render("charts/intervals.html", context)


def draw_bare_bar(bar: Bar) -> str:
    """Draw a bar with no axis or description, to go beside text that gives its figure."""
    return _render("charts/bare_bar.html", {"bar": _PAGE.draw_bar(bar, SHARES, y=8)})


def explain_missing_dots(bars: Sequence[Bar], axis: Axis = SHARES) -> str:
    return NO_DOT if any(axis.locate_dot(bar) is None for bar in bars) else ""


def _render(template: str, context: Mapping[str, object]) -> str:
    """Render a template. Django is imported late, since `twocoin analyze` runs without it."""
    from django.template.loader import render_to_string

    return render_to_string(template, context)
