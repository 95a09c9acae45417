"""Turns a real article into a new one: new title, new rare words, and links inside the new dump.

An article of the new dump is a place: its number in the dump. Place `p` is copy `p // n` of source
article `p % n`. Its title and redirects follow from that number, so no table grows with the dump.
"""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple
from zlib import crc32

ARTICLES_PER_STREAM, REDIRECTS_PER_STREAM = 38, 62
HEAPS_EXPONENT = 0.7
RED_LINKS, THROUGH_REDIRECTS, TO_ANOTHER_COPY = 0.07, 0.2, 0.3

# A few articles of a stream have many redirects, and some have none.
_OWNERS = Counter(
    int(ARTICLES_PER_STREAM * (number / REDIRECTS_PER_STREAM) ** 2)
    for number in range(REDIRECTS_PER_STREAM)
)
_SYLLABLES = [consonant + vowel for consonant in "lrnmtdskbgvpfzh" for vowel in "aeiou"]
_SCATTER = 2_147_483_647  # a prime, so that multiplying by it permutes the ranks

LINK = re.compile(r"\[\[([^\[\]{}|#:<>\n]+)(?:#[^\[\]{}|\n]*)?(?:\|([^\[\]{}\n]*))?\]\]")
WORD = re.compile(r"[^\W\d_]{2,}")
_PIECE = re.compile(
    r"\{\{[^|{}]*|\|[ \w-]{1,40}=|</?\w+|&\w+;|https?://[^\s|\]<}]*|\[\[[ \w-]*:|__\w+"  # markup
    rf"|{LINK.pattern}|\b([A-Z][^\W\d_]+|[a-z]{{7,}})\b"
)
_QUALIFIER = re.compile(r" \([^()]*\)$")


class Title(NamedTuple):
    """`head + tail` is the name; what makes it new goes between the two."""

    head: str
    tail: str
    qualifier: str


class Pattern(NamedTuple):
    """An article cut up once for all its copies. The odd pieces are links and words to replace."""

    title: str
    pieces: list[str]
    links: dict[str, tuple[str, str | None, tuple[bool, int]]]  # to target, anchor and shape
    words: dict[str, float]  # to a number in [0, 1) of the word's own, or -1 if it is never respelt


@dataclass
class Plan:
    seed: int
    places: int
    titles: list[Title]  # of the source articles, in the order of the new dump
    numbers: dict[str, int]  # of the source articles, by title and by redirect
    pools: dict[tuple[bool, int], list[int]]  # source articles by the shape of their titles
    hubs: dict[str, int]  # the place of each title that stays real
    hub_titles: dict[int, Title]
    common: frozenset[str]  # never respelt
    fixed: frozenset[str]  # not even replaced along with a name that holds them


def normal_title(target):
    title = " ".join(target.replace("_", " ").split())
    return title[:1].upper() + title[1:]


def shape_of(title, is_name):
    return is_name, min(bare(title).count(" ") + 1, 4)


def bare(title):
    return _QUALIFIER.sub("", title) if title[-1:] == ")" else title


def split_title(title, frequency):
    """Cuts inside the rarest word of the name."""
    name = bare(title)
    rarest = min(WORD.finditer(name), key=lambda word: frequency[word[0]], default=None)
    cut = rarest.start() + 2 if rarest else len(name)
    return Title(name[:cut], name[cut:], title[len(name) :])


def cut_up(plan, title, text):
    names = set(WORD.findall(" ".join([title, *(link[0] for link in LINK.findall(text))])))
    pieces, links, words, end = [], {}, {}, 0
    for match in _PIECE.finditer(text):
        if not match.lastindex:
            continue
        piece = match[0]
        if match.lastindex < 3:
            if not (target := normal_title(match[1])):
                continue
            is_name = (match[2] or match[1]).lstrip("' ")[:1].isupper()
            links[piece] = target, match[2], shape_of(target, is_name)
        elif piece not in plan.common:
            words[piece] = crc32(piece.encode()) / 2**32
        elif piece in names and piece not in plan.fixed:
            words[piece] = -1
        else:
            continue
        pieces += text[end : match.start()], piece
        end = match.end()
    return Pattern(title, [*pieces, text[end:]], links, words)


