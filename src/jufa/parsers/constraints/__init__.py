"""Parsing as constraint satisfaction (Maruyama 1990), with weights (Schröder 2002)."""

from jufa.parsers.constraints.induction import induce
from jufa.parsers.constraints.rules import Rules
from jufa.parsers.constraints.solver import Analysis, Outcome, Violation, solve, tally, violations

__all__ = ["Analysis", "Outcome", "Rules", "Violation", "induce", "solve", "tally", "violations"]
