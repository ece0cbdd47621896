"""Sentences, tags and trees for the tokens of a spaCy `Doc`."""

from itertools import pairwise
from typing import Any, Self

import numpy as np
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc, Token

from jufa import pipeline
from jufa.files import FilePath
from jufa.spacy.tokenizer import Tokenizer
from jufa.text import UPOS_TAGS, Sentence
from jufa.text.kernels.sentence_ends import sentence_ends


class Component:
    """It takes any tokens, and keeps the tags and sentence edges that are already set."""

    def __init__(self, source: Tokenizer, shared: bool) -> None:
        """The model is that of `source`, which if `shared` is also the pipeline's tokenizer."""
        self.source = source
        self.shared = shared

    def __call__(self, doc: Doc) -> Doc:
        words = [token for token in doc if not token.is_space]
        analysed = self.source.pipeline.analyse(_as_given(doc, words))
        for token in doc:
            if token.is_space:
                token.pos_, token.tag_ = "SPACE", "_SP"
        for token, word in zip(words, analysed, strict=True):
            token.pos, token.tag_ = IDS.get(word.upos, 0), word.xpos or ""
        if self.source.pipeline.model.fills("heads"):
            _set_trees(doc, words, analysed)
        else:
            firsts = {t.i for t, word in zip(words, analysed, strict=True) if word.index == 0}
            firsts -= {token.i for token in words[:1]}
            for token in doc:
                token.is_sent_start = token.i == 0 or token.i in firsts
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


def _as_given(doc: Doc, tokens: list[Token]) -> pipeline.Doc:
    text, words = doc.text, [token.text for token in tokens]
    starts = [token.idx for token in tokens]
    ends = [token.idx + len(token) for token in tokens]
    upos = [token.pos_ if token.pos_ in UPOS_TAGS else None for token in tokens]
    xpos = [token.tag_ or None for token in tokens]

    edges = {0, *sentence_ends(text, words, starts, ends)}
    for index, (before, token) in enumerate(pairwise(tokens), 1):
        # Another component may have started the sentence at the white space before the word.
        if any(doc[i].is_sent_start for i in range(before.i + 1, token.i + 1)):
            edges.add(index)
        elif token.is_sent_start is False:
            edges.discard(index)
    return pipeline.Doc(
        text,
        [
            Sentence(text, words[a:b], starts[a:b], ends[a:b], upos[a:b], xpos[a:b])
            for a, b in pairwise(sorted(edges))
        ],
    )


def _set_trees(doc: Doc, tokens: list[Token], analysed: pipeline.Doc) -> None:
    """White space hangs from the token before it or, at the start, from the first word."""
    label = doc.vocab.strings.add
    # Each token's offset to its head, and its relation. Setting heads one by one is quadratic.
    arcs = np.empty((len(doc), 2), np.uint64)
    offsets = arcs.view(np.int64)[:, 0]
    offsets[:], arcs[:, 1] = -1, label("dep")
    if tokens:
        offsets[: tokens[0].i] = range(tokens[0].i, 0, -1)
    elif len(doc):
        arcs[0] = 0, label("ROOT")
    for index, (token, word) in enumerate(zip(tokens, analysed, strict=True)):
        offsets[token.i] = tokens[index + word.head - word.id].i - token.i if word.head else 0
        arcs[token.i, 1] = label((word.deprel or "dep") if word.head else "ROOT")
    doc.from_array(["HEAD", "DEP"], arcs)
