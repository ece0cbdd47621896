"""Draw a study's plots as SVG."""

import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jufa.study.table import INTERVAL, Row, grouped

_MARKERS = "osD^vP"
# Text stays text, so the reader's browser supplies the Chinese fonts and `$` is not mathematics.
_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "jufa", "text.parse_math": False}


@dataclass(frozen=True)
class Plot:
    """Column `y` against column `x`, which may hold numbers or names, with any intervals."""

    title: str
    x: str
    y: str
    series: Sequence[str] = ()
    """The columns whose values tell one series from another."""
    lines: bool = False
    log_x: bool = False
    rows: Sequence[Row] | None = None
    """What to draw, if not the report's own table."""
    names: str | None = None
    """A column to write beside each point."""

    def svg(self, table: Sequence[Row]) -> bytes:
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        with rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure = Figure(figsize=(6.4, 4.2), layout="constrained")
            self._draw(figure.subplots(), table if self.rows is None else self.rows)
            figure.savefig(image := io.BytesIO(), format="svg", metadata={"Date": None})
        return image.getvalue()

    def _draw(self, axes: Any, rows: Sequence[Row]) -> None:
        rows = [row for row in rows if None not in (row.get(self.x), row.get(self.y))]
        series = grouped(rows, self.series)
        handles = [
            axes.errorbar(
                [row[self.x] for row in points],
                [row[self.y] for row in points],
                [row.get(self.y + INTERVAL) or 0 for row in points],
                marker=_MARKERS[number % len(_MARKERS)],
                linestyle="-" if self.lines else "none",
            )
            for number, points in enumerate(series.values())
        ]
        for row in rows if self.names else ():
            point = row[self.x], row[self.y]
            axes.annotate(
                row[str(self.names)], point, (4, 4), textcoords="offset points", fontsize=8
            )
        axes.set(title=self.title, xlabel=self.x, ylabel=self.y)
        axes.grid(alpha=0.3)
        if self.log_x:
            axes.set_xscale("log")
            if not self.names:  # Named points lie anywhere, and their ticks would collide.
                axes.set_xticks(sorted({row[self.x] for row in rows}))
            axes.xaxis.set_major_formatter("{x:,.10g}")
            axes.minorticks_off()
        if any(isinstance(row[self.x], str) for row in rows):
            axes.figure.autofmt_xdate()  # slants long labels
        if self.series and series:
            labels = [", ".join(map(str, key)) for key in series]
            axes.legend(handles, labels, title=", ".join(self.series))
