import pytest

from jufa import DataError, lm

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
