"""What `crf_test` does: each row of a column file, followed by its label."""

from collections.abc import Iterable, Iterator
from itertools import islice

from jufa.decode.chain import posterior, ranked_paths, viterbi
from jufa.errors import DataError, UsageError
from jufa.features.templates import Sequences
from jufa.formats import Rows
from jufa.learn.crf import CRF

MAX_COST_FACTOR = 1e6


def label_rows(
    crf: CRF, sentences: Iterable[Rows], nbest: int = 0, verbose: int = 0, cost_factor: float = 1.0
) -> Iterator[str]:
    """The text of each result. `verbose` 1 adds probabilities, and 2 every label's marginal."""
    if not 0 < cost_factor <= MAX_COST_FACTOR:
        raise UsageError(f"the cost factor must be above 0 and at most {MAX_COST_FACTOR:.0f}")
    columns = crf.templates.columns
    for rows, place in sentences:
        if len(rows[0]) < columns:
            problem = f"{len(rows[0])} column(s), but the model reads {columns}; add the others"
            raise DataError(problem, place)
        sequences = Sequences.from_rows([rows], columns)
        chain = cost_factor * crf.scores(sequences), cost_factor * crf.transitions(sequences)
        marginals = posterior(*chain).marginals.tolist() if verbose else []
        results: Iterable[tuple[list[int], float]] = [(viterbi(*chain).tolist(), 0.0)]
        if nbest or verbose:
            results = islice(ranked_paths(*chain), max(nbest, 1))
        for rank, (path, probability) in enumerate(results):
            lines = [f"# {rank} {probability:.6f}" if nbest else f"# {probability:.6f}"]
            for position, (row, label) in enumerate(zip(rows, path, strict=True)):
                shown = [label, *range(len(crf.labels) * (verbose > 1))] if verbose else []
                cells = [f"{crf.labels[i]}/{marginals[position][i]:.6f}" for i in shown]
                lines.append("\t".join(row + (cells or [crf.labels[label]])))
            yield "\n".join(lines if nbest or verbose else lines[1:]) + "\n\n"
