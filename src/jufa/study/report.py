"""What a study found, as CSV, JSON and a page of HTML that needs no other file."""

import json
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from importlib.util import find_spec
from typing import Any, NamedTuple

from jufa.files import FilePath, atomic_write, make_folder
from jufa.study.plots import Plot
from jufa.study.table import Row, column_names, write_csv

NO_PLOTS = 'the plots need Matplotlib; run pip install ".[plots]" and repeat the command'
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 78em; margin: 2em auto; padding: 0 1em }}
div {{ overflow-x: auto }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums }}
th, td {{ padding: .2em .7em; border-bottom: 1px solid #ddd; text-align: left }}
.number {{ text-align: right }}
img {{ max-width: 100% }}
</style>
<h1>{title}</h1>
{body}
</html>
"""


class Finding(NamedTuple):
    claim: str
    held: bool | None
    """None if these runs cannot judge it."""
    evidence: str

    @property
    def verdict(self) -> str:
        return {True: "held", False: "did not hold", None: "not tested"}[self.held]


@dataclass(frozen=True)
class Report:
    title: str
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    """Paragraphs on the data and the method."""
    findings: Sequence[Finding] = ()
    plots: Sequence[Plot] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "notes": list(self.notes),
            "rows": list(self.rows),
            "findings": [finding._asdict() for finding in self.findings],
        }

    def to_html(self) -> str:
        parts = [f"<p>{escape(note)}</p>" for note in self.notes]
        if self.findings:
            verdicts = [
                {"claim": f.claim, "verdict": f.verdict, "evidence": f.evidence}
                for f in self.findings
            ]
            parts += ["<h2>Findings</h2>", _table(verdicts)]
        parts += ["<h2>Results</h2>", _table(self.rows)]
        if self.plots:
            parts.append("<h2>Plots</h2>")
            parts += map(self._image, self.plots) if can_plot() else [f"<p>{escape(NO_PLOTS)}</p>"]
        return _PAGE.format(title=escape(self.title), body="\n".join(parts))

    def write(self, folder: FilePath) -> None:
        """Write results.csv, results.json and report.html."""
        folder = make_folder(folder)
        with atomic_write(folder / "results.csv") as file:
            write_csv(self.rows, file)
        with atomic_write(folder / "results.json") as file:
            json.dump(self.to_dict(), file, ensure_ascii=False, indent=2)
        with atomic_write(folder / "report.html") as file:
            file.write(self.to_html())

    def _image(self, plot: Plot) -> str:
        data = b64encode(plot.svg(self.rows)).decode()
        return f'<img alt="{escape(plot.title)}" src="data:image/svg+xml;base64,{data}">'


def can_plot() -> bool:
    return find_spec("matplotlib") is not None


def _table(rows: Sequence[Row]) -> str:
    names = column_names(rows)
    numeric = [any(type(row.get(name)) in (int, float) for row in rows) for name in names]

    def line(tag: str, values: Iterable[Any]) -> str:
        cells = (
            f"<{tag}{' class=number' * right}>{escape(_text(value))}</{tag}>"
            for value, right in zip(values, numeric, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    lines = [line("th", names), *(line("td", map(row.get, names)) for row in rows)]
    return "\n".join(["<div><table>", *lines, "</table></div>"])


def _text(value: Any) -> str:
    if type(value) in (int, float):
        return format(value, ",.2f" if isinstance(value, float) else ",")
    return "" if value is None else str(value)
