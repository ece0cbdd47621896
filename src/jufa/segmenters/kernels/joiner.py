"""Choose the runs of fine words that make one coarse word.

Listed words come first, leftmost and then longest. Personal names and suffixes are joined among
what is left. A cut that white space, a text rule or a user word forced always stays.

Few pairs of neighbours begin a listed word, so a Bloom filter of 256 KB spares the others a lookup.
"""

import cython
import numpy as np
from cython.cimports.jufa.features.kernels.index import KeyIndex
from cython.cimports.jufa.text.kernels.units import HAN, JOIN, LONG_TEXT, kind_of
from cython.cimports.libc.stdint import int32_t, uint8_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc

ROLES = JOINED, COMMON, NO_STEM, SUFFIX, NAME_DOT, ORDINARY
ODDS_SCALE = 4
"""Odds are in natural logs, times this."""
NAME_ODDS = cython.declare(cython.int, 2 * ODDS_SCALE)
LONE_CHARACTER_ODDS = cython.declare(cython.int, -2 * ODDS_SCALE)
NO_SURNAME = -128
SURNAME = cython.declare(uint8_t, 1)
BASE = cython.declare(uint64_t, 0x9E3779B97F4A7C15)


@cython.final
@cython.cclass
class Joiner:
    def __init__(self, folding, words: str, roles: np.ndarray, name_odds: np.ndarray):
        """`words` are folded, and each ends in a line break. `roles` is uint8 [words].

        `name_odds` is int8 [0x10000, 2]: each folded character's as a surname and in a given name.
        """
        self._folded = folding.table
        folded = np.arange(0x10000)
        folded[: len(folding.table)] = np.minimum(folding.table[:0x10000], 0xFFFF)
        self._name_odds = name_odds[folded]
        self._powers[0] = 1
        size: cython.Py_ssize_t
        for size in range(MAX_JOINED):
            self._powers[size + 1] = self._powers[size] * BASE
        self._filter = np.zeros(1 << FILTER_BITS, np.uint64)
        self._index, self._roles = KeyIndex(), np.zeros(len(words) + 1, np.uint8)
        self._index._reserve(2 * np.count_nonzero(roles) + 8)
        character_roles: uint8_t[::1] = SURNAME * (name_odds[:, 0] != NO_SURNAME).view(np.uint8)
        role: cython.const[uint8_t][::1] = roles
        keys = cython.declare(uint64_t[PREFIXES])
        keys[0] = size = 0
        row: cython.Py_ssize_t = 0
        shorter: cython.Py_ssize_t
        character: cython.Py_UCS4
        for character in words:
            if character != "\n":
                size = min(size + 1, MAX_JOINED + 1)
                keys[size] = keys[size - 1] * BASE + cython.cast(uint32_t, character) + 1
                continue
            if size == 1:
                code: uint32_t = cython.cast(uint32_t, keys[1] - 1)
                character_roles[min(code, 0xFFFF)] |= role[row] & (SUFFIX | NAME_DOT)
            elif role[row] & (JOINED | COMMON | NO_STEM) and 1 < size <= MAX_JOINED:
                self._add(keys[size], role[row])
                for shorter in range(2, size if role[row] & JOINED else 0):
                    self._add(keys[shorter], BEGINNING)
            row, size = row + 1, 0
        character_roles[0xFFFF] = 0  # It stands for every character beyond it.
        self._character_roles = np.asarray(character_roles)[folded]

    def _add(self, key, role):
        row: int32_t = self._index.add(key)
        self._roles[row] |= role
        if role & (JOINED | BEGINNING):
            self._filter[key * BASE >> 64 - FILTER_BITS] |= _filter_bits(key * BASE)
        return 0

    def mark(self, words):
        """Set `JOIN` on the edge before each word that goes with the one before it."""
        if words.count < 2:
            return 0
        small = cython.declare(uint64_t[SMALL_WORK])
        if words.length < LONG_TEXT:
            self._mark(words, small)
            return 0
        work = cython.cast(cython.pointer[uint64_t], malloc(8 * (words.length + 3 * words.count)))
        if not work:
            raise MemoryError
        with cython.nogil:
            self._mark(words, work)
        free(work)
        return 0

    def _mark(self, words, work):
        count: cython.Py_ssize_t = words.count
        text: Text = Text(words.codes, words.starts, words.ends, words.edges, count, work)
        keys: cython.pointer[uint64_t] = work + words.length + 1
        rows = cython.cast(cython.pointer[int32_t], keys + count)
        firsts: cython.pointer[int32_t] = rows + count
        singles: cython.pointer[int32_t] = firsts + count
        folded: cython.pointer[cython.const[uint32_t]] = cython.address(self._folded[0])
        folds: cython.Py_ssize_t = self._folded.shape[0]
        key: uint64_t = 0
        i: cython.Py_ssize_t
        work[0] = 0
        for i in range(words.length):
            code: uint32_t = text.codes[i]
            work[i + 1] = key = key * BASE + ((folded[code] if code < folds else code) + 1)
        # Test all and then pack: a branch would be unpredictable.
        for i in range(count - 1):
            keys[i] = self._key(cython.address(text), i, i + 1)
        for i in range(count - 1):  # This short loop pulls the filter into the cache.
            rows[i] = cython.cast(int32_t, self._filter[keys[i] * BASE >> 64 - FILTER_BITS])
        for i in range(count - 1):
            rows[i] = self._may_be_listed(keys[i]) & (text.edges[i + 1] == 0)
        rows[count - 1] = 0
        for i in range(count):
            role: uint8_t = self._character_roles[min(text.codes[text.starts[i]], 0xFFFF)]
            rows[i] |= 2 * ((role != 0) & (text.ends[i] - text.starts[i] == 1))
        pair_count: cython.Py_ssize_t = 0
        single_count: cython.Py_ssize_t = 0
        for i in range(count):
            passed: int32_t = rows[i]
            firsts[pair_count] = singles[single_count] = cython.cast(int32_t, i)
            pair_count += passed & 1
            single_count += passed >> 1
        for i in range(pair_count):
            keys[i] = keys[firsts[i]]
        self._index.find(keys, pair_count, rows)
        taken: cython.Py_ssize_t = -1
        for i in range(pair_count):
            if firsts[i] > taken:
                taken = self._join_listed(cython.address(text), firsts[i], self._roles[rows[i]])
        for i in range(single_count):
            word: cython.Py_ssize_t = singles[i]
            role = self._character_roles[text.codes[text.starts[word]]]
            if (text.edges[word] | text.edges[word + 1]) & JOIN:
                continue
            if role & SURNAME:
                self._join_name(cython.address(text), word)
            if role & SUFFIX and not (text.edges[word] | text.edges[word + 1] & JOIN):
                self._join_suffix(cython.address(text), word)
            if role & NAME_DOT and not (text.edges[word] | text.edges[word + 1]):
                self._join_at_dot(cython.address(text), word)

    def _join_listed(self, text, first, role):
        """Join the longest listed run from `first`, whose pair has `role`; return its last word."""
        last: cython.Py_ssize_t = first + 1
        if role & JOINED and self._takes_suffix(text, first):
            role &= ~JOINED
        best: cython.Py_ssize_t = first + (role & JOINED)
        text.edges[last] = JOIN * (role & JOINED)
        while role & BEGINNING and not text.edges[last + 1]:
            last += 1
            if not self._may_be_listed(self._key(text, first, last)):
                break
            role = self._role(text, first, last)
            while role & JOINED and best < last:
                best += 1
                text.edges[best] = JOIN
        return best

    def _takes_suffix(self, text, first):
        """Whether the next word and a suffix make a listed word: 说 法 语 is not 说法 语."""
        suffix: cython.Py_ssize_t = first + 2
        return (
            not text.edges[suffix]
            and text.ends[suffix] - text.starts[first] == 3
            and self._character_roles[min(text.codes[text.starts[suffix]], 0xFFFF)] & SUFFIX
            and self._role(text, first + 1, suffix) & JOINED
        )

    def _join_name(self, text, surname):
        """A surname takes the one or two characters after it, if they are likely a given name."""
        start: int32_t = text.ends[surname]
        odds: cython.int = self._name_odds[text.codes[start - 1], 0]
        best: cython.int = NAME_ODDS
        last: cython.Py_ssize_t = surname + 1
        i: cython.Py_ssize_t
        while not text.edges[last] and text.ends[last] - start <= 2:
            for i in range(text.starts[last], text.ends[last]):
                odds += self._name_odds[min(text.codes[i], 0xFFFF), 1]
            odds += LONE_CHARACTER_ODDS * (text.ends[last] - text.starts[last] == 1)
            if (
                odds > best
                and not text.edges[last + 1] & JOIN
                and _is_han(text, surname + 1, last)
                and not self._role(text, surname + 1, last) & COMMON
            ):
                best = odds
                text.edges[surname + 1] = text.edges[last] = JOIN
            last += 1

    def _join_suffix(self, text, suffix):
        first: cython.Py_ssize_t = suffix - 1
        while text.edges[first] & JOIN and suffix - first < 4:
            first -= 1
        # A longer stem is a phrase, unless it is one fine word, as a foreign name is.
        longest: int32_t = 6 if first == suffix - 1 else 3
        if (
            2 <= text.starts[suffix] - text.starts[first] <= longest
            and _is_han(text, first, suffix - 1)
            and not self._role(text, first, suffix - 1) & NO_STEM
        ):
            text.edges[suffix] = JOIN

    def _join_at_dot(self, text, dot):
        """The parts of a foreign name, which are not common words as those of a title are."""
        if (
            _is_han(text, dot - 1, dot - 1)
            and _is_han(text, dot + 1, dot + 1)
            and text.ends[dot + 1] - text.starts[dot - 1] > 3
            and not self._role(text, dot - 1, dot - 1) & self._role(text, dot + 1, dot + 1) & COMMON
        ):
            text.edges[dot] = text.edges[dot + 1] = JOIN

    def _key(self, text, first, last):
        """The hash of a run of words. That of a run too long to be listed is arbitrary."""
        size: int32_t = min(text.ends[last] - text.starts[first], MAX_JOINED)
        return text.hashes[text.ends[last]] - text.hashes[text.starts[first]] * self._powers[size]

    def _may_be_listed(self, key):
        return _filter_bits(key * BASE) & ~self._filter[key * BASE >> 64 - FILTER_BITS] == 0

    def _role(self, text, first, last):
        key: uint64_t = self._key(text, first, last)
        row: int32_t = 0
        self._index.find(cython.address(key), 1, cython.address(row))
        return self._roles[row]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _filter_bits(mixed: uint64_t) -> uint64_t:
    one: uint64_t = 1
    return one << (mixed >> 43 & 63) | one << (mixed >> 37 & 63) | one << (mixed >> 31 & 63)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_han(
    text: cython.pointer[Text], first: cython.Py_ssize_t, last: cython.Py_ssize_t
) -> cython.bint:
    """Judged by the two ends of the run."""
    return (
        kind_of(text.codes[text.starts[first]]) == kind_of(text.codes[text.ends[last] - 1]) == HAN
    )
