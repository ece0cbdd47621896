"""Copies of treebank sentences as people type them, with what an encyclopaedia hardly shows."""

from itertools import cycle
from random import Random

from jufa import Sentence

STRAIGHT = [str.maketrans("“”", 2 * quote) for quote in '""\'']
LATIN_WORDS = ["app", "bug", "email", "offer", "iPad", "demo", "wifi", "python"]
EMOJI = "😀👍🎉❤"


def as_typed(sentences: list[Sentence]) -> list[Sentence]:
    """Some with straight quotes, some with a noun in lower-case Latin, and some with an emoji."""
    random = Random(0)
    quoting = [s for s in sentences if "“" in s.words][::3]
    return [
        *(
            _rewritten(s, [w.translate(to) for w in s.words])
            for s, to in zip(quoting, cycle(STRAIGHT))
        ),
        *(_with_latin(s, random) for s in sentences[::20]),
        *(_with_emoji(s, random) for s in sentences[1::80]),
    ]


def _rewritten(sentence: Sentence, words: list[str]) -> Sentence:
    columns = {name: list(sentence.column(name)) for name in ("upos", "xpos", "heads", "deprels")}
    return Sentence.from_words(words, **columns)


def _with_latin(sentence: Sentence, random: Random) -> Sentence:
    words = list(sentence.words)
    for i, token in enumerate(sentence):
        apart = not any(word.isascii() for word in words[max(i - 1, 0) : i + 2])
        if (
            token.xpos == "NN"
            and apart
            and random.random() < (0.8 if token.deprel == "obj" else 0.2)
        ):
            words[i] = random.choice(LATIN_WORDS)
    return _rewritten(sentence, words)


def _with_emoji(sentence: Sentence, random: Random) -> Sentence:
    """After a word, as that word's discourse dependent."""
    at = random.choice([token.id for token in sentence if token.upos != "PUNCT"])
    heads = [head and head + (head > at) for head in sentence.heads]
    columns = {
        "words": (sentence.words, random.choice(EMOJI)),
        "upos": (sentence.upos, "SYM"),
        "xpos": (sentence.xpos, "SYM"),
        "heads": (heads, at),
        "deprels": (sentence.deprels, "discourse"),
    }
    return Sentence.from_words(
        **{name: [*cells[:at], new, *cells[at:]] for name, (cells, new) in columns.items()}
    )
