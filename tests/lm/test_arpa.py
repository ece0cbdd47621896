import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jufa import DataError, UsageError, lm

ARPA = """made by another tool

\\data\\
ngram 1=5
ngram 2=2
ngram 3=2

\\1-grams:
-1.0\t</s>
-99\t<s>\t-0.5
-0.6\t我们\t-0.25
-0.7\t看\t-0.125
-0.9\t书

\\2-grams:
-0.2\t<s> 我们\t-0.3
-0.4\t看 书

\\3-grams:
-0.1\t<s> 我们 看
-0.05\t我们 看 书

\\end\\
"""


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "m.arpa").write_bytes(text.encode(encoding))
        return lm.load(tmp_path / "m.arpa")

    return load


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(ARPA, "utf-8"), (ARPA.replace("\n", " \r\n").replace("\t", "  "), "utf-16")],
)
def test_a_file_without_unk_or_a_pruned_context_is_scored_by_backing_off(load, text, encoding):
    model = load(text, encoding)
    assert model.token_scores("我们 看 书") == pytest.approx([-0.2, -0.1, -0.05, -1])
    assert model.token_scores("看 我们 看 书") == pytest.approx([-1.2, -0.725, -0.95, -0.05, -1])
    assert model.token_scores("书 新")[1] == -99


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-0.4\t看 书", "-0.4\t看", ":17: expected a log10"),
        ("-0.4\t看 书", "x\t看 书", ":17: expected a log10"),
        ("-0.4\t看 书", "-\t看 书", ":17: expected a log10"),
        ("-0.4\t看 书", "-0.4.1\t看 书", ":17: expected a log10"),
        ("-0.4\t看 书", "-0.4\t看 书 -1 -1", ":17: expected a log10"),
        ("-0.4\t看 书", "nan\t看 书", ":17: expected a log10"),
        ("-0.4\t看 书", "0.4\t看 书", ":17: expected a log10"),
        ("-0.4\t看 书", "-0.4\t看 书 书", ":17: expected a log10"),
        ("-0.4\t看 书", "-0.4\t看 报", ":17: '报' is not among the 1-grams"),
        ("-0.4\t看 书", "-0.4\t<s> 我们", ":17: this n-gram is on line 16"),
        ("ngram 2=2", "ngram 2=3", ":15: the header promises 3"),
        ("ngram 2=2", "ngram 2=two", ":5: expected ngram 2="),
        ("\\2-grams:", "\\4-grams:", ":15: expected .2-grams"),
        ("\\end\\", "", ":23: expected .end., but the file ends"),
        ("\\data\\", "", ": is neither"),
        ("</s>", "完", ": </s> is not among"),
    ],
)
def test_a_malformed_file_is_refused_with_the_place(load, old, new, message):
    with pytest.raises(DataError, match=f"m.arpa{message}"):
        load(ARPA.replace(old, new))


@pytest.mark.filterwarnings("ignore::jufa.lm.SmallCorpusWarning")
@pytest.mark.parametrize("unit", ["words", "characters"])
@pytest.mark.parametrize("text", ["我们 看 书", "我 看 书", "a b"])
def test_the_unit_survives(tmp_path, unit, text):
    lm.train([text], unit=unit).save(tmp_path / "m.arpa")
    assert lm.load(tmp_path / "m.arpa").unit == unit


@pytest.mark.parametrize(
    "number", ["-0.9", "-.9", "-9e-01", "-0.90000000", "-0." + "9".ljust(400, "0")]
)
def test_numbers_are_read_in_any_notation(load, number):
    assert load(ARPA.replace("-0.9", number)).score("书", bos=False, eos=False) == pytest.approx(
        -0.9
    )


def test_line_numbers_carry_across_blocks(load, monkeypatch):
    monkeypatch.setattr("jufa.files.reading.CHUNK_BYTES", 7)
    spaced = ARPA.replace("\n", "\n\u3000\n")
    assert load(spaced).score("我们 看 书") == pytest.approx(-1.35)
    with pytest.raises(DataError, match=":33: '报'"):
        load(spaced.replace("-0.4\t看 书", "-0.4\t看 报"))


def test_a_capital_unk_is_the_unknown_word(load):
    model = load(ARPA.replace("看", "<UNK>"))
    assert model.token_scores("我们 写 书") == pytest.approx([-0.2, -0.1, -0.05, -1])
    assert "<UNK>" not in model


def test_a_closed_vocabulary_gives_an_infinite_perplexity(load):
    report = load(ARPA.replace("-0.125", "0.125")).perplexity(["看 报"])
    assert (report.perplexity, report.oov) == (float("inf"), 1)
    assert report.perplexity_without_oov == pytest.approx(10 ** (2.2 / 2))


def test_a_model_of_characters_may_list_a_pause(load):
    assert load(ARPA.replace("我们", "-pau-")).unit == "characters"
    assert load(ARPA.replace("我们", "we").replace("看", "see").replace("书", "à")).unit == "words"


def test_kenlms_binary_form_is_named(tmp_path):
    (tmp_path / "m.bin").write_bytes(b"mmap lm format version 5\n\0\0\x80\xff")
    with pytest.raises(DataError, match="KenLM's binary"):
        lm.load(tmp_path / "m.bin")


def test_an_absurd_order_is_refused(load):
    with pytest.raises(DataError, match=":102: the order is over 100"):
        load("\\data\\\n" + "".join(f"ngram {n}=0\n" for n in range(1, 10_000)))


def test_a_packing_that_cannot_be_written_is_refused(load, tmp_path):
    with pytest.raises(UsageError, match="cannot be packed"):
        load(ARPA).save(tmp_path / "m.arpa.xz")


PIECES = st.sampled_from(["", " ", "\t", "\n", "-", ".", "9", "e", "\\", "\0", "书", "𠮷", "<s>"])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(st.integers(0, len(ARPA)), st.integers(0, 3), PIECES), max_size=3))
def test_a_damaged_file_is_refused_or_scores(tmp_path_factory, edits):
    text, path = ARPA, tmp_path_factory.getbasetemp() / "damaged.arpa"
    for start, length, piece in edits:
        text = text[:start] + piece + text[start + length :]
    path.write_text(text, "utf-8")
    try:
        model = lm.load(path, "utf-8")
    except DataError:
        return
    state, total = model.start(), 0
    for word in ["看", "书", "新", "</s>"]:
        score, state = model.advance(state, word)
        total += score
    assert model.score("看 书 新") == pytest.approx(total, abs=1e-3)
