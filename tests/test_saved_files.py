"""Every reader, on files as people save them. Each gives the clean file's result, or the cause."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from jufa import lm
from jufa.cli.analyse import read_inputs
from jufa.crfpp import label_rows, load_crf
from jufa.errors import DataError, Place
from jufa.features.templates import Templates
from jufa.files import read_lines
from jufa.formats import format_sentence, read_columns, read_sentences
from jufa.formats.either import read_text_or_corpus
from jufa.formats.partial import read_partial
from jufa.formats.word_lists import WordList
from jufa.keywords.rarity import read_rarity
from jufa.lm.candidates import read_candidates
from jufa.lm.corpus import read_corpus
from jufa.parsers.constraints.rules import Rules
from jufa.search.sources import read_documents, read_judgements, read_queries
from jufa.treebank import load_scheme

# Traditional characters, since both GBK and Big5 have those.
SENTENCES = [["我們", "喜歡", "音樂"], ["老師", "學習", "數學"]]
WORDS = [word for sentence in SENTENCES for word in sentence]
TEXT = "我們喜歡音樂，也喜歡電影。\n老師在圖書館學習數學。\n"


def each(form):
    """The form filled with each sentence's words, and its number."""
    return "".join(form.format(*words, n=n) for n, words in enumerate(SENTENCES, 1))


def corpus(path):
    return [(s.words, s.upos, s.xpos, s.heads, s.deprels) for s in read_sentences(path)]


def text(path):
    return [line.split() for line in read_inputs([path], None, None) if line.strip()]


def parse_input(path):
    return [format_sentence(sentence, "conllx") for sentence in read_inputs([path], None, None)]


def lm_corpus(path):
    return [line.split() for batch in read_corpus(path) for line in batch if line.strip()]


def partial(path):
    return [[s.words[index] for index in sorted(s.fixed["words"])] for s in read_partial(path)]


def rules(path):
    read = Rules.load(path)
    return [rule[:3] for rule in read.constraints.values()], list(read.classes), sorted(read.reads)


def crf(path):
    return list(label_rows(load_crf(path), [([[word] for word in WORDS], Place("x"))], verbose=1))


def documents(path):
    def refuse(record):
        raise DataError(record["reason"])

    return [text.split() for _, text in read_documents([path], refuse)]


