"""A hash table that gives each 64-bit key a row number, in order of arrival.

An entry is a 32-bit fingerprint above a 32-bit row. Four entries make a bucket, half a cache line,
and a full bucket spills into the next. Keys that arrive first never spill, so put frequent keys
first.
"""

import cython
import numpy as np
from cython.cimports.libc.stdint import int32_t, uint64_t

EMPTY = cython.declare(uint64_t, 0xFFFFFFFFFFFFFFFF)
MAX_KEYS = cython.declare(cython.Py_ssize_t, 2**31 - 2)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _mix(key: uint64_t) -> uint64_t:
    multiplier: uint64_t = 0x9E3779B97F4A7C15
    key *= multiplier
    return (key ^ (key >> 32)) * multiplier


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fingerprint(mixed: uint64_t) -> uint64_t:
    """Always even, so that it never matches EMPTY."""
    return mixed << 33


@cython.final
@cython.cclass
class KeyIndex:
    """An absent key gets row `size`, where a table of weights keeps a row of zeros."""

    def __init__(self, keys=()):
        keys = np.ascontiguousarray(keys, np.uint64)
        self._key_array = keys[:0]
        self._reserve(len(keys) + 8)
        self.add_all(keys)

    def __len__(self) -> int:
        return self.size

    def __reduce__(self):
        return KeyIndex, (self.keys,)

    @property
    def keys(self) -> np.ndarray:
        return self._key_array[: self.size]

    def find_all(self, keys: np.ndarray) -> np.ndarray:
        """The int32 row of each key, in the shape of `keys`."""
        rows = np.empty(keys.shape, np.int32)
        source: cython.const[uint64_t][::1] = keys.ravel()
        target: int32_t[::1] = rows.ravel()
        i: cython.Py_ssize_t
        with cython.nogil:
            for i in range(0, source.shape[0], 512):  # few enough to stay in the cache
                count: cython.Py_ssize_t = min(source.shape[0] - i, 512)
                self.find(cython.address(source[i]), count, cython.address(target[i]))
        return rows

    def add_all(self, keys: np.ndarray) -> np.ndarray:
        """As `find_all`, giving a new row to each key that is absent."""
        rows = np.empty(keys.shape, np.int32)
        source: cython.const[uint64_t][::1] = keys.ravel()
        target: int32_t[::1] = rows.ravel()
        i: cython.Py_ssize_t
        with cython.nogil:
            for i in range(source.shape[0]):
                target[i] = self.add(source[i])
        return rows

    def find(self, keys, count, rows):
        """Look up a batch. No branch depends on a key, so the cache misses overlap.

        Only fingerprints are compared, so about one lookup in a billion hits another key's row.
        """
        absent: uint64_t = self.size
        i: cython.Py_ssize_t
        # This short loop only pulls the buckets into the cache, many at a time.
        for i in range(count):
            rows[i] = cython.cast(int32_t, self._bucket(_mix(keys[i]))[0])
        for i in range(count):
            mixed: uint64_t = _mix(keys[i])
            mark: uint64_t = _fingerprint(mixed)
            bucket: cython.pointer[uint64_t] = self._bucket(mixed)
            # XOR clears the top half of the matching entry alone, which leaves it the smallest.
            row: uint64_t = min(
                min(bucket[0] ^ mark, bucket[1] ^ mark), min(bucket[2] ^ mark, bucket[3] ^ mark)
            )
            # Bit 32 is set in EMPTY only: this asks "not found, and the bucket is full?"
            if (row >> 32) * (~bucket[3] >> 32 & 1):
                row = self.row_of(keys[i])
            rows[i] = cython.cast(int32_t, min(row, absent))

    def row_of(self, key):
        """Look up one key, exactly."""
        entry: uint64_t = self._probe(key)[0]
        return cython.cast(int32_t, self.size if entry == EMPTY else entry)

    def add(self, key):
        if self.size == self._capacity:
            with cython.gil:
                self._reserve(2 * self._capacity)
        entry: cython.pointer[uint64_t] = self._probe(key)
        if entry[0] == EMPTY:
            entry[0] = _fingerprint(_mix(key)) | cython.cast(uint64_t, self.size)
            self._keys[self.size] = key
            self.size += 1
        return cython.cast(int32_t, entry[0])

    def _bucket(self, mixed):
        return self._entries + 4 * ((mixed >> 32) * self._buckets >> 32)

    def _probe(self, key):
        """The entry that holds this key, or the empty one where it belongs."""
        mixed: uint64_t = _mix(key)
        entry: cython.pointer[uint64_t] = self._bucket(mixed)
        while entry[0] != EMPTY and (
            (entry[0] ^ _fingerprint(mixed)) >> 32
            or self._keys[cython.cast(int32_t, entry[0])] != key
        ):
            entry += 1
            if entry == self._entries + 4 * self._buckets:
                entry = self._entries
        return entry

    def _reserve(self, capacity):
        if capacity > MAX_KEYS:
            raise MemoryError("too many features for one index")
        buckets: cython.Py_ssize_t = capacity // 2 + 1
        entry_array = np.full(4 * buckets + 4, EMPTY, np.uint64)
        key_array = np.empty(capacity, np.uint64)
        aligned: uint64_t[::1] = entry_array[-entry_array.ctypes.data % 32 // 8 :]
        keys: uint64_t[::1] = key_array
        known: uint64_t[::1] = self.keys
        # Nothing below lets go of the GIL, so a reader that holds it never sees half a table.
        self._entries, self._keys = cython.address(aligned[0]), cython.address(keys[0])
        self._buckets, self._capacity = buckets, capacity
        self.size = 0
        i: cython.Py_ssize_t
        for i in range(known.shape[0]):
            self.add(known[i])
        self._entry_array, self._key_array = entry_array, key_array
        return 0
