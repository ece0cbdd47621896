import json
from pathlib import Path

import pytest
from samples import treebank

import jufa
from jufa.formats import format_sentence


def write(name, format, sentences=None):
    lines = (format_sentence(s, format, n) for n, s in enumerate(sentences or treebank() * 5, 1))
    Path(name).write_text("".join(lines), "utf-8")


def test_a_pipeline_learns_its_treebank(run):
    write("gold.conllu", "conllu")
    trained = run("train", "pipeline", "gold.conllu", "-o", "m", "--dev", "gold.conllu", "--json")
    assert json.loads(trained.out)["dev"]["words"] == 100
    scores = json.loads(run("eval", "gold.conllu", "-m", "m", "--given", "words", "--json").out)
    assert min(scores[name] for name in ("upos", "xpos", "uas", "las")) > 90
    card = json.loads(run("info", "-m", "m").out)
    assert (card["data"][0]["file"], card["data"][0]["sentences"]) == ("gold.conllu", 40)


def test_a_segmenter_alone_cuts_and_says_what_it_lacks(run):
    write("gold.txt", "words")
    assert run("train", "segmenter", "gold.txt", "-o", "m").status == 0
    assert run("cut", "-m", "m", stdin="图书馆很新。").out == "图书馆 很 新 。\n"
    assert "no tagger" in run("tag", "-m", "m").err
    assert "no parser" in run("parse", "-m", "m").err


def test_a_tagger_of_other_tags_gives_xpos(run):
    write("gold.txt", "tagged", [s.copy(without=["upos"]) for s in treebank() * 5])
    assert run("train", "tagger", "gold.txt", "-o", "m").status == 0
    assert jufa.load("m").tag("我喜欢音乐") == [("我", "PRP"), ("喜欢", "VV"), ("音乐", "NN")]
    assert json.loads(run("eval", "gold.txt", "-m", "m", "--json").out)["xpos"] > 95


def test_a_parser_comes_with_its_tagger(run):
    write("gold.conllu", "conllu")
    assert run("train", "parser", "gold.conllu", "-o", "m").status == 0
    assert jufa.load("m").parse("我喜欢音乐。").sentences[0].heads == [2, 0, 2, 2]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["tagger", "words.txt"], 1, "no tags"),
        (["parser", "words.txt"], 1, "words.txt:1"),
        (["segmenter", "empty.txt"], 1, "empty.txt"),
        (["segmenter", "words.txt", "--beam", 4], 2, "beam"),
        (["segmenter", "words.txt", "--algorithm", "nonesuch"], 2, "choose from crf"),
        (["segmenter", "words.txt", "--templates", "TMPT-7"], 1, "TMPT-6"),
        (["segmenter", "words.txt", "--tags", 0], 2, "4 or 6"),
        (["segmenter", "words.txt", "--gold-tags"], 2, "gold-tags"),
        (["segmenter", "words.txt", "--prune", "nan"], 2, "prune"),
        (["segmenter", "words.txt", "--prune", "inf"], 2, "prune"),
        (["segmenter", "words.txt", "-c", "inf"], 2, "cost"),
        (["segmenter", "words.txt", "-c", 2, "--penalty", "none"], 2, "cost"),
        (["segmenter", "words.txt", "--optimiser", "mira", "--penalty", "l1"], 2, "penalty"),
        (["tagger", "gold.conllu", "--prune", -1], 2, "prune"),
        (["tagger", "gold.conllu", "--dev", "words.txt"], 1, "words.txt:1: has no tags"),
        (["parser", "gold.conllu", "--dev", "words.txt"], 1, "words.txt:1: has no trees"),
        (["parser", "gold.conllu", "--optimiser", "lbfgs"], 2, "optimiser"),
        (["parser", "gold.conllu", "--algorithm", "greedy", "--epochs", 2], 2, "epochs"),
    ],
)
def test_failed_training_leaves_the_old_model(run, arguments, status, message):
    write("words.txt", "words")
    write("gold.conllu", "conllu")
    Path("empty.txt").touch()
    Path("m").write_text("old")
    result = run("train", *arguments, "-o", "m")
    assert (result.status, Path("m").read_text()) == (status, "old")
    assert message in result.err


