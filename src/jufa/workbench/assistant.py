"""A model at work in a project: it fills every cell that is not fixed, in the project's scheme."""

from functools import cached_property

import numpy as np

from jufa.decode.trees import FREE
from jufa.models import Model
from jufa.parsers.fixed import impose
from jufa.pipeline import Pipeline
from jufa.text import Column, Sentence
from jufa.text.sentence import TAGS
from jufa.treebank import Scheme, load_scheme
from jufa.workbench.edits import ARC, loosen
from jufa.workbench.labels import has_relation, has_tag
from jufa.workbench.pmt_draft import pmt_tags, pmt_tree


class Assistant:
    """A tag or a label that the scheme lacks is left unknown, except that UD is turned into PMT."""

    def __init__(self, model: Model, scheme: Scheme) -> None:
        self.scheme = scheme
        self.nlp = Pipeline(model)
        self.parser = self.nlp if model.fills("heads") else Pipeline(Model.load())
        """The default model parses for one that cannot."""
        self.columns: tuple[Column, ...] = (scheme.tag_column, *ARC)

    def complete(self, sentence: Sentence, *, confidence: bool = True) -> Sentence:
        """A copy with the same words. Fixed arcs that admit no tree are freed first."""
        sentence = sentence.copy()
        loosen(sentence)
        tags = self.scheme.tag_column
        asked = sentence.copy(without=["deprels", "heads"] if self._drafts_pmt else ["deprels"])
        guess = self._analysed(self.parser, asked, confidence)
        tagged = guess
        if self.parser is not self.nlp and self.nlp.model.fills(tags):
            tagged = self._analysed(self.nlp, asked, confidence)

        new_tags, tag_chances = tagged.column(tags), tagged.confidence.get(tags)
        fallback: list[str | None] = [None] * len(sentence)
        heads, labels = guess.column("heads"), guess.deprels
        if self._drafts_pmt:
            fallback, (heads, labels) = pmt_tags(guess), pmt_tree(guess)
            fixed = sentence.fixed_cells("heads")
            wanted = [FREE, *(fixed.get(index, FREE) for index in range(len(sentence)))]
            heads = impose(np.array([0, *heads]), np.array(wanted))[1:].tolist()
        own = [tag if tag and has_tag(self.scheme, tag) else None for tag in new_tags]
        sentence.fill(tags, [tag or other for tag, other in zip(own, fallback, strict=True)])
        sentence.fill("heads", list(heads))
        sentence.fill("deprels", list(map(self._relation, heads, labels)))
        self._take_confidence(sentence, tags, tag_chances)
        self._take_confidence(sentence, "heads", guess.confidence.get("heads"))
        return sentence

    def redraft(self, sentence: Sentence) -> Sentence:
        """As `complete`, but text with nothing fixed is also cut again."""
        if not any(sentence.fixed.values()):
            sentence = self.cut(sentence.text)
        return self.complete(sentence)

    def cut(self, text: str) -> Sentence:
        """The text as one sentence, wherever the model would end one."""
        parts = self.nlp.analyse(text, (), confidence=True).sentences
        tokens = [token for part in parts for token in part]
        return Sentence(
            text,
            [token.text for token in tokens],
            [token.start for token in tokens],
            [token.end for token in tokens],
            confidence={"words": [chance for part in parts for chance in part.confidence["words"]]},
        )

    def is_settled(self, sentence: Sentence) -> bool:
        """Whether no cell is left for the model."""
        return all(len(sentence.fixed.get(name, ())) == len(sentence) for name in self.columns)

    @cached_property
    def _drafts_pmt(self) -> bool:
        speaks_ud = self.parser.parse(["好"]).sentences[0].deprels == ["root"]
        return speaks_ud and self.scheme == load_scheme("pmt")

    @staticmethod
    def _analysed(nlp: Pipeline, sentence: Sentence, confidence: bool) -> Sentence:
        return nlp.analyse(sentence, (*TAGS, *ARC), keep=(), confidence=confidence).sentences[0]

    def _relation(self, head: int | None, label: str | None) -> str | None:
        if head == 0 and self.scheme.root:
            return self.scheme.root
        names = (label, label.partition(":")[0]) if label and label != self.scheme.root else ()
        return next((name for name in names if has_relation(self.scheme, name)), None)

    @staticmethod
    def _take_confidence(sentence: Sentence, name: Column, chances: list[float] | None) -> None:
        """A fixed cell keeps what it had, so a reviewer sees doubts that nobody has settled."""
        old = sentence.confidence.pop(name, None) or [1.0] * len(sentence)
        if chances:
            fixed = sentence.fixed.get(name, ())
            sentence.confidence[name] = [old[i] if i in fixed else p for i, p in enumerate(chances)]
