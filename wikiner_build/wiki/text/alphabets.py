"""Gives the words of other alphabets a shape, as `tokens.py` does for those in ASCII."""

import re
from collections.abc import Collection
from functools import cache, cached_property
from unicodedata import category

import regex

# Shorter words may be initials, and later scripts have too many letters to gain.
FOREIGN_WORD = regex.compile(r"(?V1)(?<![\pL\pM])[[\pL\pM]&&[\u0370-\u1dbf]]{3,}+(?![\pL\pM])")
CHARACTER_CLASS = re.compile(r"(?<!\\)\[(?:\\.|[^\]\\])++\]")
_BLOCK = 128  # code points, which have the same length in UTF-8


class Alphabets:
    def __init__(self, named: Collection[str], classes: Collection[str]) -> None:
        """The tokenizer's rules have the `named` words, and tell letters apart by `classes`."""
        self._named, self._classes = named, classes
        self._kind, self._first_alike = cache(self._kind_of), cache(self._first_like)

    def shape(self, text: str) -> str:
        """A text that the rules cut at the same bytes: "«Алматы»," has the shape "«Аааааа»,"."""
        return str(FOREIGN_WORD.sub(self._masked, text))

    def _masked(self, word: regex.Match[str]) -> str:
        masked = "".join(map(self._first_alike, word[0]))
        return word[0] if word[0] in self._named or masked in self._named else masked

    def _first_like(self, letter: str) -> str:
        block = map(chr, range(ord(letter) // _BLOCK * _BLOCK, ord(letter) + 1))
        alike = (other for other in block if category(other) == category(letter))
        return next(other for other in alike if self._kind(other) == self._kind(letter))

    def _kind_of(self, letter: str) -> list[bool]:
        return [bool(pattern.match(letter)) for pattern in self._patterns]

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        return [re.compile(each) for each in self._classes]