def test_a_model_never_overwrites_its_corpus(run):
    write("gold.txt", "words")
    assert run("train", "segmenter", "gold.txt", "-o", "./gold.txt").status == 2


@pytest.mark.parametrize(
    "command",
    [
        "cut kept",
        "tag other kept",
        "parse kept",
        "crf test -m other kept",
        "constraints parse kept",
        "constraints parse -m kept",
        "constraints parse -u kept",
        "constraints parse --rank-by kept",
    ],
)
def test_no_output_replaces_an_input(run, command):
    Path("kept").write_text("old")
    result = run(*command.split(), "-o", "./kept")
    assert (result.status, Path("kept").read_text()) == (2, "old")
    assert "is an input" in result.err


def test_standard_input_and_output_are_not_one_file(run):
    assert run("cut", "-", "-o", "-", stdin="好").out == "好\n"


def test_a_dev_set_of_unknown_tags_does_not_cut_training_short(run):
    write("gold.conllu", "conllu")
    Path("dev.txt").write_text("我/r 喜欢/v 书/n\n", "utf-8")
    run("train", "tagger", "gold.conllu", "-o", "plain")
    assert run("train", "tagger", "gold.conllu", "-o", "with-dev", "--dev", "dev.txt").status == 0
    plain, with_dev = (jufa.load(name).best_tags("我喜欢书", 3) for name in ("plain", "with-dev"))
    assert plain == with_dev


def test_a_new_part_has_no_scores_from_before(run):
    write("gold.conllu", "conllu")
    run("train", "segmenter", "gold.conllu", "-o", "m")
    options = "--from", "m", "--dev", "gold.conllu", "-o", "both", "--json"
    assert list(json.loads(run("train", "tagger", "gold.conllu", *options).out)) == ["dev"]


def test_a_counting_tagger_is_not_continued(run):
    write("gold.conllu", "conllu")
    run("train", "tagger", "gold.conllu", "--algorithm", "hmm", "-o", "m")
    assert "be continued;" in run("train", "tagger", "gold.conllu", "--from", "m", "-o", "n").err


def test_eval_gives_the_bakeoff_scores(run):
    Path("gold.txt").write_text("我 喜欢 新 书 。\n", "utf-8")
    Path("system.txt").write_text("我 喜欢 新书 。\n", "utf-8")
    Path("known.txt").write_text("我\n新\n书\n。\n", "utf-8")
    options = "--vocabulary", "known.txt", "--json"
    scores = json.loads(run("eval", "gold.txt", "system.txt", *options).out)
    expected = {"precision": 75, "recall": 60, "words": 66.67, "oov_recall": 100, "iv_recall": 50}
    assert expected.items() <= scores.items()
    assert "57.14" not in run("eval", "gold.txt", "system.txt").out
    assert "57.14" in run("eval", "gold.txt", "system.txt", "--no-punctuation").out


def test_eval_refuses_texts_that_differ(run):
    Path("gold.txt").write_text("我 喜欢 书\n他 也 喜欢\n", "utf-8")
    Path("system.txt").write_text("我 喜欢 书\n他 不 喜欢\n", "utf-8")
    result = run("eval", "gold.txt", "system.txt")
    assert result.status == 1
    assert "txt:2" in result.err
    assert run("eval", "gold.txt").status == 2


def test_eval_breaks_errors_down_and_compares_systems(run):
    write("gold.conllu", "conllu")
    wrong = treebank() * 5
    wrong[0].deprels[0] = "obj"
    write("system.conllu", "conllu", wrong)
    arguments = "eval", "gold.conllu", "system.conllu", "--breakdown", "--against", "gold.conllu"
    report = json.loads(run(*arguments, "--json").out)
    assert report["relation"]["nsubj"]["recall"] == 87.5
    assert report["against"]["las"]["difference"] == pytest.approx(report["las"] - 100, abs=0.01)
    assert report["error_sources"]["parsing"] == 100
    assert "dependency length" in run(*arguments).out
