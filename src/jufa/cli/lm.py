"""`jufa lm`: making and using n-gram models."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

from typer import Argument, Option, Typer

from jufa.cli import lm_channel
from jufa.cli.display import note, noting_warnings, print_json, print_table
from jufa.cli.options import (
    Encoding,
    Inputs,
    Json,
    Output,
    TextOrCorpusFormat,
    UserWords,
    load_pipeline,
)
from jufa.errors import DataError, Place, UsageError
from jufa.files import atomic_write, display_name, refuse_overwriting

if TYPE_CHECKING:
    from jufa.lm import LanguageModel

app = Typer(no_args_is_help=True, help="N-gram language models, pinyin and rescoring.")
Number = TypeVar("Number", int, float)
SCORE_RECORD = '{"log10": %.6f, "tokens": %d, "oov": %d, "perplexity": %.6f}\n'

Model = Annotated[
    str, Option("--model", "-m", metavar="MODEL", help="A language model, or an ARPA file.")
]
NewModel = Annotated[
    str,
    Option("--output", "-o", metavar="MODEL", help="ARPA if it ends in .arpa or .arpa.gz."),
]
Segmenter = Annotated[
    str | None, Option(metavar="MODEL", help="The model that cuts raw text, if not the default.")
]


@app.command()
def train(
    output: NewModel,
    files: Inputs = None,
    order: Annotated[int, Option(help="1 to 6.")] = 3,
    unit: Annotated[str, Option(metavar="NAME", help="words or characters.")] = "words",
    smoothing: Annotated[
        str, Option(metavar="NAME", help="kneser-ney, witten-bell, add-k or maximum-likelihood.")
    ] = "kneser-ney",
    k: Annotated[float | None, Option("--k", "-k", help="What add-k adds; 1 by default.")] = None,
    prune: Annotated[
        str | None,
        Option(metavar="N,N,...", help="For each order, drop n-grams seen at most this often."),
    ] = None,
    pinyin: Annotated[bool, Option("--pinyin", help="Make a model for jufa lm pinyin.")] = False,
    segmenter: Segmenter = None,
    user_words: UserWords = None,
    input_format: TextOrCorpusFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Estimate a model from raw or segmented text, with a sentence on each line.

    It takes at most 32 + 36 x ORDER MB of memory for each million tokens.
    """
    from jufa import lm
    from jufa.lm.training import bytes_per_token

    refuse_overwriting([*(files or ()), segmenter, *(user_words or ())], output)
    _refuse_sharing_stdout(output, json)
    if pinyin and unit != "words":
        raise UsageError("a pinyin model has both words and characters; leave out --unit")
    text = _sentences(files, unit, segmenter, user_words, input_format, encoding)
    options: dict[str, Any] = {"smoothing": smoothing, "k": k, "prune": _numbers(prune, int)}
    with noting_warnings():
        if pinyin:
            converter = lm.PinyinModel.train(text, order, **options)
            converter.save(output)
            model = converter.words
        else:
            model = lm.train(text, order, unit=cast(Any, unit), **options)
            model.save(output)
    each = bytes_per_token(order)
    note(
        f"{model.card['tokens']:,} tokens gave {sum(model.sizes):,} n-grams; order {order} takes "
        f"at most {each} MB of memory for each million tokens"
    )
    if json:
        print_json(_about(model) | {"megabytes_per_million_tokens": each})


