"""Writing CoNLL-U and CoNLL-X."""

import re
from itertools import count
from unicodedata import is_normalized, normalize

from jufa.formats.conll import (
    DEPREL,
    DEPS,
    ESCAPES,
    FEATS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    UPOS,
    XPOS,
    ConllLines,
)
from jufa.text import Column, Sentence

_NO_SPACE = "SpaceAfter=No"
_SPACES = re.compile(r"\s*")
_SPACE = re.compile(r"\s")
_NOT_ON_ONE_LINE = re.compile(r"[\t-\r\x1c-\x1f\x85\u2028\u2029]")
_CONFIDENCE_KEYS: dict[Column, str] = {
    "words": "WordConfidence",
    "upos": "UposConfidence",
    "xpos": "XposConfidence",
    "heads": "HeadConfidence",
    "deprels": "DeprelConfidence",
}


def format_conllu(sentence: Sentence, number: int) -> str:
    if not sentence.words:
        return ""
    kept: ConllLines | None = sentence.extras.get("conll")
    rows, word_rows = _kept_rows(sentence)
    if kept and rows and kept.format == "conllu":
        return _with_notes(kept.comments, sentence) + _join(_update(sentence, rows, word_rows))

    text, forms, miscs = _surface(sentence)
    if sentence.confidence:
        miscs = [_with_confidence(misc, sentence, index) for index, misc in enumerate(miscs)]
    lemmas = [row[LEMMA] for row in word_rows] or ["_"] * len(forms)
    columns = sentence.upos, sentence.xpos, sentence.heads, sentence.deprels
    lines = [
        f"{index}\t{form}\t{lemma}\t{upos or '_'}\t{xpos or '_'}\t_\t"
        f"{'_' if head is None else head}\t{deprel or '_'}\t_\t{misc}\n"
        for index, form, lemma, misc, upos, xpos, head, deprel in zip(
            count(1), forms, lemmas, miscs, *columns
        )
    ]
    comments = _with_notes(f"# sent_id = {number}\n# text = {text}\n", sentence)
    return f"{comments}{''.join(lines)}\n"


def format_conllx(sentence: Sentence, number: int) -> str:
    if not sentence.words:
        return ""
    _, kept_rows = _kept_rows(sentence)
    rows = []
    for token in sentence:
        coarse, fine = token.upos or token.xpos or "_", token.xpos or token.upos or "_"
        lemma = feats = "_"
        if kept_rows:
            kept = kept_rows[token.index]
            lemma, feats = kept[LEMMA], kept[FEATS]
            if sentence.extras["conll"].format == "conllx" and coarse == fine == kept[XPOS]:
                coarse = kept[UPOS]
        arc = _cell(token.head), _cell(token.deprel)
        rows.append([str(token.id), _form(token.text), lemma, coarse, fine, feats, *arc, "_", "_"])
    return _join(rows)


def _with_notes(comments: str, sentence: Sentence) -> str:
    """What a component said of the sentence takes the place of older comments on the same."""
    for key, value in sentence.extras.get("notes", {}).items():
        comments = re.sub(f"(?m)^# {key} = .*\n", "", comments) + f"# {key} = {value}\n"
    return comments


def _cell(value: str | int | None) -> str:
    return "_" if value is None else str(value)


def _join(rows: list[list[str]]) -> str:
    return "\n".join(map("\t".join, rows)) + "\n\n"


def _kept_rows(sentence: Sentence) -> tuple[list[list[str]], list[list[str]]]:
    """The rows that the sentence was read from, and its words' rows; none if the words changed."""
    if kept := sentence.extras.get("conll"):
        rows = [line.split("\t") for line in kept.rows.split("\n")]
        word_rows = [row for row in rows if row[ID].isdigit()]
        if [row[FORM] for row in word_rows] == sentence.words:
            return rows, word_rows
    return [], []


def _update(
    sentence: Sentence, rows: list[list[str]], word_rows: list[list[str]]
) -> list[list[str]]:
    """The rows with the sentence's present tags and tree."""
    tree_changed = False
    for index, row in enumerate(word_rows):
        arc = _cell(sentence.heads[index]), _cell(sentence.deprels[index])
        tree_changed |= arc != (row[HEAD], row[DEPREL])
        row[UPOS], row[XPOS] = _cell(sentence.upos[index]), _cell(sentence.xpos[index])
        row[HEAD], row[DEPREL] = arc
        if sentence.confidence:
            row[MISC] = _with_confidence(row[MISC], sentence, index)
    if not tree_changed:
        return rows
    # A valid file has an enhanced graph in all its sentences or in none, and its neighbours may
    # keep theirs. So the new tree takes the old graph's place, and the empty nodes go.
    enhanced = any(row[DEPS] != "_" for row in word_rows)
    complete = None not in sentence.heads and None not in sentence.deprels
    for row in word_rows:
        row[DEPS] = f"{row[HEAD]}:{row[DEPREL]}" if enhanced and complete else "_"
    return [row for row in rows if "." not in row[ID]]


def _with_confidence(misc: str, sentence: Sentence, index: int) -> str:
    new = {_CONFIDENCE_KEYS[name]: cells[index] for name, cells in sentence.confidence.items()}
    items = [item for item in misc.split("|") if item != "_" and item.split("=")[0] not in new]
    return "|".join([*items, *(f"{key}={value:.4f}" for key, value in new.items())])


def _surface(sentence: Sentence) -> tuple[str, list[str], list[str]]:
    """The `# text`, and each word's FORM and MISC."""
    source, words, ends, text = sentence.source, sentence.words, sentence.ends, sentence.text
    after = spaces[0] if (spaces := _SPACES.match(source, ends[-1])) else ""
    letters = "".join(words)
    plain = not _SPACE.search(letters) and is_normalized("NFC", text)
    if plain and letters == text:
        return text, words, [_NO_SPACE] * (len(words) - 1) + [_spacing(after)]

    gaps = [source[end:start] for end, start in zip(ends, sentence.starts[1:], strict=False)]
    miscs = [_spacing(gap) if gap else _NO_SPACE for gap in [*gaps, after]]
    forms = words
    if not plain:
        forms = [normalize("NFC", _form(word)) for word in words]
        for index, word in enumerate(words):
            if forms[index] != word:
                original = f"OrigForm={_escape(word)}"
                miscs[index] = original if miscs[index] == "_" else f"{original}|{miscs[index]}"
    text = "".join([form + gap for form, gap in zip(forms, [*gaps, ""], strict=True)])
    return normalize("NFC", _NOT_ON_ONE_LINE.sub(" ", text)), forms, miscs


def _form(word: str) -> str:
    """The word as a FORM may hold it: white space only inside, as single spaces."""
    return " ".join(word.split()) or "_"


def _spacing(gap: str) -> str:
    if not gap:
        return _NO_SPACE
    return "_" if gap == " " else f"SpacesAfter={_escape(gap)}"


def _escape(text: str) -> str:
    """Text as a MISC value: on one line, and unchanged by Unicode normalisation."""
    return "".join(
        ESCAPES.get(c)
        or (c if "!" <= c <= "~" else f"\\u{ord(c):04X}" if c <= "\uffff" else f"\\U{ord(c):08X}")
        for c in text
    )
