"""Yu, Wang and Fan's study of CRF feature templates for segmentation, on any corpus."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from time import thread_time

import numpy as np

from jufa.component import Progress, no_progress
from jufa.errors import DataError
from jufa.evaluate import evaluate
from jufa.features.kernels.hashing import hash_characters
from jufa.features.templates import Sequences, offsets_of
from jufa.files import FilePath
from jufa.learn.crf import CRF
from jufa.learn.problem import Examples
from jufa.learn.settings import Settings
from jufa.learn.trainer import train_crf
from jufa.parallel import Remote
from jufa.segmenters.tagsets import TagSet
from jufa.segmenters.template_sets import NAMED_SETS, named_templates, set_name
from jufa.study.plots import Plot
from jufa.study.report import Report
from jufa.study.runner import Study, fingerprint
from jufa.study.table import Row, grid
from jufa.study.template_findings import findings
from jufa.text import Sentence

EXACT = Settings().updated(optimiser="lbfgs")
QUICK = Settings(epochs=5)
HELD_OUT = 10
"""Without a test corpus, the last of this many parts of the training corpus serves as one."""
PLOTS = (
    Plot("Word F by template set", "set", "F", ["B"]),
    Plot("Recall of unseen words", "set", "OOV recall", ["B"]),
    Plot("Model size against features", "features", "MB", ["B"]),
    Plot("Training time against features", "features", "seconds", ["B"]),
)


def study_templates(
    train: Sequence[Sentence],
    test: Sequence[Sentence] | None,
    folder: FilePath,
    *,
    sets: Sequence[str] = tuple(NAMED_SETS),
    tags: int = 4,
    settings: Settings = EXACT,
    workers: int | Remote = 1,
    progress: Progress = no_progress,
) -> Report:
    """Train each named set without and with `B`. Finished runs are kept in `folder`."""
    runs = grid(set=dict.fromkeys(map(set_name, sets)), B=("no", "yes"))
    tagset = TagSet(tags)
    if test is None:
        split = len(train) - max(len(train) // HELD_OUT, 1)
        train, test = train[:split], train[split:]
    known, unseen = CharacterCorpus.of(train, tagset), CharacterCorpus.of(test, tagset)
    vocabulary = {word for sentence in train for word in sentence.words}

    def measure(run: Row, progress: Progress) -> Row:
        started = thread_time()
        crf, rounds, _ = train_crf(
            named_templates(run["set"], transition=run["B"] == "yes"),
            tagset.labels,
            known.examples,
            settings,
            progress=lambda done, total: progress(run["set"], done, total),
        )
        seconds = thread_time() - started
        scores = evaluate(test, unseen.segmented(crf, tagset), vocabulary=vocabulary).to_dict()
        return {
            "features": crf.size,
            "iterations": rounds,
            "seconds": round(seconds, 2),
            "MB": round(sum(a.nbytes for a in crf.to_state().arrays.values()) / 1e6, 3),
            "precision": scores["precision"],
            "recall": scores["recall"],
            "F": scores["words"],
            "OOV recall": scores.get("oov_recall"),
            "IV recall": scores.get("iv_recall"),
        }

    data = {"train": fingerprint(known.sentences), "test": fingerprint(unseen.sentences)}
    study = Study("template sets", runs, measure, data | asdict(settings) | {"tags": tags})
    rows = study.run(folder, workers, progress)
    notes = [
        f"Trained on {known} and tested on {unseen}.",
        f"{tags} tags; {_method(settings)}; frequency threshold {settings.min_count}. Characters "
        "are used as they are, and no tag sequence is ruled out: a word ends after E or S, and "
        "before B or S. Seconds are CPU time on one thread.",
    ]
    return Report("CRF feature templates", rows, notes, findings(rows), PLOTS)


@dataclass(frozen=True)
class CharacterCorpus:
    """Sentences as bare characters with their tags, as CRF++ would be given them."""

    sentences: list[Sentence]
    examples: Examples

    @classmethod
    def of(cls, corpus: Sequence[Sentence], tagset: TagSet) -> "CharacterCorpus":
        pieces = (" ".join(sentence.words).split() for sentence in corpus)
        sentences = [Sentence.from_words(words) for words in pieces if words]
        if not sentences:
            raise DataError("the study needs sentences to train on and to test on; give more")
        text = "".join(sentence.source for sentence in sentences)
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        cuts = np.zeros(len(text) + 1, bool)
        cuts[offsets_of(len(word) for sentence in sentences for word in sentence.words)] = True
        offsets = offsets_of(len(sentence.source) for sentence in sentences)
        sequences = Sequences(hash_characters(codes[:, None]), offsets)
        return cls(sentences, Examples(sequences, tagset.encode(cuts)))

    def segmented(self, crf: CRF, tagset: TagSet) -> list[Sentence]:
        """Cut wherever the tag on either side asks for it, which gives any tags a meaning."""
        sequences, result = self.examples.sequences, []
        paths = np.split(crf.predict(sequences), sequences.offsets[1:-1])
        for sentence, tags in zip(self.sentences, paths, strict=True):
            inner = np.flatnonzero(tagset.ends[tags[:-1]] | tagset.begins[tags[1:]]) + 1
            spans = pairwise([0, *inner.tolist(), len(tags)])
            result.append(Sentence.from_words([sentence.source[a:b] for a, b in spans]))
        return result

    def __str__(self) -> str:
        return f"{len(self.sentences):,} sentences ({len(self.examples.gold):,} characters)"


def _method(settings: Settings) -> str:
    if settings.optimiser == "online":
        return f"{settings.epochs} passes of the online trainer"
    return (
        f"L-BFGS with C = {settings.cost:g}, until the objective moves by less than a share of "
        f"{settings.tolerance:g} three times running"
    )
