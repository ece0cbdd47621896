from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

from jufa.decode.chain import FORBIDDEN
from jufa.errors import DataError, UsageError
from jufa.features.templates import Sequences, Templates
from jufa.learn.batch import log_loss
from jufa.learn.crf import CRF
from jufa.learn.problem import UNKNOWN, Examples, Problem
from jufa.learn.settings import Settings
from jufa.learn.trainer import train_crf

UNIGRAMS = ["U0:%x[0,0]", "U1:%x[-1,0]/%x[0,1]"]
TEMPLATES = {
    "no B": UNIGRAMS,
    "bare B": [*UNIGRAMS, "B"],
    "B with macros": [*UNIGRAMS, "B", "B1:%x[0,1]"],
    "only B": ["B0:%x[0,0]"],
}
LBFGS = Settings().updated(optimiser="lbfgs", tolerance=1e-7)
OPTIMISERS = [Settings(), LBFGS, Settings(optimiser="mira")]
each_template_set = pytest.mark.parametrize(
    "templates", list(map(Templates.parse, TEMPLATES.values())), ids=list(TEMPLATES)
)


def corpus(lengths, labels=3, noise=0.3, partial=False):
    """Each label follows from the first column, but for the noise."""
    random = np.random.default_rng(0)
    cells = random.integers(0, [labels + 1, 2], (sum(lengths), 2))
    gold = (cells[:, 0] + (random.random(len(cells)) < noise)).astype(np.int32) % labels
    rows = [part.astype(str).tolist() for part in np.split(cells, np.cumsum(lengths)[:-1])]
    examples = Examples(Sequences.from_rows(rows, 2), gold)
    if partial:
        unknown = random.random(len(gold)) < 0.4
        allowed = np.eye(labels, dtype=bool)[gold]
        allowed[unknown] |= random.random((unknown.sum(), labels)) < 0.6
        examples = replace(examples, gold=np.where(unknown, UNKNOWN, gold), allowed=allowed)
    return [f"L{i}" for i in range(labels)], examples


def loss_and_gradient(problem, weights):
    gradient = np.zeros(problem.size, np.float32)
    tables = problem.tables(weights.astype(np.float32))
    return log_loss(problem, tables, problem.tables(gradient), 1), gradient


def real_weights(problem):
    """False for each table's last row, which stands for dropped features."""
    real = np.ones(problem.size, bool)
    for table in problem.tables(real):
        table[-1] = False
    return real


def enumerated_loss(problem, examples, weights):
    """In float64, from the definition."""
    labels, total = len(problem.labels), 0.0
    unigram, bigram = problem.tables(weights)
    scores = unigram[problem.unigram.rows].sum(axis=1) + examples.base_scores
    pairs = bigram[problem.bigram.rows].sum(axis=1).reshape(-1, labels, labels)
    pairs = np.broadcast_to(pairs + examples.base_transitions, (len(scores), labels, labels))
    allowed = np.eye(labels)[examples.gold] if examples.allowed is None else examples.allowed
    for first, stop in pairwise(problem.offsets):
        at, paths = np.arange(first, stop), np.array([*product(range(labels), repeat=stop - first)])
        sums = scores[at, paths].sum(axis=1) + pairs[at[1:], paths[:, :-1], paths[:, 1:]].sum(
            axis=1
        )
        total += logsumexp(sums) - logsumexp(sums[allowed[at, paths].all(axis=1)])
    return total


