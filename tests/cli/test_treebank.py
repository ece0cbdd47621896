import json
import re
import shlex
import zipfile
from pathlib import Path

import pytest
from toy_treebank import treebank

from jufa.formats import format_sentences, read_sentences

GOLD = "".join(format_sentences(treebank()))
BROKEN = "1\t环\t_\tn\tn\t_\t2\tATT\n2\t路\t_\tn\tn\t_\t1\tATT\n\n"
PMT = "1\t猫\t_\tn\tn\t_\t2\tCOO\n2\t狗\t_\tn\tn\t_\t0\tHED\n\n"


@pytest.fixture
def jufa(run):
    Path("gold.conllu").write_text(GOLD, "utf-8")
    Path("mixed.conll").write_text(
        PMT + BROKEN + PMT.replace("猫", "鸡") + PMT.replace("猫", "鸭"), "utf-8"
    )
    return lambda line, **more: run("treebank", *shlex.split(line), **more)


def sent_ids(text):
    return re.findall(r"# sent_id = (.*)", text)


def test_stats(jufa):
    report = json.loads(jufa("stats -r gold.conllu -r mixed.conll --json", stdin=GOLD).out)
    assert report["words"] == sum(map(len, treebank()))
    assert report["unseen_rate"]["gold.conllu"] == 0 < report["unseen_rate"]["mixed.conll"]


@pytest.mark.parametrize("command", ["stats", "convert", "merge", "split -o parts"])
def test_a_broken_tree_is_reported_and_stops_nothing(jufa, command):
    result = jufa(f"{command} mixed.conll")
    assert result.status == 0 and "mixed.conll:4: word 1 '环' is in a cycle" in result.err


def test_validate(jufa):
    assert jufa("validate gold.conllu").status == 0
    assert json.loads(jufa("validate gold.conllu --json").out)["faults"] == []
    result = jufa("validate mixed.conll --scheme pmt")
    assert (result.status, result.out.count("\n")) == (1, 1)
    assert "faults: 1, in 1 of 4 sentences" in result.err
    report = json.loads(jufa("validate mixed.conll mixed.conll --json").out)
    assert [(fault["line"], fault["kind"]) for fault in report["faults"]] == [(4, "cycle")] * 2
    assert "neither a file nor a scheme" in jufa("validate gold.conllu --scheme ctb").err


def test_agree_and_query_name_the_line_of_the_word(jufa):
    Path("other.conll").write_text("\n" + PMT.replace("HED", "IC"), "utf-8")
    assert jufa("agree mixed.conll other.conll").status == 1
    said = "mixed.conll:2: relation of 狗: HED | IC (other.conll:3)\n"
    assert jufa("agree mixed.conll other.conll --shared").out.startswith(said)
    assert jufa("query mixed.conll --form 雞").out == "mixed.conll:7: [鸡] 狗  n COO of 狗\n"
    assert json.loads(jufa("query mixed.conll --tag n --limit 3 --json").out)["count"] == 3


def test_split_then_merge_gives_every_sentence_back(jufa):
    report = json.loads(jufa("split gold.conllu -o parts --ratio 3：1 --json").out)
    assert list(report) == ["train", "test"]
    merged = jufa("merge parts/train.conllu parts/test.conllu --keep-repeats").out
    assert sorted(merged.split("\n\n")) == sorted(GOLD.split("\n\n"))
    rest = jufa("merge gold.conllu --exclude parts/test.conllu --keep-repeats").out
    assert rest == Path("parts/train.conllu").read_text("utf-8")


def test_a_part_of_an_older_split_is_not_left_among_new_ones(jufa):
    assert jufa("split gold.conllu -o parts").status == 0
    assert "dev.conllu would overlap" in jufa("split gold.conllu -o parts --ratio 1:1").err


@pytest.mark.parametrize("ratio", ["", "8", "1:1:1:1", "a=1,2", "../a=1,b=1", "a=1,A=1", "8:0:2"])
def test_bad_ratios(jufa, ratio):
    assert jufa(f"split gold.conllu -o parts --ratio '{ratio}'").status == 2
    assert not Path("parts").exists()


@pytest.mark.parametrize(
    "command",
    [
        "split train.conllu -o .",
        "merge gold.conllu train.conllu -o train.conllu",
        "merge gold.conllu --exclude train.conllu -o ./train.conllu",
        "convert train.conllu --to words -o train.conllu",
        "convert --learn gold.conllu train.conllu --save train.conllu",
    ],
)
def test_no_input_is_overwritten(jufa, command):
    Path("train.conllu").write_text(GOLD, "utf-8")
    assert jufa(command).status == 2
    assert Path("train.conllu").read_text("utf-8") == GOLD


