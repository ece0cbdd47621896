"""Pinyin to characters: a lattice of the words that fit, scored by word and character n-grams."""

import heapq
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cache
from itertools import chain, groupby
from pathlib import Path
from typing import Any, Self

import numpy as np

from jufa.errors import DataError, UsageError
from jufa.files import FilePath
from jufa.formats.word_lists import read_word_list
from jufa.lm.decoder import Hypothesis, Lattice, check_count, decode
from jufa.lm.model import LanguageModel, names_arpa
from jufa.lm.ngrams import IMPOSSIBLE
from jufa.lm.pinyin.lexicon import Lexicon, Sounds
from jufa.lm.pinyin.spelling import Graph, read_pinyin
from jufa.lm.training import MAX_ORDER, train
from jufa.lm.vocabulary import UNKNOWN, Text, batches
from jufa.model_file import read_model, stored_kind, write_state
from jufa.state import State, require

KIND = "pinyin model"
DEFAULT_PATH = Path(__file__).parents[2] / "models" / "pinyin.jufa"
BEAM = 8
MARGIN = 4.0
WORD_MARGIN = 2.5
"""When only the best text is wanted, how far a word alone may trail the best of its sounds."""
LONGEST_WORD = 8
LONGEST_USER_WORD = 32
USER_PRIOR = -3.0
"""Both models take a user's word to be as likely as the hundredth commonest word."""


@dataclass(frozen=True)
class Weights:
    """Tuned on the dev split of People's Daily. What is added is in log10."""

    words: float = 0.6
    characters: float = 0.4
    lexicon: float = 0.4
    """The lexicon's share of a word's frequency. The word model's unigram has the rest."""
    unseen: float = 0.6
    """Added for each word that only the lexicon knows."""
    word: float = -0.5
    """Added for each word."""


