"""The five findings of Yu, Wang and Fan, each as a test on the template study's table."""

from collections.abc import Iterable, Sequence
from statistics import fmean, median

from jufa.segmenters.template_sets import NAMED_SETS
from jufa.study.report import Finding
from jufa.study.table import Row

Table = dict[tuple[str, str], Row]
"""Rows by their set, and by "yes" or "no" for the transition."""
PAIRED = [name for name, windows in NAMED_SETS.items() if max(map(len, windows)) == 2]
SINGLE = [name for name in NAMED_SETS if name not in PAIRED]
WIDENED = {"TMPT-6": "TMPT-10", "T6-Single": "T10-Single", "T6-Double": "T10-Double"}
PROPORTIONAL = 1.25
"""Ratios count as equal if the greatest is within this factor of the least."""


def findings(rows: Sequence[Row]) -> list[Finding]:
    table = {(row["set"], row["B"]): row for row in rows}
    tests = {
        "Model size is proportional to the feature count; training time is not.": _size,
        "One-character templates yield about as many features as each other; two-character ones "
        "yield far more.": _counts,
        "Two-character templates matter most: the sets that have them lead, and lie within 2 "
        "points of each other.": _pairs,
        "A five-character window adds about 1 point over three.": _window,
        "B adds a weight for each pair of tags, makes training 2.1 to 5.6 times as long, and "
        "nearly always helps.": _transition,
    }
    if len(table) < 2 * len(NAMED_SETS):
        return [Finding(claim, None, "It needs every named set.") for claim in tests]
    return [Finding(claim, *test(table)) for claim, test in tests.items()]


def _size(table: Table) -> tuple[bool, str]:
    sizes = [1e6 * row["MB"] / row["features"] for row in table.values()]
    times = [1e6 * row["seconds"] / row["features"] for row in table.values()]
    evidence = f"A million features take {_span(sizes)} MB, and {_span(times)} s."
    return _alike(sizes) and not _alike(times), evidence


def _counts(table: Table) -> tuple[bool, str]:
    each = {name: table[name, "no"]["features"] / len(w) for name, w in NAMED_SETS.items()}
    singles, doubles = [each[name] for name in SINGLE], [each["T6-Double"], each["T10-Double"]]
    evidence = (
        f"A one-character template yields {_span(singles, ',.0f')} features, and a two-character "
        f"one {_span(doubles, ',.0f')}."
    )
    return _alike(singles) and min(doubles) > 5 * max(singles), evidence


def _pairs(table: Table) -> tuple[bool, str]:
    held, evidence = True, []
    for transition, words in ("no", "Without B"), ("yes", "With B"):
        paired, single = ([table[n, transition]["F"] for n in names] for names in (PAIRED, SINGLE))
        held &= min(paired) > max(single) and max(paired) - min(paired) <= 2
        evidence.append(f"{words}, F is {_span(paired)} with them and {_span(single)} without.")
    return held, " ".join(evidence)


def _window(table: Table) -> tuple[bool, str]:
    """About 1 is taken to mean a median gain of 0.5 to 1.5."""
    gains = {
        transition: [
            table[b, transition]["F"] - table[a, transition]["F"] for a, b in WIDENED.items()
        ]
        for transition in ("no", "yes")
    }
    usual = median(gains["no"] + gains["yes"])
    without, beside = (", ".join(f"{gain:+.1f}" for gain in row) for row in gains.values())
    return 0.5 <= usual <= 1.5, (
        f"Widening {', '.join(WIDENED)} changes F by {without} without B and by {beside} with it; "
        f"the median is {usual:+.1f}."
    )


def _transition(table: Table) -> tuple[bool | None, str]:
    pairs = [(table[name, "no"], table[name, "yes"]) for name in NAMED_SETS]
    added = pairs[0][1]["features"] - pairs[0][0]["features"]
    slower = [b["seconds"] / max(a["seconds"], 0.01) for a, b in pairs]
    gains = [b["F"] - a["F"] for a, b in pairs]
    helped = sum(gain > 0 for gain in gains)
    evidence = (
        f"It adds {added} features and helps {helped} of {len(pairs)} sets, changing F by "
        f"{_span(gains, '+.1f')}."
    )
    if all(a["iterations"] == b["iterations"] for a, b in pairs):
        return None, f"{evidence} With a fixed number of passes, the times say nothing."
    return helped >= len(pairs) - 1 and 2.1 <= fmean(slower) <= 5.6, (
        f"{evidence} Training takes {_span(slower)} times as long (mean {fmean(slower):.1f})."
    )


def _alike(values: Sequence[float]) -> bool:
    return max(values) <= PROPORTIONAL * min(values)


def _span(values: Iterable[float], style: str = ".1f") -> str:
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(format(ordered[end], style) for end in (0, -1)))
