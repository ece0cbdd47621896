"""The five columns that jufa holds, cut from CoNLL rows without making the other cells' strings."""

import cython


@cython.cfunc
@cython.exceptval(check=False)
def _number(rows: str, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """-1 unless the cell is a few digits with no zero in front."""
    value: cython.Py_ssize_t = 0
    i: cython.Py_ssize_t
    if end - start > 6 or (end - start > 1 and rows[start] == "0"):
        return -1
    for i in range(start, end):
        digit: cython.int = ord(rows[i]) - 48
        if not 0 <= digit <= 9:
            return -1
        value = value * 10 + digit
    return value


def plain_columns(rows: str):
    """Words, UPOS, XPOS, heads and relations, with None for `_`.

    None unless every row is a word, numbered in order, with ten full cells and no padding.
    """
    words, upos, xpos, heads, deprels = [], [], [], [], []
    size: cython.Py_ssize_t = len(rows)
    start: cython.Py_ssize_t = 0
    column: cython.int = 0
    end: cython.Py_ssize_t
    for end in range(size + 1):
        character: cython.Py_UCS4 = rows[end] if end < size else "\n"
        if character != "\t" and character != "\n":
            continue
        if (character == "\n") != (column == 9):
            return None
        if end == start or rows[start] == " " or rows[end - 1] == " ":
            return None
        unknown: cython.bint = end - start == 1 and rows[start] == "_"
        if column == 0:
            if _number(rows, start, end) != len(words) + 1:
                return None
        elif column == 1:
            words.append(rows[start:end])
        elif column == 3:
            upos.append(None if unknown else rows[start:end])
        elif column == 4:
            xpos.append(None if unknown else rows[start:end])
        elif column == 6:
            head: cython.Py_ssize_t = _number(rows, start, end)
            if head < 0 and not unknown:
                return None
            heads.append(None if unknown else head)
        elif column == 7:
            deprels.append(None if unknown else rows[start:end])
        start = end + 1
        column = (column + 1) % 10
    return words, upos, xpos, heads, deprels
