import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from toy_treebank import bare, tree, treebank

import jufa
from jufa.component import Training
from jufa.errors import DataError, ModelError, UsageError
from jufa.formats import write_sentences
from jufa.neural.transformer import Transformer
from jufa.pipeline.job import Job
from jufa.text.tree import tree_fault

torch = pytest.importorskip("torch")
pytest.importorskip("onnx")
training = pytest.importorskip("jufa.neural.training")

SENTENCE = "他/PRON/3/nsubj 也/ADV/3/advmod 买/VERB/0/root 新/ADJ/5/amod 报纸/NOUN/3/obj"


@pytest.fixture(scope="module")
def path(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("transformer")
    with (folder / "gold.conllu").open("w", encoding="utf-8") as file:
        write_sentences(treebank(), file)
    options = {
        "encoder": encoder,
        "layers": 2,
        "epochs": 3,
        "batch_size": 60,
        "learning_rate": 3e-3,
    }
    job = Job("pipeline", [folder / "gold.conllu"], algorithm="transformer", options=options)
    job.run(folder / "model.jufa")
    return folder / "model.jufa"


@pytest.fixture(scope="module")
def nlp(path):
    return jufa.load(path)


@pytest.fixture
def recipe(encoder):
    return training.Recipe(encoder, 2, 1, epochs=2, batch_size=20, learning_rate=1e-3)


def fine_tuned(recipe, checkpoint=None, sentences=None, late=(), **settings):
    sentences = sentences or treebank()[:8]
    return training.fine_tune(recipe, sentences, late, Training(**settings), checkpoint)


@pytest.mark.parametrize("text", ["他也买新报纸", "他也買新報紙"])
def test_learns_words_tags_and_trees_for_both_scripts(nlp, text):
    (parsed,), gold = nlp.parse(text).sentences, tree(SENTENCE)
    assert parsed.ends == gold.ends
    assert (parsed.upos, parsed.heads, parsed.deprels) == (gold.upos, gold.heads, gold.deprels)
    assert nlp.tag(text) == list(zip(nlp.cut(text), gold.upos, strict=True))


def test_a_finished_run_leaves_no_checkpoint_and_names_no_folder(path, nlp):
    assert sorted(file.name for file in path.parent.iterdir()) == ["gold.conllu", "model.jufa"]
    assert "/" not in nlp.model.card["recipe"]["encoder"]


def test_runs_without_pytorch(path):
    code = "import sys, jufa; sys.modules['torch'] = None; print(jufa.load(sys.argv[1]).cut('ok'))"
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True) == "['ok']\n"


def test_a_line_is_read_the_same_whatever_surrounds_it(nlp):
    alone = nlp.cut_probabilities("我看小说。")[:5]
    assert nlp.cut_probabilities("你写书\n我看小说。他也")[4:9] == pytest.approx(alone, abs=1e-4)


@pytest.mark.parametrize("text", ["", " \n", "\0\ud800😀 x", "他也买新报纸" * 70])
def test_any_text_is_kept_whole_and_gets_trees(nlp, text):
    doc = nlp.parse(text, confidence=True)
    assert "".join(token.text for token in doc) == "".join(text.split())
    assert not any(map(tree_fault, doc.sentences))


def test_user_words_given_words_and_fixed_cells_are_kept(path, nlp):
    assert "买新" in jufa.load(path, user_words=["买新"]).cut("他也买新报纸")
    assert [token.text for token in nlp.parse(["他也", "买", "新报", "纸"])][2] == "新报"
    sentence = bare(tree(SENTENCE))
    sentence.fix("heads", 0, 5)
    sentence.fix("deprels", 1, "mine")
    sentence.fix("upos", 3, "X")
    (parsed,) = nlp.parse(sentence, confidence=True).sentences
    assert (parsed.heads[0], parsed.deprels[1], parsed.upos[3]) == (5, "mine", "X")
    assert parsed.confidence["heads"][0] == 1
    assert not tree_fault(parsed)


def test_is_sure_of_what_it_was_taught(nlp):
    (taught,) = nlp.parse("我看书。", confidence=True).sentences
    assert taught.confidence.keys() == {"words", "upos", "heads", "deprels"}
    assert all(0.8 < min(cells) <= max(cells) <= 1 for cells in taught.confidence.values())


