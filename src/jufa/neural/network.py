"""The network, in three parts, because words are decoded after the first and a tree after the
second. Arcs are scored as in Dozat and Manning (2017).
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from jufa.neural.inputs import SHAPES

WIDTH = 512
ARC_WIDTH = 384
RELATION_WIDTH = 256
DROPOUT = 0.15
FARTHEST = 12
"""Longer arcs share the distance score of this length."""


class UnitScorer(nn.Module):
    def __init__(self, encoder: nn.Module, width: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.shapes = nn.Embedding(len(SHAPES) + 1, width, padding_idx=0)
        self.places = nn.Linear(width, 4)

    def forward(
        self, ids: Tensor, shapes: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """From [batch, units]: states [batch, units, width], word places [batch, units, 4]."""
        states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        states = states + self.shapes(shapes) / 2
        return states, self.places(states)


class WordScorer(nn.Module):
    def __init__(self, width: int, tags: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(DROPOUT)
        self.join = nn.Sequential(nn.Linear(2 * width, WIDTH), nn.LayerNorm(WIDTH))
        self.root = nn.Parameter(torch.randn(1, 1, WIDTH))
        self.context = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.tags = nn.Linear(WIDTH, tags)
        self.as_head = nn.Linear(WIDTH, ARC_WIDTH)
        self.as_dependent = nn.Linear(WIDTH, ARC_WIDTH)
        self.biaffine = nn.Linear(ARC_WIDTH, ARC_WIDTH)
        self.distances = nn.Linear(ARC_WIDTH, 2 * FARTHEST + 2)

    def forward(self, edges: Tensor, sizes: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """From the states of each word's first and last unit, [batch, n, 2 * width]:

        states [batch, n + 1, WIDTH], with the root first; tags [batch, n, tags]; and
        arcs [batch, dependent, head], both n + 1. `sizes` counts the words of padded sentences.
        """
        words = self.join(self.dropout(edges))
        words = torch.cat([self.root.expand(words.shape[0], 1, WIDTH), words], 1)
        if sizes is None:
            context = self.context(words)[0]
        else:
            packed = pack_padded_sequence(words, sizes + 1, batch_first=True, enforce_sorted=False)
            context = pad_packed_sequence(self.context(packed)[0], batch_first=True)[0]
        states = self.dropout(words / 2 + 2 * context)
        return states, self.tags(states[:, 1:]), self._arcs(states)

    def _arcs(self, states: Tensor) -> Tensor:
        heads, dependents = gelu(self.as_head(states)), gelu(self.as_dependent(states))
        arcs = self.biaffine(dependents) @ heads.transpose(1, 2) / ARC_WIDTH**0.5
        position = torch.arange(states.shape[1], device=states.device)
        distance = (position - position[:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST + 1
        distance = torch.where(position == 0, 0, distance).expand_as(arcs)
        return arcs + self.distances(dependents).gather(2, distance)


class RelationScorer(nn.Module):
    def __init__(self, relations: int) -> None:
        super().__init__()
        self.as_head = nn.Linear(WIDTH, RELATION_WIDTH)
        self.as_dependent = nn.Linear(WIDTH, RELATION_WIDTH)
        self.relations = nn.Linear(3 * RELATION_WIDTH, relations)

    def forward(self, heads: Tensor, dependents: Tensor) -> Tensor:
        """From the states at both ends of each arc, [..., WIDTH]: scores [..., relations]."""
        heads, dependents = self.as_head(heads), self.as_dependent(dependents)
        both = [gelu(heads + dependents), gelu(heads) * gelu(dependents), gelu(dependents)]
        return self.relations(torch.cat(both, -1))


class Network(nn.Module):
    def __init__(self, encoder: nn.Module, width: int, tags: int, relations: int) -> None:
        super().__init__()
        self.units = UnitScorer(encoder, width)
        self.words = WordScorer(width, tags)
        self.relations = RelationScorer(relations)
