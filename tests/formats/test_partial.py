import pytest

from jufa.errors import DataError
from jufa.formats.partial import read_partial


def read(tmp_path, text):
    (tmp_path / "marks.txt").write_text(text, "utf-8")
    return list(read_partial(tmp_path / "marks.txt"))


@pytest.mark.parametrize(
    ("line", "text", "known"),
    [
        ("服用[[阿司匹林]]后", "服用阿司匹林后", ["阿司匹林"]),
        ("【【皮肤　瘙痒】】[[ 加重 ]]", "皮肤瘙痒加重", ["皮肤", "瘙痒", "加重"]),
        ("见[1] 和[[[附录]]]", "见[1] 和[附录]", ["附录"]),
    ],
)
def test_marks_become_fixed_words(tmp_path, line, text, known):
    (sentence,) = read(tmp_path, f"没有标记\n\n{line}\n")
    assert (sentence.text, sentence.place.line) == (text, 3)
    assert [sentence.words[i] for i in sorted(sentence.fixed["words"])] == known


@pytest.mark.parametrize("line", ["服用[[阿司匹林]后", "服用]]后", "[[ ]]", "[[皮[[肤]]]]"])
def test_a_broken_mark_names_its_line(tmp_path, line):
    with pytest.raises(DataError, match=r"marks\.txt:2: a mark"):
        read(tmp_path, f"[[好]]\n{line}\n")


def test_a_file_without_marks_is_refused(tmp_path):
    with pytest.raises(DataError, match="no word is marked"):
        read(tmp_path, "服用 阿司匹林\n")
