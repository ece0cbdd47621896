import io
import subprocess
import sys
from itertools import repeat
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jufa.errors import DataError
from jufa.formats import format_sentence, read_sentences, sentences_from_blocks, write_sentences
from jufa.text import Sentence
from jufa.text.tree import tree_fault

CHINESE = """\
# sent_id = a
# text = 我用 Linux。
1	我	我	PRON	PRP	Person=1	2	nsubj	_	SpaceAfter=No
2	用	用	VERB	VV	_	0	root	_	_
3	Linux	Linux	X	_	_	2	obj	_	SpaceAfter=No|Gloss=Linux
4	。	。	PUNCT	.	_	2	punct	_	_

"""
FRENCH = """\
# sent_id = b
# text = Va au lit
1	Va	aller	VERB	_	_	0	root	0:root	_
1.1	vite	vite	ADV	_	_	_	_	1:advmod	_
2-3	au	_	_	_	_	_	_	_	_
2	à	à	ADP	_	_	4	case	4:case	_
3	le	le	DET	_	_	4	det	4:det	_
4	lit	lit	NOUN	_	_	1	obl	1:obl:à	_

"""


def read(text, format=None):
    return list(sentences_from_blocks([text], "in", format))


def write(sentences, format="conllu"):
    stream = io.StringIO()
    write_sentences(sentences, stream, format)
    return stream.getvalue()


def assert_valid(text, tmp_path):
    path = tmp_path / "out.conllu"
    path.write_bytes(text.encode())
    validate = "import sys; from udtools.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", validate, "--lang", "zh", "--level", "2", path]
    run = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr


def test_columns_offsets_and_places():
    chinese, french = read(CHINESE + FRENCH)
    assert (chinese.source, chinese.starts) == ("我用 Linux。", [0, 1, 3, 8])
    assert (chinese.xpos, chinese.heads) == (["PRP", "VV", None, "."], [2, 0, 2, 2])
    assert not chinese.fixed
    assert french.words == ["Va", "à", "le", "lit"]
    assert [french.source[token.start : token.end] for token in french] == ["Va", "au", "au", "lit"]
    assert (str(chinese.place), str(french.place)) == ("in:1", "in:8")


@pytest.mark.parametrize("comment", ["", "# text = 别的话\n"])
def test_without_a_true_text_the_spacing_comes_from_misc(comment):
    text = CHINESE.replace("# text = 我用 Linux。\n", comment)
    assert read(text)[0].source == "我用 Linux。"
    spaced = text.replace("root\t_\t_", "root\t_\tSpacesAfter=\\n\\u3000")
    assert read(spaced)[0].source == "我用\n\u3000Linux。"
    assert read(text.replace("SpaceAfter=No", "_"))[0].source == "我用Linux。"


def test_read_then_write_gives_the_same_text():
    assert write(read(CHINESE + FRENCH)) == CHINESE + FRENCH


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.replace("\n", "\t\n"),
        lambda text: text.replace("\t", "    "),
        lambda text: text.replace("\t", " \t"),
        lambda text: text.replace("\t_\t", "\t\t"),
        lambda text: "\n \n" + text.replace("\n\n", "\n\n\u3000\n\n\n"),
        lambda text: text.replace("# sent_id = b", "\ufeff# sent_id = b"),
        lambda text: text.replace("# sent_id = b\n", "# sent_id = b\n\n"),
        lambda text: text[:-1],
    ],
)
def test_untidy_files_read_as_the_tidy_one(edit):
    def content(text):
        return [
            (s.source, s.words, s.starts, s.upos, s.xpos, s.heads, s.deprels) for s in read(text)
        ]

    assert content(edit(CHINESE + FRENCH)) == content(CHINESE + FRENCH)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tVV\t_", "\tVV", "in:4: 9 columns"),
        ("\tVV\t_", "\tVV\t_\t_", "in:4: 11 columns"),
        ("2\t用\t用", "2\t\t用", "in:4: the word is empty"),
        ("3\tLinux", "5\tLinux", "in:5: ID is '5' where 3 is due"),
        ("2\tobj", "二\tobj", "in:5: HEAD is '二'"),
        ("1\tobl", "x\tobl", "in:15: HEAD is 'x'"),
        ("_\n\n#", "_\n#", "in:7: a comment inside a sentence"),
        ("2-3", "3-4", "in:12: the range 3-4"),
        ("2-3", "2-9", "in:12: the range 2-9"),
    ],
)
def test_a_malformed_line_is_named(old, new, message):
    with pytest.raises(DataError, match=message):
        read((CHINESE + FRENCH).replace(old, new))


def test_very_long_sentences_and_broken_trees_read():
    rows = "".join(f"{i}\t字\t_\tX\t_\t_\t{i + 1}\tdep\t_\t_\n" for i in range(1, 1501))
    assert read(rows)[0].heads == list(range(2, 1502))


def test_new_tags_leave_everything_else():
    (sentence,) = read(FRENCH)
    sentence.upos[3] = "PROPN"
    assert write([sentence]) == FRENCH.replace("NOUN", "PROPN")


