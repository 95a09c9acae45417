"""DBpedia: types, redirects, relations, names and gender in N-Triples, and the ontology."""

import re
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, matching, string_bytes, strings_from, to_numpy
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.titles import normalise_titles
from wikiner_build.kb.facts import FactKind, Facts, KbFormat, UnreadableError, texts
from wikiner_build.kb.ntriples import Triples, decoded, unescape
from wikiner_build.kb.scanning import cut, cut_encoded
from wikiner_build.kb.store import Gender

_ONTOLOGY = r"^https?://dbpedia\.org/ontology/"
_FOAF = r"^http://xmlns\.com/foaf/0\.1/"
_TYPE = r"^http://www\.w3\.org/1999/02/22-rdf-syntax-ns#type$"
_SUBCLASS = r"^http://www\.w3\.org/2000/01/rdf-schema#subClassOf$"
_SAME_AS = r"^http://www\.w3\.org/2002/07/owl#sameAs$"
_ALIAS = rf"{_ONTOLOGY}(?:alias|birthName|abbreviation)$|{_FOAF}(?:name|nick)$"
_WIKIDATA = r"^https?://(?:www\.)?wikidata\.org/entity/Q([1-9]\d{0,8})$"
_HOST = re.compile(r"https?://(?:(?!commons\.|wikidata\.)([a-z-]+)\.)?dbpedia\.org")
_NO_ARTICLE = r"__|^(?:Category|Template|File):|^$"  # "X__1" is a part of the infobox of X
_PLAIN_NAME = r"^[A-Z0-9](?:_?[A-Za-z0-9(),.'&!/À-ɏ–-])*$"
_RESOURCE = "/resource/"
_LACKING = (
    "DBpedia's files give no article a class, redirect, relation or name "
    "(an ontology, or links to other data sets, cannot do so alone)"
)


def _read_triples(chunk: bytes, wikis: tuple[str, ...], facts: Facts) -> None:
    triples = Triples(chunk)
    facts.count_lines(triples.line_count, triples.malformed)
    to_iri = ~triples.has_literal

    if (chosen := triples.with_predicate(_TYPE) & to_iri).any():
        classes = _prefixed(triples.objects(chosen))
        chosen[chosen] = known = to_numpy(classes.is_valid())
        _add(facts, FactKind.CLASS, triples.subjects(chosen), labels=classes.filter(known))

    redirects = triples.with_predicate(f"{_ONTOLOGY}wikiPageRedirects$")
    relations = triples.with_predicate(_ONTOLOGY) & ~triples.with_predicate(f"{_ONTOLOGY}wikiPage")
    for kind, chosen in (
        (FactKind.REDIRECT, redirects & to_iri),
        (FactKind.RELATION, relations & to_iri),
    ):
        if chosen.any():
            targets, articles = _nodes(facts, triples.objects(chosen))
            chosen[chosen] = articles
            names = _prefixed(triples.predicates.filter(chosen))
            _add(facts, kind, triples.subjects(chosen), targets, names)

    if (chosen := triples.with_predicate(_ALIAS) & ~to_iri).any():
        _add(facts, FactKind.ALIAS, triples.subjects(chosen), labels=triples.literals(chosen))

    if (chosen := triples.with_predicate(f"{_FOAF}gender$") & ~to_iri).any():
        words = pa.array([gender.name.lower() for gender in Gender])
        genders = pc.index_in(triples.literals(chosen), words).fill_null(Gender.UNKNOWN.value)
        _add(facts, FactKind.GENDER, triples.subjects(chosen), genders.to_numpy().astype(np.uint64))

    if (chosen := triples.with_predicate(_SAME_AS) & to_iri).any():
        items = triples.objects(chosen).cast(pa.string())
        chosen[chosen] = known = matching(items, _WIKIDATA)
        numbers = pc.replace_substring_regex(items.filter(known), _WIKIDATA, r"\1")
        numbers = numbers.cast(pa.uint64()).to_numpy()
        _add(facts, FactKind.WIKIDATA, triples.subjects(chosen), numbers)

    if (chosen := triples.with_predicate(_SUBCLASS) & to_iri).any():
        _add_subclasses(facts, triples.subjects(chosen), triples.objects(chosen))


