"""The default tagger templates. Their columns are those of `kernels/columns.py`."""

from jufa.features.templates import Templates

WORD, FIRST, LAST, FIRST_TWO, LAST_TWO, SHAPE, LEXICON = range(7)


def default_templates(lexicons: int) -> Templates:
    cells = [
        *([(row, WORD)] for row in range(-2, 3)),
        [(-1, WORD), (0, WORD)],
        [(0, WORD), (1, WORD)],
        *([(0, column)] for column in (FIRST, LAST, SHAPE)),
        [(0, FIRST), (0, SHAPE)],
        [(0, LAST), (0, SHAPE)],
    ]
    if lexicons:  # The first lexicon's tags also stand in for those of the neighbours.
        cells += [
            [(0, SHAPE), (0, LEXICON)],
            [(0, FIRST), (0, LEXICON)],
            [(0, LAST), (0, LEXICON)],
            [(-1, LEXICON), (0, LEXICON)],
            [(0, LEXICON), (1, LEXICON)],
            [(-1, LEXICON), (0, WORD)],
            [(0, WORD), (1, LEXICON)],
        ]
    else:
        cells += [[(0, FIRST_TWO)], [(0, LAST_TWO)]]
        cells += [[(-1, LAST)], [(1, FIRST)], [(-1, LAST), (0, WORD)], [(0, WORD), (1, FIRST)]]
        cells += [[(-1, WORD), (1, WORD)], [(1, LAST), (1, SHAPE)]]
    for column in range(LEXICON + 1, LEXICON + lexicons):
        cells += [[(0, LEXICON), (0, column)], [(0, LAST), (0, column)]]
    return Templates.numbered(cells)


def corpus_templates() -> Templates:
    """For a large corpus with no lexicon, whose own common words then make one."""
    return Templates.numbered([
        *(template.references for template in default_templates(0).unigram),
        *([(row, LEXICON)] for row in (0, 1)),
        *([(row, LEXICON), (row + 1, LEXICON)] for row in (-1, 0, 1)),
        [(-1, LEXICON), (0, WORD)],
        [(0, WORD), (1, LEXICON)],
    ])  # fmt: skip
