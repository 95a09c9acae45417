"""Wikidata's JSON: a dump with one entity on each line, or the document of a few entities.

A node is a Q number.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.titles import normalise_titles
from wikiner_build.kb.facts import (
    FactKind,
    Facts,
    KbFormat,
    UnreadableError,
    language_of,
    repeated,
    texts,
    wiki_key,
)
from wikiner_build.kb.scanning import occurrences
from wikiner_build.kb.store import Gender

CLASS_PREFIX, OCCUPATION_PREFIX = "wikidata:Q", "wikidata-occupation:Q"
_INSTANCE_OF, _SUBCLASS_OF, _OCCUPATION, _GENDER = "P31", "P279", "P106", "P21"
_GENDERS = {
    # Each as such, as transgender, as cisgender, and of an organism.
    **dict.fromkeys((6581097, 2449503, 15145778, 44148), Gender.MALE),
    **dict.fromkeys((6581072, 1052281, 15145779, 43445), Gender.FEMALE),
}
# Category, administration category, template, module, portal and project page.
_NO_ARTICLE = {4167836, 15647814, 11266439, 15184295, 4663903, 14204246}
_EVERY_LANGUAGE = "mul"
_ITEM = re.compile(r"[Qq]([1-9][0-9]{0,8})")
_ENTITY_KEY = r'"(?:labels|descriptions|aliases|claims|sitelinks)"\s*:'
_BAD_JSON = msgspec.DecodeError, UnicodeDecodeError, RecursionError
_BRACES = tuple(b"{}")
_Empty = tuple[()]  # some dumps write an empty object as []


class _Value(msgspec.Struct, gc=False, rename="kebab"):
    entity_type: str = ""
    numeric_id: int = 0
    id: str = ""


class _DataValue(msgspec.Struct, gc=False):
    value: _Value | str


class _Snak(msgspec.Struct, gc=False):
    datavalue: _DataValue | None = None


class _Statement(msgspec.Struct, gc=False):
    mainsnak: _Snak
    rank: str = "normal"


class _Term(msgspec.Struct, gc=False):
    value: str = ""


class _Sitelink(msgspec.Struct, gc=False):
    title: str


@cache
def _entity_type(wikis: tuple[str, ...]) -> Any:
    """What is read of an entity. The decoder passes over all else, other languages included."""

    def only(keys: set[str], value: Any) -> Any:
        fields = [(key, value | None, None) for key in map(_field, keys)]
        names = {_field(key): key for key in keys}
        return msgspec.defstruct("Chosen", fields, rename=names, gc=False) | _Empty

    languages = {_EVERY_LANGUAGE, *map(language_of, wikis)}
    fields: list[Any] = [
        ("id", str),
        ("labels", only(languages, _Term), ()),
        ("aliases", only(languages, list[_Term]), ()),
        ("sitelinks", only(set(wikis), _Sitelink), ()),
        ("claims", dict[str, list[_Statement]] | _Empty, ()),
    ]
    return msgspec.defstruct("Entity", fields, gc=False)


def _field(key: str) -> str:
    return "in_" + key.replace("-", "_")


def _items(statements: list[_Statement]) -> list[int]:
    """The Q numbers that statements have as values, unless they are deprecated."""
    numbers = []
    for statement in statements:
        data = statement.mainsnak.datavalue
        if data and type(value := data.value) is _Value and statement.rank != "deprecated":
            number = value.numeric_id if value.entity_type == "item" else 0
            if 0 < (number := number or (_number(value.id) if value.id else 0)) < 1 << 31:
                numbers.append(number)
    return numbers


def _number(entity_id: str) -> int:
    return int(found[1]) if (found := _ITEM.fullmatch(entity_id)) else 0


def _gender(statements: list[_Statement]) -> Gender:
    preferred = [statement for statement in statements if statement.rank == "preferred"]
    genders = {_GENDERS.get(item, Gender.UNKNOWN) for item in _items(preferred or statements)}
    return genders.pop() if len(genders) == 1 else Gender.UNKNOWN


class _Entities:
    """Gathers entities as columns, and then gives them to `Facts` at once."""

    def __init__(self, wikis: tuple[str, ...]) -> None:
        self._wikis = [(wiki, _field(wiki), _field(language_of(wiki))) for wiki in wikis]
        self._titles: list[tuple[int, str, str]] = []
        self._aliases: list[tuple[int, str, str]] = []
        self._genders: list[tuple[int, int]] = []
        self._claims: list[int] = []  # in threes: the item, the property's place, how many values
        self._properties: dict[str, int] = {}
        self._values: list[int] = []

    def add(self, entity: Any) -> None:
        if not (item := _number(entity.id)):
            return
        claims = entity.claims or {}
        if not self._add_names(item, entity, claims):
            claims = {_SUBCLASS_OF: claims.get(_SUBCLASS_OF, [])}
        elif _GENDER in claims:
            self._genders.append((item, _gender(claims.pop(_GENDER))))
        for name, statements in claims.items():
            if values := _items(statements):
                place = self._properties.setdefault(name, len(self._properties))
                self._claims += item, place, len(values)
                self._values += values

    def _add_names(self, item: int, entity: Any, claims: dict[str, list[_Statement]]) -> bool:
        """Whether the entity has an article."""
        count, anywhere = len(self._titles), _field(_EVERY_LANGUAGE)
        for wiki, site, language in self._wikis:
            if not (link := getattr(entity.sitelinks, site, None)):
                continue
            if ":" in link.title and _NO_ARTICLE.intersection(_items(claims.get(_INSTANCE_OF, []))):
                continue
            self._titles.append((item, wiki, link.title))
            terms = [
                getattr(entity.labels, language, None) or getattr(entity.labels, anywhere, None),
                *(getattr(entity.aliases, language, None) or ()),
                *(getattr(entity.aliases, anywhere, None) or ()),
            ]
            self._aliases += [(item, wiki, t.value) for t in terms if t and t.value != link.title]
        return len(self._titles) > count

    def give(self, facts: Facts) -> None:
        if self._titles:
            items, wikis, titles = zip(*self._titles, strict=True)
            nodes = np.array(items, np.uint64)
            facts.add_titles(texts(wikis), normalise_titles(texts(titles)), nodes)
            facts.add(FactKind.WIKIDATA, np.unique(nodes), np.unique(nodes))
        if self._aliases:
            items, wikis, aliases = zip(*self._aliases, strict=True)
            keys = np.array(list(map(wiki_key, wikis)))
            facts.add(FactKind.ALIAS, np.array(items, np.uint64), keys, texts(aliases))
        if self._genders:
            facts.add(FactKind.GENDER, *np.array(self._genders, np.uint64).T)
        if self._claims:
            self._give_claims(facts)

    def _give_claims(self, facts: Facts) -> None:
        items, places, counts = np.array(self._claims, np.int32).reshape(-1, 3).T
        properties = np.array(list(self._properties))
        which, subjects = np.repeat(places, counts), np.repeat(items.astype(np.uint64), counts)
        values = np.array(self._values, np.uint64)

        for name, prefix in (_INSTANCE_OF, CLASS_PREFIX), (_OCCUPATION, OCCUPATION_PREFIX):
            chosen = (properties == name)[which]
            facts.add(FactKind.CLASS, subjects[chosen], labels=_named(prefix, values[chosen]))

        chosen = (properties == _SUBCLASS_OF)[which]
        facts.add_subclasses(*(_named(CLASS_PREFIX, ends[chosen]) for ends in (subjects, values)))
        classes = np.unique(subjects[chosen])
        facts.add(FactKind.CLASS, classes, labels=repeated("wikidata:subclass", len(classes)))

        chosen = ~np.isin(properties, (_INSTANCE_OF, _SUBCLASS_OF))[which]
        labels = pa.DictionaryArray.from_arrays(which[chosen], _named("wikidata:", properties))
        facts.add(FactKind.RELATION, subjects[chosen], values[chosen], labels)


def _named(prefix: str, values: Any) -> pa.Array:
    return pc.binary_replace_slice(pa.array(values).cast(pa.string()), 0, 0, prefix)


def _lines(chunk: bytes) -> Iterator[tuple[int, int]]:
    """Where each line's entity starts and ends, without the array's brackets and commas."""
    start = 0
    while start < len(chunk):
        following = end = chunk.find(b"\n", start) + 1 or len(chunk)
        while start < end and chunk[start] in b"[ \t\xef\xbb\xbf":
            start += 1
        while start < end and chunk[end - 1] in b"], \t\r\n":
            end -= 1
        yield start, end
        start = following


def _sift(chunk: bytes, wikis: tuple[str, ...]) -> tuple[bytes, int]:
    """Keeps the entities that name one of the wikis or a superclass, and those cut short."""
    signs = [at for key in (*wikis, _SUBCLASS_OF) for at in occurrences(chunk, f'"{key}"'.encode())]
    signs = [len(chunk), *sorted(signs, reverse=True)]
    kept, dropped, text = [], 0, memoryview(chunk)
    for start, end in _lines(chunk):
        if signs[-1] < end or (start < end and (chunk[start], chunk[end - 1]) != _BRACES):
            kept.append(text[start:end])
            while signs[-1] < end:
                signs.pop()
        else:
            dropped += 1
    return b"\n".join([*kept, b""]), dropped


def _read_lines(chunk: bytes, wikis: tuple[str, ...], facts: Facts) -> None:
    decode = msgspec.json.Decoder(_entity_type(wikis)).decode
    entities, text = _Entities(wikis), memoryview(chunk)
    lines, malformed = list(_lines(chunk)), []
    for start, end in lines:
        try:
            entities.add(decode(text[start:end]))
        except _BAD_JSON:
            malformed.append(chunk[start : min(end, start + 200)].decode(errors="replace"))
    entities.give(facts)
    facts.count_lines(len(lines), pa.array(malformed, pa.string()))


def _read_document(document: bytes, wikis: tuple[str, ...], facts: Facts) -> None:
    """One entity, an array of them, or an answer of the API or of Special:EntityData."""
    facts.lines += document.count(b"\n")
    entities = _Entities(wikis)
    try:
        found = msgspec.json.decode(document.removeprefix(b"\xef\xbb\xbf"))
        if isinstance(found, dict):
            found = found.get("entities", [found])
        found = list(found.values()) if isinstance(found, dict) else found
        for entity in msgspec.convert(found, list[_entity_type(wikis)]):  # type: ignore[misc]
            entities.add(entity)
    except _BAD_JSON as error:
        raise UnreadableError(f"it is not sound JSON of Wikidata's entities ({error})") from None
    entities.give(facts)


def _has_entities(head: str) -> bool:
    return head.lstrip().startswith(("[", "{")) and bool(re.search(_ENTITY_KEY, head))


def _has_entity_lines(head: str) -> bool:
    """An entity starts a line and fills it, unless the whole document is one line."""
    all_in_one = re.fullmatch(r'\s*(?:\[\{|\{\s*"entities").*\s*', head)
    return not all_in_one and bool(re.search(rf"^[\[ \t]*\{{.*{_ENTITY_KEY}", head, re.M))


_LACKING = "no Wikidata item has a sitelink to an article of {wiki}"
SOURCES = (
    KbFormat("wikidata", _has_entity_lines, _read_lines, _LACKING, multilingual=True, sift=_sift),
    KbFormat("wikidata", _has_entities, _read_document, _LACKING, by_line=False, multilingual=True),
)
