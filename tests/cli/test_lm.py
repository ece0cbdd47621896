import json
from pathlib import Path

import pytest

import jufa
from jufa import lm

pytestmark = pytest.mark.filterwarnings("ignore::jufa.lm.SmallCorpusWarning")

WORDS = "我 喜欢 音乐 。\n他 喜欢 电影 。\n\n我 喜欢 电影 。\n"


@pytest.fixture
def trained(run):
    Path("words.txt").write_text(WORDS, "utf-8")
    return run("lm", "train", "words.txt", "--order", 3, "-o", "m.jufa")


def test_training_states_its_memory_and_its_fixed_discounts(trained):
    assert (trained.status, trained.out) == (0, "")
    assert "fixed discounts" in trained.err
    assert "140 MB of memory for each million tokens" in trained.err


def test_spaced_tagged_and_raw_text_train_the_same_model(run):
    raw = WORDS.replace(" ", "")
    spaced = jufa.load().cut_lines(raw)
    tagged = "\n".join(" ".join(f"{w}/n" for w in line.split()) for line in spaced.split("\n"))
    texts = [spaced, raw, tagged, raw.replace("\n", "\r\n").encode("utf-16")]
    texts.append(spaced.replace(" ", "\xa0"))
    results = [run("lm", "train", "-o", "-", stdin=text) for text in texts]
    assert results[0].out.startswith("\\data\\")
    assert len({result.out for result in results}) == 1
    assert ["cutting raw text" in result.err for result in results] == [0, 1, 0, 1, 0]


def test_score_gives_a_figure_for_every_line(run, trained):
    expected = lm.load("m.jufa").score_all(WORDS.splitlines())
    figures = run("lm", "score", "-m", "m.jufa", stdin=WORDS).out.splitlines()
    assert list(map(float, figures)) == pytest.approx(expected, abs=1e-4)
    record = json.loads(run("lm", "score", "-m", "m.jufa", "--json", stdin="我 看 书").out)
    assert (record["tokens"], record["oov"]) == (4, 2)
    alone = run("lm", "score", "-m", "m.jufa", "--perplexity", stdin="我 看 书").out
    assert float(alone) == pytest.approx(10 ** (-record["log10"] / 4), abs=1e-3)


def test_score_keeps_the_blank_lines_of_tagged_text(run, trained):
    texts = "\n我/r 喜欢/v\n\n\n他/r\n\n", "\n我 喜欢\n\n\n他\n\n"
    tagged, spaced = (run("lm", "score", "-m", "m.jufa", stdin=text).out for text in texts)
    assert (tagged, tagged.count("\n")) == (spaced, 6)


def test_no_break_spaces_part_the_words_of_a_pasted_line(run, trained):
    text = WORDS + "我\xa0喜欢\xa0音乐\n我 喜欢 New\xa0York\n"
    records = run("lm", "score", "-m", "m.jufa", "--json", stdin=text).out.splitlines()
    assert [json.loads(record)["tokens"] for record in records[-2:]] == [4, 4]


@pytest.mark.parametrize("english", [1, 80_000])
def test_raw_text_is_cut_after_an_english_opening(run, trained, english):
    text = "Terms of use\n" * english + "我喜欢音乐。\n"
    result = run("lm", "score", "-m", "m.jufa", stdin=text).out.splitlines()
    assert len(result) == english + 1
    assert float(result[-1]) == pytest.approx(lm.load("m.jufa").score("我 喜欢 音乐 。"), abs=1e-4)


def test_perplexity_is_the_same_after_conversion(run, trained):
    assert run("lm", "convert", "m.jufa", "-o", "m.arpa.gz").status == 0
    first, second = (
        json.loads(run("lm", "perplexity", "-m", name, "--json", stdin="我 喜欢 书").out)
        for name in ("m.jufa", "m.arpa.gz")
    )
    assert first["oov"] == 1
    assert first["perplexity"] == pytest.approx(10 ** (-lm.load("m.jufa").score("我 喜欢 书") / 4))
    assert second == pytest.approx(first, rel=1e-5)