class Copier:
    """Writes the articles of one stream, and counts where their links lead."""

    def __init__(self, plan):
        self.plan, self.sources = plan, len(plan.titles)
        self.links = Counter()
        self.in_degrees = Counter()

    def title(self, place):
        return "".join(self._name(place))

    def redirects(self, place):
        count = _OWNERS[place % ARTICLES_PER_STREAM]
        return ["".join(self._name(place, number + 1)) for number in range(count)]

    def text(self, place, pattern):
        copy = place // self.sources
        new = _respelt(pattern.words, copy)
        renamings = [self._renaming(pattern.title, self._name(place)[0])]
        salt = crc32(f"{self.plan.seed} {copy}".encode())
        kinds, reached = [], set()
        for piece, (target, anchor, shape) in pattern.links.items():
            goal, redirect = self._destination(target, shape, copy, salt)
            if goal is None:
                kinds.append("outside")
                new[piece] = _with_words(piece, new)
                continue
            kinds.append("through redirects" if redirect else "direct")
            reached.add(goal)
            name, qualifier = self._name(goal, redirect)
            own = self._renaming(target, name)
            renamings.append(own)
            if anchor:
                anchor = name if anchor == bare(target) else _with_words(anchor, own)
            else:
                name = name if shape[0] else name[:1].lower() + name[1:]
                anchor = qualifier and name
            new[piece] = f"[[{name}{qualifier}|{anchor}]]" if anchor else f"[[{name}]]"
        self.links.update(kinds)
        self.in_degrees.update(reached)
        for renaming in reversed(renamings):  # the subject prevails, and then the earliest link
            new |= renaming
        pieces = pattern.pieces.copy()
        pieces[1::2] = map(new.__getitem__, pieces[1::2])
        return "".join(pieces)

    def _name(self, place, redirect=0):
        """The name and its qualifier. A redirect is another spelling."""
        copy, source = divmod(place, self.sources)
        hub = self.plan.hub_titles.get(place)
        head, tail, qualifier = hub or self.plan.titles[source]
        infix = ("" if hub else _syllables(copy)) + ("y" + _syllables(redirect) if redirect else "")
        return head + (infix.upper() if head[-1:].isupper() else infix) + tail, qualifier

    def _renaming(self, old_title, name):
        """Pairs the words from the end, so that a surname alone still names its bearer."""
        pairs = zip(_last_first(old_title), _last_first(name), strict=False)
        return {old: new for old, new in pairs if old not in self.plan.fixed}

    def _destination(self, target, shape, copy, salt):
        """The place and the redirect to it, if any: the same for a target throughout a copy."""
        plan = self.plan
        if target in plan.hubs:
            return plan.hubs[target], 0
        bits = crc32(target.encode(), salt) * 0x9E3779B97F4A7C15
        kind, route, rank = (
            (bits >> 56 & 255) / 256,
            (bits >> 48 & 255) / 256,
            bits >> 24 & 0xFFFFFF,
        )
        source = plan.numbers.get(target, plan.places)
        if source < plan.places:
            copies = (plan.places - 1 - source) // self.sources + 1
            elsewhere = kind < TO_ANOTHER_COPY or copy >= copies
            place = source + self.sources * (rank % copies if elsewhere else copy)
        elif kind < RED_LINKS or not (pool := plan.pools.get(shape)):
            return None, 0
        else:
            whole, rest = divmod(plan.places, self.sources)
            size = whole * len(pool) + bisect_left(pool, rest)
            # Squaring makes the in-degree fall with the root of the rank, below the real hubs.
            lap, member = divmod(int(size * (rank / 2**24) ** 2) * _SCATTER % size, len(pool))
            place = lap * self.sources + pool[member]
        count = _OWNERS[place % ARTICLES_PER_STREAM]
        return place, 1 + rank % count if count and route < THROUGH_REDIRECTS else 0


def _respelt(words, copy):
    """After k copies a rare word has had k ** HEAPS_EXPONENT spellings on average."""
    level = (copy + 1) ** HEAPS_EXPONENT
    old, new, turn = _syllables(int(level) - 1), _syllables(int(level)), 1 - level % 1
    spellings = {
        word: word if luck < 0 else word[:2] + (old if luck < turn else new) + word[2:]
        for word, luck in words.items()
    }
    return spellings | {word: spellings[word].upper() for word in filter(str.isupper, words)}


def _with_words(text, words):
    return WORD.sub(lambda word: words.get(word[0], word[0]), text) if words else text


@lru_cache(1 << 16)
def _last_first(title):
    return [word for word in WORD.findall(bare(title))[::-1] if word[0].isupper()]


@cache
def _syllables(number):
    more, last = divmod(number, len(_SYLLABLES))
    return (_syllables(more) if more else "") + _SYLLABLES[last]
