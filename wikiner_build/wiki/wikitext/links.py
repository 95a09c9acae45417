"""Links: to articles, and to files, categories, other wikis and the web."""

import re
from functools import lru_cache, partial
from urllib.parse import unquote

import regex

from wikiner_build.base.columnar.scanning import room_for
from wikiner_build.base.records import Mark, Site
from wikiner_build.tables import Mappings
from wikiner_build.wiki.sites import SiteFacts
from wikiner_build.wiki.wikitext import brackets
from wikiner_build.wiki.wikitext.brackets import CATEGORY, FILE
from wikiner_build.wiki.wikitext.characters import UNSPACED, decode_entities
from wikiner_build.wiki.wikitext.scan import LinesWith, character_table, word_table
from wikiner_build.wiki.wikitext.signs import ASIDE, NOTHING

_CANONICAL = {"file": FILE, "image": FILE, "category": CATEGORY}  # valid on every wiki

_SCHEMES = ["http://", "https://", "ftp://", "//", "mailto:"]
_WITH_EXTERNAL = LinesWith(f"[{scheme}" for scheme in _SCHEMES)
_EXTERNAL = re.compile(
    rf"\[(?:{'|'.join(_SCHEMES)})[^\s\[\]<>\"]*+ *+"
    r"((?>(?:[^\[\]\n]++|\[\[[^\[\]\n]*+\]\])*))\]",
    re.IGNORECASE,
)
_NO_CAPITAL = r"\p{Ll}\p{Lo}\p{Lm}\p{Mn}\p{Mc}"
# From Thai on: Han shares some earlier accents with Latin.
_UNSPACED = rf"[[{UNSPACED}\p{{Tibetan}}]--[\x00-\u0dff]]"
_PIPE_TRICK = re.compile(r" ?\([^()]*\)$|, .*")


class Links:
    def __init__(self, site: Site, facts: SiteFacts, mappings: Mappings) -> None:
        namespaces = {name: n for name, n in (_CANONICAL | site.namespaces).items() if n}
        self._prefixes = dict.fromkeys(["http", "https", *facts.project_prefixes], "other")
        self._prefixes |= dict.fromkeys(facts.language_prefixes, "language")
        for row in mappings.rows("wikitext/interwiki.tsv", ["prefix", "kind"]):
            hidden = row.choice("kind", ["language", "project"]) == "language"
            self._prefixes[row["prefix"].lower()] = "language" if hidden else "other"
        self._prefixes |= dict.fromkeys(
            [site.wiki.removesuffix("wiki").replace("_", "-"), "w"], "own"
        )
        for name, number in namespaces.items():
            self._prefixes[name] = "category" if number == CATEGORY else "other"
        self._boxes = word_table(
            {name: n for name, n in namespaces.items() if n in (FILE, CATEGORY)}
        )
        trails = mappings.rows("wikitext/link_trails.tsv", ["language", "letters"])
        letters = next((r["letters"] for r in trails if r["language"] == site.language), "")
        self._letters = character_table(
            {
                brackets.TRAILS: f"[{_NO_CAPITAL}{regex.escape(letters)}]",
                brackets.IS_UNSPACED: _UNSPACED,
                brackets.JOINS: r"[\u200c\u200d\xad]",
            }
        )
        self._collected = lru_cache(1 << 14)(self._article_or_category)

    def _resolve(self, target: str) -> tuple[str, str]:
        """What a link leads to ("article", "category", "language" or "other"), and its name."""
        if "%" in target or "&" in target:
            target = decode_entities(unquote(target))
        target = target.replace(NOTHING, "").strip()
        shown = target[:1] == ":"
        if shown:
            target = target[1:].lstrip()
        prefix, colon, rest = target.partition(":")
        kind = self._prefixes.get(prefix.replace("_", " ").rstrip().casefold()) if colon else None
        if kind == "own" and ":" not in rest:
            target = rest.strip()
        elif kind:
            return ("other", target) if shown or kind == "own" else (kind, rest)
        usable = target[:1] not in ("", "#") and min(target) >= " "
        return "article" if usable else "other", target

    def collect(self, text: bytes) -> tuple[bytes, list[str]]:
        """A line for each article that a page links to, and its categories."""
        pieces = brackets.targets(text, self._boxes).split(ASIDE)
        unusual = list(map(self._collected, pieces[1::2]))
        pieces[1::2] = [line for line, _ in unusual]
        return b"".join(pieces), [category for _, category in unusual if category]

    def _article_or_category(self, target: bytes) -> tuple[bytes, str]:
        kind, name = self._resolve(target.decode())
        if kind == "article":
            return f"{name}\n".encode(), ""
        name = " ".join(name.replace("_", " ").split()) if kind == "category" else ""
        return b"", name if name and min(name) >= " " else ""

    def cut_boxes(self, text: bytes) -> bytes:
        """Takes out images with their captions, categories, and the lines of other languages."""
        return brackets.without_boxes(text, self._boxes)

    def mark(self, text: bytes) -> tuple[bytes, bytes]:
        """Turns links into marked anchors, and gives a line for each target."""
        text = _WITH_EXTERNAL.changed(text, partial(_EXTERNAL.sub, _external_label))
        out, titles = room_for(len(text)), room_for(len(text))
        size, listed = brackets.mark(text, out, titles, self._letters)
        text, targets = out[:size].tobytes(), titles[:listed].tobytes()
        if ASIDE not in targets:
            return text, targets
        pieces, lines = text.split(ASIDE), targets.split(ASIDE)
        for index in range(len(lines) - 1):
            anchor, line = self._unusual_link(pieces[2 * index + 1].decode())
            pieces[2 * index + 1] = anchor.encode()
            lines[index] += line.encode()
        return b"".join(pieces), b"".join(lines)

    def _unusual_link(self, link: str) -> tuple[str, str]:
        """Its text, and the line of its target if that is an article."""
        inside, _, trail = link.rpartition("]]")
        written, bar, label = inside.partition("|")
        kind, target = self._resolve(written)
        anchor = label or (_PIPE_TRICK.sub("", written) if bar else written).lstrip(" :")
        if kind == "article":
            return f"{Mark.LINK_OPEN}{anchor}{trail}{Mark.LINK_CLOSE}", f"{target}\n"
        return (NOTHING if kind in ("category", "language") else anchor) + trail, ""


def _external_label(link: re.Match[str]) -> str:
    """A link without a label is a footnote, unless it stands where a word should."""
    before = link.string[max(link.start() - 2, 0) : link.start()]
    as_word = not link[1] and before[-1:] == " " and before[0].isalpha()
    return Mark.HOLE if as_word else f"{NOTHING}{link[1]}{NOTHING}"
