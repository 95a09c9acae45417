"""Freebase's RDF dump. A node is the key of a machine id, such as "m.04m6h"."""

import re
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, string_bytes, strings_from, to_numpy
from wikiner_build.base.columnar.keys import Keys, string_keys
from wikiner_build.base.titles import normalise_titles
from wikiner_build.kb.facts import FactKind, Facts, KbFormat, language_of, repeated, wiki_key
from wikiner_build.kb.ntriples import Triples, decoded, each_matching
from wikiner_build.kb.scanning import cut_encoded, places
from wikiner_build.kb.store import Gender

_BASE = "http://rdf.freebase.com/ns/"
_NS = f"^{re.escape(_BASE)}"
_KEY = r"^http://rdf\.freebase\.com/key/"
_TYPE = rf"{_NS}(?:type\.object\.type|rdf:type)$|22-rdf-syntax-ns#type$"
_PROPERTY = rf"{_NS}\w+\.\w+\.[\w.]+$"
_BOOKKEEPING = r"/ns/(?:type|common|freebase|dataworld|pipeline|user)\."
_UNUSED = rf"{_BOOKKEEPING}|/key/|#label>"
_USED = r"/ns/(?:type\.object\.(?:type|key|id|name)|common\.topic\.(?:alias|notable_types))>"
_GENDER = rf"{_NS}(?:people\.person|fictional_universe\.fictional_character)\.gender$"
_GENDERS = {"m.05zppz": Gender.MALE, "m.02zsn": Gender.FEMALE}
_TYPE_PATH = r"^/(?:tv|[a-z_]{3,}|base/\w+)/\w+$"  # unlike a topic's "/en/name"
_ESCAPES = re.compile(r"(?:\$[0-9A-Fa-f]{4})+")
# A type is named by its path and a profession by its English name, so they are separate nodes.
_AS_TYPE = np.uint64(1 << 63)


def _read(chunk: bytes, wikis: tuple[str, ...], facts: Facts) -> None:
    triples = Triples(chunk)
    to_iri = ~triples.has_literal
    _read_keys(triples, wikis, facts)
    _read_names(triples, wikis, facts)

    if (chosen := triples.with_predicate(_TYPE) & to_iri).any():
        classes = _paths("freebase:", triples.objects(chosen))
        facts.add(FactKind.CLASS, _subjects(triples, chosen), labels=classes)

    if (chosen := triples.with_predicate(rf"{_NS}common\.topic\.notable_types$") & to_iri).any():
        subjects, types = _subjects(triples, chosen), triples.objects(chosen)
        by_id = each_matching(types, rf"{_NS}[mg]\.")
        prefixes = repeated("freebase-notable:", by_id.sum())
        nodes = _nodes(types.filter(by_id)) ^ _AS_TYPE
        facts.add(FactKind.CLASS_NODE, subjects[by_id], nodes, prefixes)
        classes = _paths("freebase-notable:", types.filter(~by_id))
        facts.add(FactKind.CLASS, subjects[~by_id], labels=classes)

    if (chosen := triples.with_predicate(rf"{_NS}people\.person\.profession$") & to_iri).any():
        professions = _nodes(triples.objects(chosen))
        prefixes = repeated("freebase-profession:", len(professions))
        facts.add(FactKind.CLASS_NODE, _subjects(triples, chosen), professions, prefixes)

    if (gendered := triples.with_predicate(_GENDER) & to_iri).any():
        iris = pa.array([_BASE + mid for mid in _GENDERS], pa.string())
        found = pc.index_in(triples.objects(gendered), iris)
        genders = pa.array(_GENDERS.values(), pa.uint64()).take(found.drop_null())
        subjects = _subjects(triples, gendered)[to_numpy(found.is_valid())]
        facts.add(FactKind.GENDER, subjects, genders.to_numpy())

    properties = triples.with_predicate(_PROPERTY) & ~triples.with_predicate(_BOOKKEEPING)
    if (chosen := properties & to_iri & ~gendered).any():
        names = _paths("freebase:", triples.predicates.filter(chosen))
        objects = _nodes(triples.objects(chosen))
        facts.add(FactKind.RELATION, _subjects(triples, chosen), objects, names)
    facts.count_lines(triples.line_count, triples.malformed)


def _sift(chunk: bytes, wikis: tuple[str, ...]) -> tuple[bytes, int]:
    """Drops and counts the lines, four fields between tabs, whose predicate is of no use."""
    data = np.frombuffer(chunk, np.uint8)
    marks = places(data <= ord("\n"))
    breaks = np.flatnonzero(data.take(marks) == ord("\n"))
    edges = np.concatenate([[0], marks.take(breaks) + 1, [len(data)]])
    lines = np.flatnonzero(np.diff(breaks, prepend=-1) == 4)
    last = breaks.take(lines)
    starts, ends = marks.take(last - 3) + 1, marks.take(last - 2)
    predicates = cut_encoded(data, starts, ends)
    which = predicates.indices.to_numpy()
    names = predicates.dictionary.view(pa.binary()).to_pylist()
    unused = np.array([_is_unused(name, wikis) for name in names], bool)
    closed = data.take(marks.take(last - 1) + 1) == ord(".")
    dropped = lines[unused.take(which) & closed]
    kept = np.ones(len(edges) - 1, bool)
    kept[dropped] = False
    return string_bytes(strings_from(data, edges).filter(kept))[0].tobytes(), len(dropped)


