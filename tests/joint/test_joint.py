import pickle
from itertools import islice, product
from math import exp

import numpy as np
import pytest
from toy_treebank import all_trees, bare, tree, treebank

from jufa import Model, Pipeline
from jufa.component import Training
from jufa.decode.kernels.beam import best_heads
from jufa.errors import DataError, Place, UsageError
from jufa.joint.analyser import JointAnalyser
from jufa.joint.lattice import Lattice
from jufa.joint.search import Trust, best_analysis
from jufa.joint.words import Cuts, Span, covering_paths, spans_of
from jufa.parsers.beam import BeamParser
from jufa.parsers.kernels.stack import LinearPolicy
from jufa.pipeline.training import train
from jufa.text import Sentence
from jufa.text.tree import tree_fault

TEXTS = [
    "",
    " \n",
    "我买的报纸很好。你也看新小说",
    "他写 书！\r\n\n看 www.a.cn 😀\ud800 3.5",
    "好" * 450,
]


@pytest.fixture(scope="module")
def model():
    return train("pipeline", treebank(), algorithm="joint")


@pytest.fixture(scope="module")
def joint(model):
    return model.parts[0].component


def test_analyses_raw_text(model):
    (sentence,) = Pipeline(model).parse("你写的报纸很好").sentences
    right = tree(
        "你/PRON/2/nsubj 写/VERB/4/acl 的/PART/2/mark "
        "报纸/NOUN/6/nsubj 很/ADV/6/advmod 好/ADJ/0/root"
    )
    assert sentence == right


@pytest.mark.parametrize("text", TEXTS, ids=len)
def test_every_entry_gives_the_same_words(model, text):
    nlp = Pipeline(model)
    words, doc = nlp.cut(text), nlp.parse(text, confidence=True)
    assert "".join(words) == "".join(text.split())
    assert nlp.tag(text) == [(token.text, token.upos) for token in doc]
    assert [token.text for token in doc] == words == nlp.cut_lines(text).split()
    assert nlp.best_cuts(text, 1)[0][0] == words
    assert not any(map(tree_fault, doc.sentences))


def test_user_words_and_their_tags_hold(model):
    nlp = Pipeline(model, [("买的报", "PROPN"), "很 好"])
    tagged = nlp.tag("我买的报纸很 好")
    assert ("买的报", "PROPN") in tagged
    assert tagged[-1][0] == "很 好"


def test_given_words_and_fixed_cells_hold(model):
    for head, tag in product(range(5), ["NOUN", "BRAND-NEW"]):
        sentence = Sentence.from_words(["我买", "的报", "纸", "很", "好"])
        sentence.fix("heads", 4, head)
        sentence.fix("heads", 0, 3)
        sentence.fix("upos", 3, tag)
        sentence.fix("deprels", 0, "odd")
        (parsed,) = Pipeline(model).parse(sentence).sentences
        assert tree_fault(parsed) is None
        assert parsed.words == sentence.words
        assert (parsed.heads[::4], parsed.upos[3], parsed.deprels[0]) == ([3, head], tag, "odd")


def test_syntax_overrules_the_segmenter(joint):
    text = "他也买新报纸"
    spans = [
        Span(start, end, end) for start in range(6) for end in range(start + 1, min(start + 3, 7))
    ]
    candidates = dict.fromkeys(spans, -1.0) | {Span(3, 5, 5): -0.5, Span(5, 6, 6): -0.1}
    lattice = Lattice.of_text(text, candidates, joint.tagger)

    def words(trust):
        edges, _ = best_analysis(lattice, joint.parser, trust)
        return [lattice.edges.words[edge] for edge in edges]

    assert "新报" in words(Trust(1e6, 0))
    assert words(Trust(1, 1)) == ["他", "也", "买", "新", "报纸"]


def test_with_words_and_tags_fixed_it_is_the_beam_search(joint):
    parser, random = joint.parser, np.random.default_rng(0)
    wide = BeamParser(parser.reader, parser.labeller, parser.model, 256)
    tokens = [(token.text, token.upos) for sentence in treebank() for token in sentence]
    for size in [1, 2, 3, 4, 5] * 6:
        words, tags = zip(
            *(tokens[i] for i in random.integers(len(tokens), size=size)), strict=True
        )
        sentence = Sentence.from_words(words, upos=list(tags))
        sentence.fix_known("upos")
        _, heads = best_analysis(Lattice.of_words(sentence, joint.tagger), wide, joint.trust)
        policy = LinearPolicy(parser.model.scorer(parser.reader(sentence)))
        assert heads.tolist() == best_heads(policy, 256, None).tolist()
        assert tuple(heads[1:]) in all_trees(size)


def test_the_lattice_holds_the_segmenters_likely_cuts(joint):
    text, segmenter = "小报写说纸新", joint.segmenter
    cuts = Cuts(segmenter, segmenter.cutter.units(text, None))
    candidates = cuts.candidates(spans_of(*cuts.best_words()))
    chances = {text[span.start : span.end]: exp(score) for span, score in candidates.items()}
    for words, chance in islice(segmenter.ranked_cuts(text), 4):
        assert np.prod([chances[word] for word in words]) == pytest.approx(chance, abs=0.1)
    dead_end = {Span(0, 99, 1.5): 0.0}
    assert {s for path in covering_paths(candidates | dead_end) for s in path} == set(candidates)


def test_saved_and_pickled(model, joint, tmp_path):
    model.save(tmp_path / "joint.jufa")
    copies = Model.load(tmp_path / "joint.jufa"), Model([pickle.loads(pickle.dumps(joint))])
    for copy in copies:
        assert Pipeline(copy).parse(TEXTS[3]) == Pipeline(model).parse(TEXTS[3])


def test_bad_input(model, joint):
    broken = tree("我/PRON/2/a 来/VERB/1/b")
    broken.place = Place("trees.conllu", 7)
    with pytest.raises(DataError, match=r"trees.conllu:7: broken tree"):
        JointAnalyser.train([treebank()[0], broken], Training())
    lone = JointAnalyser.train([treebank()[0], broken], Training(), skip_broken=True)
    lone.annotate(sentence := bare(treebank()[0]))
    assert sentence == treebank()[0]
    with pytest.raises(UsageError, match="at most"):
        JointAnalyser.train(treebank(), Training(), beam=257)
    with pytest.raises(DataError, match="split it"):
        Pipeline(model).parse(["好"] * 1001)