def test_a_new_tree_replaces_the_enhanced_graph(tmp_path):
    changed, unchanged = read(FRENCH + FRENCH.replace("= b", "= c"))
    changed.heads[1] = 1
    rows = [line.split("\t") for line in write([changed]).splitlines() if "\t" in line]
    assert [row[0] for row in rows] == ["1", "2-3", "2", "3", "4"]
    assert [row[8] for row in rows] == ["0:root", "_", "1:case", "4:det", "1:obl"]
    assert_valid(write([changed, unchanged]), tmp_path)


def analysed(source, *sentences):
    """Sentences as a pipeline makes them: placed in one document, with no extras."""
    end = 0
    for words in sentences:
        starts, ends = [], []
        for word in words:
            starts.append(source.index(word, end))
            ends.append(end := starts[-1] + len(word))
        rest = len(words) - 1
        tree = {"heads": [0] + [1] * rest, "deprels": ["root"] + ["dep"] * rest}
        yield Sentence(source, words, starts, ends, upos=["X"] * len(words), **tree)


def test_a_new_sentence():
    _, second = analysed("好。你 来\u3000吧\n\n", ["好", "。"], ["你", "来", "吧"])
    second.confidence["heads"] = [1, 0.5, 0.25]
    assert format_sentence(second, "conllu", 2).splitlines() == [
        "# sent_id = 2",
        "# text = 你 来\u3000吧",
        "1\t你\t_\tX\t_\t_\t0\troot\t_\tHeadConfidence=1.0000",
        "2\t来\t_\tX\t_\t_\t1\tdep\t_\tSpacesAfter=\\u3000|HeadConfidence=0.5000",
        "3\t吧\t_\tX\t_\t_\t1\tdep\t_\tSpacesAfter=\\n\\n|HeadConfidence=0.2500",
        "",
    ]


def test_awkward_text_gives_valid_conllu(tmp_path):
    spaces = [" ", "  ", "\t", "\n", "\r\n", "\xa0", "\u3000", "\u2028", "\x85", "\x1c", "\u2000"]
    words = [["#", f"New{space}York", "_", "|\\"] for space in spaces]
    text = "".join(f"#{space}New{space}York_|\\{space}" for space in spaces)
    words += [["\uf900", "e\u0301", "\U0002f800"], ["a ", "b"], ["e\u0301", "\0"]]
    sentences = list(analysed(text + "\uf900e\u0301\U0002f800 a be\u0301\0", *words))
    written = write(sentences)
    assert_valid(written, tmp_path)
    assert [s.words for s in read(written)][: len(spaces)] == [words[0]] * len(spaces)
    assert r"OrigForm=New\tYork" in written
    assert r"OrigForm=\uF900" in written


@pytest.mark.parametrize(
    ("coarse", "fine", "upos", "xpos"),
    [
        ("n", "ns", None, "ns"),
        ("n", "_", None, "n"),
        ("NOUN", "ns", "NOUN", "ns"),
        ("NOUN", "NOUN", "NOUN", None),
        ("_", "NOUN", "NOUN", None),
    ],
)
def test_where_conllx_tags_go(coarse, fine, upos, xpos):
    (sentence,) = read(f"1\t北京\t_\t{coarse}\t{fine}\t_\t0\t核心\t\n")
    assert (sentence.upos, sentence.xpos, sentence.deprels) == ([upos], [xpos], ["核心"])


def test_every_ud_file_gives_its_own_bytes(corpora):
    paths = [path for path in corpora.glob("ud/*/*.conllu") if path.stem != "train"]
    assert paths
    for path in paths:
        assert write(read_sentences(path)).encode() == path.read_bytes(), path


def test_conllx_treebanks(corpora):
    weibo = corpora / "treebanks/weibo/dev.conll"
    assert write(read_sentences(weibo), "conllx").encode() == weibo.read_bytes()
    faults = [tree_fault(s) for s in read_sentences(corpora / "treebanks/thu/dev.conll")]
    assert (len(faults), faults.count(None)) == (2001, 1992)


@given(st.integers(0, 19), st.text("01_ 书\t\n-", max_size=3))
def test_the_quick_reading_of_plain_rows_equals_the_careful_one(index, cell):
    cells = ["1", "看", "_", "VERB", "_", "_", "0", "root", "_", "_"]
    cells += ["2", "书", "_", "_", "NN", "_", "1", "obj", "_", "_"]
    cells[index] = cell
    text = "\t".join(cells[:10]) + "\n" + "\t".join(cells[10:]) + "\n"

    def outcome():
        try:
            return list(sentences_from_blocks([text], "a", "conllu"))
        except DataError as error:
            return str(error)

    quick = outcome()
    with patch("jufa.formats.conll.plain_columns", return_value=None):
        assert outcome() == quick


def test_a_file_without_blank_lines_is_refused_before_it_fills_memory():
    endless = repeat("1\t书\t_\t_\t_\t_\t0\troot\t_\t_\n" * 10_000)
    with pytest.raises(DataError, match=r"a:1: .*limit of 10,000,000 characters"):
        next(sentences_from_blocks(endless, "a"))
