import random
import re
import subprocess
import sys
from bisect import bisect
from itertools import accumulate

import pytest

from jufa.errors import DataError
from jufa.formats import format_sentence, read_sentences
from jufa.treebank import validate

ROWS = """1 我 _ PRON _ _ 2 nsubj _ _
2 看 _ VERB _ _ 0 root _ _
3-4 这本 _ _ _ _ _ _ _ _
3 这 _ DET _ _ 5 det _ _
4 本 _ NOUN _ _ 3 clf _ _
5 书 _ NOUN _ _ 2 obj _ _""".replace(" ", "\t")
ENHANCED = """1 我 _ PRON _ _ 2 nsubj 2:nsubj _
2 来 _ VERB _ _ 0 root 0:root _
3 他 _ PRON _ _ 2 conj 3.1:nsubj _
3.1 来 _ VERB _ _ _ _ 2:conj _
4 也 _ ADV _ _ 3 orphan 3.1:advmod _""".replace(" ", "\t")
# What udvalidate calls the faults of tree shape and ids, at levels 1 and 2.
ORACLE_TESTS = """number-of-columns empty-column invalid-line misplaced-comment invalid-whitespace
leading-whitespace trailing-whitespace invalid-word-id word-id-sequence invalid-word-interval
misplaced-word-interval reversed-word-interval word-interval-out overlapping-word-intervals
misplaced-empty-node mwt-nonempty-field empty-node-nonempty-field invalid-head unknown-head
head-self-loop multiple-roots non-tree invalid-deps invalid-ehead unknown-ehead deps-self-loop
unconnected-egraph missing-sent-id multiple-sent-id invalid-sent-id non-unique-sent-id"""


@pytest.fixture
def check(tmp_path):
    def check(text, scheme="auto"):
        (tmp_path / "a").write_text(text, "utf-8")
        return [(f.place.line, f.kind) for f in validate(tmp_path / "a", scheme).faults]

    return check


def test_every_fault_is_reported_at_its_own_line(check):
    first = ROWS.replace("\t2\tnsubj", "\t1\tsubj").replace("DET", "D").replace("\t3\tc", "\tx\tc")
    second = ROWS.replace("\t_\t_\t0", "\t0").replace("3-4", "3-9")
    assert check(f"# sent_id = a\n{first}\n\n# sent_id = a\n{second}\n\n{ROWS}\n\n# end\n") == [
        (2, "own-head"),
        (2, "unknown-relation"),
        (5, "unknown-tag"),
        (6, "invalid-head"),
        (9, "sent-id"),
        (11, "columns"),
        (12, "range"),
        (17, "sent-id"),
        (24, "sent-id"),
        (24, "empty-sentence"),
    ]


def test_a_missing_row_is_one_fault(check):
    assert check(ROWS.replace("4\t本\t_\tNOUN\t_\t_\t3\tclf\t_\t_\n", "")) == [(5, "id-sequence")]


def test_labels_are_checked_only_under_a_scheme(check):
    pmt = "1\t我\t_\tr\tr\t_\t2\tSBV\n2\t来\t_\tv\tv\t_\t0\tHED\n3\t了\t_\tu\tu\t_\t2\tAUX\n"
    assert check(pmt) == check(ROWS.replace("obj", "VOB"), None) == []
    assert check(pmt, "pmt") == [(3, "unknown-relation")]


def test_other_formats_are_checked_to_the_end(check, tree):
    looped = format_sentence(tree("好/ADJ/1/dep"), "jsonl")
    assert check(f"{looped}{{oops\n{looped}") == [
        (1, "own-head"),
        (2, "unreadable"),
        (3, "own-head"),
    ]
    assert check("(IP (NP (PN 我))\n(IP (VP (VV 来)))\n") == [(1, "unreadable")]


@pytest.mark.parametrize("text", ["", "我 爱 北京\n"])
def test_a_file_without_trees_is_not_called_valid(check, text):
    with pytest.raises(DataError, match="holds no trees"):
        check(text)


def damaged(rows, number, choose):
    lines = [f"# sent_id = s{number}", *rows.split("\n")]
    at = choose.randrange(1, len(lines))
    row = lines[at].split("\t")
    cells = [
        *"0123456_x",
        "",
        "02",
        "-1",
        "２",
        "1 ",
        "1-2",
        "3-4",
        "4-3",
        "4-5",
        "5-6",
        "3.1",
        "1.2",
    ]
    match choose.randrange(10):
        case 0 | 1 | 2:
            row[6] = choose.choice(cells)
        case 3 | 4:
            row[0] = choose.choice(cells)
        case 5 if rows == ENHANCED:
            row[8] = choose.choice(cells) + ":dep"
        case 5:
            del row[choose.randrange(10)]
        case 6:
            row = choose.choice([None, ["# a comment"], [" ".join(row)], [*row, "_"]])
        case 7:
            lines[0] = choose.choice(["# sent_id = same", "# sent_id = a b", "# none"])
    lines[at : at + 1] = ["\t".join(row)] if row else []
    if choose.random() < 0.15:
        lines.insert(choose.randrange(1, len(lines)), lines.pop(choose.randrange(1, len(lines))))
    return "\n".join(lines) + "\n\n"


@pytest.mark.parametrize("rows", [ROWS, ENHANCED], ids=["ranges", "empty nodes"])
def test_the_same_sentences_are_faulty_as_for_udvalidate(tmp_path, rows):
    choose = random.Random(0)
    texts = [damaged(rows, number, choose) for number in range(1000)]
    firsts = list(accumulate((text.count("\n") for text in texts), initial=1))
    (path := tmp_path / "a.conllu").write_text("".join(texts), "utf-8")
    options = ["--lang", "ud", "--level", "2", "--max-err", "0"]
    command = [sys.executable, "-X", "utf8", "-m", "udtools.cli", path, *options]
    output = subprocess.run(command, capture_output=True, encoding="utf-8")
    said = re.findall(r"\[Line (\d+)[^]]*\]: \[L\d \w+ ([\w-]+)\]", output.stdout + output.stderr)
    theirs = {bisect(firsts, int(line)) - 1 for line, test in said if test in ORACLE_TESTS.split()}
    ours = {bisect(firsts, fault.place.line) - 1 for fault in validate(path, None).faults}
    assert 500 < len(theirs) < 900
    # The format wants a range just before its words, but udvalidate lets it stand earlier.
    early = {number for number, text in enumerate(texts) if re.search(r"3-4\t.*\n[12]\t", text)}
    assert theirs <= ours
    assert [texts[number] for number in ours - theirs - early] == []


def test_public_treebanks(corpora):
    assert validate([corpora / "ud/hk/test.conllu", corpora / "ud/english-ewt/test.conllu"]).valid
    path = corpora / "treebanks/thu/dev.conll"
    found = validate(path)
    assert (found.sentences, found.faulty_sentences) == (len(list(read_sentences(path))), 9)
