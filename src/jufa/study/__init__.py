"""Studies: grids of training runs that survive a kill, and their tables and reports."""

from jufa.study.plots import Plot
from jufa.study.report import Finding, Report
from jufa.study.runner import Study, fingerprint
from jufa.study.table import Row, grid, summarise

__all__ = ["Finding", "Plot", "Report", "Row", "Study", "fingerprint", "grid", "summarise"]
