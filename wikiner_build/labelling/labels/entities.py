"""Lays out what a build knows of its entities and their types."""

import mmap
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    expand,
    is_in,
    matching,
    offsets_of,
    owners,
    run_starts,
    take_or,
    to_numpy,
)
from wikiner_build.base.columnar.keys import pair_keys
from wikiner_build.base.columnar.keysets import grouped
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.flat import as_lists
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.inventories import Inventories
from wikiner_build.kb.catalogue import KnownClass
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.types import Nouns
from wikiner_build.labelling.words.tokens import ShardTokens

_LEAST_TERM_USES, _LONGEST_TERM = 2, 5
_WAITING_TERMS = 1_000_000
_QUALIFIER = r"[( ](?P<noun>\p{Ll}+)\)$"


@dataclass
class EntityUses:
    """Of one shard."""

    entity: Ints
    mentions: Ints
    links: Ints
    lead: pa.Array  # per article: its first sentence, or nothing if none is kept
    term: pa.Array  # the texts of the links to concepts, in lower case
    term_entity: Ints
    term_links: Ints

    @staticmethod
    def of(tokens: ShardTokens, mentions: Mentions) -> "EntityUses":
        articles, known = tokens.articles, mentions[mentions.entity >= 0]
        linked = known.source == MentionSource.LINK
        first, number = grouped(known.entity)
        counts = np.bincount(number), np.bincount(number[linked], minlength=len(first))

        kept, bounds = np.flatnonzero(articles.sentence_kept), articles.sentence_offsets
        kept = kept[run_starts(articles.sentence_article[kept])]
        start, end = np.zeros((2, len(articles.paragraph_offsets) - 1), np.int64)
        start[articles.sentence_article[kept]] = bounds[kept]
        end[articles.sentence_article[kept]] = bounds[kept + 1]

        terms = known[
            linked & is_in(known.kind, [MentionKind.CONCEPT]) & (known.length <= _LONGEST_TERM)
        ]
        one, term = grouped(pair_keys(terms.entity, tokens.keys(terms.start, terms.end)))
        texts = pc.utf8_lower(articles.span_texts(terms.start[one], terms.end[one]))
        leads = articles.span_texts(start, end)
        return EntityUses(
            known.entity[first], *counts, leads, texts, terms.entity[one], np.bincount(term)
        )


