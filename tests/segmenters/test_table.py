"""The compiled table against plain scoring, and the cutter against enumeration."""

from itertools import pairwise, product

import numpy as np
import pytest
from samples import treebank

import jufa
from jufa.features.templates import Sequences
from jufa.formats.word_lists import Entry
from jufa.learn.problem import Examples
from jufa.learn.settings import Settings
from jufa.learn.trainer import train_crf
from jufa.segmenters.base import run_offsets
from jufa.segmenters.columns import Columns, LexiconRoles
from jufa.segmenters.examples import MarkedText
from jufa.segmenters.kernels.table import PADDING
from jufa.segmenters.table import PLACES, CharacterTable, keys_by_frequency, padded, shape_keys
from jufa.segmenters.tagsets import TagSet
from jufa.segmenters.template_sets import default_templates
from jufa.text.folding import Folding
from jufa.text.kernels.units import Scanner

SCANNER = Scanner(Folding.standard())


def plain_scores(table, text):
    symbols, _, _, edges = SCANNER.scan(text).arrays()
    scores = []
    for first, last in pairwise(run_offsets(edges)):
        window = padded(symbols[first:last], np.array([0, last - first]))
        total = np.tile(table.bias, (last - first, 1))
        for shape, weights in enumerate(table.shapes):
            rows = weights.values[weights.index.find_all(shape_keys(window, shape))] * weights.scale
            rows = rows.reshape(len(rows), len(PLACES[shape]), -1)
            for slot, place in enumerate(PLACES[shape]):
                total += rows[2 + place :, slot][: last - first]
        scores.append(total)
    return np.vstack(scores)


def test_the_default_table_scores_as_its_stored_weights():
    segmenter = jufa.load().segmenter
    random = np.random.default_rng(0)
    pairs = random.choice(segmenter.weights.shapes[1].keys, 3000).tolist()
    text = "".join(chr(key >> 21) + chr(key & 0x1FFFFF) for key in pairs) + " 𠀀 好 \U0010ffff"
    scores = segmenter.cutter.scores(SCANNER.scan(text))
    np.testing.assert_allclose(scores, plain_scores(segmenter.weights, text), atol=1e-4)


@pytest.mark.parametrize("tags", [4, 6])
@pytest.mark.parametrize("entries", [[], [Entry("音乐会", 9), Entry("散步"), Entry("书", 500)]])
def test_a_table_scores_as_the_crf_it_was_compiled_from(tags, entries):
    tagset, marked = TagSet(tags), MarkedText(SCANNER, treebank())
    columns = Columns([LexiconRoles(entries, SCANNER)] if entries else [])

    def sequences(text):
        symbols, _, _, edges = SCANNER.scan(text).arrays()
        following = np.where(edges[1:] > 3, PADDING[2], np.roll(symbols, -1))
        return Sequences(columns.cells(symbols, following), run_offsets(edges))

    templates = default_templates(len(columns.lexicons))
    examples = Examples(sequences(marked.text), *marked.tags(tagset))
    crf = train_crf(templates, tagset.labels, examples, Settings()).crf
    keys = keys_by_frequency(marked.symbols, marked.offsets, columns, skips=True)
    text = marked.text + " 散步的老师§喜欢七音乐会"
    table = CharacterTable.compile(crf, columns, keys)
    np.testing.assert_allclose(plain_scores(table, text), crf.scores(sequences(text)), atol=1e-4)


@pytest.mark.parametrize("text", ["研究生命起源", "他说的确实在理", "乒乓球拍卖完了", "好"])
def test_cut_is_the_best_of_all_segmentations(text):
    segmenter = jufa.load().segmenter
    scores = segmenter.lattice(text).scores

    def score(inner):
        tags = segmenter.tagset.encode(np.array([True, *inner, True]))
        return (
            scores[range(len(text)), tags].sum() + segmenter.transitions[tags[:-1], tags[1:]].sum()
        )

    best = max(product([False, True], repeat=len(text) - 1), key=score)
    edges = np.flatnonzero([True, *best, True])
    assert jufa.cut(text) == [text[start:end] for start, end in pairwise(edges)]
