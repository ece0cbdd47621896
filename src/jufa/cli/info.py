"""`jufa info`"""

from jufa.cli.display import print_json
from jufa.cli.options import ModelPath
from jufa.models import Model


def info(model: ModelPath = None) -> None:
    """Show a model's components and its card, in JSON."""
    loaded = Model.load(model)
    components = [
        {"task": p.task, "algorithm": p.algorithm, "fills": p.fills} for p in loaded.parts
    ]
    print_json({"components": components, **loaded.card})
