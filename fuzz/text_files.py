"""Text files for the readers. What a reader accepts is then used as the commands use it."""

import io
from contextlib import suppress
from functools import cache
from pathlib import Path

from model_files import STORED, use_crf, use_language_model
from samples import treebank

import jufa
from jufa.component import Training
from jufa.crfpp import learn
from jufa.errors import JufaError
from jufa.features.templates import Templates
from jufa.files import read_lines
from jufa.formats import FORMATS, format_tree, read_sentences, write_sentences
from jufa.formats.svg import format_svg
from jufa.segmenters.crf import CRFSegmenter
from jufa.text.sentence import ANNOTATIONS
from jufa.treebank import stats, to_brackets, validate

CONLLU = """# sent_id = 1
# text = 我看书 don't
1 我 _ PRON PRP _ 2 nsubj _ SpaceAfter=No
2 看 _ VERB VV _ 0 root _ SpaceAfter=No
2.1 看 _ _ _ _ _ _ 2:conj _
3 书 _ NOUN NN _ 2 obj _ SpacesAfter=\\s
4-5 don't _ _ _ _ _ _ _ _
4 do _ X FW _ 2 dep _ _
5 n't _ X FW _ 4 dep _ _

1 好 _ ADJ JJ _ 0 root _ _
2 ！ _ PUNCT . _ 1 punct _ _
"""
CONLLU = "".join(
    line if line[0] == "#" else line.replace(" ", "\t") for line in CONLLU.splitlines(True)
)
BRACKETS = """<S ID=1>
( (IP (NP-SBJ (PN 我))
      (VP (VV 看) (NP-OBJ (-NONE- *T*) (NN 书))) (PU ()) )
</S>
(FRAG (NN -LRB-) (PU 。))
"""
SINICA = "#1:1.[1] S(agent:NP(Head:Nh:我)|Head:VC:看|goal:Na:書)#。(PERIODCATEGORY)\n"
ARPA = """\\data\\
ngram 1=5
ngram 2=3
ngram 3=1

\\1-grams:
-1.5\t<unk>
-99\t<s>\t-0.3
-0.7\t</s>
-0.6\t我\t-0.2
-0.8\t看\t-0.1

\\2-grams:
-0.2\t<s> 我\t-0.1
-0.3\t我 看\t0
-0.4\t看 </s>

\\3-grams:
-0.1\t<s> 我 看

\\end\\
"""
TEMPLATES = ["# near\nU0:%x[-1,0]\nU1:%x[0,0]/%x[1,0]\nB\n", "U:%x[-2,1]/%x[2,0]\nU1:%x[0,0]\n"]
COLUMNS = "我 r S\n喜 v B\n欢 v E\n\n书 n S\n"
CRF_TEXT = """version: 100
cost-factor: 1
maxid: 6
xsize: 1

B
E

U0:%x[0,0]
B

0 B
4 U0:他

0.5
-1
0
2
1e-3
-0.25
"""
PIECES = [
    *" \t\n\r\0\u3000\xa0\u2028\ufeff_-#=|:/()[],%\\0129²٣我𠀀",
    *("\n\n", "-1", "99", "1e39", "-1e39", "nan", "-inf", "9" * 12, "9" * 5000, "1-2", "0.1"),
    *("<s>", "</s>", "<unk>", "ngram 4=0\n", "\\4-grams:\n", "%x[8,0]", "%x[-8,1]", "%x[0,9999]"),
    *(
        "U",
        "B",
        "\nB:%x[0,0]",
        "(X ",
        "(PU ",
        "-NONE-",
        "Head:",
        "root",
        "# text = ",
        "SpacesAfter=\\u2028",
    ),
]
"""What means something to some reader, for splicing into its samples."""


def read_conllu(data: bytes, folder: Path) -> None:
    _use_treebank(_saved(data, folder), [None, "conllu", "conllx"])


def read_brackets(data: bytes, folder: Path) -> None:
    _use_treebank(_saved(data, folder), [None, "brackets", "sinica"])


def read_arpa(data: bytes, folder: Path) -> None:
    use_language_model(_saved(data, folder))


def read_crf_text(data: bytes, folder: Path) -> None:
    use_crf(_saved(data, folder))


def read_templates(data: bytes, folder: Path) -> None:
    path, columns, model = _saved(data, folder), folder / "columns", folder / "model"
    columns.write_text(COLUMNS, "utf-8")
    with suppress(JufaError):
        learn(path, columns, model, text_model=True, epochs=1)
        use_crf(folder / "model.txt")
    templates = Templates.parse(read_lines(path))
    segmenter = CRFSegmenter.train(treebank()[:2], Training(), templates=templates, epochs=1)
    jufa.Pipeline(jufa.Model([segmenter])).cut("我喜欢3本书")


def _use_treebank(path: Path, formats: list[str | None]) -> None:
    with suppress(JufaError):
        validate([path])
    seen = []
    for format in formats:
        with suppress(JufaError):
            if (sentences := list(read_sentences(path, format))) not in seen:
                seen.append(sentences)
    for sentences in seen:
        for format in FORMATS:
            with suppress(JufaError):
                write_sentences(sentences, io.StringIO(), format)
        for use in format_svg, stats, lambda given: _parser().parse(given, keep=ANNOTATIONS):
            with suppress(JufaError):
                use(sentences)
        for sentence in sentences:
            for use in format_tree, to_brackets:
                with suppress(JufaError):
                    use(sentence)


def _saved(data: bytes, folder: Path) -> Path:
    """As whole UTF-8 with its mark, or most input would stop at the detection of its encoding."""
    (path := folder / "input").write_bytes(data.decode(errors="ignore").encode("utf-8-sig"))
    return path


@cache
def _parser() -> jufa.Pipeline:
    return jufa.load(STORED / "beam.jufa")
