"""The studies of scale, quality and domains."""

import pytest
from two_domains import treebank

from jufa import DataError, Sentence, UsageError
from jufa.evaluate import evaluate
from jufa.study import Bench, fingerprint, study_domains, study_quality, study_scale
from jufa.study.bench import Estimate, Results
from jufa.study.distance import Distance, Profile
from jufa.study.domain_findings import Domain, findings
from jufa.study.learner import Learner
from jufa.study.mistakes import Mistakes
from jufa.study.samples import shuffled
from jufa.study.tags import with_shared_tags
from jufa.text.tree import tree_fault


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path, seeds=2)


@pytest.fixture
def trainings(monkeypatch):
    """The size of each sample that is trained on."""
    sizes, train = [], Learner.train

    def counted(self, sentences, *arguments):
        sizes.append(len(sentences))
        return train(self, sentences, *arguments)

    monkeypatch.setattr(Learner, "train", counted)
    return sizes


def test_scale_scores_what_training_directly_scores(tmp_path):
    corpus, test = treebank(30, "lab"), inconsistent()
    report = study_scale(corpus, Bench(tmp_path, task="segmenter", seeds=1), test=test, sizes=[30])
    learner = Learner("segmenter")
    direct = evaluate(test, learner.predict(learner.train(shuffled(corpus, 0)), test)).words
    assert report.rows[0]["F"] == pytest.approx(direct, abs=0.01)
    assert direct < 90
    assert all(fingerprint(data) in " ".join(report.notes) for data in (corpus, test))


def test_scale_rises_and_is_not_run_twice(tmp_path, trainings):
    corpus = [sentence.copy(without=["heads"]) for sentence in treebank(50)]
    report = study_scale(corpus, Bench(tmp_path))
    assert [row["sentences"] for row in report.rows] == [1, 2, 5, 10, 20, 40]
    assert report.rows[0]["F"] < 90 < report.rows[-1]["F"]
    assert report.rows[0]["F ±"] > 0
    assert [finding.held for finding in report.findings][1] is None
    assert study_scale(corpus, Bench(tmp_path)) == report
    assert len(trainings) == 6 * 3


def test_a_second_pass_may_cover_part_of_the_first(bench, trainings):
    first, second = treebank(90, chain=True), treebank(90)[39::-1]
    report = study_quality(first, [*second, *treebank(3, "lab")], bench, sizes=[10, "all"])
    scores = {(row["version"], row["sentences"]): row["UAS"] for row in report.rows}
    assert scores == {("two passes", n): 100 for n in (10, 32)} | {
        ("one pass", n): 16.67 for n in (10, 32, 64)
    }
    assert "covers 40 sentences of the first, and changed 83.3%" in report.notes[-1]
    assert "3 other sentences are left out" in report.notes[-1]
    assert [finding.held for finding in report.findings] == [False, True]
    with pytest.raises(DataError, match="shares no sentence"):
        study_quality(first, treebank(20, "lab"), bench)
    with pytest.raises(UsageError):
        study_quality(first, second, bench, rates=[5])


def inconsistent():
    """No model can learn it: a third is in another scheme, and a third cut another way."""
    corpus = treebank(90)
    corpus[::3] = treebank(90, chain=True)[::3]
    corpus[1::3] = [
        Sentence.from_words([s.text[:3], s.text[3:]], heads=[0, 1]) for s in corpus[1::3]
    ]
    return corpus


@pytest.mark.parametrize("task, measure", [("parser", "uas"), ("segmenter", "recall")])
def test_mistakes_come_at_the_rate_asked_for(task, measure):
    corpus = inconsistent()
    before = fingerprint(corpus)
    mistakes = Mistakes(corpus, Learner(task))
    for rate in 3, 10:
        spoilt = mistakes.injected(rate, 0)
        assert rate <= 100 - getattr(evaluate(corpus, spoilt), measure) < rate + 1.5
        assert task == "segmenter" or not any(map(tree_fault, spoilt))
    assert fingerprint(corpus) == before
    with pytest.raises(DataError, match="95% cannot be simulated"):
        mistakes.injected(95, 0)


