"""Gold sentences as arrays, and the network's loss on a batch of them."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from jufa.neural.inputs import Indices, Tokens, Vocabulary
from jufa.neural.labels import Labels
from jufa.neural.network import Network
from jufa.text import Sentence

UNKNOWN = -100


class Example(NamedTuple):
    tokens: Tokens
    places: Indices
    """[units]: twice whether a word begins at the unit, plus whether one ends there."""
    edges: Indices
    tags: NDArray[np.bool_]
    heads: Indices
    relations: Indices

    @classmethod
    def of(cls, sentence: Sentence, vocabulary: Vocabulary, labels: Labels) -> Self:
        tokens = vocabulary.read(sentence.text)
        edges = tokens.word_edges(sentence)
        cuts = np.isin(np.arange(len(tokens.ids) + 1), [*edges[:, 0], len(tokens.ids)])
        numbers: dict[str | None, int] = {name: i for i, name in enumerate(labels.relations)}
        heads = [UNKNOWN if head is None else head for head in sentence.heads]
        relations = [numbers.get(t.deprel, UNKNOWN) if t.head else UNKNOWN for t in sentence]
        tags = labels.allowed(sentence.upos, sentence.xpos)
        places = 2 * cuts[:-1].astype(np.int64) + cuts[1:]
        return cls(tokens, places, edges, tags, np.array(heads), np.array(relations))


def batch_loss(network: Network, vocabulary: Vocabulary, batch: Sequence[Example]) -> Tensor:
    """The summed cross-entropy of every decision about these sentences."""
    device = network.words.root.device

    def joined(arrays: Sequence[NDArray[np.generic]]) -> Tensor:
        return torch.from_numpy(np.concatenate(arrays)).to(device)

    windows = [(e.tokens, w) for e in batch for w in vocabulary.windows(len(e.places))]
    rows = [torch.from_numpy(vocabulary.framed(*window).T) for window in windows]
    ids, shapes = pad_sequence(rows, batch_first=True).to(device).unbind(2)
    mask, kept = torch.zeros((2, *ids.shape), dtype=torch.bool, device=device)
    for i, (_, window) in enumerate(windows):
        mask[i, : len(rows[i])] = kept[i, window.kept] = True
    units, places = network.units(ids, shapes, mask)
    loss = cross_entropy(places[kept], joined([e.places for e in batch]), reduction="sum")

    by_sentence = zip(units[kept].split([len(e.places) for e in batch]), batch, strict=True)
    edges = [states[joined([e.edges])].flatten(1) for states, e in by_sentence]
    sizes = torch.tensor([len(e.edges) for e in batch])
    states, tags, arcs = network.words(pad_sequence(edges, batch_first=True), sizes)
    position = torch.arange(states.shape[1], device=device)
    real = position <= sizes.to(device)[:, None]
    in_sentence, word = real[:, 1:].nonzero(as_tuple=True)

    tags = tags[in_sentence, word].log_softmax(1)
    loss -= tags.masked_fill(~joined([e.tags for e in batch]), -torch.inf).logsumexp(1).sum()
    heads = joined([e.heads for e in batch])
    arcs = arcs.masked_fill(~real[:, None] | (position == position[:, None]), -torch.inf)
    loss += cross_entropy(arcs[in_sentence, word + 1], heads, reduction="sum")
    ends = states[in_sentence, heads.clamp(min=0)], states[in_sentence, word + 1]
    relations = joined([e.relations for e in batch])
    return loss + cross_entropy(network.relations(*ends), relations, reduction="sum")