def test_pickles_and_serves_threads(nlp):
    texts = [sentence.text for sentence in treebank()[:9]]
    copied = pickle.loads(pickle.dumps(nlp)).pipe(texts, workers=2)
    assert [doc.to_conllu() for doc in copied] == [nlp.parse(text).to_conllu() for text in texts]


def test_a_damaged_network_is_refused(nlp):
    state = nlp.segmenter.to_state()
    state.settings["labels"]["relations"] = ["dep"]
    with pytest.raises(ModelError, match="labels do not fit"):
        Transformer.from_state(state)
    state.arrays["words"] = state.arrays["words"][:1000]
    with pytest.raises(ModelError, match="damaged"):
        Transformer.from_state(state)


def test_int8_scores_follow_pytorch_at_any_length(recipe):
    from jufa.neural.export import export

    _, _, network = fine_tuned(recipe)
    units, words, _ = export(network)
    for size in 1, 2, 19:
        ids, edges = torch.randint(14, (2, 1, size + 2)), torch.randn(1, size, 64)
        found = units(*ids[:, 0].numpy()) + words(edges[0].numpy())
        for small, exact in zip(found, network.units(*ids) + network.words(edges), strict=True):
            np.testing.assert_allclose(small, exact[0].detach(), atol=0.15, rtol=0.05)


def test_padding_changes_no_loss_even_past_the_window(recipe):
    from jufa.neural.loss import Example, batch_loss

    vocabulary, labels, network = fine_tuned(recipe)
    long = jufa.Sentence.from_words(["报纸"] * 30, heads=list(range(30)))
    batch = [Example.of(s, vocabulary, labels) for s in (long, *treebank()[:3])]
    apart = sum(batch_loss(network, vocabulary, [example]).item() for example in batch)
    assert batch_loss(network, vocabulary, batch).item() == pytest.approx(apart, rel=1e-4)


def test_a_resumed_run_equals_an_unbroken_one(recipe, tmp_path, monkeypatch):
    def interrupt(stage, done, total):
        if done == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "SECONDS_BETWEEN_CHECKPOINTS", -1)
    with pytest.raises(KeyboardInterrupt):
        fine_tuned(recipe, tmp_path / "run", progress=interrupt)
    steps = []
    resumed = fine_tuned(recipe, tmp_path / "run", progress=lambda _, done, __: steps.append(done))
    assert steps[0] == 3
    torch.testing.assert_close(resumed[2].state_dict(), fine_tuned(recipe)[2].state_dict())

    with pytest.raises(UsageError, match="other epochs, seed;"):
        fine_tuned(replace(recipe, epochs=3), tmp_path / "run", seed=1)
    with pytest.raises(UsageError, match="other data;"):
        fine_tuned(recipe, tmp_path / "run", late=treebank()[:1])


def test_frozen_layers_stay_and_the_others_learn(recipe):
    from jufa.neural.encoder import load_encoder

    before = load_encoder(recipe.encoder, None, 0)[0].state_dict()
    after = fine_tuned(recipe)[2].units.encoder.state_dict()
    changed = {name for name in after if not torch.equal(before[name], after[name])}
    assert {name[: len("encoder.layer.1")] for name in changed} == {"encoder.layer.1"}


def test_bad_calls_are_refused_before_training(recipe, tmp_path):
    for change, message in [
        ({"encoder": str(tmp_path)}, "cannot load the encoder"),
        ({"layers": 4}, "from 1 to 3"),
        ({"frozen_layers": 3}, "from 0 to 2"),
        ({"epochs": 0}, "more than 0"),
    ]:
        with pytest.raises(UsageError, match=message):
            fine_tuned(replace(recipe, **change))
    with pytest.raises(DataError, match="no trees"):
        fine_tuned(recipe, sentences=[bare(tree(SENTENCE))])
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(ModelError, match="not a checkpoint"):
        fine_tuned(recipe, tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_missing_extra_names_the_install_command(path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(UsageError, match=r'pip install "\.\[onnx\]"'):
        jufa.load(path)
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "jufa.neural.export")
    with pytest.raises(UsageError, match=r'needs torch; run: pip install "\.\[neural\]"'):
        Transformer.train(treebank(), Training())
