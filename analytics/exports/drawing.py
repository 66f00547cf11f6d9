"""Charts as SVG files that stand alone: with their words, a background and a fixed size.

On a page, a chart takes its width, colour and caption from the HTML around it. Office and drawing
programs give it none of those, and SVG cannot wrap text, so a file is laid out here, in pixels.
"""

from collections.abc import Sequence

from django.template.loader import render_to_string
from wcwidth import wrap

from analytics.presentation.charts import SHARES, Axis, Bar, Track
from surveys.common.spreadsheets.writing import replace_non_xml

_WIDTH = 720
_MARGIN = 32
_TRACK = Track(_MARGIN, _WIDTH - 2 * _MARGIN)
# A letter's width as a share of the font size. It suits common fonts, except in lines of capitals.
_LETTER_WIDTH = 0.58
_BOLD_LETTER_WIDTH = 0.68


class Drawing:
    """A chart that grows downwards, one panel at a time. `y` is where its next part goes."""

    def __init__(self, title: str) -> None:
        self.title, self.y = title, _MARGIN - 10
        self.lines: list[dict[str, object]] = []
        self.shapes: list[str] = []
        self._write(title, 18, bold=True)

    def add_panel(
        self,
        title: str,
        sentences: Sequence[str] = (),
        bars: Sequence[Bar] = (),
        axis: Axis = SHARES,
        notes: Sequence[str] = (),
    ) -> None:
        self.y += 18
        self._write(title, 14, bold=True)
        for sentence in sentences:
            self._write(sentence, 13)
        for bar in bars:
            self.y += 4
            self._write(bar.label, 13)
            self.shapes.append(_TRACK.draw_bar(bar, axis, self.y + 15))
            self.y += 23
        if bars:
            self.shapes.append(_TRACK.draw_ticks(axis, self.y + 3))
            self.y += 26
        for note in notes:
            self._write(note, 12, muted=True)

    def finish(self, *notes: str) -> bytes:
        """Add the footnotes, and return the file."""
        self.y += 12
        for note in notes:
            self._write(note, 11, muted=True)
        context = {"drawing": self, "width": _WIDTH, "height": self.y + _MARGIN, "left": _MARGIN}
        return replace_non_xml(render_to_string("exports/figure.svg", context)).encode()

    def _write(self, text: str, size: int, bold: bool = False, muted: bool = False) -> None:
        letter = size * (_BOLD_LETTER_WIDTH if bold else _LETTER_WIDTH)
        for line in wrap(text.strip(), int(_TRACK.width / letter)):
            self.y += round(1.4 * size)
            self.lines.append(
                {"y": self.y, "text": line, "size": size, "bold": bold, "muted": muted}
            )