@each_template_set
@pytest.mark.parametrize(("labels", "min_count"), [(3, 1), (4, 2)])
@pytest.mark.parametrize("partial", [False, True])
def test_loss_equals_enumeration_and_gradient_its_differences(
    templates, labels, min_count, partial
):
    names, examples = corpus([1, 4, 2, 4], labels, partial=partial)
    random = np.random.default_rng(1)
    scores = random.normal(size=(len(examples.gold), labels))
    scores[(examples.gold > 0) & (random.random(len(scores)) < 0.5), 0] = FORBIDDEN
    transitions = random.normal(size=(labels, labels))
    examples = replace(examples, base_scores=scores, base_transitions=transitions)
    problem = Problem(templates, names, examples, min_count)
    real = real_weights(problem)
    weights = random.normal(size=problem.size) * real
    loss, gradient = loss_and_gradient(problem, weights)
    exact = enumerated_loss(problem, examples, weights)
    assert loss == pytest.approx(exact, abs=1e-4)
    nudged = [enumerated_loss(problem, examples, weights + 1e-6 * e) for e in np.diag(real)[real]]
    assert gradient[real] == pytest.approx((np.array(nudged) - exact) / 1e-6, abs=1e-4)
    assert not gradient[~real].any()


@pytest.mark.parametrize("size", [1, 90, 400])
def test_huge_transitions_never_understate_the_loss(size):
    names, examples = corpus([5, 4], 4)
    examples = replace(examples, base_scores=np.zeros((9, 4)), base_transitions=np.zeros((4, 4)))
    problem = Problem(Templates.parse(TEMPLATES["bare B"]), names, examples)
    weights = np.random.default_rng(0).uniform(-1, 1, problem.size) * real_weights(problem)
    problem.tables(weights)[1][:] *= size
    loss, exact = (
        loss_and_gradient(problem, weights)[0],
        enumerated_loss(problem, examples, weights),
    )
    assert loss == pytest.approx(exact, rel=1e-5) or (size > 100 and loss > exact)


def objective(problem, weights, settings):
    loss, gradient = loss_and_gradient(problem, weights)
    size = np.abs(weights).sum() if settings.penalty == "l1" else weights @ weights / 2
    return loss + size / settings.cost, gradient


def flat(crf):
    return np.concatenate([crf.unigram.values.ravel(), crf.bigram.values.ravel()]).astype(float)


@each_template_set
@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_lbfgs_and_the_online_trainer_reach_scipys_optimum(templates, penalty):
    names, examples = corpus([1, 5, 8, 3] * 10)
    problem, settings = (
        Problem(templates, names, examples),
        LBFGS.updated(penalty=penalty, cost=0.5),
    )

    def split(parts):  # Weights as differences of two non-negative ones make L1 smooth.
        weights = np.subtract(*parts.reshape(2, -1))
        loss, gradient = loss_and_gradient(problem, weights)
        size, slope = (parts.sum(), 1) if penalty == "l1" else (parts @ parts / 2, parts)
        return loss + size / settings.cost, np.r_[gradient, -gradient] + slope / settings.cost

    start = np.zeros(2 * problem.size)
    best = minimize(split, start, jac=True, bounds=[(0, None)] * len(start), tol=1e-10).fun
    fit = train_crf(templates, names, examples, settings)
    assert objective(problem, flat(fit.crf), settings)[0] == pytest.approx(fit.objective, rel=1e-5)
    assert fit.objective == pytest.approx(best, rel=1e-4)
    online = train_crf(templates, names, examples, Settings(penalty=penalty, cost=0.5, epochs=300))
    assert objective(problem, flat(online.crf), settings)[0] == pytest.approx(best, rel=0.02)
    zeros = flat(fit.crf) == 0
    assert zeros[real_weights(problem)].mean() > 0.3 or penalty == "l2"
    assert np.abs(flat(online.crf)[zeros]).max() < 0.02


@each_template_set
@pytest.mark.parametrize("settings", OPTIMISERS, ids=lambda settings: settings.optimiser)
@pytest.mark.parametrize(("labels", "partial"), [(3, False), (3, True), (9, False)])
def test_a_rule_is_learnt_and_survives_storage(templates, settings, labels, partial):
    names, examples = corpus([6] * 120, labels, noise=0, partial=partial)
    crf = train_crf(templates, names, examples, settings).crf
    assert examples.accuracy(crf) > (99 if templates.unigram else 83)
    stored = CRF.from_state(crf.to_state())
    assert (stored.predict(examples.sequences) == crf.predict(examples.sequences)).all()


