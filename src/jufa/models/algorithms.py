"""Every trainable algorithm, by task and name. A class is imported only when it is wanted."""

from pkgutil import resolve_name

from jufa import joint, neural, parsers, segmenters, taggers
from jufa.component import Component
from jufa.errors import UsageError

TASKS: dict[str, dict[str, str]] = {
    "segmenter": segmenters.ALGORITHMS,
    "tagger": taggers.ALGORITHMS,
    "parser": parsers.ALGORITHMS,
    # Each of these fills the columns of several tasks at once.
    "pipeline": neural.ALGORITHMS | joint.ALGORITHMS,
}


def find_algorithm(task: str, name: str | None = None) -> type[Component]:
    """Without a name, the task's default."""
    if task not in TASKS:
        raise UsageError(f"unknown task {task!r}; choose from {', '.join(TASKS)}")
    names = TASKS[task]
    if name is not None and name not in names:
        raise UsageError(f"no {task} algorithm is called {name!r}; choose from {', '.join(names)}")
    return resolve_name(names[name or next(iter(names))])
