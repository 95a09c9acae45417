"""Lays a shard's sentences and mentions out as the columns of the corpus."""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, distinct, expand, offsets_of, take_or, to_numpy
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.flat import as_lists, coded, codes_of
from wikiner_build.corpus.mentions import MentionForm, MentionKind, MentionSource
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.labels.pruning import FineTypes, PruningRule
from wikiner_build.labelling.labels.verdicts import Doubt
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.types.table import has_class
from wikiner_build.wiki.text.articles import Articles

Places = tuple[Ints, Ints]  # where each token starts and ends in its document, in characters


def corpus_columns(
    articles: Articles,
    pages: pa.Table,
    mentions: Mentions,
    fine: FineTypes,
    doubts: Ints,
    index: Index,
    places: Places | None = None,
) -> dict[str, pa.Array]:
    """`pages` has a row per article. Mentions are sorted, apart, and lie in kept sentences."""
    kept, offsets = articles.sentence_kept, articles.sentence_offsets
    article, paragraph = articles.sentence_article[kept], articles.sentence_paragraph[kept]
    sentence = articles.token_sentence[mentions.start]
    token_kept = np.repeat(kept, np.diff(offsets))
    token_offsets = offsets_of(np.diff(offsets)[kept])
    mention_offsets = offsets_of(np.bincount(sentence, minlength=len(kept))[kept])
    tags = _tags(mentions, index.coarse(mentions.type), len(articles.words))
    position = np.arange(len(article)) - np.searchsorted(article, article)
    fields = _fields(mentions, fine, offsets[sentence], index)
    fields |= _characters(places, mentions.start, mentions.end)
    structs = pa.StructArray.from_arrays(list(fields.values()), list(fields))
    return {
        "article_id": pages["article_id"].take(article),
        "revision_id": pages["revision_id"].take(article),
        "title": coded(article, pages["title"].combine_chunks()),
        "section": pa.array(articles.paragraph_section[paragraph], pa.int32()),
        "paragraph": pa.array(paragraph - articles.paragraph_offsets[article], pa.int32()),
        "sentence": pa.array(position, pa.int32()),
        "text": articles.span_texts(offsets[:-1][kept], offsets[1:][kept]),
        "tokens": as_lists(token_offsets, coded(articles.words[token_kept], articles.vocabulary)),
        "ner_tags": as_lists(token_offsets, pa.array(tags[token_kept].astype(np.int64))),
        "complete": pa.array(doubts[kept] == Doubt.NONE),
        "doubt": _named(doubts[kept], Doubt),
        "mentions": as_lists(mention_offsets, structs),
    } | _characters(places, offsets[:-1][kept], offsets[1:][kept])


def _characters(places: Places | None, start: Ints, end: Ints) -> dict[str, pa.Array]:
    if not places:
        return {}
    return {"char_start": pa.array(places[0][start]), "char_end": pa.array(places[1][end - 1])}


def _tags(mentions: Mentions, coarse: Ints, size: int) -> Ints:
    names = np.flatnonzero((mentions.kind == MentionKind.NAME) & has_class(coarse))
    name, token = expand(mentions.start[names], mentions.end[names])
    tags = np.zeros(size, np.int8)
    tags[token] = 2 * coarse[names][name]
    tags[mentions.start[names]] -= 1
    return tags


def _fields(
    mentions: Mentions, fine: FineTypes, sentence_start: Ints, index: Index
) -> dict[str, pa.Array]:
    entities = distinct(known := np.maximum(mentions.entity, 0))
    entity = KeySet(entities).find(known)
    store, titles = index.titles.store, index.titles.texts(entities)
    coarse = index.coarse(mentions.type)
    unlinked = (mentions.entity < 0) | (to_numpy(pc.binary_length(titles)) == 0)[entity]  # [[_]]
    unlinked |= index.is_subtopic.take(entities)[entity]
    stored = np.where(entities < index.titles.stored, entities, -1)
    numbers = take_or(store.wikidata, stored, 0) if store else np.zeros_like(entities)
    wikidata = pa.array(numbers).cast(pa.string())
    wikidata = pc.binary_replace_slice(wikidata, 0, 0, "Q").dictionary_encode()
    wikidata_code = np.where(unlinked | (numbers[entity] == 0), -1, codes_of(wikidata)[entity])
    fields = {
        "start": pa.array(mentions.start - sentence_start, pa.int32()),
        "end": pa.array(mentions.end - sentence_start, pa.int32()),
        "entity": coded(np.where(unlinked, -1, entity), titles),
        "wikidata": coded(wikidata_code, wikidata.dictionary),
        "kind": _named(mentions.kind, MentionKind),
        "form": _named(mentions.form, MentionForm),
        "source": _named(mentions.source, MentionSource),
        "confidence": pa.array(mentions.confidence.round(2), pa.float32()),
        "coarse": coded(np.where(has_class(coarse), coarse, -1), list(Coarse.__members__)),
        "ambiguous": pa.array(fine.ambiguous),
        "pruned_by": _named(fine.rule, PruningRule),
    }
    for name in index.inventories.names:
        own = np.array([inventory == name for inventory, _ in index.inventories.labels])
        paths = pa.array([path for _, path in index.inventories.labels]).filter(own)
        wanted = own[fine.label]
        offsets = offsets_of(np.bincount(fine.mention[wanted], minlength=len(mentions)))
        fields[name] = as_lists(offsets, coded(offsets_of(own)[fine.label[wanted]], paths))
    return fields


def _named(codes: Ints, members: Iterable[IntEnum]) -> pa.DictionaryArray:
    """The members' names at the codes. A member called NONE is null."""
    names = [member.name.lower() for member in members]
    return coded(np.where(codes == 0, -1, codes) if names[0] == "none" else codes, names)