@each_template_set
@pytest.mark.parametrize("settings", OPTIMISERS, ids=lambda settings: settings.optimiser)
def test_threads_never_change_a_bit(templates, settings, monkeypatch):
    monkeypatch.setattr("jufa.learn.crf.SHARD_TOKENS", 20)
    names, examples = corpus([1, 5, 8, 3] * 10)
    settings = settings.updated(epochs=8, dropout=0.2)
    fits = [train_crf(templates, names, examples, settings.updated(threads=n)) for n in (1, 2, 5)]
    assert len({(flat(fit.crf).tobytes(), fit.crf.unigram.keys.tobytes()) for fit in fits}) == 1


def test_the_seed_changes_the_online_model():
    task = Templates.parse(UNIGRAMS), *corpus([5] * 20)
    assert (
        flat(train_crf(*task, Settings()).crf) != flat(train_crf(*task, Settings(seed=1)).crf)
    ).any()


def test_a_threshold_counts_pair_features_only_where_there_is_a_pair():
    rows = [[["a"], ["b"], ["c"]], [["a"], ["b"]]]
    examples = Examples(Sequences.from_rows(rows, 1), np.array([0, 1, 0, 0, 1], np.int32))
    templates = Templates.parse(["U:%x[0,0]", "B:%x[0,0]"])
    sizes = [train_crf(templates, "xy", examples, Settings(min_count=n)).crf.size for n in (1, 2)]
    assert sizes == [3 * 2 + 2 * 4, 2 * 2 + 1 * 4]
    with pytest.raises(DataError, match="lower the threshold"):
        train_crf(templates, "xy", examples, Settings(min_count=3))


@pytest.mark.parametrize(
    ("settings", "scores", "kept"),
    [
        (Settings(epochs=50), [1, 3, 2, 2, 1], 2),
        (Settings(epochs=50), [1, 1, 1, 1], 4),
        (Settings(epochs=3), [1, 2, 3], 3),
        (LBFGS.updated(cost=100, patience=1), [2, 1], 10),
        (LBFGS.updated(cost=100, epochs=13), [1, 2], 13),
        (LBFGS.updated(cost=100, epochs=13), [2, 1], 10),
    ],
)
def test_early_stopping_keeps_the_best_round(settings, scores, kept):
    task, left = (Templates.parse(TEMPLATES["B with macros"]), *corpus([5] * 40)), list(scores)
    fit = train_crf(*task, settings, lambda crf: left.pop(0))
    assert (fit.rounds, left) == (kept, [])
    assert (flat(fit.crf) == flat(train_crf(*task, settings.updated(epochs=kept)).crf)).all()


@pytest.mark.parametrize("settings", OPTIMISERS, ids=lambda settings: settings.optimiser)
def test_one_label_trains_and_progress_ends_complete(settings):
    calls = []
    names, examples = corpus([1, 3], labels=1)
    templates = Templates.parse(TEMPLATES["bare B"])
    fit = train_crf(templates, names, examples, settings, None, lambda *call: calls.append(call))
    assert examples.accuracy(fit.crf) == 100
    assert calls[-1] == (fit.rounds, fit.rounds)


def test_an_empty_corpus_is_refused():
    examples = Examples(Sequences.from_rows([], 2), np.zeros(0, np.int32))
    with pytest.raises(DataError, match="nothing to learn from"):
        train_crf(Templates.parse(UNIGRAMS), "xy", examples, Settings())


@pytest.mark.parametrize(
    "change",
    [{"optimiser": "sgd"}, {"cost": 0}, {"cost": 1e-40}, {"rate": float("nan")}, {"dropout": 1}],
)
def test_bad_settings_are_named(change):
    with pytest.raises(UsageError, match=next(iter(change))):
        Settings().updated(**change)
