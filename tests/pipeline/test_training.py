from dataclasses import replace

import pytest
from toy_treebank import treebank

from jufa.component import Training
from jufa.errors import DataError, UsageError
from jufa.pipeline.training import train
from jufa.text import Sentence

LONG = Sentence.from_words(["走"] * 301, upos=["VERB"] * 301, heads=list(range(301)))
UNTOUCHED = Training(progress=lambda stage, *_: pytest.fail(f"{stage} began"))


@pytest.fixture(scope="module")
def model():
    return train("pipeline", treebank(), epochs=1)


@pytest.mark.parametrize("task", ["parser", "pipeline"])
@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"beam": 0}, "more than 0"),
        ({"beam": 257}, "at most 256"),
        ({"algorithm": "mate", "features": 0}, "more than 0"),
        ({"algorithm": "greedy", "variant": "best"}, "unknown variant"),
        ({"algorithm": "constraint", "rules": "no such file"}, "cannot be read"),
        ({"algorithm": "eisner-a"}, "limit of 300"),
    ],
)
def test_what_the_parser_would_refuse_is_refused_before_any_training(task, options, said):
    with pytest.raises((UsageError, DataError), match=said):
        train(task, [*treebank(), LONG], UNTOUCHED, **options)


def test_a_parser_that_cannot_be_continued_is_refused_before_any_training(model):
    with pytest.raises(UsageError, match="cannot be continued"):
        train("pipeline", treebank(), UNTOUCHED, algorithm="mst", base=model)


def test_a_parser_starts_afresh_when_the_tags_that_it_read_are_replaced(model):
    retagged = [replace(s, upos=[], xpos=[f"{tag}!" for tag in s.upos]) for s in treebank()]
    (parser,) = train("pipeline", retagged, base=model, epochs=1).filling("heads")
    assert (parser.reader.upos, parser.reader.xpos) == (False, True)
