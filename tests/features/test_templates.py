import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jufa.errors import DataError
from jufa.features.kernels.hashing import hash_strings
from jufa.features.templates import Sequences, Template, Templates, offsets_of, shards

CELL = st.text("a的/_B-1\x00𠀀", max_size=4)
SEQUENCES = st.lists(st.lists(st.tuples(CELL, CELL), max_size=10), max_size=4)
PIECE = st.builds("%x[{},{}]".format, st.integers(-8, 8), st.integers(0, 1)) | st.text(
    ":/字", max_size=2
)
LINE = st.builds(str.__add__, st.sampled_from("UB"), st.lists(PIECE, max_size=5).map("".join))


@settings(deadline=None)
@given(st.lists(LINE, min_size=1, max_size=4), SEQUENCES)
def test_keys_are_the_hashes_of_the_features_spelt_out(lines, sequences):
    templates = Templates.parse(lines)
    spelt = [t.feature(rows, i) for rows in sequences for i in range(len(rows)) for t in templates]
    keys = templates.keys(Sequences.from_rows(sequences, 2))
    assert keys.ravel().tolist() == hash_strings(spelt).tolist()
    assert list(map(str, pickle.loads(pickle.dumps(templates)))) == lines


def test_features_are_spelt_as_crfpp_spells_them():
    template = Template.parse("U5:%x[-2,0]/%x[+1, 1]!")
    rows = [["我", "r"], ["来", "v"], ["了", "u"]]
    features = [template.feature(rows, i) for i in range(3)]
    assert features == ["U5:_B-2/v!", "U5:_B-1/u!", "U5:我/_B+1!"]


def test_the_hash_that_stored_models_rely_on():
    expected = 0
    for character in "U0:的":
        expected = (expected * 0xD6E8FEB86659FD93 + ord(character) + 1) % 2**64
    assert hash_strings(["U0:的"]).tolist() == [expected]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("X0:%x[0,0]", "starts with U or B"),
        ("U0:%x[0]", "macro"),
        ("U0:%x[0,-1]", "macro"),
        ("U0:%x[0，0]", "macro"),
        ("U0:%x[9,0]", "at most 8 rows"),
        ("U0:%x[0,1]", "1 input column"),
    ],
)
def test_a_bad_line_is_named(line, problem):
    with pytest.raises(DataError, match=f"^file:3: .*{problem}"):
        Templates.parse(["# comment", " ", line], "file").require_columns(1)


def test_no_templates_and_too_many():
    with pytest.raises(DataError, match="no templates"):
        Templates.parse(["# nothing"])
    with pytest.raises(DataError, match=":257: use at most 256"):
        Templates.parse(["U"] * 300)


@given(st.lists(st.integers(0, 30), min_size=1).filter(any), st.integers(1, 40))
def test_shards_cover_every_token_once_and_stay_small(lengths, size):
    offsets = offsets_of(lengths)
    spans = [range(offsets[shard.start], offsets[shard.stop]) for shard in shards(offsets, size)]
    assert np.concatenate(spans).tolist() == list(range(sum(lengths)))
    assert max(map(len, spans)) <= size + max(lengths)
