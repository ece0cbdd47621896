"""jufa as a spaCy tokenizer and component, which spaCy finds through entry points."""

from collections.abc import Sequence
from typing import Any

from jufa.extras import needing_extra

with needing_extra("spacy", "jufa.spacy"):
    import spacy
    from spacy.language import Language

from jufa.files import FilePath
from jufa.segmenters.dictionary import UserWords
from jufa.spacy.component import Component
from jufa.spacy.tokenizer import Tokenizer

__all__ = ["Component", "Tokenizer", "load"]


def load(model: FilePath | None = None, user_words: UserWords = ()) -> Language:
    """A Chinese spaCy pipeline with jufa's words, sentences, tags and trees."""
    tokenizer = {"@tokenizers": "jufa.Tokenizer.v1", "model": model and str(model)}
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})
    nlp.tokenizer.pipeline.user_words.update(user_words)
    nlp.add_pipe("jufa")
    return nlp


def create_tokenizer(model: str | None = None, user_words: Sequence[str] = ()) -> Any:
    return lambda nlp: Tokenizer(nlp.vocab, model, user_words)


def create_component(nlp: Language, name: str, model: str | None) -> Component:
    """Without a model of its own, it shares the tokenizer's model and user words."""
    shared = model is None and isinstance(nlp.tokenizer, Tokenizer)
    return Component(nlp.tokenizer if shared else Tokenizer(nlp.vocab, model), shared)


spacy.registry.tokenizers.register("jufa.Tokenizer.v1", func=create_tokenizer)
Language.factory(
    "jufa",
    default_config={"model": None},
    assigns=["token.pos", "token.tag", "token.head", "token.dep", "token.is_sent_start"],
    func=create_component,
)
