"""Turns a real article into the form for its copies: new title, new rare words, links inside.

An article is a place: its number in the plan. The first places are the hubs, which keep their
titles and are written once. The others are written in every copy, with blanks in their names.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from blanks import (
    ADVERB,
    AHEAD,
    ELSEWHERE,
    OTHER_COPIES,
    OWN,
    PAGES_PER_STREAM,
    name_blank,
    spelling_blank,
    syllables,
)

ARTICLES_PER_STREAM = 38
REDIRECTS_PER_STREAM = PAGES_PER_STREAM - ARTICLES_PER_STREAM
RED_LINKS, THROUGH_REDIRECTS, TO_SECTIONS, TO_ANOTHER_COPY = 0.07, 0.2, 0.02, 0.5  # of links
REDIRECTS_TO_SECTIONS = 0.1

# A few articles of a stream have many redirects, and some have none.
_OWNERS = Counter(
    int(ARTICLES_PER_STREAM * (number / REDIRECTS_PER_STREAM) ** 2)
    for number in range(REDIRECTS_PER_STREAM)
)
_SCATTER = 2_147_483_647  # a prime, so that multiplying by it permutes the ranks

LINK = re.compile(r"\[\[([^\[\]{}|#:<>\n]+)(?:#[^\[\]{}|\n]*)?(?:\|([^\[\]{}\n]*))?\]\]")
WORD = re.compile(r"[^\W\d_]{2,}")
_PIECE = re.compile(
    r"\{\{[^|{}]*|\|[ \w-]{1,40}=|</?\w+|&\w+;|https?://[^\s|\]<}]*|\[\[[ \w-]*:|__\w+"  # markup
    rf"|{LINK.pattern}|\b([A-Z][^\W\d_]+|[a-z]{{7,}})\b"
)
_FULL_STOP = re.compile(r"\.(?:(?<=[a-z\d]{4}\.)|(?<=\]\]\.))(?=\s|<ref|$)")
_QUALIFIER = re.compile(r" \([^()]*\)$")


class Title(NamedTuple):
    """`head + tail` is the name; what makes it new goes between the two."""

    head: str
    tail: str
    qualifier: str
    section: str  # the one that links and redirects lead to


@dataclass
class Plan:
    seed: int
    titles: list[Title]  # by place
    hubs: int  # how many
    places: dict[str, int]  # by real title and redirect
    pools: dict[tuple[bool, int], list[int]]  # places by the shape of their titles
    common: frozenset[str]  # never respelt
    fixed: frozenset[str]  # not even replaced along with a name that holds them


def normal_title(target):
    title = " ".join(target.replace("_", " ").split())
    return title[:1].upper() + title[1:]


def shape_of(title, is_name):
    return is_name, min(bare(title).count(" ") + 1, 4)


def bare(title):
    return _QUALIFIER.sub("", title) if title[-1:] == ")" else title


def split_title(title, section, frequency):
    """Cuts inside the rarest word of the name."""
    name = bare(title)
    rarest = min(WORD.finditer(name), key=lambda word: frequency[word[0]], default=None)
    cut = rarest.start() + 2 if rarest else len(name)
    return Title(name[:cut], name[cut:], title[len(name) :], section)


def lots(text, seed):
    """Four numbers in [0, 1)."""
    bits = crc32(text.encode(), seed) * 0x9E3779B97F4A7C15
    return [(bits >> shift & 0xFFFF) / 0x10000 for shift in (16, 32, 48, 64)]


class Copier:
    """Writes pages with blanks, and counts where their links lead."""

    def __init__(self, plan):
        self.plan, self.counts = plan, Counter()

    def title(self, place):
        return "".join(self._name(place, OWN))

    def redirects(self, place):
        """The title of each, and the section that it leads to, if any."""
        for number in range(_OWNERS[place % ARTICLES_PER_STREAM]):
            title = "".join(self._name(place, OWN, number + 1))
            to_section = lots(title, self.plan.seed)[0] < REDIRECTS_TO_SECTIONS
            self.counts["redirects to sections"] += to_section
            yield title, f"#{self.plan.titles[place].section}" * to_section

    def text(self, place, old_title, text):
        plan, pieces, links, new, end = self.plan, [], {}, {}, 0
        for match in _PIECE.finditer(text):
            if not match.lastindex:
                continue
            piece = match[0]
            if piece in plan.fixed:
                continue
            if match.lastindex < 3:
                links[piece] = match
            elif piece not in plan.common:
                blank = spelling_blank(crc32(piece.encode()), piece.isupper())
                new[piece] = piece[:2] + blank + piece[2:]
            pieces += text[end : match.start()], piece
            end = match.end()
        renamings = [self._renaming(old_title, self._name(place, OWN)[0])]
        for piece, match in links.items():
            link, renaming = self._link(place, *match.group(1, 2))
            new[piece] = link or _with_words(piece, new)
            renamings.append(renaming)
        for renaming in reversed(renamings):  # the subject prevails, and then the earliest link
            new |= renaming
        pieces[1::2] = map(new.get, pieces[1::2], pieces[1::2])
        # Or else an export would drop the copies of a sentence as filled into one template.
        return _FULL_STOP.sub(f" {ADVERB}.", "".join([*pieces, text[end:]]))

    def _link(self, place, written, anchor):
        """The new link, unless it leads nowhere, and the words of its name, old and new."""
        target, is_name = normal_title(written), (anchor or written).lstrip("' ")[:1].isupper()
        red, way, rank, copy = lots(target, self.plan.seed)
        self.counts["links"] += 1
        goal = self.plan.places.get(target)
        if goal is None:
            pool = self.plan.pools.get(shape_of(target, is_name))
            if red < RED_LINKS or not pool or not target:
                self.counts["links that lead nowhere"] += 1
                return None, {}
            # Squaring makes the in-degree fall with the root of the rank, below the real hubs.
            goal = pool[int(len(pool) * rank**2) * _SCATTER % len(pool)]
        route = OWN if goal <= place else AHEAD
        if copy < TO_ANOTHER_COPY and goal != place:
            route = ELSEWHERE + int(copy / TO_ANOTHER_COPY * OTHER_COPIES)
        count = _OWNERS[goal % ARTICLES_PER_STREAM]
        redirected = count > 0 and way < THROUGH_REDIRECTS and goal >= self.plan.hubs
        name, qualifier = self._name(goal, route, redirected and 1 + int(red * count))
        to_section = way > 1 - TO_SECTIONS
        self.counts["links through redirects"] += redirected
        self.counts["links to sections"] += to_section
        ending = qualifier + f"#{self.plan.titles[goal].section}" * to_section
        renaming = self._renaming(target, name)
        if anchor:
            anchor = name if anchor == bare(target) else _with_words(anchor, renaming)
        else:
            name = name if is_name else name[:1].lower() + name[1:]
            anchor = ending and name
        return f"[[{name}{ending}|{anchor}]]" if anchor else f"[[{name}]]", renaming

    def _name(self, place, route, redirect=0):
        """The name and its qualifier. A redirect is another spelling."""
        head, tail, qualifier, _ = self.plan.titles[place]
        capitals = head[-1:].isupper()
        infix = "y" + syllables(redirect) if redirect else ""
        infix = infix.upper() if capitals else infix
        if place >= self.plan.hubs:
            infix = name_blank(route, bool(qualifier), capitals) + infix
            qualifier = qualifier and f"{qualifier[:-1]}{name_blank(route)})"
        return head + infix + tail, qualifier

    def _renaming(self, old_title, name):
        """Pairs the words from the end, so that a surname alone still names its bearer."""
        pairs = zip(_last_first(old_title), _last_first(name), strict=False)
        return {old: new for old, new in pairs if old not in self.plan.fixed}


def _with_words(text, words):
    return WORD.sub(lambda word: words.get(word[0], word[0]), text) if words else text


@lru_cache(1 << 16)
def _last_first(title):
    return [word for word in WORD.findall(bare(title))[::-1] if word[0].isupper()]
