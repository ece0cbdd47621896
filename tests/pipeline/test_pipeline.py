import json
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import jufa
from jufa.formats import read_sentences
from jufa.pipeline.scoring import headline_scores
from jufa.text import UPOS_TAGS
from jufa.text.tree import check_tree

TEXT = "我们已经讨论过这个问题。他們明天去北京。"
PIECES = [
    "我们",
    "說",
    "。",
    "“",
    "”",
    " ",
    "\n",
    "a",
    "1",
    ".",
    "@",
    "\0",
    "\ud800",
    "👍",
    "\u0301",
]


def test_the_main_job():
    (sentence,) = jufa.parse("我喜欢这本书。").sentences
    assert sentence.words == ["我", "喜欢", "这", "本", "书", "。"]
    assert [(t.upos, t.head, t.deprel) for t in sentence[:2]] == [
        ("PRON", 2, "nsubj"),
        ("VERB", 0, "root"),
    ]
    assert (sentence[4].upos, sentence[4].head, sentence[4].deprel) == ("NOUN", 2, "obj")


@settings(deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_is_analysed_without_loss(text):
    doc = jufa.parse(text)
    assert doc.text == text
    assert all(text[token.start : token.end] == token.text for token in doc)
    assert "".join(token.text for token in doc) == "".join(text.split())
    assert jufa.cut(text) == [token.text for token in doc]
    assert jufa.tag(text) == [(token.text, token.upos) for token in doc]
    assert {token.upos for token in doc} <= UPOS_TAGS
    for sentence in doc.sentences:
        check_tree(sentence)
    lines = [" ".join(jufa.cut(line)) for line in text.split("\n")]
    assert jufa.load().cut_lines(text) == "\n".join(lines)


@pytest.mark.parametrize("text", ["", " \u3000\r\n", []])
def test_empty_text_gives_an_empty_result(text):
    assert (jufa.cut(text), jufa.tag(text), jufa.parse(text).to_conllu()) == ([], [], "")


def test_both_scripts_are_analysed_alike():
    docs = jufa.parse("这个国家的经济发展很快。"), jufa.parse("這個國家的經濟發展很快。")
    simplified, traditional = ([(t.end, t.upos, t.head, t.deprel) for t in doc] for doc in docs)
    assert simplified == traditional


def test_a_subclass_of_str_is_text():
    assert jufa.cut(np.str_(TEXT)) == jufa.cut(TEXT)
    assert jufa.tag(np.str_(TEXT)) == jufa.tag(TEXT)


@pytest.mark.parametrize("wrong", [None, TEXT.encode(), 3.5])
def test_what_is_not_text_is_refused(wrong):
    with pytest.raises(TypeError, match="expected a str"):
        jufa.cut(wrong)


def test_given_words_and_tags_are_kept():
    words = ["我们已经", "讨论", "。", "再见"]
    assert [word for word, _ in jufa.tag(words)] == words
    (sentence,) = jufa.parse([("我", "PRON"), ("喜欢", "NOUN"), "音乐"]).sentences
    assert sentence.upos == ["PRON", "NOUN", "NOUN"]
    assert all(sentence.xpos)
    check_tree(sentence)


def test_each_given_tag_finds_its_column():
    (sentence,) = jufa.parse([["我", "NOUN"], ("喜欢", "JJ")]).sentences
    assert (sentence.upos[0], sentence.xpos[1]) == ("NOUN", "JJ")


@pytest.mark.parametrize(
    "given", [[["我", "喜欢"], ["他", "来"]], [("我", "")], [("我", "a\tb")], [" "]]
)
def test_what_is_not_words_is_refused(given):
    with pytest.raises(jufa.UsageError):
        jufa.parse(given)


@pytest.mark.parametrize("workers", [1, 2])
def test_pipe_delivers_what_came_before_a_failure(workers):
    docs = []
    with pytest.raises(ZeroDivisionError):
        docs.extend(jufa.load().pipe((f"{1 / n}" for n in range(-100, 1)), workers))
    assert len(docs) == 100


def test_the_tree_is_redone_around_fixed_cells():
    (sentence,) = jufa.parse("我喜欢这本书。").sentences
    sentence.fix("heads", 0, 5)
    sentence.fix("deprels", 0, "nmod")
    before = sentence.copy()
    (redone,) = jufa.parse(sentence).sentences
    assert (redone[0].head, redone[0].deprel) == (5, "nmod")
    assert sentence == before
    check_tree(redone)


@pytest.mark.parametrize("workers", [1, 2])
def test_pipe_is_lazy_and_ordered(workers):
    numbers = count()
    docs = jufa.load().pipe((f"第{n}个句子。" for n in numbers), workers=workers)
    assert list(islice(docs, 500)) == [jufa.parse(f"第{n}个句子。") for n in range(500)]
    assert next(numbers) < 2000


def test_threads_can_share_a_pipeline():
    nlp, texts = jufa.load(), [TEXT * n for n in range(1, 40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(nlp.parse, texts)) == list(map(nlp.parse, texts))


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_a_pipeline_crosses_to_another_process(method):
    nlp = jufa.load(user_words={"这个问题": "PROPN"})
    expected = nlp.parse(TEXT)
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert pool.submit(nlp.parse, TEXT).result() == expected
    assert pickle.loads(pickle.dumps(expected)) == expected


def test_cutting_imports_nothing_heavy():
    program = "import sys, jufa; jufa.cut('a'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"scipy", "typer", "rich", "chardet", "psutil", "cython"} & set(modules)


def test_the_text_cases(corpora):
    for line in (corpora.parent / "text-cases.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        text, doc = case["text"], jufa.load(user_words=case.get("user_words")).parse(case["text"])
        assert set(case["whole"]) <= {token.text for token in doc}, case
        edges = {edge for token in doc for edge in (token.start, token.end)}
        for left, right in case["boundaries"]:
            assert text.index(left + right) + len(left) in edges, case


@pytest.mark.parametrize("treebank", ["ud/gsdsimp", "ud/gsd"])
def test_the_default_model_scores_what_its_card_says(corpora, treebank):
    nlp, gold = jufa.load(), list(read_sentences(corpora / treebank / "dev.conllu"))
    on_card = nlp.model.card["scores"][f"{treebank} dev"]
    assert headline_scores(nlp, gold, "text") == pytest.approx(on_card, abs=0.3)
    assert on_card["words"] > 95
