import pytest

from jufa.errors import DataError, UsageError
from jufa.text import Sentence
from jufa.treebank import merge, split

CORPUS = [Sentence.from_words(["书", str(number)]) for number in range(100)]


def test_shares_order_and_seed():
    parts = split(CORPUS)
    assert {name: len(part) for name, part in parts.items()} == {"train": 80, "dev": 10, "test": 10}
    assert parts["dev"] == [sentence for sentence in CORPUS if sentence in parts["dev"]]
    assert parts == split(CORPUS) != split(CORPUS, seed=1)
    assert split(CORPUS, {"a": 3, "b": 1}, in_order=True) == {"a": CORPUS[:75], "b": CORPUS[75:]}


@pytest.mark.parametrize("in_order", [False, True])
def test_no_sentence_is_in_two_parts_however_it_is_written(in_order):
    recut = [Sentence.from_words([f"書{number}"]) for number in range(100)]
    parts = split(CORPUS + recut, in_order=in_order).values()
    assert sum(map(len, parts)) == 200
    assert sum(len({sentence.text[1:] for sentence in part}) for part in parts) == 100


def test_no_part_is_empty():
    assert all(split(CORPUS[:1] * 50 + CORPUS[1:3]).values())
    with pytest.raises(DataError, match="2 different sentences cannot fill 3"):
        split(CORPUS[:2] * 9)
    with pytest.raises(UsageError):
        split(CORPUS, {"a": 1, "b": 0})


def test_merge_drops_only_true_repeats_and_what_is_excluded(tree):
    one, other, held = tree("好/ADJ/0/root"), tree("好/VERB/0/root"), tree("书/NOUN/0/root")
    merged = merge([one, held], [one.copy(), other], exclude=[Sentence.from_words(["書"])])
    assert (merged.sentences, merged.repeats, merged.excluded) == ([one, other], 1, 1)
    assert merged.conflicts == [(one, other)]
    assert merge([one], [one], keep_repeats=True).sentences == [one, one]