def test_trees_that_cannot_be_converted_are_left_out_with_status_1(jufa):
    result = jufa("convert mixed.conll --to brackets")
    assert (result.status, result.out.splitlines()[0]) == (1, "(NP (n 猫) (n 狗))")
    assert "mixed.conll:4: " in result.err and "converted: 3; left out: 1" in result.err
    assert jufa("convert mixed.conll --coordination first -o first.conllu").status == 1
    assert [s.heads for s in read_sentences("first.conllu")] == [[0, 1]] * 3
    assert jufa("convert gold.conllu --to brackets -o none.txt").status == 1
    assert not Path("none.txt").exists()


def test_a_conversion_is_learnt_kept_and_used(jufa):
    Path("new.conllu").write_text(GOLD.replace("nsubj", "SBV"), "utf-8")
    assert jufa("convert --learn gold.conllu new.conllu --save c.jufa").status == 0
    assert jufa("convert gold.conllu -m c.jufa").out == GOLD.replace("nsubj", "SBV")


def test_the_trees_in_an_archive_are_read(jufa):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("README", "Two trees.\n")
        archive.writestr(
            "in/trees", "NP(Head:Na:書)\nNP(Head:Na:書\nVP(Head:VA:來)\n".encode("utf-16")
        )
    result = jufa("convert a.zip --to tagged")
    assert result.out == "書/Na\n來/VA\n" and "a.zip/in/trees:2: " in result.err
    Path("cut.zip").write_bytes(Path("a.zip").read_bytes()[:50])
    assert "cut.zip: cannot be unpacked" in jufa("stats cut.zip").err


def test_joined_files_repeat_no_sent_id(jufa, run):
    Path("one.conllu").write_text(GOLD[: GOLD.index("\n\n") + 2], "utf-8")
    Path("raw.txt").write_text("他来了。\n", "utf-8")
    parsed = run("parse", "raw.txt", "one.conllu", "one.conllu").out
    assert sent_ids(parsed) == ["1", "1-2", "1-3"]
    Path("parsed.conllu").write_text(parsed, "utf-8")
    ids = sent_ids(jufa("merge parsed.conllu parsed.conllu gold.conllu --keep-repeats").out)
    assert len(ids) == len(set(ids)) == 6 + len(treebank())


def test_parse_tells_json_lines_from_text(run):
    result = run("parse", stdin='\n{"tokens": ["他来", "了"]}\n')
    assert re.findall(r"(?m)^\d+\t(\S+)", result.out) == ["他来", "了"]
    assert '# text = {"他": "来"}' in run("parse", stdin='{"他": "来"}\n').out


@pytest.mark.parametrize(
    "slip", ["gold.conllu --to conl", "absent", "--save no/m.jufa", "gold.conllu -o no/out"]
)
def test_a_slip_is_refused_before_a_conversion_is_learnt(jufa, slip):
    result = jufa(f"convert --learn gold.conllu gold.conllu {slip}")
    assert result.status and result.err.count("\n") == 1 and "cannot" in result.err


@pytest.mark.parametrize(
    "line", ["stats gold.conllu -r empty", "merge gold.conllu --exclude empty"]
)
def test_an_empty_corpus_to_compare_with_is_refused(jufa, line):
    Path("empty").touch()
    result = jufa(line)
    assert (result.status, result.out) == (1, "") and "empty:1: holds no sentences" in result.err


def test_a_damaged_treebank_in_an_archive_is_named(jufa):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("__MACOSX/._good.conllu", b"\0\5\x16\7\xff")
        archive.writestr("good.conllu", GOLD)
    assert jufa("stats a.zip --encoding utf-8").status == 0
    with zipfile.ZipFile("a.zip", "a") as archive:
        archive.writestr("bad.conllu", b"# one\n# \xff\n" + GOLD.encode())
    assert "a.zip/bad.conllu:2: byte 0xFF" in jufa("stats a.zip --encoding utf-8").err


def test_a_sentence_matches_its_twin_in_taiwans_spelling(jufa):
    Path("simplified").write_text("它 看 着 书\n", "utf-8")
    Path("traditional").write_text("牠 看 著 書\n", "utf-8")
    assert "excluded: 1" in jufa("merge simplified --exclude traditional").err
    assert json.loads(jufa("agree simplified traditional --json").out)["words"] == 100
    assert "[著]" in jufa("query traditional --form 着").out


def test_agree_shows_where_the_texts_part(jufa):
    Path("a").write_text("他 来\n看 书\n", "utf-8")
    Path("b").write_text("他 来\n看 报\n", "utf-8")
    said = "b:2: the texts differ: the second has '报' in sentence 2 where the first (a:2) has '书'"
    assert said in jufa("agree a b").err
