"""Sentences, tags and trees for the tokens of a spaCy `Doc`."""

from itertools import accumulate, pairwise
from operator import add
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc

from jufa import pipeline
from jufa.files import FilePath
from jufa.spacy.tokenizer import Tokenizer
from jufa.text import UPOS_TAGS, Sentence
from jufa.text.kernels.sentence_ends import sentence_ends

Places = NDArray[np.intp]
"""The indices of the tokens that are not white space."""
UPOS_NAMES = {int(IDS[tag]): tag for tag in UPOS_TAGS}


class Component:
    """It takes any tokens, and keeps the tags and sentence edges that are already set."""

    def __init__(self, source: Tokenizer, shared: bool) -> None:
        """The model is that of `source`, which if `shared` is also the pipeline's tokenizer."""
        self.source = source
        self.shared = shared

    def __call__(self, doc: Doc) -> Doc:
        # Whole columns in and out: a token at a time costs as much as parsing, or is quadratic.
        cells = doc.to_array(["IS_SPACE", "IDX", "LENGTH", "SENT_START", "POS", "TAG"])
        words = np.flatnonzero(cells[:, 0] == 0)
        sentences = self.source.pipeline.analyse(_as_given(doc, cells, words)).sentences
        _set_tags(doc, words, sentences)
        if self.source.pipeline.model.fills("heads"):
            _set_trees(doc, words, sentences)
        else:
            flags = np.full(len(doc), -1, np.int64)
            flags[:1] = flags[words[[*accumulate(map(len, sentences[:-1]))]]] = 1
            doc.from_array(["SENT_START"], flags.view(np.uint64))
        return doc

    def to_disk(self, path: FilePath, **_: Any) -> None:
        """A shared model is saved too, since spaCy may have moved this to another pipeline."""
        self.source.to_disk(path)

    def from_disk(self, path: FilePath, **_: Any) -> Self:
        return self._use(Tokenizer(self.source.vocab, None).from_disk(path))

    def to_bytes(self, **_: Any) -> bytes:
        return self.source.to_bytes()

    def from_bytes(self, data: bytes, **_: Any) -> Self:
        return self._use(Tokenizer(self.source.vocab, None).from_bytes(data))

    def _use(self, saved: Tokenizer) -> Self:
        if not self.shared or saved.to_bytes() != self.source.to_bytes():
            self.source, self.shared = saved, False
        return self


def _as_given(doc: Doc, cells: NDArray[np.uint64], words: Places) -> pipeline.Doc:
    text, names = doc.text, doc.vocab.strings
    _, starts, lengths, flags, universal, tags = cells[words].T.tolist()
    ends = list(map(add, starts, lengths))
    forms = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    upos = list(map(UPOS_NAMES.get, universal))
    xpos = [names[tag] if tag else None for tag in tags]

    edges = {0, *sentence_ends(text, forms, starts, ends)}
    edges -= {index for index, flag in enumerate(flags) if index and flag > 1}  # -1, unsigned
    # Another component may have started the sentence at the white space before the word.
    edges.update(words.searchsorted(np.flatnonzero(cells[:, 3] == 1)).tolist())
    return pipeline.Doc(
        text,
        [
            Sentence(text, forms[a:b], starts[a:b], ends[a:b], upos[a:b], xpos[a:b])
            for a, b in pairwise(sorted(edges))
        ],
    )


def _set_tags(doc: Doc, words: Places, sentences: list[Sentence]) -> None:
    label = doc.vocab.strings.add
    tags = np.empty((2, len(doc)), np.uint64)
    tags[0], tags[1] = IDS["SPACE"], label("_SP")
    tags[0, words] = [IDS.get(tag, 0) for s in sentences for tag in s.upos]
    tags[1, words] = [label(tag or "") for s in sentences for tag in s.xpos]
    doc.from_array(["POS", "TAG"], tags.T)


def _set_trees(doc: Doc, words: Places, sentences: list[Sentence]) -> None:
    """White space hangs from the token before it or, at the start, from the first word."""
    label = doc.vocab.strings.add
    # Each token's offset to its head, and its relation.
    arcs = np.empty((2, len(doc)), np.uint64)
    offsets = arcs.view(np.int64)[0]
    offsets[:], arcs[1] = -1, label("dep")
    if len(words):
        offsets[: words[0]] = range(words[0], 0, -1)
    elif len(doc):
        offsets[0], arcs[1, 0] = 0, label("ROOT")
    heads: list[int] = []
    relations = []
    for sentence in sentences:
        before = len(heads) - 1
        for head, relation in zip(sentence.heads, sentence.deprels, strict=True):
            heads.append(before + head if head else len(heads))
            relations.append(label((relation or "dep") if head else "ROOT"))
    offsets[words], arcs[1, words] = words[heads] - words, relations
    doc.from_array(["HEAD", "DEP"], arcs.T)
