"""`jufa train --from`, `jufa discover`, `jufa explain`, and probabilities, as a user runs them."""

import json
from itertools import product
from pathlib import Path

import pytest
from samples import treebank

import jufa
from jufa.formats import format_sentence

BEFORE = ["我们 买 了", "他 喜欢", "这 是", "商店 里 有", "请 使用", "老师 介绍"]
AFTER = ["。", "的 产品 。", "和 茶叶 。", "已经 很 久 了 。", "吗 ？", "， 非常 好 。", "！"]
FRAMES = list(product(BEFORE, AFTER))


def write(name, *lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def framed(word):
    return [f"{before} {word} {after}" for before, after in FRAMES]


def test_continuing_reports_the_gain_without_dev_and_keeps_the_rest(run):
    write("gold.txt", *framed("蓝花楹树"), *framed("古典音乐")[::-1], *framed("蓝花楹树 苗"))
    write("general.txt", "他们 明天 去 北京 。")
    options = "--from", "default", "-o", "m", "--general-dev", "general.txt", "--json"
    scores = json.loads(run("train", "segmenter", "gold.txt", *options).out)
    assert scores["held out, change"]["words"] > 5
    assert scores["general dev, before"]["words"] == 100
    assert jufa.load("m").parse("蓝花楹树很美。").sentences[0].words[0] == "蓝花楹树"
    assert jufa.Model.load("m").card["continues"] == jufa.Model.load().card


def test_sentences_seen_in_training_prove_no_gain(run):
    write("gold.txt", *["我 喜欢 古典音乐 。"] * 200)
    result = run("train", "segmenter", "gold.txt", "--from", "default", "-o", "m")
    assert (result.status, result.out) == (0, "")
    assert "--dev" in result.err


@pytest.mark.parametrize(
    ("flag", "line"), [("--words", "蓝花楹树"), ("--partial", "路边种着[[蓝花楹树]]。")]
)
def test_a_list_or_marks_need_no_corpus(run, flag, line):
    write("given.txt", line)
    assert run("train", "segmenter", flag, "given.txt", "-o", "m").status == 2
    assert run("train", "segmenter", flag, "given.txt", "--from", "default", "-o", "m").status == 0
    assert "蓝花楹树" in run("cut", "-m", "m", stdin="这棵蓝花楹树很高。").out.split()
    overwriting = run("train", "segmenter", flag, "given.txt", "--from", "m", "-o", "given.txt")
    assert overwriting.status == 2


def test_discovered_words_are_a_dictionary_or_are_learnt(run):
    write("raw.txt", *(line.replace(" ", "") for line in framed("金叶女贞")))
    assert run("discover", "raw.txt", "-o", "new.txt").status == 0
    assert Path("new.txt").read_text("utf-8").startswith(f"金叶女贞 {len(FRAMES)}\n")
    assert json.loads(run("discover", "raw.txt", "--json").out)[0]["word"] == "金叶女贞"
    assert run("discover", "raw.txt", "--known", "new.txt").out == ""
    assert run("discover", "raw.txt", "-o", "raw.txt").status == 2
    run(
        "train",
        "segmenter",
        "--raw",
        "raw.txt",
        "--words",
        "new.txt",
        "--from",
        "default",
        "-o",
        "m",
    )
    for options in ("-u", "new.txt"), ("-m", "m"):
        assert run("cut", "raw.txt", *options).out.split().count("金叶女贞") == len(FRAMES)


def test_a_new_tag_joins_the_old_ones(run):
    write("gold.txt", "他/PRON 服用/VERB 阿司匹林/DRUG", "布洛芬/DRUG 很/ADV 有效/ADJ")
    options = "--from", "default", "-o", "m", "--dev", "gold.txt", "--json"
    assert json.loads(run("train", "tagger", "gold.txt", *options).out)["dev"]["upos"] == 100
    nlp = jufa.load("m")
    assert nlp.parse(["他", "服用", "阿司匹林"]).sentences[0].upos[2] == "DRUG"
    assert nlp.tag("他们明天去北京。") == jufa.tag("他们明天去北京。")


def test_another_tag_set_replaces_the_old_one_and_its_parser(run):
    write("gold.txt", "我/r 喜欢/v 音乐/n 。/w", "他/r 看/v 电影/n 。/w")
    assert "parser" in run("train", "tagger", "gold.txt", "--from", "default", "-o", "m").err
    assert run("tag", "-m", "m", stdin="她购买汽车。").out == "她/r 购买/v 汽车/n 。/w\n"
    assert "no parser" in run("parse", "-m", "m").err


@pytest.mark.parametrize("task", ["parser", "pipeline"])
def test_a_parser_learns_a_new_relation(run, task):
    trees = treebank()
    for tree in trees:
        tree.deprels = ["theme" if deprel == "obj" else deprel for deprel in tree.deprels]
    write("gold.conllu", *(format_sentence(tree) for tree in trees * 3))
    assert run("train", task, "gold.conllu", "--from", "default", "-o", "m").status == 0
    assert jufa.load("m").parse("我喜欢音乐。").sentences[0].deprels[:3] == [
        "nsubj",
        "root",
        "theme",
    ]


@pytest.mark.parametrize(
    ("task", "algorithm"), [("segmenter", "maxmatch"), ("tagger", "hmm"), ("tagger", "hmm-bigram")]
)
def test_the_classic_algorithms_train_but_are_not_continued(run, task, algorithm):
    write("gold.conllu", *map(format_sentence, treebank()))
    trained = run("train", task, "gold.conllu", "--algorithm", algorithm, "-o", "m")
    assert trained.status == 0
    scores = json.loads(run("eval", "gold.conllu", "-m", "m", "--json").out)
    assert scores["upos" if task == "tagger" else "words"] == 100
    assert "without --from" in run("train", task, "gold.conllu", "--from", "m", "-o", "n").err


def test_nbest_gives_a_block_for_each_line(run):
    text = "他说的确实在理。"
    lines = run("cut", "-n", 2, stdin=f"{text}\n\n").out.split("\n")
    expected = [f"{p:.4g}\t{' '.join(words)}" for words, p in jufa.load().best_cuts(text, 2)]
    assert lines == [*expected, "", "1\t", "", ""]
    first, second = json.loads(run("tag", "-n", 2, "--json", stdin=text).out)
    assert first["words"] == second["words"] == jufa.cut(text)
    assert first["tags"] != second["tags"]
    assert run("cut", "-n", 2, "--confidence").status == 2


@pytest.mark.parametrize("command", ["cut", "tag"])
def test_confidence_follows_each_plain_item(run, command):
    text = "他说的确实在理。好\n\n"
    plain, out = (run(command, *flag, stdin=text).out for flag in ([], ["--confidence"]))
    items, chances = zip(*(item.rsplit("/", 1) for item in out.split()), strict=True)
    assert (list(items), out.count("\n")) == (plain.split(), 2)
    assert 0 < min(map(float, chances)) < max(map(float, chances)) <= 1


def test_explain_shows_the_words_and_each_cause(run):
    write("words.txt", "青岚")
    out = run("explain", "我喜欢青岚2024", "-u", "words.txt").out
    assert out.startswith("我 喜欢 青岚 2024\n")
    assert all(cause in out for cause in ("model: ", "dictionary: 青岚", "text rule: one 4-digit"))
    (decision,) = json.loads(run("explain", "喜欢", "--json").out)["decisions"]
    assert not decision["cut"]
    assert decision["features"]["喜欢"] > 0
