"""Model files, and the components and card that they hold."""

from jufa.model_file import read_state, write_state
from jufa.models.algorithms import TASKS, find_algorithm
from jufa.models.model import Model

__all__ = ["TASKS", "Model", "find_algorithm", "read_state", "write_state"]
