"""`jufa study scale`, `quality` and `domains`, `jufa advise` and `jufa treebank select`."""

import json
import re
from pathlib import Path

import pytest
from two_domains import treebank

from jufa.formats import read_sentences, write_sentences


def save(name, sentences, format="conllu"):
    with Path(name).open("w", encoding="utf-8") as file:
        write_sentences(sentences, file, format)


@pytest.fixture(autouse=True)
def files(run):
    save("general.conllu", treebank(30))
    save("domain.conllu", treebank(40, "lab"))
    save("first.conllu", treebank(30, chain=True))
    save("second.conllu", treebank(15))
    Path("raw.txt").write_text("".join(f"{s.text}\n" for s in treebank(60, "lab")), "utf-8")


def test_a_study_writes_its_report(run):
    result = run("study", "scale", "general.conllu", "--size", 5, "--size", "all", "--json")
    report = json.loads(result.out)
    assert [row["sentences"] for row in report["rows"]] == [5, 24]
    assert report == json.loads(Path("scale-study/results.json").read_text("utf-8"))
    assert "<img" in Path("scale-study/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    "command, status, message",
    [
        ("study scale general.conllu --size 1,000", 1, "has 24 sentences to train on, not 1,000"),
        ("study scale general.conllu --size 10,20", 2, "repeat the option"),
        ("study scale raw.txt", 1, "raw.txt: this is raw text"),
        ("study scale general.conllu --algorithm crf", 2, "no parser algorithm is called 'crf'"),
        ("study scale results.json -o .", 2, "is an input"),
        ("study quality first.conllu second.conllu --size 13", 1, "second pass has 12 sentences"),
        ("study quality first.conllu --rate 0", 2, "a rate is a percentage"),
        ("study domains --general general.conllu --domain domain.conllu --size 99", 1, "not 99"),
        ("study domains --general general.conllu --domain first.conllu", 1, "two different"),
        ("advise --general raw.txt --domain raw.txt", 1, "this is raw text"),
        ("treebank select raw.txt -o raw.txt", 2, "is an input"),
        ("treebank select", 1, "<stdin>:1: holds no text"),
    ],
)
def test_bad_input_gets_one_line(run, command, status, message):
    result = run(*command.split())
    assert (result.status, result.out, result.err.count("\n")) == (status, "", 1)
    assert message in result.err


def test_each_broken_tree_is_reported_and_stops_nothing(run, corpora, caplog):
    result = run("study", "scale", corpora / "treebanks/thu/dev.conll", "--size", 5, "--seeds", 1)
    assert result.status == 0 and "1,992 sentences" in result.out
    assert len(set(re.findall(r"dev\.conll:(\d+): .*left out", caplog.text))) == 9


@pytest.mark.parametrize("format", ["conllu", "words", "tagged", "chars", "jsonl"])
def test_advise_reads_a_corpus_in_any_format_as_one(run, format):
    save("corpus", treebank(60, "lab"), format)
    options = "--general", "general.conllu", "--task", "segmenter", "--json"
    advice = json.loads(run("advise", "--domain", "corpus", *options).out)
    assert advice["pilot"]["test_sentences"] == 12 and advice["domain"]["unseen"] == 66.67


def test_select_writes_text_trees_or_json(run):
    lines = run("treebank", "select", "raw.txt", "-n", 5).out.splitlines()
    assert len(set(lines)) == 5 and set(lines) < set(Path("raw.txt").read_text("utf-8").split())
    run("treebank", "select", "raw.txt", "-n", 5, "--format", "conllu", "-o", "out.conllu")
    assert [sentence.text for sentence in read_sentences("out.conllu")] == lines
    result = run("treebank", "select", "raw.txt", "--annotated", "out.conllu", "--json")
    assert not {row["text"] for row in json.loads(result.out)} & set(lines)
    assert "chose 55 sentences" in result.err and "there are no more" in result.err
