"""The endpoints that cut, tag and parse."""

import os
from collections.abc import Callable
from typing import Any

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Response
from pydantic_core import to_json

from jufa.errors import UsageError
from jufa.formats.svg import format_svg
from jufa.pipeline import Pipeline
from jufa.pipeline.json_words import json_words
from jufa.text import Sentence
from jufa.web.shapes import (
    MAX_DETAILED,
    Batch,
    One,
    ParseBatch,
    ParseOne,
    Tags,
    Token,
    Tree,
    Trees,
    Words,
)

JSON, CONLLU, SVG = "application/json", "text/plain; charset=utf-8", "image/svg+xml"
_CONFIDENCE_KEYS = {"words": "word", "upos": "upos", "xpos": "xpos", "heads": "head"}


def analysis_routes(nlp: Pipeline) -> APIRouter:
    api = APIRouter(tags=["analysis"])
    # Threads of their own, so that editors never wait behind a queue of batches.
    threads = CapacityLimiter(min(os.cpu_count() or 1, 4))

    async def reply(work: Callable[[], Any], media_type: str | None = None) -> Response:
        # Straight to bytes: checking each token against its type would cost as much as parsing.
        encode = str if media_type else to_json
        content = await to_thread.run_sync(lambda: encode(work()), limiter=threads)
        return Response(content, media_type=media_type or JSON)

    def tagged(text: str) -> Tags:
        pairs = nlp.tag(text)
        return {"words": [word for word, _ in pairs], "tags": [tag for _, tag in pairs]}

    def parsed(texts: list[str], confidence: bool) -> list[Trees]:
        if confidence:
            _require_short(texts)
        docs = (nlp.parse(text, confidence=confidence) for text in texts)
        return [{"sentences": list(map(_tree, doc.sentences))} for doc in docs]

    @api.post("/cut", response_model=Words)
    async def cut(body: One) -> Response:
        """The words of a text. White space is never a word."""
        return await reply(lambda: json_words(nlp, body.text), JSON)

    @api.post("/cut/batch", response_model=list[Words])
    async def cut_batch(body: Batch) -> Response:
        """The words of each text, in order."""
        return await reply(lambda: f"[{','.join(json_words(nlp, t) for t in body.texts)}]", JSON)

    @api.post("/tag", response_model=Tags)
    async def tag(body: One) -> Response:
        """The words of a text, and each one's UPOS or, if the model knows none, its XPOS."""
        return await reply(lambda: tagged(body.text))

    @api.post("/tag/batch", response_model=list[Tags])
    async def tag_batch(body: Batch) -> Response:
        """The words and tags of each text, in order."""
        return await reply(lambda: list(map(tagged, body.texts)))

    @api.post("/parse", response_model=Trees)
    async def parse(body: ParseOne) -> Response:
        """The sentences of a text, each with its words, tags and tree."""
        return await reply(lambda: parsed([body.text], body.confidence)[0])

    @api.post("/parse/batch", response_model=list[Trees])
    async def parse_batch(body: ParseBatch) -> Response:
        """The trees of each text, in order."""
        return await reply(lambda: parsed(body.texts, body.confidence))

    @api.post("/parse/conllu", response_class=Response)
    async def parse_to_conllu(body: One) -> Response:
        """The trees of a text, as CoNLL-U."""
        return await reply(lambda: nlp.parse(body.text).to_conllu(), CONLLU)

    @api.post("/parse/svg", response_class=Response)
    async def parse_to_svg(body: One) -> Response:
        """The trees of a text, as one SVG picture."""
        _require_short([body.text])
        return await reply(lambda: format_svg(nlp.parse(body.text).sentences), SVG)

    return api


def _require_short(texts: list[str]) -> None:
    if sum(map(len, texts)) > MAX_DETAILED:
        raise UsageError(f"confidence and SVG are for up to {MAX_DETAILED} characters; send less")


def _tree(s: Sentence) -> Tree:
    rows = zip(s.words, s.starts, s.ends, s.upos, s.xpos, s.heads, s.deprels, strict=True)
    tokens: list[Token] = [
        {"text": w, "start": a, "end": b, "upos": upos, "xpos": xpos, "head": head, "deprel": label}
        for w, a, b, upos, xpos, head, label in rows
    ]
    for name, chances in s.confidence.items():
        for token, chance in zip(tokens, chances, strict=True):
            token.setdefault("confidence", {})[_CONFIDENCE_KEYS.get(name, name)] = round(chance, 4)
    return {"text": s.text, "tokens": tokens}