def test_simulated_errors_are_called_so_and_judge_nothing(bench):
    report = study_quality(inconsistent(), None, bench, sizes=[10, 20], rates=[5])
    assert {row["version"] for row in report.rows} == {"as given", "5% simulated errors"}
    assert "simulated" in report.title and "simulated" in report.notes[-1]
    assert [finding.held for finding in report.findings] == [None, None]


def test_domains_share_the_general_runs(bench, trainings):
    domains = {"lab": treebank(25, "lab", chain=True), "home": treebank(65)[35:]}
    report = study_domains(treebank(40), domains, bench, sizes=[12])
    assert sorted(trainings) == [12] * 4 + [35] * 2 + [47] * 4
    assert "Left out 5 general sentences that a domain has too." in report.notes
    scores = {tuple(row.values())[:3]: (row["UAS"], row["LAS"]) for row in report.rows}
    assert scores["lab", 0, 12] == (100, None)
    assert scores["lab", 35, 0][0] < 50 < scores["lab", 35, 12][0]
    assert scores["home", 35, 0] == (100, 100)
    assert report.findings[0].held and "It is far" in report.findings[0].evidence
    assert "It is near" in report.findings[5].evidence
    assert report.to_html().count("<img") == 2


def test_a_domain_of_two_parts_is_tried_split(tmp_path):
    domain = treebank(250, "lab") + treebank(250)
    general = [Sentence.from_words([f"第{n}", "页"]) for n in range(20)]
    report = study_domains(general, {"two": domain}, Bench(tmp_path, seeds=2), sizes=[20])
    assert "each of its 2 parts" in report.findings[-1].evidence
    assert len(report.rows) == 3


def test_a_domain_with_other_tags_is_tagged_afresh():
    foreign = [s.copy(without=["upos"]) for s in treebank(5, seed=1)]
    for sentence in foreign:
        sentence.xpos = ["x"] * len(sentence)
    _, copies, retagged = with_shared_tags(treebank(40), {"a": foreign, "b": treebank(5)})
    assert retagged == ["a"] and not foreign[0].has("upos")
    assert (copies["a"][0].upos, copies["a"][0].has("xpos")) == (treebank(1)[0].upos, False)


@pytest.mark.parametrize(
    "unseen, alone, mixed, verdicts",
    [
        (12, {1000: 70, 6000: 79}, {1000: 82, 6000: 84}, [True, True, True, True]),
        (12, {1000: 85, 6000: 90}, {1000: 84, 6000: 89}, [False, False, True, False]),
        (40, {1000: 85, 6000: 90}, {1000: 86, 6000: 89}, [True, True, True, True]),
        (40, {1000: 70, 6000: 85}, {1000: 82, 6000: 88}, [False, True, True, False]),
        (40, {100: 70}, {100: 82}, [None, True, True, None]),
        (20, {6000: 85}, {6000: 88}, [None, None, None, None]),
    ],
)
def test_domain_verdicts(unseen, alone, mixed, verdicts):
    scores = {0: alone, 10: {n: score - 1 for n, score in mixed.items()}, 50: mixed | {0: 80}}
    rows = [
        {"domain": "d", "general sentences": general, "domain sentences": size, "UAS": score + luck}
        for general, by_size in scores.items()
        for size, score in by_size.items()
        for luck in (-9, 0, 9)  # Pairing cancels it.
    ]
    distance = Distance(Profile(1, 1, unseen), Profile(1, 1, 10))
    found = findings(Domain("d", distance, list(alone), [10, 50], 0), Results(rows, ["UAS"]))
    assert [finding.held for finding in found] == [*verdicts, None]


def test_an_estimate_is_positive_only_beyond_its_interval():
    assert Estimate.of([1, 2, 3]) == (2, 2.48)  # t = 4.303, and the standard error is 0.577
    samples = [1, 2, 3], [5, 6, 7], [-5, -6, -7], [9]
    assert [Estimate.of(sample).positive for sample in samples] == [None, True, False, None]
