import pytest

from jufa.neural.inputs import Vocabulary
from jufa.neural.labels import Labels
from jufa.text import Sentence

PIECES = ["[UNK]", "書", "书", ",", "，", "「", "1990", "19", "ok"]


def vocabulary(window=8):
    return Vocabulary.of({piece: i for i, piece in enumerate(PIECES)}, 0, 0, 0, window)


def test_scripts_and_widths_read_alike_but_digits_and_case_survive():
    tokens = vocabulary().read("書书,，“１９９０ 1985 OK ok 龘")
    read = [PIECES[i] for i in tokens.ids]
    assert read == ["书", "书", "，", "，", "「", "1990", "19", "ok", "ok", "[UNK]"]
    assert tokens.shapes[7] != tokens.shapes[8]


def test_a_word_that_parts_a_unit_shares_it():
    sentence = Sentence(
        "  书 iPhone6 书书", ["书", "iPhone", "6", "书书"], [2, 4, 10, 12], [3, 10, 11, 14]
    )
    edges = vocabulary().read(sentence.text).word_edges(sentence)
    assert edges.tolist() == [[0, 0], [1, 1], [1, 1], [2, 3]]


@pytest.mark.parametrize("size", [1, 7, 8, 16, 33])
def test_windows_keep_each_unit_once_and_away_from_their_edges(size):
    windows = vocabulary(size).windows
    for count in range(100):
        kept = []
        for window in windows(count):
            seen = range(count)[window.seen]
            assert len(seen) == min(size, count)
            own = [None, *seen, None][window.kept]
            assert seen[0] == 0 or own[0] - seen[0] >= size // 8
            assert seen[-1] == count - 1 or seen[-1] - own[-1] >= size // 8
            kept += own
        assert kept == list(range(count))


def test_a_known_tag_allows_the_pairs_that_agree_with_it():
    upos, xpos = ["NOUN", "NOUN", "VERB", "VERB", None], ["NN", "NNB", "VV", None, None]
    labels = Labels.of([Sentence.from_words("abcde", upos=upos, xpos=xpos)])
    assert labels.xpos == ["NN", "NNB", "VV"]
    allowed = labels.allowed(["NOUN", None, None, "NEW"], [None, "VV", None, "NN"])
    assert allowed.astype(int).tolist() == [[1, 1, 0], [0, 0, 1], [1, 1, 1], [1, 0, 0]]
