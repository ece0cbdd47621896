"""Checking whole files: every fault, and the phrases that are annotated in different ways."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from jufa.errors import DataError, Place
from jufa.files import FilePath
from jufa.formats.blocks import lines, paragraphs, peek
from jufa.formats.jsonl import read_json_line
from jufa.formats.registry import PHRASE_FORMATS
from jufa.formats.sentence_ids import IdCounter
from jufa.text import Sentence
from jufa.treebank.faults import SHAPE_FAULTS, Fault, sentence_faults
from jufa.treebank.ids import IdChecker
from jufa.treebank.rows import Paragraph
from jufa.treebank.schemes import Scheme, load_scheme
from jufa.treebank.sources import TREE_FORMATS, Paths, Source, open_sources
from jufa.treebank.variation import Variation, find_variations

_UPOS_CELL = re.compile(r'[\t "](?:NOUN|VERB|PUNCT|PRON|PROPN|ADJ)[\t "]')


@dataclass
class Validation:
    sentences: int = 0
    faulty_sentences: int = 0
    schemes: dict[str, str | None] = field(default_factory=dict)
    """The scheme that each file's labels were checked against."""
    counts: Counter[str] = field(default_factory=Counter)
    """The number of faults of each kind."""
    faults: list[Fault] = field(default_factory=list)
    """Empty if they were passed to `on_fault`."""
    variations: list[Variation] = field(default_factory=list)

    @property
    def valid(self) -> bool:
        """Variations do not count: context can justify them."""
        return not self.counts


def validate(
    paths: Paths,
    scheme: Scheme | FilePath | None = "auto",
    *,
    phrases: int = 20,
    on_fault: Callable[[Fault], object] | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> Validation:
    """Check files in bounded memory, and find up to `phrases` variations.

    The scheme "auto" is UD for a file with UPOS tags, and otherwise None: labels are not checked.
    """
    found = Validation()
    chosen = None if scheme is None or scheme == "auto" else load_scheme(scheme)

    def sound_trees(counter: IdCounter) -> Iterator[Sentence]:
        for source in open_sources(paths, format, encoding):
            sample, blocks = peek(source.blocks)
            if not sample.strip() or source.format not in TREE_FORMATS:
                problem = "holds no trees; give CoNLL-U, CoNLL-X, JSON Lines or phrase structure"
                raise DataError(problem, Place(source.name))
            labels = load_scheme() if scheme == "auto" and _UPOS_CELL.search(sample) else chosen
            found.schemes[source.name] = labels.name if labels else None
            for tree, faults in _check(source._replace(blocks=blocks), labels, counter):
                found.sentences += 1
                found.faulty_sentences += bool(faults)
                for fault in faults:
                    found.counts[fault.kind] += 1
                    (on_fault or found.faults.append)(fault)
                if tree:
                    yield tree

    with closing(IdCounter()) as counter:
        found.variations = find_variations(sound_trees(counter), phrases)
    return found


def _check(
    source: Source, scheme: Scheme | None, counter: IdCounter
) -> Iterator[tuple[Sentence | None, list[Fault]]]:
    """Each sentence if its tree is sound, and its faults."""
    if source.format in ("conllu", "conllx"):
        ids = IdChecker(counter)
        for line, text in paragraphs(source.blocks, source.name):
            paragraph = Paragraph(text, Place(source.name, line), source.format, scheme)
            faults = [*ids.check(paragraph), *paragraph.faults]
            yield paragraph.sentence, sorted(faults, key=lambda fault: fault.place or ())
        return
    for item in PHRASE_FORMATS.get(source.format, _each_json_line)(source.blocks, source.name):
        if isinstance(item, DataError):
            yield None, [Fault("unreadable", item.problem, item.place)]
        else:
            faults = sentence_faults(item, scheme)
            yield None if any(fault.kind in SHAPE_FAULTS for fault in faults) else item, faults


def _each_json_line(blocks: Iterable[str], name: str) -> Iterator[Sentence | DataError]:
    for number, line in lines(blocks):
        try:
            yield read_json_line(line, Place(name, number))
        except DataError as error:
            yield error
