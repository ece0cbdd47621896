# cython: boundscheck=True
"""The result of `tag`, made without a pass through the interpreter for each word."""

import cython


def tagged_words(best, words: list, ends: list, tags: list) -> list:
    """Each word with its tag. `best` labels one sentence, and sentences stop at `ends`."""
    pairs: list = []
    i: cython.Py_ssize_t
    for last in ends:
        sentence: list = words[len(pairs) : last]
        path: list = best(sentence)
        for i in range(len(sentence)):
            pairs.append((sentence[i], tags[path[i]]))
    return pairs
