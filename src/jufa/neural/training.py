"""Fine-tuning. Each step is seeded by its number, so a resumed run equals an unbroken one."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch

from jufa.component import Training
from jufa.decode.trees import MAX_WORDS
from jufa.files import FilePath
from jufa.neural.checkpoint import Checkpoint
from jufa.neural.encoder import load_encoder
from jufa.neural.inputs import Vocabulary
from jufa.neural.labels import Labels
from jufa.neural.loss import Example, batch_loss
from jufa.neural.network import Network
from jufa.parsers.training import check_positive
from jufa.parsers.trees import gold_trees
from jufa.text import Sentence

HEAD_RATE = 1.2e-3
WARM_UP = 0.15
"""The share of the first pass over which the learning rate rises."""
SECONDS_BETWEEN_CHECKPOINTS = 180


@dataclass(frozen=True)
class Recipe:
    encoder: str
    layers: int | None
    frozen_layers: int
    epochs: int
    batch_size: int
    learning_rate: float

    @property
    def closing(self) -> int:
        """The pass from which the learning rate falls to zero."""
        return self.epochs // 2

    def share_of_rate(self, passes_done: float) -> float:
        falling = (self.epochs - passes_done) / (self.epochs - self.closing)
        return min(1, passes_done / WARM_UP, falling)

    def batches(self, examples: Sequence[Example], seed: Sequence[int]) -> list[list[Example]]:
        """One pass, in batches of sentences of nearly one length, so that little is padding."""
        random = np.random.default_rng(seed)
        lengths = np.array([len(example.places) for example in examples])
        batches: list[list[Example]] = [[]]
        for i in np.argsort(lengths + 2 * random.random(len(lengths))):
            if len(batches[-1]) * lengths[i] >= self.batch_size:
                batches.append([])
            batches[-1].append(examples[i])
        return [batches[i] for i in random.permutation(len(batches))]


def fine_tune(
    recipe: Recipe,
    sentences: Sequence[Sentence],
    late: Sequence[Sentence],
    training: Training,
    checkpoint_path: FilePath | None,
) -> tuple[Vocabulary, Labels, Network]:
    """Everything that can be refused is refused before the first step."""
    check_positive(
        epochs=recipe.epochs, batch_size=recipe.batch_size, learning_rate=recipe.learning_rate
    )
    sentences, late = list(filter(None, sentences)), list(filter(None, late))
    gold_trees([*sentences, *late], MAX_WORDS)
    checkpoint = None
    if checkpoint_path is not None:
        settings = asdict(recipe) | {"seed": training.seed, "data": _digest(sentences, late)}
        checkpoint = Checkpoint(Path(checkpoint_path), settings)
        checkpoint.steps_done()

    torch.set_num_threads(training.threads)
    torch.manual_seed(training.seed)
    encoder, vocabulary = load_encoder(recipe.encoder, recipe.layers, recipe.frozen_layers)
    labels = Labels.of([*sentences, *late])
    torch.manual_seed(training.seed)
    network = Network(encoder, encoder.config.hidden_size, len(labels.upos), len(labels.relations))
    early, joining = ([Example.of(s, vocabulary, labels) for s in c] for c in (sentences, late))
    _fit(network, vocabulary, early, joining, recipe, training, checkpoint)
    return vocabulary, labels, network


def _digest(*corpora: Sequence[Sentence]) -> str:
    cells = [[(s.text, s.words, s.upos, s.xpos, s.heads, s.deprels) for s in c] for c in corpora]
    return hashlib.sha256(ascii(cells).encode()).hexdigest()


def _fit(
    network: Network,
    vocabulary: Vocabulary,
    examples: Sequence[Example],
    late: Sequence[Example],
    recipe: Recipe,
    training: Training,
    checkpoint: Checkpoint | None,
) -> None:
    """Train in place, on a GPU if there is one. The `late` examples join the later half."""
    network.to(torch.accelerator.current_accelerator(check_available=True) or "cpu").train()
    trained = {name: p for name, p in network.named_parameters() if p.requires_grad}
    pretrained = [p for name, p in trained.items() if name.startswith("units.encoder.")]
    fresh = [p for name, p in trained.items() if not name.startswith("units.encoder.")]
    groups = [{"params": pretrained}, {"params": fresh}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)

    steps = []
    for epoch in range(recipe.epochs):
        chosen = [*examples, *late] if epoch >= recipe.closing else examples
        batches = recipe.batches(chosen, [training.seed, epoch])
        steps += [(epoch + (i + 0.5) / len(batches), batch) for i, batch in enumerate(batches)]

    first = checkpoint.restore(trained, optimizer) if checkpoint else 0
    saved_at = time.monotonic()
    for step, (passes_done, batch) in enumerate(steps[first:], first):
        training.progress("transformer", step, len(steps))
        torch.manual_seed(training.seed * len(examples) + step)
        rates = recipe.learning_rate, HEAD_RATE
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * recipe.share_of_rate(passes_done)
        optimizer.zero_grad()
        loss = batch_loss(network, vocabulary, batch) / recipe.batch_size
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 2.0)
        optimizer.step()
        due = time.monotonic() - saved_at > SECONDS_BETWEEN_CHECKPOINTS
        if checkpoint and (due or step + 1 == len(steps)):
            checkpoint.save(step + 1, trained, optimizer)
            saved_at = time.monotonic()
    training.progress("transformer", len(steps), len(steps))
    network.cpu().eval()
