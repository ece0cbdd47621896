"""`jufa explain`"""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from jufa.cli.display import print_json
from jufa.cli.options import Json, ModelPath, UserWords, load_pipeline
from jufa.files import atomic_write
from jufa.formats.spaced import join_words

if TYPE_CHECKING:
    from jufa.segmenters.explanation import Decision


def explain(
    text: Annotated[str, Argument(metavar="TEXT", help="A sentence or two.")],
    model: ModelPath = None,
    user_words: UserWords = None,
    top: Annotated[int, Option(min=1, help="Features shown for each place; JSON has all.")] = 4,
    json: Json = False,
) -> None:
    """Show the features, text rules or dictionary entries behind each cut and each join."""
    nlp = load_pipeline(model, user_words)
    decisions, words = nlp.explain(text), nlp.cut(text)
    if json:
        print_json({"words": words, "decisions": list(map(asdict, decisions))})
        return
    with atomic_write(None) as out:
        out.write(join_words(words) + "\n\n")
        out.writelines(_line(decision, top) for decision in decisions)


def _line(decision: "Decision", top: int) -> str:
    strongest = list(decision.features.items())[:top]
    why = decision.detail or "  ".join(f"{name} {weight:+.1f}" for name, weight in strongest)
    kind = "cut " if decision.cut else "join"
    return f"{decision.around}\t{kind} {decision.probability:.2f}  {decision.cause}: {why}\n"
