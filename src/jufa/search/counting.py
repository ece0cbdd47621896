"""Counting the terms of many texts, a batch at a time."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from jufa.search.terms import Terms

BATCH_CHARACTERS = 1 << 16


def count_terms(texts: Iterable[str], terms: Terms) -> tuple[NDArray[np.uint64], sparse.csr_array]:
    """The sorted keys, and their counts [keys, texts]."""
    blocks = [_count(batch, terms) for batch in _batches(texts)]
    keys = np.unique(np.concatenate([own for own, _ in blocks]))
    for number, (own, block) in enumerate(blocks):
        columns = keys.searchsorted(own).astype(np.int32)[block.indices]
        shape = block.shape[0], len(keys)
        blocks[number] = own, sparse.csr_array((block.data, columns, block.indptr), shape)
    return keys, sparse.vstack([block for _, block in blocks], "csr").T.tocsr()


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text) + 1
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _count(texts: list[str], terms: Terms) -> tuple[NDArray[np.uint64], sparse.csr_array]:
    """The keys in some texts, and their counts [texts, keys]. No term crosses a line break."""
    found = terms.find("\n".join(texts))
    owners = np.arange(len(texts), dtype=np.int32).repeat([len(text) + 1 for text in texts])
    keys, columns = np.unique(found.keys, return_inverse=True)
    cells = owners[found.starts], columns.astype(np.int32)
    return keys, sparse.csr_array((np.ones(len(columns), np.int32), cells), (len(texts), len(keys)))
