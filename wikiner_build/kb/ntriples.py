"""N-Triples and N-Quads, read column-wise: a term is cut out only for the lines that are wanted."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Bytes,
    Ints,
    matching,
    string_bytes,
    strings_from,
)
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.kb.scanning import cut, cut_encoded, places

_IRI = r'<[^<>"\x00-\x20]*>'
_NODE = rf'(?:{_IRI}|_:[^<>"\x00-\x20]+)'
_TAG = rf"(?:@(?P<language>[A-Za-z0-9-]+)|\^\^{_IRI})?"
_LITERAL = rf'"(?:[^"\\\x00]|\\.)*"{_TAG}'
_COMMENT = r"(?:#.*\s*)?"
_END = rf"\s*(?:{_NODE}\s*)?\.\s*{_COMMENT}$"  # a quad names its graph here
_SOUND = rf"^\s*{_NODE}\s*{_IRI}\s*(?:{_NODE}|{_LITERAL}){_END}|^\s*{_COMMENT}$"
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_OPEN, _CLOSE, _QUOTE, _BACKSLASH, _BREAK = b'<>"\\\n'
_BLANKS = tuple(b" \t\r\f")


class Triples:
    """The statements in some whole lines, less those whose subject or object is a blank node."""

    def __init__(self, chunk: bytes) -> None:
        data, lines, offsets = _lines(chunk.removeprefix(_BYTE_ORDER_MARK))
        # What no IRI may hold. The two brackets differ in one bit, as do a space and a quote.
        folded = data | 2
        marks = places((folded == _CLOSE) | (folded == _QUOTE) | (data < ord(" ")))
        bounds = _terms(data, marks, offsets)
        kept = np.flatnonzero(bounds[-1])
        literal = data.take(bounds[-1].take(kept)) == _QUOTE
        # What follows the third term is much the same on all lines.
        tails = cut_encoded(data, bounds[-1].take(kept) + 1, offsets.take(kept + 1))
        closed = each_matching(tails, f"^{_END}")
        closed |= literal & each_matching(tails, f"^{_TAG}{_END}")
        kept = kept[closed]

        others = lines.take(np.delete(np.arange(len(lines)), kept))
        self.line_count = len(lines)
        self.malformed: pa.Array = others.filter(~matching(others, _SOUND))
        self._data, self._bounds, self._tails = data, bounds.take(kept, 1), tails.filter(closed)
        self.has_literal: Bools = literal[closed]
        self.predicates: pa.DictionaryArray = cut_encoded(data, *self._bounds[2:4])

    def with_predicate(self, pattern: str) -> Bools:
        """Which statements' predicates match a regular expression, tried once per predicate."""
        return each_matching(self.predicates, pattern)

    def subjects(self, chosen: Bools) -> pa.DictionaryArray:
        """IRIs without their brackets, and with their escapes."""
        return cut_encoded(self._data, *self._span(0, chosen))

    def objects(self, chosen: Bools) -> pa.DictionaryArray:
        """Like `subjects`, for statements that have no literal."""
        return cut_encoded(self._data, *self._span(2, chosen))

    def literals(self, chosen: Bools) -> pa.Array:
        """The texts, unescaped, of statements that have a literal."""
        return unescape(cut(self._data, *self._span(2, chosen)))

    def languages(self, chosen: Bools) -> pa.DictionaryArray:
        """The language tags of such statements; empty for none."""
        tags = pc.extract_regex(self._tails.dictionary, f"^{_TAG}").field("language")
        return pa.DictionaryArray.from_arrays(self._tails.indices.filter(chosen), tags)

    def _span(self, term: int, chosen: Bools) -> Ints:
        return self._bounds[2 * term : 2 * term + 2].take(np.flatnonzero(chosen), 1)


@compiled(checked=False)
def _terms(data: Bytes, marks: Ints, offsets: Ints) -> Ints:
    """Where the text of each line's three terms starts and ends; 0 from the first that is amiss."""
    bounds = np.zeros((6, len(offsets) - 1), np.int32)
    mark = 0
    for line in range(len(offsets) - 1):
        at, end, term = int(offsets[line]), int(offsets[line + 1]), 0
        while mark < len(marks) and marks[mark] < at:
            mark += 1
        while term < 3 and mark + 1 < len(marks) and marks[mark] == at:
            close = int(marks[mark + 1])
            if data[at] == _OPEN and data[close] == _CLOSE:
                mark += 2
            elif data[at] in _BLANKS:
                mark, at = mark + 1, at + 1
                continue
            elif data[at] == _QUOTE and term == 2:
                close = at + 1
                while close < end and data[close] != _QUOTE and data[close]:
                    close += 2 if data[close] == _BACKSLASH else 1
                if close >= end or not data[close]:
                    break
            else:
                break
            bounds[2 * term, line], bounds[2 * term + 1, line] = at + 1, close
            at, term = close + 1, term + 1
    return bounds


def each_matching(terms: pa.Array, pattern: str) -> Bools:
    """As `matching`, but terms that are encoded are tried once."""
    if isinstance(terms, pa.DictionaryArray):
        return np.asarray(matching(terms.dictionary, pattern).take(terms.indices.to_numpy()))
    return matching(terms, pattern)


def unescape(strings: pa.Array) -> pa.Array:
    """Undoes backslash escapes."""
    return decoded(strings, "\\", _unescape)


def decoded(strings: pa.Array, escape: str, decode: Callable[[str], str]) -> pa.Array:
    """Only the few strings that hold the `escape` sign go through Python."""
    data, offsets = string_bytes(strings)
    if not len(signs := places(data == ord(escape))):
        return strings
    escaped = np.zeros(len(strings), bool)
    escaped[np.searchsorted(offsets, signs, "right") - 1] = True
    plain = [decode(text) for text in strings.filter(escaped).to_pylist()]
    return pc.replace_with_mask(strings, escaped, pa.array(plain, strings.type))


def _unescape(text: str) -> str:
    from rdflib.compat import decodeUnicodeEscape

    try:
        text = decodeUnicodeEscape(text)
    except (ValueError, OverflowError):  # a code point beyond Unicode
        return text
    # Exporters written in Java spell a character beyond U+FFFF as two surrogates.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _lines(chunk: bytes) -> tuple[Bytes, pa.Array, Ints]:
    data = np.frombuffer(chunk, np.uint8)
    breaks = places(data[:-1] == _BREAK) + 1
    offsets = np.concatenate([[0], breaks, [len(data)]]) if chunk else np.zeros(1, np.int64)
    lines = strings_from(data, offsets)
    try:
        lines.validate(full=True)
    except pa.ArrowInvalid:  # a NUL for each bad byte makes only its own line malformed
        return _lines(chunk.decode(errors="replace").replace("\ufffd", "\0").encode())
    return data, lines, offsets
