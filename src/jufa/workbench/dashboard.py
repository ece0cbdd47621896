"""How far a project has come, how far its passes agree, and what they correct most."""

import json
from collections import Counter
from typing import Any

from jufa.text import Sentence
from jufa.treebank import Disagreement, agree
from jufa.workbench import queue
from jufa.workbench.project import Project, latest_model
from jufa.workbench.retraining import MIN_SENTENCES, headline
from jufa.workbench.revisions import IN_TREEBANK
from jufa.workbench.stored import decode
from jufa.workbench.view import change_kind

RECENT = 400
COMPARED = {"first": ("draft", "first_pass"), "second": ("first_pass", "second_pass")}


def summary(project: Project) -> dict[str, Any]:
    people: dict[str, dict[str, Any]] = {}
    with project.reading() as db:
        query = """SELECT first_by, second_by, count(*) FROM sentences
                   WHERE first_by IS NOT NULL GROUP BY first_by, second_by"""
        for *names, count in db.execute(query):
            for which, name in zip(COMPARED, names, strict=True):
                if name:
                    row = people.setdefault(name.lower(), {"name": name, "first": 0, "second": 0})
                    row[which] += count
        trainings = db.execute("SELECT * FROM trainings ORDER BY id DESC")
        return {
            "name": project.name,
            "scheme": project.scheme.name,
            "counts": queue.counts(db),
            "people": sorted(people.values(), key=lambda row: -row["first"] - row["second"]),
            "trainings": [dict(row) | {"curve": json.loads(row["curve"])} for row in trainings],
            "has_model": bool(latest_model(db)),
            "least_to_train": MIN_SENTENCES,
        }


def review(project: Project, most: int = RECENT) -> dict[str, Any]:
    """Each pass against what it began from, over the sentences that had it most recently."""
    found: dict[str, Any] = {}
    for which, (began, ended) in COMPARED.items():
        with project.reading() as db:
            rows = db.execute(
                f"""SELECT text, a.analysis, b.analysis FROM sentences s
                    JOIN revisions a ON a.id = {began} JOIN revisions b ON b.id = {ended}
                    WHERE {ended} IS NOT NULL AND {IN_TREEBANK}
                    ORDER BY {ended} DESC LIMIT ?""",
                [most],
            ).fetchall()
        before, after = ([decode(row[0], row[side]) for row in rows] for side in (1, 2))
        found[which] = {"sentences": len(rows), "agreement": {}, "corrections": []}
        if rows:
            agreement = agree(before, after)
            counts = Counter(_correction(each, after) for each in agreement.disagreements)
            found[which]["agreement"] = headline(agreement, project.scheme)
            found[which]["corrections"] = [
                {"kind": kind, "before": old, "after": new, "count": count}
                for (kind, old, new), count in counts.most_common()
            ]
    return found


def _correction(found: Disagreement, after: list[Sentence]) -> tuple[str, str | None, str | None]:
    """A head is counted under its arc's new label, since the words themselves seldom recur."""
    if found.kind == "head":
        return "head", None, after[found.second.sentence - 1].deprels[found.second.word - 1]
    return change_kind(found), found.first.value, found.second.value