CONLL = (
    "1\t{0}\t_\tNOUN\tNN\t_\t2\tnsubj\t_\t_\n2\t{1}\t_\tVERB\tVV\t_\t0\troot\t_\t_\n"
    "3\t{2}\t_\tNOUN\tNN\t_\t2\tobj\t_\t_\n\n"
)
CONLLU = each("# sent_id = {n}\n# text = {0}{1}{2}\n" + CONLL)
READERS = {
    "text": (text, TEXT),
    "text-or-corpus": (lambda path: [line.strip() for line in read_text_or_corpus(path)], TEXT),
    "words-or-text": (
        lambda path: [s.words for s in read_text_or_corpus(path)],
        each("{} {} {}\n"),
    ),
    "conllu": (corpus, CONLLU),
    "conllu-to-parse": (parse_input, each(CONLL)),
    "conllx": (corpus, each(CONLL).replace("\t_\t_\n", "\n")),
    "words": (corpus, each("{} {} {}\n")),
    "tagged": (corpus, each("{}/n {}/v {}/n\n")),
    "chars": (corpus, "".join(f"{a}\tB\n{b}\tE\n" + "\n" * (b in "樂") for a, b in WORDS)),
    "jsonl": (corpus, each('{{"text": "{0}{1}{2}", "tokens": ["{0}", "{1}", "{2}"]}}\n')),
    "brackets": (corpus, each("( (IP (NP-SBJ (NN {}))\n      (VP (VV {}) (NP (NN {})))) )\n")),
    "sinica": (
        corpus,
        each("#{n}:1.[1] S(agent:Na:{}|Head:VC:{}|goal:Na:{})#。(PERIODCATEGORY)\n"),
    ),
    "partial": (partial, each("[[{}]]都[[{} {}]]\n")),
    "columns": (
        lambda path: [rows for rows, _ in read_columns(path)],
        each("{} n B\n{} v O\n{} n B\n\n"),
    ),
    "word-list": (WordList.read, each("{} 3 n\n{}\t5\n{}\n")),
    "idf": (lambda path: list(map(read_rarity(path), WORDS)), each("{} 1\n{} {n}.5\n{} 9\n")),
    "templates": (
        lambda path: list(map(str, Templates.parse(read_lines(path)))),
        each("# {}{}{}\nU{n}:%x[-{n},0]/%x[0, 0]\n") + "B\n",
    ),
    "crf-text-model": (
        crf,
        "version: 100\ncost-factor: 1\nmaxid: 4\nxsize: 1\n\nB\nO\n\nU:%x[0,0]\n\n"
        + each("0 U:{}\n2 U:{}\n0 U:{}\n")
        + "\n1\n-1\n0\n2\n",
    ),
    "rules": (
        rules,
        each('class c{n}: word.text in ["{}", "{}"]\n{n}.5 r{n}: never dep.text == "{}"\n')
        + 'hard last: if dep.upos == "NOUN"\n    then head > dep\n',
    ),
    "scheme": (
        lambda path: replace(load_scheme(path), name=""),
        'root = "A1"\n[relations]\n' + each('A{n} = "{}{}{}"\n'),
    ),
    "lm-corpus": (lm_corpus, each("{}/n {}/v {}/n\n")),
    "arpa": (
        lambda path: lm.load(path).score_all(SENTENCES).tolist(),
        "\\data\\\nngram 1=8\nngram 2=2\n\n\\1-grams:\n-99\t<s>\t-1\n-1\t</s>\n"
        + each("-1\t{}\t-0.5\n-2\t{}\n-{n}\t{}\n")
        + "\n\\2-grams:\n"
        + each("-0.{n}\t{} {}\n")
        + "\n\\end\\\n",
    ),
    "candidates": (
        lambda path: [found[:2] for found in read_candidates(path)],
        each("u{n}\t-1.5\t{0}{1}{2}\nu{n}\t-2\t{2}\n"),
    ),
    "candidates-jsonl": (
        lambda path: [found[:2] for found in read_candidates(path)],
        each('{{"id": {n}, "candidates": [{{"text": "{}{}{}", "score": -1}}]}}\n'),
    ),
    "documents": (documents, TEXT),
    "documents-jsonl": (documents, each('{{"id": {n}, "text": "{}{}{}"}}\n')),
    "queries": (read_queries, each("q{n}\t{}{}{}\n")),
    "judgements": (read_judgements, each("q{n} 0 {}{} 1\nq{n} 0 {} {n}\n")),
}

ENCODINGS = ["utf-8-sig", "gbk", "big5", "utf-16"]
EDITS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "blank lines": lambda text: "\n \n" + text.replace("\n\n", "\n\n\n") + "\n\n",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "trailing U+3000": lambda text: text.replace("\n", "\u3000\n"),
    "U+3000 for spaces": lambda text: text.replace(" ", "\u3000"),
    "tabs for spaces": lambda text: text.replace(" ", "\t"),
    "spaces for tabs": lambda text: text.replace("\t", " "),
}
# In these formats U+3000 is not white space.
STRICT = "scheme", "arpa", "crf-text-model"
REFUSING = {
    "trailing U+3000": STRICT,
    "U+3000 for spaces": (*STRICT, "jsonl", "candidates-jsonl", "documents-jsonl"),
}


def read(reader, content, folder):
    (path := folder / "語料 一").write_bytes(content)
    return READERS[reader][0](str(path))


@pytest.mark.parametrize("change", [*ENCODINGS, *EDITS])
@pytest.mark.parametrize("reader", READERS)
def test_a_file_as_people_save_it(reader, change, tmp_path):
    clean = READERS[reader][1]
    saved = EDITS[change](clean).encode() if change in EDITS else clean.encode(change)
    assert (expected := read(reader, clean.encode(), tmp_path))
    if reader in REFUSING.get(change, ()):
        with pytest.raises(DataError, match=r"U\+3000|\\u3000"):
            read(reader, saved, tmp_path)
    else:
        assert read(reader, saved, tmp_path) == expected


def test_every_reader_in_a_c_locale(tmp_path):
    """Python's own switch to UTF-8 is off, so any use of the locale's encoding would fail."""
    paths = [tmp_path / f"語料.{reader}" for reader in READERS]
    for path, (_, clean) in zip(paths, READERS.values(), strict=True):
        path.write_text(clean, "utf-8")
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, __file__, *paths]
    run = subprocess.run(command, env=os.environ | locale, capture_output=True, text=True)
    assert run.stdout.splitlines() == list(map(result, paths)), run.stderr


def result(path):
    return ascii(READERS[Path(path).suffix[1:]][0](str(path)))


if __name__ == "__main__":
    print(*map(result, sys.argv[1:]), sep="\n")