@app.command()
def interpolate(
    models: Annotated[list[str], Argument(metavar="MODEL...", help="Two or more.")],
    output: NewModel,
    dev: Annotated[
        str | None, Option(metavar="FILE", help="Text of the domain, to fit the weights on.")
    ] = None,
    weights: Annotated[
        str | None, Option(metavar="W,W,...", help="The weights, in place of --dev.")
    ] = None,
    segmenter: Segmenter = None,
    user_words: UserWords = None,
    input_format: TextOrCorpusFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Mix models, such as a general one and a domain's, into one."""
    from jufa import lm

    refuse_overwriting([*models, dev, segmenter, *(user_words or ())], output)
    _refuse_sharing_stdout(output, json)
    parts = [lm.load(path) for path in models]
    text = None
    if dev is not None:
        text = _sentences([dev], parts[0].unit, segmenter, user_words, input_format, encoding)
    mixed = lm.interpolate(parts, dev=text, weights=_numbers(weights, float) or None)
    mixed.save(output)
    if json:
        print_json({"models": models, "weights": mixed.card["weights"]})
    elif output != "-":
        shown = (f"{weight:.4f}" for weight in mixed.card["weights"])
        print_table(["model", "weight"], zip(models, shown, strict=True))


@app.command()
def convert(
    model: Annotated[str, Argument(metavar="MODEL")], output: NewModel, encoding: Encoding = None
) -> None:
    """Turn an ARPA file into a model file, which loads far faster, or back."""
    from jufa import lm

    refuse_overwriting([model], output)
    lm.load(model, encoding).save(output)


@app.command()
def info(model: lm_channel.ShippedOrModel = None) -> None:
    """Show a model's sizes and its card, in JSON."""
    from jufa.lm.pinyin.model import PinyinModel, load_either

    if isinstance(found := load_either(model), PinyinModel):
        parts = {"words": _about(found.words), "characters": _about(found.characters)}
        print_json(found.card | parts)
    else:
        print_json(_about(found))


@app.command()
def score(
    model: Model,
    files: Inputs = None,
    output: Output = None,
    perplexity: Annotated[
        bool, Option("--perplexity", help="Give perplexity, which does not grow with length.")
    ] = False,
    segmenter: Segmenter = None,
    user_words: UserWords = None,
    input_format: TextOrCorpusFormat = None,
    encoding: Encoding = None,
    json: lm_channel.JsonLines = False,
) -> None:
    """Write each line's log10 probability: one figure out for each line in."""
    from jufa import lm

    refuse_overwriting([model, *(files or ()), segmenter, *(user_words or ())], output)
    scorer = lm.load(model)
    with atomic_write(output) as out:
        for batch in _batches(files, scorer.unit, segmenter, user_words, input_format, encoding):
            scores = scorer.measure(batch)
            if json:
                rows = zip(*(c.tolist() for c in (*scores, scores.perplexities)), strict=True)
                out.write("".join([SCORE_RECORD % row for row in rows]))
            else:
                figures = scores.perplexities if perplexity else scores.log10
                out.write("".join([f"{figure:.4f}\n" for figure in figures.tolist()]))
            out.flush()


@app.command()
def perplexity(
    model: Model,
    files: Inputs = None,
    segmenter: Segmenter = None,
    user_words: UserWords = None,
    input_format: TextOrCorpusFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Measure a model on a text. Unknown words count, and `oov` says how many there were."""
    from jufa import lm

    scorer = lm.load(model)
    text = _sentences(files, scorer.unit, segmenter, user_words, input_format, encoding)
    report = scorer.perplexity(text)._asdict()
    if report["perplexity"] == math.inf:
        note("the model gives some tokens no probability, so its perplexity is infinite")
    if json:
        print_json({key: None if value == math.inf else value for key, value in report.items()})
    else:
        print_table(["measure", "value"], report.items())


@app.command()
def predict(
    model: Model,
    context: Annotated[
        list[str] | None, Argument(metavar="[WORD...]", help="How the sentence begins.")
    ] = None,
    nbest: Annotated[int, Option("--nbest", "-n", min=1, help="How many words to list.")] = 10,
    segmenter: Segmenter = None,
    user_words: UserWords = None,
    json: Json = False,
) -> None:
    """List the likeliest next words. Context that is not a word of the model is segmented."""
    from jufa import lm

    predictor, cut = lm.load(model), _cutter(segmenter, user_words)
    words = " ".join(context or ()).split()
    if predictor.unit == "words":
        words = [w if w in predictor or w.isascii() or len(w) == 1 else cut(w) for w in words]
    best = predictor.predict(" ".join(words), nbest)
    if json:
        print_json([{"word": word, "probability": chance} for word, chance in best])
    else:
        with atomic_write(None) as out:
            out.writelines(f"{word}\t{chance:.4g}\n" for word, chance in best)


app.command()(lm_channel.pinyin)
app.command()(lm_channel.rescore)


def _refuse_sharing_stdout(output: str, json: bool) -> None:
    if json and output == "-":
        raise UsageError("the model and --json cannot share stdout; write the model to a file")


def _about(model: "LanguageModel") -> dict[str, Any]:
    return {"order": model.order, "unit": model.unit, "ngrams": model.sizes} | model.card


def _numbers(text: str | None, kind: type[Number]) -> list[Number]:
    try:
        return list(map(kind, (text or "").replace(",", " ").split()))
    except ValueError:
        raise UsageError(f"expected numbers with commas between them, not {text!r}") from None


def _cutter(segmenter: str | None, user_words: list[str] | None) -> Callable[[str], str]:
    """The segmenter is loaded only if some text needs it."""

    @cache
    def cut_lines() -> Callable[[str], str]:
        note(f"cutting raw text into words with {segmenter or 'the default model'}")
        return load_pipeline(segmenter, user_words).cut_lines

    return lambda text: cut_lines()(text)


def _batches(
    files: list[str] | None,
    unit: str,
    segmenter: str | None,
    user_words: list[str] | None,
    format: str | None,
    encoding: str | None,
) -> Iterator[list[str]]:
    from jufa.lm.corpus import read_corpus

    cut = _cutter(segmenter, user_words) if unit == "words" else None
    for path in files or ["-"]:
        yield from read_corpus(path, cut, format, encoding)


def _sentences(files: list[str] | None, *reading: Any) -> Iterator[str]:
    """The sentences of `_batches`, of which there must be some."""

    def checked() -> Iterator[list[str]]:
        empty = True
        for batch in _batches(files, *reading):
            empty = empty and not any(map(str.strip, batch))
            yield batch
        if empty:
            names = ", ".join(map(display_name, files or ["-"]))
            raise DataError("is empty; give text with a sentence on each line", Place(names))

    return chain.from_iterable(checked())