@lru_cache(1 << 14)
def _is_unused(predicate: bytes, wikis: tuple[str, ...]) -> bool:
    name = predicate.decode(errors="replace")
    used = "|".join([_USED, *(rf"/key/wikipedia\.{_code(wiki)}(?:_title)?>" for wiki in wikis)])
    return bool(re.search(_UNUSED, name)) and not re.search(used, name)


def _read_keys(triples: Triples, wikis: tuple[str, ...], facts: Facts) -> None:
    """A key is stated by a predicate for its namespace, or whole, as a path or as an IRI."""
    whole = triples.with_predicate(rf"{_NS}type\.object\.(?:key|id)$")
    as_path, as_iri = whole & triples.has_literal, whole & ~triples.has_literal
    paths, iris = triples.literals(as_path), triples.objects(as_iri).cast(pa.string())

    chosen, types = _narrowed(as_path, paths, _TYPE_PATH)
    facts.add(FactKind.NODE_NAME, _subjects(triples, chosen) ^ _AS_TYPE, labels=types)

    for wiki in wikis:
        # "en_title" has the article's title, and "en" has those of its redirects too.
        for namespace, secondary in (f"{_code(wiki)}_title", False), (_code(wiki), True):
            chosen = triples.with_predicate(rf"{_KEY}wikipedia\.{namespace}$") & triples.has_literal
            found = [(chosen, triples.literals(chosen))]
            for chosen, keys, prefix in (
                (as_path, paths, f"^/wikipedia/{namespace}/"),
                (as_iri, iris, rf"{_NS}wikipedia\.{namespace}\."),
            ):
                chosen, keys = _narrowed(chosen, keys, prefix)
                found.append((chosen, pc.replace_substring_regex(keys, prefix, "")))
            if len(keys := pa.concat_arrays([keys for _, keys in found])):
                nodes = np.concatenate([_subjects(triples, chosen) for chosen, _ in found])
                facts.add_titles(repeated(wiki, len(keys)), _titles(keys), nodes, secondary)


def _read_names(triples: Triples, wikis: tuple[str, ...], facts: Facts) -> None:
    names = triples.with_predicate(rf"{_NS}type\.object\.name$")
    chosen = (names | triples.with_predicate(rf"{_NS}common\.topic\.alias$")) & triples.has_literal
    if not chosen.any():
        return
    languages = triples.languages(chosen)
    english, _ = _narrowed(chosen, languages, "^en$")
    english &= names
    facts.add(FactKind.NODE_NAME, _subjects(triples, english), labels=triples.literals(english))
    for wiki in wikis:
        tag = f"^(?:{language_of(wiki)}|{wiki.removesuffix('wiki')})(?:-|$)"
        own, _ = _narrowed(chosen, languages, tag)
        keys = np.full(own.sum(), wiki_key(wiki))
        facts.add(FactKind.ALIAS, _subjects(triples, own), keys, triples.literals(own))


def _code(wiki: str) -> str:
    """A pattern for a wiki's name in keys. The Chinese one has two."""
    return wiki.removesuffix("wiki").replace("_", "-") + "(?:-cn|-tw)?"


def _narrowed(chosen: Bools, values: pa.Array, pattern: str) -> tuple[Bools, pa.Array]:
    """Those chosen statements whose values match, and their values."""
    found, narrowed = each_matching(values, pattern), chosen.copy()
    narrowed[chosen] = found
    return narrowed, values.filter(found)


def _subjects(triples: Triples, chosen: Bools) -> Keys:
    return _nodes(triples.subjects(chosen))


def _nodes(iris: pa.DictionaryArray) -> Keys:
    keys = string_keys(pc.binary_replace_slice(iris.dictionary, 0, len(_BASE), ""))
    return np.asarray(keys.take(iris.indices.to_numpy()))


def _paths(prefix: str, iris: pa.DictionaryArray) -> pa.DictionaryArray:
    """Names such as "freebase:/music/artist"."""
    used = iris.indices.dictionary_encode()
    names = [
        f"{prefix}/{iri.rpartition('/')[2].replace('.', '/')}"
        for iri in iris.dictionary.take(used.dictionary).to_pylist()
    ]
    return pa.DictionaryArray.from_arrays(used.indices, pa.array(names, pa.string()))


def _titles(keys: pa.Array) -> pa.Array:
    """Undoes `$XXXX`, which stands for a UTF-16 unit."""

    def characters(units: re.Match[str]) -> str:
        return bytes.fromhex(units[0].replace("$", "")).decode("utf-16-be", "replace")

    encoded = keys.dictionary_encode()
    keys = pc.replace_substring(encoded.dictionary, "_", " ")
    titles = normalise_titles(decoded(keys, "$", partial(_ESCAPES.sub, characters)))
    return titles.take(encoded.indices)


def _has_triples(head: str) -> bool:
    return bool(re.search(r"^[ \t]*<http://rdf\.freebase\.com/ns/[^>]*>[ \t]*<", head, re.M))


_LACKING = "no Freebase topic has both facts and a Wikipedia key of {wiki}"
SOURCES = (KbFormat("freebase", _has_triples, _read, _LACKING, multilingual=True, sift=_sift),)
