import pytest

from jufa.text import Sentence


@pytest.fixture
def tree():
    """A sentence from `word/TAG/head/relation` items. Tags in lower case are XPOS."""

    def tree(items):
        words, tags, heads, deprels = zip(*(item.split("/") for item in items.split()), strict=True)
        return Sentence.from_words(
            words,
            heads=[None if head == "_" else int(head) for head in heads],
            deprels=[None if cell == "_" else cell for cell in deprels],
            **{"xpos" if tags[0].islower() else "upos": [None if t == "_" else t for t in tags]},
        )

    return tree
