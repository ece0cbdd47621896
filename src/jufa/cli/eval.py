"""`jufa eval`"""

from enum import StrEnum
from typing import Annotated, Any

from typer import Argument, Option

from jufa.cli.display import print_json, print_rows, print_table
from jufa.cli.options import Encoding, InputFormat, Json, ModelPath, UserWords, load_pipeline
from jufa.errors import UsageError
from jufa.formats import read_sentences


class Given(StrEnum):
    text = "text"
    words = "words"
    tags = "tags"


def _words_in(path: str, encoding: str | None) -> set[str]:
    """The words of a corpus in any format; a plain list reads as sentences of one word."""
    return {word for sentence in read_sentences(path, None, encoding) for word in sentence.words}


def score(
    gold: Annotated[str, Argument(metavar="GOLD", help="The right analyses.")],
    predicted: Annotated[
        str | None, Argument(metavar="[PREDICTED]", help="A system's analyses of the same text.")
    ] = None,
    model: ModelPath = None,
    given: Annotated[
        Given | None, Option(help="What the model is given; by default the least it needs.")
    ] = None,
    punctuation: Annotated[bool, Option(help="Whether punctuation counts.")] = True,
    vocabulary: Annotated[
        str | None,
        Option(metavar="FILE", help="The training corpus or its words, for OOV and IV recall."),
    ] = None,
    breakdown: Annotated[
        bool, Option("--breakdown", help="Add scores by relation and length, and error sources.")
    ] = False,
    against: Annotated[
        str | None,
        Option(metavar="OTHER", help="Test the difference from another file or, with -m, model."),
    ] = None,
    user_words: UserWords = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Score a file of predictions, or a model, against a gold file."""
    from jufa import evaluate
    from jufa.pipeline.scoring import natural_level, predict

    if (predicted is None) == (model is None):
        raise UsageError(
            "give either a PREDICTED file or -m MODEL (-m default for the built-in one)"
        )
    if predicted is not None and (given or user_words):
        raise UsageError("--given and --user-words apply to a model; leave them out, or use -m")
    expected = list(read_sentences(gold, input_format, encoding))
    nlp = None if model is None else load_pipeline(model, user_words)
    level: Any = nlp and (given.value if given else natural_level(nlp))

    def compared(system: Any, level: Any = level) -> evaluate.Comparison:
        if nlp is None:
            found = read_sentences(system, input_format, encoding)
        else:
            found = predict(system, expected, level)
        return evaluate.Comparison(expected, found, punctuation=punctuation)

    comparison = compared(nlp or predicted)
    known = None if vocabulary is None else _words_in(vocabulary, encoding)
    scores = evaluate.score(comparison, known).to_dict()
    tables: dict[str, Any] = evaluate.breakdown(comparison) if breakdown else {}
    if against is not None:
        other = compared(against if nlp is None else load_pipeline(against, user_words))
        differences = evaluate.paired_bootstrap(comparison, other)
        tables["against"] = {name: found.to_dict() for name, found in differences.items()}
    sources = None
    if breakdown and scores.get("uas") and level == "text":
        sources = evaluate.ablate_errors(comparison, compared(nlp, "words"), compared(nlp, "tags"))
    elif breakdown and scores.get("uas"):
        sources = evaluate.attribute_errors(comparison)
    if json:
        print_json(scores | tables | ({"error_sources": sources.to_dict()} if sources else {}))
        return
    print_table(["measure", "%"], scores.items())
    for name, table in tables.items():
        print()
        print_rows(name.replace("_", " "), table)
    if sources:
        print()
        print_table(["parse errors from", "%"], sources.to_dict().items())
