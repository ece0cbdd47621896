"""Choose the open raw sentences that a teacher's time is best spent on, best first.

python recipes/raw_text.py CORPORA > raw.txt
"""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import typer

from jufa.files import read_lines
from jufa.formats import read_sentences
from jufa.text.folding import Folding

# Each genre's files, its share of the characters, and the step between the lines considered.
GENRES = [
    ("wikipedia-*.txt", 0.70, 1),
    ("tatoeba.txt", 0.13, 1),
    ("dialogue.txt", 0.07, 1),
    ("laws.txt.gz", 0.10, 12),
]
CHARACTERS = 1_800_000
SENTENCE = re.compile(r"[^。！？]+[。！？]*[”」』）]*")
NOT_HAN = re.compile("[^\u3400-\u9fff]")
LENGTHS = range(5, 100)
OVERLAP = 10
"""A sentence that shares this many Han characters in a row with a held-out one is left out."""
FADING = 0.3
"""What is left of a character pair's worth each time that it is seen."""

fold = Folding.standard()


def chosen_sentences(corpora: Path) -> list[str]:
    """Any start of the list has the genres in their shares."""
    held_out = {
        run
        for split in ("dev", "test")
        for path in corpora.glob(f"ud/*/{split}.conllu")
        for sentence in read_sentences(path)
        for run in runs(sentence.text)
    }
    gold = [fold(s.text) for s in read_sentences(corpora / "ud/gsdsimp/train.conllu")]
    ranked = []
    for pattern, share, step in GENRES:
        paths = sorted(corpora.glob(f"raw/{pattern}"))
        lines = (line for path in paths for line in islice(read_lines(path), 0, None, step))
        sentences = (found.strip() for line in lines for found in SENTENCE.findall(line))
        used = 0.0
        for sentence in by_novelty([s for s in sentences if is_prose(s)], gold):
            if held_out.isdisjoint(runs(sentence)):
                used += len(sentence) / share
                if used > CHARACTERS:
                    break
                ranked.append((used, sentence))
    return [sentence for _, sentence in sorted(ranked)]


def is_prose(sentence: str) -> bool:
    return len(sentence) in LENGTHS and len(NOT_HAN.findall(sentence)) < 0.4 * len(sentence)


def runs(text: str) -> set[str]:
    """Script is folded first, or a sentence's twin in the other script would slip through."""
    han = NOT_HAN.sub("", fold(text))
    return {han[i : i + OVERLAP] for i in range(max(1, len(han) - OVERLAP + 1))}


def by_novelty(sentences: list[str], known: list[str]) -> Iterator[str]:
    """Greedily, the sentence richest in character pairs that are common but not yet taught."""
    unique = {fold(sentence): sentence for sentence in sentences}
    counts = Counter(pair for text in unique for pair in pairs(text))
    worth = {pair: math.log(count + 0.5) for pair, count in counts.items()}

    def teach(text: str) -> None:
        for pair in pairs(text) & worth.keys():
            worth[pair] *= FADING

    def entry(text: str) -> tuple[float, str]:
        # A sentence costs the teacher a few characters' time beyond its length.
        return -math.fsum(map(worth.__getitem__, pairs(text))) / (len(text) + 5), text

    for text in known:
        teach(text)
    heap = sorted(map(entry, unique))
    while heap:  # Worth only falls, so an entry that is still up to date at the top is the best.
        if (fresh := entry(text := heap[0][1])) == heap[0]:
            heapq.heappop(heap)
            teach(text)
            yield unique[text]
        else:
            heapq.heapreplace(heap, fresh)


def pairs(text: str) -> set[str]:
    return set(map(str.__add__, text, text[1:]))


def main(corpora: Path) -> None:
    print(*chosen_sentences(corpora), sep="\n")


if __name__ == "__main__":
    typer.run(main)