@dataclass(frozen=True, eq=False)
class PinyinModel:
    """Threads can share one, and it pickles."""

    lexicon: Lexicon
    own_words: Lexicon
    """The word model's words that the lexicon lacks."""
    words: LanguageModel
    characters: LanguageModel
    weights: Weights = Weights()
    card: dict[str, Any] = field(default_factory=dict)
    user_words: Lexicon | None = None

    def convert(self, pinyin: str) -> str:
        """The likeliest characters. Punctuation, numbers and Han text stay as they are."""
        return self.best(pinyin, 1)[0].text

    def best(self, pinyin: str, n: int = 5) -> list[Hypothesis]:
        """The `n` likeliest texts, best first."""
        check_count(n)
        models = [(self.words, self.weights.words), (self.characters, self.weights.characters)]
        margin, word_margin = (MARGIN, WORD_MARGIN) if n == 1 else (np.inf, np.inf)
        # Each is a score, and the parts so far as nested pairs, so that a long line is not copied.
        best: list[tuple[float, Any]] = [(0.0, None)]
        for part in filter(None, read_pinyin(pinyin, self.lexicon.sounds.ranges)):
            if isinstance(part, str):
                ranked = [Hypothesis(part, 0.0, [part])]
            else:
                lattice = self._lattice(part, word_margin)
                ranked = decode(lattice, models, n, beam=BEAM, margin=margin)
            if not ranked:
                raise DataError("the model has no word for one of these syllables; add a user word")
            pairs = (
                (score + found.score, (before, found))
                for rank, (score, before) in enumerate(best, 1)
                for found in ranked[: n // rank]
            )
            best = heapq.nlargest(n, pairs, key=lambda pair: pair[0])
        return [_joined(*pair) for pair in best]

    def _lattice(self, graph: Graph, margin: float) -> Lattice:
        lexicons = filter(None, [self.lexicon, self.own_words, self.user_words])
        columns = zip(*(lexicon.match(graph) for lexicon in lexicons), strict=True)
        starts, ends, spelt, channel, priors = map(np.concatenate, columns)
        words, weights = spelt.tolist(), self.weights
        # The lexicon's frequencies rescale the word model's (Kneser, Peters and Klakow 1997).
        tokens = self.words.vocabulary.encode([" ".join(words)])[0][1:-1]
        unigrams = self.words.ngrams.scores[tokens + 1].astype(np.float64)
        seen = tokens != UNKNOWN
        mixed = (1 - weights.lexicon) * seen * 10**unigrams + weights.lexicon * 10.0**priors
        scores = channel + weights.words * (np.log10(mixed) - unigrams) + weights.word
        scores += weights.unseen * ~seen
        alone, longest = scores + weights.words * unigrams, (ends - starts).max(initial=0)
        best, spans = np.full(len(graph) * longest, -np.inf), starts * longest + ends - starts - 1
        np.maximum.at(best, spans, alone)
        rows = np.flatnonzero(alone >= best[spans] - margin)
        # The likeliest edges go first, and so set a floor that cuts the others short.
        rows = rows[np.lexsort([-alone[rows], starts[rows]])]
        return Lattice(starts[rows], ends[rows], [words[r] for r in rows.tolist()], scores[rows])

    def with_user_words(self, words: FilePath | Iterable[str]) -> Self:
        """A model that favours these words, or a word list's, under any of their readings."""
        if isinstance(words, str | os.PathLike):
            words = [entry.word for entry in read_word_list(words)]
        entries, skipped = [], []
        for word in dict.fromkeys(words):
            fits = len(word) <= LONGEST_USER_WORD
            spelt = self.lexicon.sounds.spell(word, USER_PRIOR, 64) if fits else []
            if not spelt:
                skipped.append(word)
            # The character model would hold a strange name against it, so that is given back.
            strangeness = USER_PRIOR - self.characters.score(word, bos=False, eos=False)
            bonus = self.weights.characters * min(max(strangeness, 0), 1e4) - self.weights.unseen
            entries += [entry._replace(reading=entry.reading / 4 + bonus) for entry in spelt]
        if skipped:
            warnings.warn(
                f"left out {len(skipped)} of the user words, such as {skipped[0][:40]!r}; pinyin "
                f"can only spell words of up to {LONGEST_USER_WORD} Han characters",
                stacklevel=2,
            )
        return replace(self, user_words=Lexicon.of(self.lexicon.sounds, entries))

    def with_model(self, model: LanguageModel) -> Self:
        """The same lexicon, with this in place of the word model or the character model."""
        if model.unit == "characters":
            return replace(self, characters=model)
        return replace(self, words=model, own_words=_unlisted(model, self.lexicon))

    @classmethod
    def train(
        cls,
        sentences: Iterable[Text],
        order: int = 3,
        *,
        lexicon: Lexicon | None = None,
        prune: Sequence[int] = (),
        prune_characters: Sequence[int] = (),
        **options: Any,
    ) -> Self:
        """Word n-grams, and character n-grams one order higher, from sentences of words.

        The lexicon is the shipped model's unless given. `prune` serves both models, unless there
        is `prune_characters`. Other options go to `jufa.lm.train`.
        """
        card = {} if lexicon else {"lexicon": _default().card}  # The lexicon's terms go with it.
        lexicon = lexicon or _default().lexicon
        clauses = list(_clauses(sentences, lexicon.sounds))
        if not clauses:
            raise DataError("the corpus has no Han words; give Chinese text")
        words = train(clauses, order, prune=prune, **options)
        characters = train(
            clauses,
            min(order + 1, MAX_ORDER),
            unit="characters",
            prune=prune_characters or prune,
            **options,
        )
        return cls(lexicon, _unlisted(words, lexicon), words, characters, card=card)

    @classmethod
    def load(cls, path: FilePath | None = None) -> "PinyinModel":
        """The shipped model, a trained one, or a language model to use with the shipped one."""
        model = load_either(path)
        return model if isinstance(model, PinyinModel) else _default().with_model(model)

    def save(self, path: FilePath) -> None:
        """Probabilities are rounded, and user words are not saved."""
        if names_arpa(path):
            raise UsageError("ARPA cannot hold a pinyin model; name the file MODEL.jufa")
        write_state(path, KIND, self.to_state())

    def to_state(self) -> State:
        return State({"card": self.card, "weights": asdict(self.weights)}).with_parts(
            sounds=self.lexicon.sounds.to_state(),
            lexicon=self.lexicon.to_state(),
            own_words=self.own_words.to_state(),
            words=self.words.to_state(packed=True),
            characters=self.characters.to_state(packed=True),
        )

    @classmethod
    def from_state(cls, state: State) -> Self:
        sounds, stored = Sounds.from_state(state.part("sounds")), state.part("weights")
        weights = Weights(*(stored.setting(each.name, float) for each in fields(Weights)))
        require(all(abs(w) < 100 for w in asdict(weights).values()), "a weight is out of range")
        words = LanguageModel.from_state(state.part("words"))
        require(words.unit == "words" and 0 < weights.lexicon < 1, "its parts do not match")
        return cls(
            Lexicon.from_state(state.part("lexicon"), sounds),
            Lexicon.from_state(state.part("own_words"), sounds),
            words,
            LanguageModel.from_state(state.part("characters")),
            weights,
            state.setting("card", dict),
        )


def load_either(path: FilePath | None) -> PinyinModel | LanguageModel:
    """Whichever the file holds. None and "default" are the shipped pinyin model."""
    if path is None or path == "default":
        return _default()
    if stored_kind(path) == KIND:
        return read_model(path, KIND, PinyinModel.from_state)
    return LanguageModel.load(path)


@cache
def _default() -> PinyinModel:
    return read_model(DEFAULT_PATH, KIND, PinyinModel.from_state)


def _clauses(sentences: Iterable[Text], sounds: Sounds) -> Iterator[str]:
    """The runs of words that pinyin can spell, since that is how pinyin is typed."""
    readable = {sound.character for sound in sounds.numbers}
    for line in chain.from_iterable(batches(sentences)):
        for spellable, words in groupby(line.split(), readable.issuperset):
            if spellable:
                yield " ".join(words)


def _unlisted(model: LanguageModel, lexicon: Lexicon) -> Lexicon:
    listed = set(lexicon.words().tolist())
    words = (w for w in model.vocabulary.names if w not in listed and len(w) <= LONGEST_WORD)
    entries = (e for word in words for e in lexicon.sounds.spell(word, IMPOSSIBLE / 4, 4, -1.5))
    return Lexicon.of(lexicon.sounds, entries)


def _joined(score: float, parts: Any) -> Hypothesis:
    backwards: list[Hypothesis] = []
    while parts:
        parts, last = parts
        backwards.append(last)
    words = [word for part in reversed(backwards) for word in part.words]
    return Hypothesis("".join(words), score, words)
