"""Where URLs and e-mail addresses begin and end, in code points that end with spaces."""

import cython
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.libc.string import strchr

# A name with no scheme is a URL only under one of these, so that Vue.js/React is not.
DOMAINS = cython.declare(uint64_t[10])
DOMAINS[:] = [
    int.from_bytes(name, "big")
    for name in (b"com", b"cn", b"org", b"net", b"edu", b"gov", b"io", b"tw", b"hk", b"sg")
]


def url_end(codes, start, word_end):
    """The end of the URL that opens with the word from `start` to `word_end`, or else 0."""
    end: cython.Py_ssize_t = word_end
    if codes[end] == ord(":") and codes[end + 1] == codes[end + 2] == ord("/"):
        end = _path_end(codes, end)
        return end if end > word_end + 3 else 0
    www: cython.bint = codes[start] == codes[start + 1] == codes[start + 2] == ord("w")
    if www and word_end > start + 4 and codes[start + 3] == ord("."):
        end = max(end, _host_end(codes, start))
    elif not _has_known_domain(codes, start, end) or codes[end] == ord("@"):
        return 0
    port: cython.bint = codes[end] == ord(":") and ord("0") <= codes[end + 1] <= ord("9")
    return _path_end(codes, end) if port or _is_in(codes[end], b"/?#") else end


def email_start(codes, at, floor):
    """The start of the name before the @ at `at`, no earlier than `floor`."""
    start: cython.Py_ssize_t = at
    while start > floor and (_is_alnum(codes[start - 1]) or _is_in(codes[start - 1], b"._%+-")):
        start -= 1
    while start < at and not _is_alnum(codes[start]):
        start += 1
    return start


def email_end(codes, at):
    """The end of the dotted domain after the @ at `at`, or else 0."""
    end: cython.Py_ssize_t = _host_end(codes, at + 1)
    i: cython.Py_ssize_t
    for i in range(end - 2, at + 1, -1):
        if codes[i] == ord("."):
            return end if codes[i + 1] > ord("9") else 0
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _host_end(
    codes: cython.pointer[cython.const[uint32_t]], at: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    while _is_alnum(codes[at]) or (_is_in(codes[at], b".-") and _is_alnum(codes[at + 1])):
        at += 1
    return at


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _path_end(
    codes: cython.pointer[cython.const[uint32_t]], at: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """RFC 3986's characters, less the punctuation and brackets of the sentence around them."""
    end: cython.Py_ssize_t = at
    depth: cython.Py_ssize_t = 0
    while _is_alnum(codes[at]) or _is_in(codes[at], b"-._~:/?#[]@!$&'()*+,;=%"):
        depth += _is_in(codes[at], b"([") - _is_in(codes[at], b")]")
        if depth < 0:
            break
        at += 1
        if not _is_in(codes[at - 1], b".,;:!?'([*"):
            end = at
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _has_known_domain(
    codes: cython.pointer[cython.const[uint32_t]], start: cython.Py_ssize_t, end: cython.Py_ssize_t
) -> cython.bint:
    name: uint64_t = 0
    i: cython.Py_ssize_t
    j: cython.Py_ssize_t
    for i in range(end - 1, max(start, end - 5), -1):
        if codes[i] == ord("."):
            for j in range(10):
                if name == DOMAINS[j]:
                    return True
        name |= cython.cast(uint64_t, min(codes[i], 255)) << 8 * (end - 1 - i)
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_alnum(code: uint32_t) -> cython.bint:
    return ord("0") <= code <= ord("9") or ord("a") <= code | 32 <= ord("z")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_in(code: uint32_t, characters: cython.p_const_char) -> cython.bint:
    return 0 < code < 128 and strchr(characters, code) != cython.NULL
