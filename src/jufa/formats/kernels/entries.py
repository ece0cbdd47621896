"""Go through a word list, asking Python about few of its lines.

How a line is read depends only on what follows the last Han character before any tab, and a list
of 350,000 entries has only a few thousand such endings.
"""

import cython


def entry_columns(text: str, read_line) -> tuple:
    """The words, frequencies and tags. `read_line(line, number)` gives those of one line."""
    words: list = []
    frequencies: list = []
    tags: list = []
    endings: dict = {}
    length: cython.Py_ssize_t = len(text)
    number: cython.Py_ssize_t = 0
    end: cython.Py_ssize_t = -1
    character: cython.Py_UCS4
    while end + 1 < length:
        start: cython.Py_ssize_t = end + 1
        number += 1
        while start < length and (character := text[start]) != "\n":
            # Files that were joined end to end have byte-order marks inside.
            if not character.isspace() and character != "\ufeff":
                break
            start += 1
        ending: cython.Py_ssize_t = start
        tabbed: cython.bint = False
        end = start
        while end < length and (character := text[end]) != "\n":
            end += 1
            tabbed |= character == "\t"
            if not tabbed and "\u3400" <= character <= "\u9fff":
                ending = end
        if end == start:
            continue
        key: str = text[ending:end]
        fields: tuple = endings.get(key) if ending > start else None
        if fields is None:
            word, frequency, tag = read_line(text[start:end].rstrip(), number)
            fields = start + len(word) - ending, frequency, tag
            if ending > start:
                endings[key] = fields
        beyond: cython.Py_ssize_t = fields[0]
        words.append(text[start : ending + beyond])
        frequencies.append(fields[1])
        tags.append(fields[2])
    return words, frequencies, tags
