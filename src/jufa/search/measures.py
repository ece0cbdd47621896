"""Precision, recall, reciprocal rank and nDCG, as trec_eval defines them."""

from collections.abc import Iterable, Mapping, Sequence
from math import log2
from statistics import fmean

from jufa.errors import DataError
from jufa.search.index import Index

Judgements = Mapping[str, Mapping[str, int]]
"""For each query, the grade of each judged document. Above 0 is relevant."""
DEPTH = 1000
"""How far down a ranking is searched for the first relevant document."""


def evaluate(
    index: Index,
    queries: Mapping[str, str],
    judgements: Judgements,
    top: int = 10,
    ranking: str = "bm25",
) -> dict[str, float]:
    """Means over the judged queries."""
    rows = []
    for name, grades in judgements.items():
        if name not in queries:
            raise DataError(f"the query {name!r} is judged but not given; add it to the queries")
        ranked = index.rank(queries[name], max(top, DEPTH), ranking)
        rows.append(measures([document for document, _ in ranked], grades, top))
    if not rows:
        raise DataError("there are no judgements; give some")
    return {name: fmean(row[name] for row in rows) for name in rows[0]}


def measures(ranking: Sequence[str], grades: Mapping[str, int], top: int) -> dict[str, float]:
    """Of one query. All but the reciprocal rank look at the first `top` documents only."""
    relevant = {document: grade for document, grade in grades.items() if grade > 0}
    gains = [relevant.get(document, 0) for document in ranking[:top]]
    found = sum(gain > 0 for gain in gains)
    ideal = _discounted(sorted(relevant.values(), reverse=True)[:top])
    return {
        "precision": found / top,
        "recall": found / (len(relevant) or 1),
        "mrr": next((1 / rank for rank, d in enumerate(ranking, 1) if d in relevant), 0.0),
        "ndcg": _discounted(gains) / (ideal or 1),
    }


def _discounted(gains: Iterable[int]) -> float:
    return sum(gain / log2(rank + 1) for rank, gain in enumerate(gains, 1))
