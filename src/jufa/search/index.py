"""An inverted index: a sparse matrix of counts, with a row for each term."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from jufa.errors import DataError, ModelError, Place, UsageError
from jufa.files import FilePath
from jufa.model_file import read_model, stored_kind, write_state
from jufa.search.counting import count_terms
from jufa.search.highlights import Span, merged
from jufa.search.strings import Strings
from jufa.search.terms import Query, Terms
from jufa.state import State, require

RANKINGS = ("bm25", "tfidf")
K1, B = 1.2, 0.75
FILE_KIND = "search index"


class Hit(NamedTuple):
    id: str
    score: float
    text: str
    highlights: list[Span]
    """Where the query's terms are in `text`: in order, and none touching another."""


class Index:
    """It never changes once built, so threads can share it."""

    def __init__(
        self,
        terms: Terms,
        keys: NDArray[np.uint64],
        counts: sparse.csr_array,
        ids: Strings,
        texts: Strings,
    ) -> None:
        """`keys` [terms] is sorted, and `counts` is [terms, documents]."""
        self.terms, self.keys, self.counts, self.ids, self.texts = terms, keys, counts, ids, texts

    @classmethod
    def build(
        cls,
        documents: Mapping[str, str] | Iterable[tuple[str, str] | str],
        terms: Terms | None = None,
    ) -> Self:
        """Documents are texts by id, (id, text) pairs, or bare texts, whose ids count from 0."""
        if isinstance(documents, str):
            raise UsageError("an index takes many texts; put this one in a list")
        terms = terms or Terms()
        items = documents.items() if isinstance(documents, Mapping) else documents
        texts: dict[str, str] = {}
        for number, item in enumerate(items):
            name, text = item if isinstance(item, tuple | list) else (number, item)
            if not isinstance(text, str):
                raise DataError(f"the document {name!r} is {text!r:.30}; give a string")
            if str(name) in texts:
                raise DataError(f"two documents have the id {name!r}; give each its own")
            texts[str(name)] = text
        keys, counts = count_terms(texts.values(), terms)
        return cls(terms, keys, counts, Strings.of(texts), Strings.of(texts.values()))

    def __len__(self) -> int:
        return len(self.ids)

    def search(self, query: str, top: int = 10, ranking: str = "bm25") -> list[Hit]:
        """The best documents that share a term with the query, which is only ever text."""
        asked, hits = self.terms.weigh(query), []
        for number, score in zip(*self._best(asked, top, ranking), strict=True):
            found = self.terms.find(text := self.texts[number])
            matched = np.isin(found.keys, asked.keys)
            spans = zip(found.starts[matched].tolist(), found.ends[matched].tolist(), strict=True)
            hits.append(Hit(self.ids[number], score, text, merged(spans)))
        return hits

    def rank(self, query: str, top: int = 10, ranking: str = "bm25") -> list[tuple[str, float]]:
        """As `search`, giving only each id and score."""
        numbers, scores = self._best(self.terms.weigh(query), top, ranking)
        return list(zip(map(self.ids.all.__getitem__, numbers), scores, strict=True))

    def _best(self, query: Query, top: int, ranking: str) -> tuple[list[int], list[float]]:
        """Ties go to the earlier document."""
        if ranking not in RANKINGS:
            raise UsageError(f"unknown ranking {ranking!r}; choose from {', '.join(RANKINGS)}")
        if top < 1:
            raise UsageError(f"ask for 1 result or more, not {top}")
        rows = self.keys.searchsorted(query.keys)
        known = rows < self.keys.searchsorted(query.keys, "right")
        if not known.any():
            return [], []
        score = self._bm25 if ranking == "bm25" else self._cosines
        scores = score(self.counts[rows[known]], Query._make(column[known] for column in query))
        numbers = np.flatnonzero(scores)
        if len(numbers) > top:
            numbers = numbers[scores[numbers] >= np.partition(scores[numbers], -top)[-top]]
        numbers = numbers[np.argsort(-scores[numbers], kind="stable")[:top]]
        return numbers.tolist(), scores[numbers].tolist()

    def _bm25(self, postings: sparse.csr_array, query: Query) -> NDArray[np.float64]:
        """Robertson and Zaragoza 2009, with an idf that is never negative."""
        holders = np.diff(postings.indptr)
        idf = np.log1p((len(self) - holders + 0.5) / (holders + 0.5))
        counts = postings.data
        postings.data = counts * (K1 + 1) / (counts + self._saturation[postings.indices])
        return (idf * query.counts * query.weights) @ postings

    def _cosines(self, postings: sparse.csr_array, query: Query) -> NDArray[np.float64]:
        """Between vectors of (1 + ln tf) × idf."""
        idf = self._smooth_idf(postings)
        vector = (1 + np.log(query.counts)) * idf * query.weights
        postings.data = (1 + np.log(postings.data)) / self._norms[postings.indices]
        return (idf * vector / np.linalg.norm(vector)) @ postings

    def _smooth_idf(self, postings: sparse.csr_array) -> NDArray[np.float64]:
        return 1 + np.log((1 + len(self)) / (1 + np.diff(postings.indptr)))

    @cached_property
    def _saturation(self) -> NDArray[np.float64]:
        lengths = self.counts.sum(axis=0)
        return K1 * (1 - B + B * lengths / lengths.mean())

    @cached_property
    def _norms(self) -> NDArray[np.float64]:
        counts = self.counts
        squares = (1 + np.log(counts.data)) ** 2
        matrix = sparse.csr_array((squares, counts.indices, counts.indptr), counts.shape)
        return np.sqrt(self._smooth_idf(counts) ** 2 @ matrix)

    def to_state(self) -> State:
        arrays = {
            "keys": self.keys,
            "starts": self.counts.indptr.astype(np.int64),
            "documents": self.counts.indices.astype(np.int32, copy=False),
            "counts": self.counts.data,
        }
        return State({}, arrays).with_parts(
            terms=self.terms.to_state(), ids=self.ids.to_state(), texts=self.texts.to_state()
        )

    def save(self, path: FilePath) -> None:
        write_state(path, FILE_KIND, self.to_state())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        place = Place(str(path))
        if Path(path).is_file() and stored_kind(path) != FILE_KIND:
            problem = "is not a search index, or is cut short; make one with `jufa search index`"
            raise ModelError(problem, place)
        return read_model(path, FILE_KIND, lambda state: cls.from_state(state, place))

    @classmethod
    def from_state(cls, state: State, place: Place) -> Self:
        ids, texts = (Strings.from_state(state.part(name)) for name in ("ids", "texts"))
        keys = state.array("keys", np.uint64, None)
        documents = state.array("documents", np.int32, None, below=len(ids))
        counts = state.array("counts", np.int32, len(documents))
        starts = state.array("starts", np.int64, len(keys) + 1, below=len(documents) + 1)
        in_order = starts[0] == 0 and bool((np.diff(starts) >= 0).all())
        require(in_order and len(ids) == len(texts), "its arrays disagree")
        if len(documents) < 2**31:  # SciPy would widen the documents to match the starts.
            starts = starts.astype(np.int32)
        matrix = sparse.csr_array((counts, documents, starts), (len(keys), len(ids)))
        return cls(Terms.from_state(state.part("terms"), place), keys, matrix, ids, texts)
