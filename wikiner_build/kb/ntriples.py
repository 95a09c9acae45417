"""N-Triples and N-Quads, read column-wise: a term is cut out only for the lines that are wanted."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Bytes, Ints, matching, strings_from

_IRI = r'<[^<>"\x00-\x20]*>'
_NODE = rf'(?:{_IRI}|_:[^<>"\x00-\x20]+)'
_TEXT = r'(?:[^"\\\x00]|\\.)*'
_LITERAL = rf'"{_TEXT}"(?:@[A-Za-z0-9-]+|\^\^{_IRI})?'
_COMMENT = r"(?:#.*\s*)?"
_END = rf"\s*(?:{_NODE}\s*)?\.\s*{_COMMENT}$"  # a quad names its graph here
_WITHOUT_BLANK_NODE = rf"^\s*{_IRI}\s*{_IRI}\s*(?:{_IRI}|{_LITERAL}){_END}"
_SOUND = rf"^\s*{_NODE}\s*{_IRI}\s*(?:{_NODE}|{_LITERAL}){_END}|^\s*{_COMMENT}$"
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Triples:
    """The statements in some whole lines, less those whose subject or object is a blank node."""

    def __init__(self, chunk: bytes) -> None:
        self._data, lines, offsets = _lines(chunk.removeprefix(_BYTE_ORDER_MARK))
        usable = matching(lines, _WITHOUT_BLANK_NODE)
        others = lines.filter(~usable)
        self.line_count = len(lines)
        self.malformed: pa.Array = others.filter(~matching(others, _SOUND))

        # No IRI holds a quotation mark or angle bracket, so these delimit the first terms.
        # The two brackets differ in one bit.
        data = self._data
        self._marks = np.flatnonzero((data | 2 == ord(">")) | (data == ord('"')))
        kept = np.flatnonzero(usable)
        self._first_mark = np.searchsorted(self._marks, offsets[kept])
        self._line_ends = offsets[kept + 1]
        self.has_literal: Bools = data[self._marks[self._first_mark + 4]] == ord('"')
        self.predicates: pa.DictionaryArray = self._iris(1, slice(None)).dictionary_encode()
        self._predicate_ids = self.predicates.indices.to_numpy().astype(np.intp)

    def with_predicate(self, pattern: str) -> Bools:
        """Which statements' predicates match a regular expression, tried once per predicate."""
        chosen: Bools = matching(self.predicates.dictionary, pattern).take(self._predicate_ids)
        return chosen

    def subjects(self, chosen: Bools) -> pa.Array:
        """IRIs without their brackets, and with their escapes."""
        return self._iris(0, chosen)

    def objects(self, chosen: Bools) -> pa.Array:
        """Like `subjects`, for statements that have no literal."""
        return self._iris(2, chosen)

    def literals(self, chosen: Bools) -> tuple[pa.Array, pa.Array]:
        """The texts, unescaped, and language tags of statements that have a literal."""
        starts = self._marks[self._first_mark[chosen] + 4]
        terms = cut(self._data, starts, self._line_ends[chosen])
        parts = pc.extract_regex(terms, rf'^"(?P<text>{_TEXT})"@?(?P<language>[A-Za-z0-9-]*)')
        return unescape(parts.field("text")), parts.field("language")

    def _iris(self, term: int, chosen: Bools | slice) -> pa.Array:
        opening = self._first_mark[chosen] + 2 * term
        return cut(self._data, self._marks[opening] + 1, self._marks[opening + 1])


def unescape(strings: pa.Array) -> pa.Array:
    """Undoes backslash escapes."""
    return decoded(strings, "\\", _unescape)


def decoded(strings: pa.Array, escape: str, decode: Callable[[str], str]) -> pa.Array:
    """Only the few strings that hold the `escape` sign go through Python."""
    escaped = pc.match_substring(strings, escape)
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
    breaks = np.flatnonzero(data[:-1] == ord("\n")) + 1
    offsets = np.concatenate([[0], breaks, [len(data)]]) if chunk else np.zeros(1, np.int64)
    lines = strings_from(data, offsets)
    try:
        lines.validate(full=True)
    except pa.ArrowInvalid:  # a NUL for each bad byte makes only its own line malformed
        return _lines(chunk.decode(errors="replace").replace("\ufffd", "\0").encode())
    return data, lines, offsets


def cut(data: Bytes, starts: Ints, ends: Ints) -> pa.Array:
    """The strings at some ascending ranges: every other string between their edges."""
    edges = np.zeros(2 * len(starts) + 1, np.int32)
    edges[1::2], edges[2::2] = starts, ends
    return strings_from(data, edges).take(np.arange(1, 2 * len(starts), 2))
