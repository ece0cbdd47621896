"""Run a pipeline on gold data, hiding all but what it is to be given."""

from collections.abc import Iterable, Iterator
from typing import Literal

from jufa.evaluate import evaluate
from jufa.formats.paragraphs import paragraphs
from jufa.pipeline.pipeline import Pipeline
from jufa.text import Sentence
from jufa.text.sentence import ANNOTATIONS, TAGS

GivenLevel = Literal["text", "words", "tags"]


def predict(nlp: Pipeline, gold: Iterable[Sentence], given: GivenLevel) -> Iterator[Sentence]:
    """From "text", CoNLL-U sentences run on as in its paragraphs, so their ends must be found."""
    if given == "text":
        for text in paragraphs(gold):
            yield from nlp.analyse(text).sentences
    else:
        hidden = [column for column in ANNOTATIONS if given == "words" or column not in TAGS]
        for sentence in gold:
            yield from nlp.analyse(sentence.copy(without=hidden)).sentences


def natural_level(nlp: Pipeline) -> GivenLevel:
    """The least that a model can work from with its own components."""
    if nlp.model.fills("words"):
        return "text"
    return "words" if any(map(nlp.model.fills, TAGS)) else "tags"


def headline_scores(nlp: Pipeline, gold: list[Sentence], given: GivenLevel) -> dict[str, float]:
    """Of words, UPOS, XPOS, UAS and LAS, those that the model predicts and the gold can judge."""
    scores = evaluate(gold, predict(nlp, gold, given)).to_dict()
    predicted = {
        "words": given == "text",
        "upos": given != "tags" and nlp.model.fills("upos"),
        "xpos": given != "tags" and nlp.model.fills("xpos"),
        "uas": nlp.model.fills("heads"),
        "las": nlp.model.fills("deprels"),
    }
    return {name: scores[name] for name in predicted if predicted[name] and name in scores}
