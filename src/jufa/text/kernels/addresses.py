"""Where URLs and e-mail addresses begin and end, in code points that end with spaces."""

import cython
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.libc.string import strchr

MAX_HOST = cython.declare(cython.Py_ssize_t, 253)  # as in DNS; it also keeps the scan linear
# A name with no scheme is a URL only under one of these, so that Vue.js/React is not.
DOMAINS = cython.declare(uint64_t[10])
DOMAINS[:] = [
    int.from_bytes(name, "big")
    for name in (b"com", b"cn", b"org", b"net", b"edu", b"gov", b"io", b"tw", b"hk", b"sg")
]


def url_end(codes, start):
    """The end of the URL that opens at `start`, or else 0."""
    end: cython.Py_ssize_t = _host_end(codes, start)
    scheme_end: cython.Py_ssize_t = _host_end(codes, end + 1) if codes[end] == ord("+") else end
    if end == start or codes[scheme_end] == ord("@"):
        return 0
    if codes[scheme_end] == ord(":") and codes[scheme_end + 1] == codes[scheme_end + 2] == ord("/"):
        end = _path_end(codes, scheme_end)
        return end if end > scheme_end + 3 else 0
    port: cython.bint = codes[end] == ord(":") and ord("0") <= codes[end + 1] <= ord("9")
    goes_on: cython.bint = port or _is_in(codes[end], b"/?#")
    www: cython.bint = (
        codes[start] | 32 == codes[start + 1] | 32 == codes[start + 2] | 32 == ord("w")
    )
    if (
        (www and end > start + 4 and codes[start + 3] == ord("."))
        or _has_known_domain(codes, start, end)
        or (goes_on and _is_ip_address(codes, start, end))
    ):
        return _path_end(codes, end) if goes_on else end
    return 0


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
    limit: cython.Py_ssize_t = at + MAX_HOST
    while at < limit and (
        _is_alnum(codes[at]) or (_is_in(codes[at], b".-") and _is_alnum(codes[at + 1]))
    ):
        at += 1
    return at


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_ip_address(
    codes: cython.pointer[cython.const[uint32_t]], start: cython.Py_ssize_t, end: cython.Py_ssize_t
) -> cython.bint:
    dots: cython.Py_ssize_t = 0
    i: cython.Py_ssize_t
    for i in range(start, end):
        if not ord(".") <= codes[i] <= ord("9"):
            return False
        dots += codes[i] == ord(".")
    return dots == 3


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
        # On Weibo, //@ opens a repost.
        if depth < 0 or (codes[at] == codes[at + 1] == ord("/") and codes[at + 2] == ord("@")):
            break
        at += 1
        if not _is_in(codes[at - 1], b".,;:!?'([*#@"):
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
        name |= cython.cast(uint64_t, codes[i] | 32) << 8 * (end - 1 - i)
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
