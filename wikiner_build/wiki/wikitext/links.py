"""Links: to articles, and to files, categories, other wikis and the web."""

import re
from urllib.parse import unquote

from wikiner_build.base.records import Mark, Site
from wikiner_build.tables import Mappings
from wikiner_build.wiki.sites import SiteFacts
from wikiner_build.wiki.wikitext.characters import UNSPACED, character_class, decode_entities
from wikiner_build.wiki.wikitext.limits import MAX_MARKUP, check_limit
from wikiner_build.wiki.wikitext.signs import BOX, NOTHING

_FILE, _CATEGORY = 6, 14
_CANONICAL = {"file": _FILE, "image": _FILE, "category": _CATEGORY}  # valid on every wiki

_TITLE = r"[^\[\]|{}<>\x00-\x07\x09-\x1f\ud800-\udfff]{1,400}+"
_TARGET = re.compile(rf"\[\[({_TITLE})[|\]]")
_EXTERNAL = re.compile(
    r"\[(?:https?://|ftp://|//|mailto:)[^\s\[\]<>\"]*+ *+"
    r"((?>(?:[^\[\]\n]++|\[\[[^\[\]\n]*+\]\])*))\]",
    re.IGNORECASE,
)
_NO_CAPITAL = r"[\p{Ll}\p{Lo}\p{Lm}\p{Mn}\p{Mc}]"
_FIRST_UNSPACED = 0xE00  # Thai; Han shares some earlier accents with Latin
_PIPE_TRICK = re.compile(r" ?\([^()]*\)$|, .*")


def _bracketed(depth: int) -> str:
    """Text in which brackets are balanced, down to a depth."""
    inner = rf"|\[{_bracketed(depth - 1)}\]" if depth else ""
    return rf"(?>(?:[^\[\]]++{inner})*)"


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
            self._prefixes[name] = "category" if number == _CATEGORY else "other"
        boxes = [name for name, n in namespaces.items() if n in (_FILE, _CATEGORY)]
        names = "|".join(re.escape(name).replace(r"\ ", "[ _]") for name in boxes)
        self._box = re.compile(
            rf"\[\[ *+(?:(?i:{names}) *+:{_bracketed(4)}\]\]"
            r"|(?<=\n\[\[)[a-z][a-z-]{1,11}+:[^\[\]|\n]*+\]\](?= *+\n))"
        )
        trails = mappings.rows("wikitext/link_trails.tsv", ["language", "letters"])
        letters = next((r["letters"] for r in trails if r["language"] == site.language), "")
        # The rest of the word joins the link, where spaces show how far that word goes.
        unspaced = character_class(rf"{UNSPACED}|\p{{Tibetan}}", _FIRST_UNSPACED)
        letters = character_class(_NO_CAPITAL) + re.escape(letters)
        letter = f"(?![{unspaced}])[{letters}]"
        self._link = re.compile(
            rf"\[\[({_TITLE})(?:\|((?>[^\[\]\n]*+(?:\[[^\[\]\n]*+\][^\[\]\n]*+)*)))?\]\]"
            rf"((?![ ,.])(?<![{unspaced}]\]\])(?:[\u200c\u200d\xad]?{letter})++|)"
        )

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

    def collect(self, text: str) -> tuple[list[str], list[str]]:
        """The articles that a page links to, and its categories."""
        targets = _TARGET.findall(text)
        check_limit(len(targets), MAX_MARKUP, "links")
        categories = []
        for index in reversed(_unusual(targets)):
            kind, name = self._resolve(targets[index])
            targets[index] = name if kind == "article" else ""
            name = " ".join(name.replace("_", " ").split()) if kind == "category" else ""
            if name and min(name) >= " ":
                categories.append(name)
        return list(filter(None, targets)), categories[::-1]

    def cut_boxes(self, text: str) -> str:
        """Takes out images with their captions, categories, and the lines of other languages."""
        return self._box.sub(BOX, text)

    def mark(self, text: str) -> tuple[str, list[str]]:
        """Turns links into marked anchors, and gives their targets."""
        if "//" in text or "[mailto:" in text:
            text = _EXTERNAL.sub(_external_label, text)
        pieces = self._link.split(text)
        targets, labels, trails = pieces[1::4], pieces[2::4], pieces[3::4]
        anchors = [label or target for label, target in zip(labels, targets, strict=True)]
        if "" in labels:
            for index in [i for i, label in enumerate(labels) if label == ""]:
                anchors[index] = _PIPE_TRICK.sub("", targets[index])
        opens = [Mark.LINK_OPEN] * len(targets)
        closes = [Mark.LINK_CLOSE] * len(targets)
        for index in _unusual(targets):
            kind, targets[index] = self._resolve(targets[index])
            if not labels[index]:
                anchors[index] = anchors[index].lstrip(" :")
            if kind != "article":
                targets[index] = opens[index] = closes[index] = ""
            if kind in ("category", "language"):
                anchors[index] = NOTHING
        parts = [""] * (5 * len(targets) + 1)
        parts[::5], parts[1::5], parts[2::5] = pieces[::4], opens, anchors
        parts[3::5], parts[4::5] = trails, closes
        return "".join(parts), list(filter(None, targets))


def _external_label(link: re.Match[str]) -> str:
    """A link without a label is a footnote, unless it stands where a word should."""
    before = link.string[max(link.start() - 2, 0) : link.start()]
    as_word = not link[1] and before[-1:] == " " and before[0].isalpha()
    return Mark.HOLE if as_word else f"{NOTHING}{link[1]}{NOTHING}"


def _unusual(targets: list[str]) -> list[int]:
    """Which targets may be something other than an article's title as it stands."""
    return [
        index
        for index, target in enumerate(targets)
        if target < "$" or ":" in target or "&" in target or "%" in target or NOTHING in target
    ]
