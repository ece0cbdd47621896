"""Studies: grids of training runs that survive a kill, and their tables and reports."""

from jufa.study.advice import Advice, advise
from jufa.study.bench import Bench
from jufa.study.domains import study_domains
from jufa.study.plots import Plot
from jufa.study.quality import study_quality
from jufa.study.report import Finding, Report
from jufa.study.runner import Study, fingerprint
from jufa.study.scale import study_scale
from jufa.study.table import Row, grid, summarise

__all__ = [
    "Advice",
    "Bench",
    "Finding",
    "Plot",
    "Report",
    "Row",
    "Study",
    "advise",
    "fingerprint",
    "grid",
    "study_domains",
    "study_quality",
    "study_scale",
    "summarise",
]