def test_interpolation_favours_the_model_that_fits_the_dev_text(run, trained):
    run("lm", "train", "-o", "other.arpa", stdin="他 吃 药 。\n")
    result = run("lm", "interpolate", "m.jufa", "other.arpa", "--dev", "words.txt", "-o", "both")
    assert float(result.out.splitlines()[1].split()[1]) > 0.9
    assert json.loads(run("lm", "info", "-m", "both").out)["ngrams"][0] == 11


def test_prediction(run, trained):
    assert run("lm", "predict", "-m", "m.jufa", "-n", 1, "他", "喜欢").out.startswith("电影\t0.")


def test_pinyin_comes_from_stdin_files_or_arguments(run):
    Path("user.txt").write_text("青岚\n", "utf-8")
    assert run("lm", "pinyin", "-u", "user.txt", stdin="nihao\n\nqing lan").out == "你好\n\n青岚\n"
    assert run("lm", "pinyin", "ni", "hao", "-n", 3).out.split("\t")[::3] == ["你好"]
    assert run("lm", "pinyin", "3.5", "yuan").out == "3.5元\n"
    record = json.loads(run("lm", "pinyin", "--json", "nihao").out)
    assert record["candidates"][0]["text"] == "你好"


def test_rescoring_reads_rows_and_json(run, trained):
    rows = "a\t-1\t我喜欢因乐。\na\t-2\t我喜欢音乐。\nb\t0\t他\n"
    for model in ["-m", "m.jufa"], []:
        best = [
            row.split("\t") for row in run("lm", "rescore", *model, stdin=rows).out.splitlines()
        ]
        assert [(key, text) for key, _, text in best] == [("a", "我喜欢音乐。"), ("b", "他")]
    first = [{"text": "找", "probability": 0.6}, {"text": "我", "probability": 0.4}]
    line = json.dumps({"id": 7, "positions": [first, [{"text": "喜欢", "score": 0}]]})
    record = json.loads(run("lm", "rescore", "-m", "m.jufa", "--json", stdin=line).out)
    assert (record["id"], record["candidates"][0]["text"]) == (7, "我喜欢")


@pytest.mark.parametrize(
    ("arguments", "stdin", "status", "message"),
    [
        ("train -o new", "\n \n", 1, "<stdin>: is empty"),
        ("train -o new --order 9", WORDS, 2, "from 1 to 6"),
        ("train -o new --prune x", WORDS, 2, "expected numbers"),
        ("train words.txt -o words.txt", "", 2, "is an input"),
        ("train -o - --json", WORDS, 2, "cannot share stdout"),
        ("perplexity -m m.jufa", "", 1, "<stdin>: is empty"),
        ("score -m words.txt", "", 1, "words.txt: is neither"),
        ("score -m missing", "", 1, "missing: cannot be read"),
        ("interpolate m.jufa m.jufa -o new", "", 2, "either dev text"),
        ("pinyin", "nihao\nni hax\n", 1, "<stdin>:2: column 6: 'hax'"),
        ("pinyin nihao.txt", "", 1, "nihao.txt: cannot be read"),
        ("rescore", "a\t-1\t我\na\t他\n", 1, "<stdin>:2: expected an id"),
        ("rescore", "a\t-1\t我\nb\t-1\t我\na\t-1\t他\n", 1, "<stdin>:3: the candidates of 'a'"),
        ("rescore", '{"candidates": [1]}', 1, "<stdin>:1: expected {"),
        ("rescore", '{"candidates": []}', 1, "<stdin>:1: a list of candidates is empty"),
    ],
)
def test_bad_input_gets_one_line(run, trained, arguments, stdin, status, message):
    result = run("lm", *arguments.split(), stdin=stdin)
    assert result.status == status
    assert message in result.err
    assert result.err.count("\n") == 1
    assert not Path("new").exists()
