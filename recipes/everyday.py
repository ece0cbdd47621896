"""Read the model-labelled sentences of data/everyday.txt. Run it to print them as CoNLL-U."""

import sys
from pathlib import Path

from jufa.formats import write_sentences
from jufa.text import Sentence
from jufa.text.tree import check_tree

SOURCE = Path(__file__).parent / "data" / "everyday.txt"

# The file's tag: GSD's UPOS and XPOS, and the relation when none is written.
TAGS = {
    "AS": ("AUX", "AS", "aux"),
    "BA": ("ADP", "BB", "case"),
    "BE": ("VERB", "VC", None),
    "BEI": ("AUX", "BB", "aux:pass"),
    "CC": ("CCONJ", "CC", "cc"),
    "CD": ("NUM", "CD", "nummod"),
    "DE": ("PART", "DEC", "case"),
    "DEC": ("SCONJ", "DEC", "mark:rel"),
    "DEV": ("PART", "DEV", "compound:ext"),
    "DI": ("SCONJ", "DEV", "mark:adv"),
    "DT": ("DET", "DT", "det"),
    "IJ": ("INTJ", "UH", "discourse"),
    "IN": ("ADP", "IN", "case"),
    "JJ": ("ADJ", "JJ", "amod"),
    "LE": ("PART", "UH", "discourse"),
    "MD": ("AUX", "MD", "aux"),
    "NN": ("NOUN", "NN", None),
    "NNB": ("NOUN", "NNB", "clf"),
    "NNP": ("PROPN", "NNP", None),
    "NT": ("NOUN", "NN", "nmod:tmod"),
    "PRD": ("PRON", "PRD", "nsubj"),
    "PRP": ("PRON", "PRP", "nsubj"),
    "RB": ("ADV", "RB", "advmod"),
    "SC": ("SCONJ", "RB", "mark"),
    "SFN": ("PART", "SFN", None),
    "UH": ("PART", "UH", "discourse:sp"),
    "VC": ("AUX", "VC", "cop"),
    "VV": ("VERB", "VV", None),
    "WP": ("PRON", "WP", None),
}
MARKS = {"，": ",", "、": "EC", "。": ".", "？": ".", "！": "."}


def everyday_sentences() -> list[Sentence]:
    lines = SOURCE.read_text(encoding="utf-8").splitlines()
    return [parse_line(line) for line in lines if line and not line.startswith("#")]


def parse_line(line: str) -> Sentence:
    rows = [word.split("/") for word in line.split()]
    sentence = Sentence.from_words([row[0] for row in rows])
    root = next(number for number, row in enumerate(rows, 1) if row[2:] == ["0"])
    for i, (form, *cells) in enumerate(rows):
        if cells:
            tag, head, *relation = cells
            sentence.upos[i], sentence.xpos[i], usual = TAGS[tag]
            sentence.heads[i] = int(head)
            sentence.deprels[i] = "root" if head == "0" else relation[0] if relation else usual
        else:
            sentence.upos[i], sentence.xpos[i], sentence.deprels[i] = "PUNCT", MARKS[form], "punct"
            sentence.heads[i] = root
    check_tree(sentence)
    for mark in sentence[:-1]:
        if mark.upos == "PUNCT":
            sentence.heads[mark.index] = head_of_comma([0, *sentence.heads], mark.id)
    return sentence


def head_of_comma(heads: list[int], mark: int) -> int:
    """As in GSD: a comma hangs on the lower of the two phrases that it parts."""
    left, right = mark - 1, mark + 1
    while 0 < heads[left] < mark:
        left = heads[left]
    while heads[right] > mark:
        right = heads[right]
    return left if heads[left] > mark else right


if __name__ == "__main__":
    write_sentences(everyday_sentences(), sys.stdout)
