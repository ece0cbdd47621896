"""Text to a spaCy `Doc` of jufa's words."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import srsly
from spacy.tokens import Doc

from jufa.files import FilePath, make_folder
from jufa.models import Model
from jufa.pipeline import Pipeline

MODEL_FILE, WORDS_FILE = "model.jufa", "user_words.json"


class Tokenizer:
    """Saved with the spaCy pipeline are the user words and any model but the default."""

    def __init__(self, vocab: Any, model: str | None, user_words: Sequence[str] = ()) -> None:
        self.vocab = vocab
        self._path = None if model == "default" else model
        self._first_words = user_words

    @cached_property
    def pipeline(self) -> Pipeline:
        """Loaded on first use, so that a saved pipeline does not need the path in its config."""
        return Pipeline(Model.load(self._path), self._first_words)

    def __call__(self, text: str) -> Doc:
        """As in spaCy, one space after a word belongs to it, and other white space is a token."""
        nlp = self.pipeline
        words, starts, ends = nlp.cutter.spans(str.__str__(text), nlp.user_words.matcher)
        if sum(ends) - sum(starts) == len(text):
            return Doc(self.vocab, words, [False] * len(words))
        tokens: list[str] = []
        spaces: list[bool] = []
        at = 0
        for word, start, end in zip(words, starts, ends, strict=True):
            if at < start:
                tokens.append(text[at:start])
                spaces.append(False)
            tokens.append(word)
            spaces.append(text.startswith(" ", end))
            at = end + spaces[-1]
        if at < len(text):
            tokens.append(text[at:])
            spaces.append(False)
        return Doc(self.vocab, tokens, spaces)

    def pipe(self, texts: Iterable[str], **_: Any) -> Iterator[Doc]:
        return map(self, texts)

    def to_disk(self, path: FilePath, **_: Any) -> None:
        folder = make_folder(path)
        (folder / WORDS_FILE).write_text(json.dumps(dict(self.pipeline.user_words)))
        if self.pipeline.model is Model.load():
            (folder / MODEL_FILE).unlink(missing_ok=True)
        else:
            self.pipeline.model.save(folder / MODEL_FILE)

    def from_disk(self, path: FilePath, **_: Any) -> Self:
        model = Path(path, MODEL_FILE)
        words = json.loads(Path(path, WORDS_FILE).read_bytes())
        self.pipeline = Pipeline(Model.load(model if model.exists() else None), words)
        return self

    def to_bytes(self, **_: Any) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(folder)
            files = {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}
        return srsly.msgpack_dumps(files)

    def from_bytes(self, data: bytes, **_: Any) -> Self:
        files = srsly.msgpack_loads(data)
        with TemporaryDirectory() as folder:
            for name in files.keys() & {MODEL_FILE, WORDS_FILE}:
                Path(folder, name).write_bytes(files[name])
            return self.from_disk(folder)
