"""What spaCy's rules get wrong in a language that they have not been tuned for here."""

from collections.abc import Callable, Collection, Iterator
from itertools import pairwise

import regex

from wikiner_build.base.sentence_marks import sentence_marks

# An apostrophe may start a name ("'s-Hertogenbosch").
_ELIDED_NAME = regex.compile(r"['’]\p{Ll}-\p{Lu}[\p{L}\p{M}]+(?!-)")
_AFTER_INITIAL = r"(?<=(?:^|\.)\p{Lu}\.)(?=\p{Lu}\p{Ll})"
# spaCy leaves the stop on a word whose last letter it does not know.
_STOPPED_WORD = regex.compile(r"[\p{L}\p{M}'’-]*(?:\p{L}\p{M}*){2}\.")
_COMBINING = regex.compile(r"\p{M}")

Cutter = Callable[[str], list[str]]


def mended(cut: Cutter, abbreviations: Collection[str], suffix_marks: Collection[str]) -> Cutter:
    """`suffix_marks` part a name from its ending, as in "Ankara'da"."""
    marks = "".join(sorted(mark for mark in sentence_marks() if not mark.isascii()))
    edges = regex.compile(f"(?=[{marks}])|(?<=[{marks}])|{_AFTER_INITIAL}")
    suffixed = regex.compile(
        r"(\p{Lu}[\p{L}\p{M}\d.-]+)?(\L<marks>\p{Ll}[\p{Ll}\p{M}]*)", marks=sorted(suffix_marks)
    )

    def pieces(text: str) -> Iterator[str]:
        found = _ELIDED_NAME.match(text) or (suffix_marks and suffixed.match(text))
        if found:
            yield from filter(None, found.groups() or [found[0]])
            text = text[found.end() :]
        for piece in cut(text):
            if piece not in abbreviations and _STOPPED_WORD.fullmatch(piece):
                yield from (piece[:-1], ".")
            else:
                yield piece

    def cut_mended(chunk: str) -> list[str]:
        found = [piece for text in edges.split(chunk) if text for piece in pieces(text)]
        starts = [n for n, piece in enumerate(found) if not n or not _COMBINING.match(piece)]
        return ["".join(found[start:end]) for start, end in pairwise([*starts, len(found)])]

    return cut_mended