class EntityRows:
    def __init__(self, index: Index, shards: Iterable[EntityUses]) -> None:
        self._index = index
        # np.zeros asks for huge pages, so that a few entities would touch all of them.
        zeros = np.frombuffer(mmap.mmap(-1, 16 * len(index.titles) or 16), np.int64)
        self._mentions, self._links = zeros.reshape(2, -1)
        terms, self._waiting = [], np.zeros(len(index.titles), bool)
        for uses in shards:
            self._mentions[uses.entity] += uses.mentions
            self._links[uses.entity] += uses.links
            self._waiting[uses.entity] = ~index.is_subtopic[uses.entity]
            terms.append(
                pa.table({"term": uses.term, "entity": uses.term_entity, "links": uses.term_links})
            )
            if sum(map(len, terms)) > _WAITING_TERMS + 2 * len(terms[0]):
                terms = [_summed(terms)]
        self._term_entity, self._terms = _usual_terms(_summed(terms))
        self.used_classes = np.zeros(
            len(index.titles.store.class_names) if index.titles.store else 0, bool
        )

    def of_pages(
        self, entities: Ints, pages: pa.Table, nouns: pa.Array, leads: pa.Array
    ) -> pa.Table:
        self._waiting[entities] = False
        short = pages["short_description"].combine_chunks()
        own = {name: pages[name] for name in ("article_id", "categories")}
        own["description"] = pc.if_else(matching(short, "."), short, leads.cast(short.type))
        own["infobox"] = _or_null(pages["infobox"].combine_chunks())
        return pa.table(self._columns(entities) | own | {"nouns": nouns})

    def of_others(self, most: int) -> Iterator[pa.Table]:
        """Those that are mentioned, and whose pages have not been asked for."""
        waiting = np.flatnonzero(self._waiting)
        for entities in np.array_split(waiting, len(waiting) // most + 1):
            columns, nothing = self._columns(entities), pa.nulls(len(entities))
            noun = pc.struct_field(pc.extract_regex(columns["title"], _QUALIFIER), "noun")
            columns["nouns"] = as_lists(offsets_of(to_numpy(noun.is_valid())), noun.drop_null())
            columns["categories"] = _empty_lists(len(entities))
            columns |= dict.fromkeys(("article_id", "description", "infobox"), nothing)
            yield pa.table(columns).filter(matching(columns["title"], "."))

    def _columns(self, entities: Ints) -> dict[str, pa.Array]:
        index, types = self._index, self._index.type[entities]
        owner, at = index.types.labels_of(types)
        label, labels = index.types.label[at], index.inventories.labels

        def listed(wanted: Bools, texts: list[str]) -> pa.Array:
            counts = np.bincount(owner[wanted], minlength=len(entities))
            return as_lists(offsets_of(counts), pa.array(texts).take(label[wanted]))

        columns = {
            name: listed(
                np.array([own == name for own, _ in labels])[label], [p for _, p in labels]
            )
            for name in index.inventories.names
        }
        first, last = (
            np.searchsorted(self._term_entity, entities, side) for side in ("left", "right")
        )
        classes = pa.array([None, *list(Coarse.__members__)[1:]])
        return (
            columns
            | self._stored(entities)
            | {
                "title": index.titles.texts(entities),
                "coarse": classes.take(index.coarse(types)),
                "known_for": listed(index.types.is_primary[at], list(map(":".join, labels))),
                "terms": as_lists(
                    offsets_of(last - first), self._terms.take(expand(first, last)[1])
                ),
                "mentions": pa.array(self._mentions[entities]),
                "links": pa.array(self._links[entities]),
            }
        )

    def _stored(self, entities: Ints) -> dict[str, pa.Array]:
        if not (store := self._index.titles.store):
            return {"classes": _empty_lists(len(entities)), "wikidata": pa.nulls(len(entities))}
        rows = np.where(entities < len(store), entities, -1)
        sets, numbers = take_or(store.class_set, rows, 0), take_or(store.wikidata, rows, 0)
        first, last = store.set_offsets[sets], store.set_offsets[sets + 1]
        classes = store.set_classes[expand(first, last)[1]]
        self.used_classes[classes] = True
        ids = pa.array(numbers, mask=numbers == 0).cast(pa.string())
        return {
            "classes": as_lists(offsets_of(last - first), store.class_names.take(classes)),
            "wikidata": pc.binary_replace_slice(ids, 0, 0, "Q"),
        }


def _empty_lists(count: int) -> pa.Array:
    return as_lists(np.zeros(count + 1, np.int32), pa.nulls(0, pa.string()))


def _or_null(texts: pa.Array) -> pa.Array:
    return pc.if_else(matching(texts, "."), texts, None)


def _summed(uses: list[pa.Table]) -> pa.Table:
    sums = pa.concat_tables(uses).group_by(["term", "entity"]).aggregate([("links", "sum")])
    return sums.rename_columns({"links_sum": "links"}).select(uses[0].column_names)


def _usual_terms(sums: pa.Table) -> tuple[Ints, pa.Array]:
    """Each text with the entity that it links to most, in the order of the entities."""
    sums = sums.filter(pc.field("links") >= _LEAST_TERM_USES)
    sums = sums.sort_by([("term", "ascending"), ("links", "descending"), ("entity", "ascending")])
    term = to_numpy(sums["term"].combine_chunks().dictionary_encode().indices)
    sums = sums.filter(run_starts(term)).sort_by("entity")
    return to_numpy(sums["entity"]), sums["term"].combine_chunks()


def type_rows(index: Index, classes: Iterable[KnownClass], nouns: Nouns) -> pa.Table:
    """The classes, the language's nouns and the fine types, as a label set would name them."""
    inventories: Inventories = index.inventories
    names = list(map(":".join, inventories.labels))
    votes = [Counter[int]() for _ in names]
    for label, coarse in zip(
        index.types.label.tolist(),
        index.types.coarse[owners(index.types.label_offsets)].tolist(),
        strict=True,
    ):
        votes[label][coarse] += 1
    fine = (
        KnownClass(
            name,
            [],
            Coarse(max(own, key=own.__getitem__, default=0)),
            inventories.bits(inventory, [path]),
        )
        for name, (inventory, path), own in zip(names, inventories.labels, votes, strict=True)
    )
    described = (KnownClass(f"noun:{n}", [], t.coarse, t.labels) for n, t in nouns.typings.items())
    rows = [*classes, *described, *fine]
    implied = {
        bits: [n for at, n in enumerate(names) if bits >> at & 1]
        for bits in {r.labels for r in rows}
    }
    return pa.table(
        {
            "type": [row.name for row in rows],
            "parents": [row.parents for row in rows],
            "coarse": [row.coarse.name if row.coarse else None for row in rows],
            "implies": [implied[row.labels] for row in rows],
        }
    )
