"""Does analysis help retrieval? Find each CMRC 2018 question's passage, with each kind of term.

    python benchmarks/search.py CORPORA

Rankings are cut at 100. Every row uses the same indexer.
The questions on every third passage were used to choose the ranking, so they are left out.
Indexing is timed in CPU seconds with models loaded, best of two unless it is slow.
"""

import json
import logging
from pathlib import Path

import jieba
import numpy as np
import typer
from scipy.stats import ttest_rel
from timing import timed

import jufa
from jufa.cli.display import print_table
from jufa.search import Index, Terms
from jufa.search.measures import measures
from jufa.search.terms import Found

CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "NUM", "X"}


def spans_of(tokens):
    return [(token.text, token.start, token.end) for token in tokens]


class OtherWords(Terms):
    def __init__(self, spans):
        super().__init__("words")
        self.spans = spans


class WordsAndArcs(Terms):
    """A term more for each pair of content words that are head and dependent."""

    def find(self, text):
        arcs = [
            (hash((token.text, head.text)) % 2**64, token.start, token.end)
            for token in jufa.parse(self.folding(text))
            if token.head and {token.upos, (head := token.sentence[token.head - 1]).upos} <= CONTENT
        ]
        found = super().find(text)
        added = (np.array([arc[i] for arc in arcs], own.dtype) for i, own in enumerate(found))
        return Found(*map(np.concatenate, zip(found, added, strict=True)))


class Unweighted(Terms):
    def weigh(self, query):
        query = super().weigh(query)
        return query._replace(weights=np.ones(len(query.keys)))


def main(corpora: Path):
    jieba.setLogLevel(logging.ERROR)
    passages = json.loads((corpora / "retrieval/cmrc2018_dev.json").read_bytes())
    texts = {p["context_id"]: p["context_text"] for p in passages}
    untouched = [p for number, p in enumerate(passages) if number % 3]
    questions = [(q["query_text"], {p["context_id"]: 1}) for p in untouched for q in p["qas"]]
    print(f"{len(questions):,} questions, {len(texts)} passages")
    nlp = jufa.load()
    kinds = {
        "bigrams": Terms("bigrams"),
        "words": Terms("words"),
        "both": Terms("both"),
        "bigrams, question words in full": Unweighted("bigrams"),
        "words, question words in full": Unweighted("words"),
        "both, question words in full": Unweighted("both"),
        "fine words only": OtherWords(lambda text: spans_of(nlp.analyse(text, ()))),
        "fine content words, by tag": OtherWords(
            lambda text: spans_of(t for t in nlp.analyse(text, ["upos"]) if t.upos in CONTENT)
        ),
        "words and dependency pairs": WordsAndArcs("words"),
        "jieba": OtherWords(lambda text: list(jieba.tokenize(text))),
        "jieba, search mode": OtherWords(lambda text: list(jieba.tokenize(text, "search"))),
    }
    rows, baseline = [], None
    for name, terms in kinds.items():
        terms.find("预热")
        seconds = []
        while len(seconds) < 2 and sum(seconds) < 5:
            index, spent = timed(Index.build, texts, terms)
            seconds.append(spent)
        bm25, tfidf = (
            [measures([d for d, _ in index.rank(q, 100, r)], g, 1)["mrr"] for q, g in questions]
            for r in ("bm25", "tfidf")
        )
        baseline = baseline or bm25
        p = None if baseline is bm25 else float(ttest_rel(bm25, baseline).pvalue)
        figures = f"{np.mean(bm25):.4f}", p, f"{np.mean(tfidf):.4f}", f"{min(seconds):.3f}"
        rows.append([name, *figures, index.counts.nnz])
    print_table(["terms", "BM25 MRR", "p, against bigrams", "tf-idf MRR", "s", "postings"], rows)


if __name__ == "__main__":
    typer.run(main)
