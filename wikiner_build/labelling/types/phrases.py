"""Finds the head nouns of a phrase such as "an American singer and actor from Ohio"."""

import re
from functools import lru_cache
from typing import NamedTuple

from wikiner_build.base.records import Coarse
from wikiner_build.inventories import Typing
from wikiner_build.labelling.types.nouns import Nouns, listed
from wikiner_build.tables import Mappings

_ROLES = [
    *("setting", "copula", "plural copula", "indefinite", "definite", "and", "of", "stop"),
    *("trailer", "trailer ending", "light", "collective", "plural", "infobox word", "stub ending"),
    *("male pronoun", "female pronoun", "male word", "female word"),
    *("name head", "name tail"),
]
_SETTINGS = [
    "head first",
    "head last",
    "plural categories",
    "capitals mark names",
    "italics mark works",
    "quotes mark works",
    "comma before region",
    "surname first",
    "adjectives follow",
    "nouns have capitals",
]
_WORD = re.compile(r"(?:\w\.){2,}|\w+(?:[-&.]\w+)*'?|[,;:/&]")
_BRACKETS = re.compile(r"\([^()]*\)")
_LONGEST_PHRASE = 130  # characters
_UNKNOWN = Typing()
CACHED = 1 << 16  # entries in each cache

Grammar = dict[str, list[str]]


def load_grammar(language: str, mappings: Mappings) -> Grammar:
    grammar: Grammar = {role: [] for role in _ROLES}
    for row in mappings.rows(f"languages/{language}/types/grammar.tsv", ["role", "words"], 2):
        role, words = row.choice("role", _ROLES), listed(row["words"])
        for word in words:
            if role == "setting" and word not in _SETTINGS:
                raise row.error(f"{word!r} is no setting", f"use {', '.join(_SETTINGS)}")
            if role == "plural" and ">" not in word:
                raise row.error(f"{word!r} has no '>'", "write both endings, as in ies>y")
        grammar[role] += words
    return grammar


class Head(NamedTuple):
    noun: str  # lower-case and singular
    typing: Typing  # UNKNOWN if the lexicon lacks the noun
    plural: bool = False