def _read_ontology(document: bytes, wikis: tuple[str, ...], facts: Facts) -> None:
    from xml.sax import SAXException

    from lxml import etree
    from rdflib import RDFS, Graph
    from rdflib.exceptions import ParserError

    facts.lines += document.count(b"\n")
    try:
        # rdflib is slow, and nine tenths of an ontology are labels and properties.
        root = etree.fromstring(document)
        root[:] = [each for each in root if each.find(f".//{{{RDFS}}}subClassOf") is not None]
        etree.strip_elements(root, f"{{{RDFS}}}label", f"{{{RDFS}}}comment")
        graph = Graph().parse(data=etree.tostring(root), format="xml")
    except (etree.XMLSyntaxError, SAXException, ParserError, ValueError) as error:
        raise UnreadableError(f"it is not sound RDF/XML ({error})") from None
    pairs = list(graph.subject_objects(RDFS.subClassOf))
    children, parents = (pa.array([str(pair[i]) for pair in pairs], pa.string()) for i in (0, 1))
    _add_subclasses(facts, children, parents)


def _add_subclasses(facts: Facts, children: pa.Array, parents: pa.Array) -> None:
    pairs = pa.record_batch({"child": _prefixed(children), "parent": _prefixed(parents)})
    facts.add_subclasses(*(column.cast(pa.string()) for column in pairs.drop_null().columns))


def _add(
    facts: Facts,
    kind: FactKind,
    subjects: pa.Array,
    objects: Keys | None = None,
    labels: pa.Array | None = None,
) -> None:
    nodes, articles = _nodes(facts, subjects)
    objects = None if objects is None else objects[articles]
    facts.add(kind, nodes, objects, None if labels is None else labels.filter(articles))


def _prefixed(iris: pa.Array) -> pa.DictionaryArray:
    """Names such as "dbpedia:Band", and null for terms of other vocabularies."""
    encoded = iris.dictionary_encode()
    names = pc.replace_substring_regex(unescape(encoded.dictionary), _ONTOLOGY, "dbpedia:")
    own = matching(encoded.dictionary, _ONTOLOGY)
    indices = encoded.indices.to_numpy()
    return pa.DictionaryArray.from_arrays(pa.array(indices, mask=~own[indices]), names)


def _nodes(facts: Facts, iris: pa.Array) -> tuple[Keys, Bools]:
    """The nodes of those IRIs that stand for articles, and which IRIs those are."""
    encoded = iris.dictionary_encode()
    indices = encoded.indices.to_numpy()
    data, offsets = string_bytes(encoded.dictionary)
    lengths = pc.find_substring(encoded.dictionary, _RESOURCE).to_numpy()
    host_ends = offsets[:-1] + np.maximum(lengths, 0)
    hosts = cut_encoded(data, offsets[:-1], host_ends)
    wikis = texts(_wiki_of(host) for host in hosts.dictionary.to_pylist())
    articles = matching(wikis, ".").take(hosts.indices.to_numpy())
    titles = _titles(cut(data, host_ends[articles] + len(_RESOURCE), offsets[1:][articles]))
    articles[articles] = to_numpy(titles.is_valid())
    nodes = np.zeros(len(articles), np.uint64)
    wikis = pa.DictionaryArray.from_arrays(hosts.indices.filter(articles), wikis)
    nodes[articles] = facts.add_titles(wikis, titles.drop_null())
    articles = articles.take(indices)
    return nodes.take(indices[articles]), articles


def _wiki_of(host: str) -> str:
    """Empty for any other host."""
    found = _HOST.fullmatch(host)
    return (found[1] or "en").replace("-", "_") + "wiki" if found else ""


def _titles(names: pa.Array) -> pa.Array:
    """Null for what is no article. Most names only need their underscores turned into spaces."""
    data, offsets = string_bytes(names)
    spaced = strings_from(data - (data == ord("_")) * np.uint8(ord("_") - ord(" ")), offsets)
    odd = pc.invert(pc.match_substring_regex(names, _PLAIN_NAME))
    names = names.filter(odd)
    titles = normalise_titles(decoded(unescape(names), "%", unquote))
    no_article = pc.match_substring_regex(names, _NO_ARTICLE)
    titles = pc.if_else(no_article, pa.nulls(len(titles), pa.string()), titles)
    return pc.replace_with_mask(spaced, odd, titles)


def _has_triples(head: str) -> bool:
    return bool(re.search(r"^[ \t]*<https?://([a-z-]+\.)?dbpedia\.org/[^>]*>[ \t]*<", head, re.M))


def _is_ontology(head: str) -> bool:
    return "<rdf:RDF" in head and "dbpedia.org/ontology" in head


SOURCES = (
    KbFormat("dbpedia", _has_triples, _read_triples, _LACKING),
    KbFormat("dbpedia", _is_ontology, _read_ontology, _LACKING, by_line=False),
)
