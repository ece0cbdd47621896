import json
from pathlib import Path

import pytest
from toy_treebank import treebank

from jufa.formats import format_sentence

GOLD = "".join(format_sentence(s, "conllu", n) for n, s in enumerate(treebank(), 1))
FIRST = GOLD.split("\n\n")[0] + "\n\n"


@pytest.fixture(autouse=True)
def files(run):
    Path("gold.conllu").write_text(GOLD, "utf-8")
    Path("loose.txt").write_text('hard verb: if root then dep.upos == "VERB"\n', "utf-8")
    Path("strict.txt").write_text("hard near: never root or distance > 1\n", "utf-8")


def test_several_trees_are_ranked(run):
    call = "constraints", "parse", "-r", "loose.txt", "-n", 3, "--format", "jsonl"
    lines = run(*call, "--rank-by", "default", stdin="我喜欢你。").out.splitlines()
    trees = list(map(json.loads, lines))
    assert [(tree["solutions"], tree["rank"]) for tree in trees] == [
        ("several", n) for n in (1, 2, 3)
    ]
    assert [token["head"] for token in trees[0]["tokens"]] == [2, 0, 2, 2]


def test_broken_rules_are_named_once_however_often_a_file_is_parsed(run):
    out = run("constraints", "parse", "-r", "strict.txt", stdin=FIRST).out
    assert "# solutions = none\n" in out
    assert "# broken = near (hard) at " in out
    assert run("constraints", "parse", "-r", "strict.txt", stdin=out).out == out


def test_rules_go_from_a_treebank_into_a_model_and_out_again(run):
    run("constraints", "induce", "gold.conllu", "-o", "induced.txt")
    train = "train", "parser", "gold.conllu", "--algorithm", "constraint", "--rules", "induced.txt"
    assert run(*train, "-o", "induced.txt").status == 2
    assert run(*train, "-o", "model").status == 0
    assert run("constraints", "show", "-m", "model").out == Path("induced.txt").read_text("utf-8")
    out = run("parse", "-m", "model", stdin=FIRST).out
    assert "# solutions = " in out
    assert out.endswith(FIRST.split("\n", 2)[2])


def test_check_counts_and_places(run):
    report = json.loads(run("constraints", "check", "gold.conllu", "-r", "loose.txt", "--json").out)
    assert report == {"verb": {"broken": 27, "first": "gold.conllu:16, word 6"}}


@pytest.mark.parametrize("call", ["constraints check", "train parser --algorithm constraint -o m"])
def test_a_treebank_needs_the_tags_that_the_rules_read(run, call):
    bare = (format_sentence(s.copy(without=["upos", "xpos"]), "conllu", 1) for s in treebank())
    Path("bare.conllu").write_text("".join(bare), "utf-8")
    result = run(*call.split(), "bare.conllu", "--rules", "loose.txt")
    assert (result.status, "UPOS" in result.err) == (1, True)


def test_bad_calls(run):
    result = run("constraints", "parse", "-r", "gold.conllu", stdin="好")
    assert (result.status, result.err[:21]) == (1, "jufa: gold.conllu:3: ")
    assert run("constraints", "show", "-m", "default").status == 1
    assert run("constraints", "parse", "-n", 101, stdin="好").status == 2