class Phrases:
    def __init__(self, grammar: Grammar, nouns: Nouns) -> None:
        self._typings = nouns.typings
        self._head_first = "head first" in grammar["setting"]
        self._stops = {*grammar["stop"], *grammar["of"], ";", ":"}
        self._joiners = {*grammar["and"], ",", "/"}
        self._determiners = {*grammar["indefinite"], *grammar["definite"]}
        self._of, self._trailers = set(grammar["of"]), set(grammar["trailer"])
        self._light, self._collective = set(grammar["light"]), set(grammar["collective"])
        self._trailer_endings = tuple(grammar["trailer ending"])
        self._plurals = [entry.partition(">")[::2] for entry in grammar["plural"]]
        self._plural_endings = tuple(ending for ending, _ in self._plurals)
        self._forms = lru_cache(CACHED)(self._forms_of)
        self._plural_copulas = set(grammar["plural copula"])
        copulas = "|".join(map(re.escape, grammar["copula"] + grammar["plural copula"]))
        self._copula = re.compile(f" ({copulas or '(?!)'}) ")

    def predicate(self, sentence: str) -> tuple[list[Head], bool]:
        """The heads after the first copula, and whether that is a plural."""
        brackets = "(" in sentence
        while brackets:  # the innermost first
            sentence, removed = _BRACKETS.subn("", sentence)
            brackets = removed > 0 and "(" in sentence
        if not (copula := self._copula.search(sentence)):
            return [], False
        phrase, plural = sentence[copula.end() :], copula[1] in self._plural_copulas
        heads = self.heads(phrase)
        if self._determiners and not plural and _first_word(phrase) not in self._determiners:
            heads = [head for head in heads if head.typing.coarse]  # "was struck in 1926"
        if plural:  # "are citizens of": a people or a kind, and no person
            heads = [
                h._replace(typing=_UNKNOWN) if h.typing.coarse == Coarse.PER else h for h in heads
            ]
        return heads, plural

    def core(self, words: list[str]) -> str:
        """The few words around a short phrase's head, and the word that ends the phrase."""
        if self._head_first:
            return " ".join(words[:3])
        for end, word in enumerate(words):
            if word in self._stops:
                return " ".join(words[max(end - 2, 0) : end + 1])
        return " ".join(words[-2:])

    def head_of_core(self, core: str) -> Head | None:
        words = core.split()
        ends_with_stop = len(words) > 1 and words[-1] in self._stops
        return self._head(words, 0, len(words) - ends_with_stop)

    def heads(self, phrase: str) -> list[Head]:
        """The head of each part that "and" or a comma joins; first the one that gives the class."""
        return self._heads(_WORD.findall(phrase[:_LONGEST_PHRASE].lower().replace("’", "'")))

    def _heads(self, words: list[str]) -> list[Head]:
        heads: list[Head] = []
        start, first_phrase = 0, 0
        for end, word in enumerate([*words, ";"]):
            if word in self._joiners or word in self._stops:
                if head := self._head(words, start, end):
                    heads.append(head)
                if word in self._stops:
                    break
                start = end + 1
            elif end == start and word in self._determiners:
                first_phrase = first_phrase or len(heads)
        if len(heads) > 1 and not self._head_first:
            heads = _agreeing(heads, heads[: first_phrase or None])
        elif len(heads) > 1:  # an unknown one may be an adjective: "советский и российский актёр"
            heads.sort(key=lambda head: not head.typing.coarse)
        if word in self._of and end:
            before = words[end - 1]
            if before in self._light or before in self._collective:
                inner = self._heads(words[end + 1 :])
                coarse = inner[0].typing.coarse if inner else Coarse.UNKNOWN
                if before in self._light:
                    own = before in self._typings
                    return inner + heads[:-1] if coarse else heads[: None if own else -1] + inner
                if coarse and coarse != Coarse.PER:
                    return inner + heads if inner[0].typing.strength > 1 else heads + inner
        return heads

    def _head(self, words: list[str], start: int, end: int) -> Head | None:
        if self._head_first:
            own = [at for at in range(start, end) if words[at] not in self._determiners]
            known = (self._known(words[at], after=words[at + 1 : at + 3]) for at in own)
            return next(filter(None, known), Head(words[own[0]], _UNKNOWN)) if own else None
        for at in range(end - 1, start - 1, -1):
            word = words[at]
            if word in self._trailers or word[-1].isdigit():
                continue
            if head := self._known(word, before=words[at - 1] if at > start else ""):
                return head
            if not word.endswith(self._trailer_endings) and word not in self._determiners:
                return self._before_participle(words, start, at) or Head(word, _UNKNOWN)
        return None

    def _before_participle(self, words: list[str], start: int, end: int) -> Head | None:
        """The head of "a company making widgets"."""
        for at in range(start + 1, end):
            if words[at].endswith(self._trailer_endings) and words[at - 1] in self._typings:
                return self._head(words, start, at)
        return None

    def _forms_of(self, word: str) -> list[tuple[str, bool]]:
        """Each singular that the word may stand for, and whether the word is then a plural."""
        if not word.endswith(self._plural_endings):
            return [(word, False)]
        endings = [pair for pair in self._plurals if word.endswith(pair[0])]
        return [(word.removesuffix(old) + new, True) for old, new in endings] + [(word, False)]

    def _known(self, word: str, before: str = "", after: list[str] | None = None) -> Head | None:
        """The longest noun of the lexicon that has this word, in either number, for its head."""
        for form, plural in self._forms(word):
            nouns: tuple[str, ...] = (f"{before} {form}", form)
            if after:
                nouns = (" ".join([form, *after]), f"{form} {after[0]}", form)
            for noun in nouns:
                if noun in self._typings:
                    return Head(noun, self._typings[noun], plural)
        if "-" in word:  # "actor-comedian"
            return self._known(word.split("-")[0 if self._head_first else -1])
        return None


def _first_word(phrase: str) -> str:
    return word[0].lower() if (word := _WORD.search(phrase)) else ""


def _agreeing(heads: list[Head], first_phrase: list[Head]) -> list[Head]:
    """Drops the modifiers that look like heads, such as the first of "film and stage actor"."""
    last = max(
        reversed(first_phrase),
        key=lambda head: 2 if head.typing.coarse == Coarse.PER else head.typing.strength,
    )
    if not last.typing.coarse:
        return sorted(heads[len(first_phrase) - 1 :], key=lambda head: not head.typing.coarse)
    same = [head for head in heads if head.typing.coarse == last.typing.coarse]
    return same + [head for head in heads[len(first_phrase) - 1 :] if not head.typing.coarse]
