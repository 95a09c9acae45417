"""The linker: which entity each name of a document means, if the wiki has it at all."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Floats,
    Ints,
    best_of,
    first_of_run,
    take_or,
    to_numpy,
)
from wikiner_build.base.columnar.keys import Keys, pair_keys, string_keys
from wikiner_build.base.columnar.keysets import KeySet, contains, grouped
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.choosing.evidence import packed
from wikiner_build.labelling.choosing.network import Evidence
from wikiner_build.labelling.index.aliases import Origin
from wikiner_build.labelling.index.name_words import word_counts
from wikiner_build.labelling.learning.weights import feature_keys
from wikiner_build.labelling.mentions.columns import Hint, Mentions
from wikiner_build.labelling.mentions.matching import Matcher
from wikiner_build.labelling.mentions.senses import Senses
from wikiner_build.labelling.mentions.shard import Documents, OpenShard
from wikiner_build.labelling.mentions.short_forms import resolve_short_forms
from wikiner_build.labelling.words.lexicon import Is

_MOST_SENSES = 8  # of a name, beside those that the document's other names link to
# Given each name with each of its possible entities: the probabilities of wrong and of right.
Linker = Callable[[Mentions, Evidence], Floats]


def link_names(
    shard: OpenShard, mentions: Mentions, match: Matcher, linker: Linker, least: float
) -> None:
    """Replaces the entities that the steps have proposed. A text means one thing in a document."""
    tokens, index = shard.tokens, shard.index
    is_short = mentions.source == MentionSource.SHORT_FORM
    is_nation = (mentions.source == MentionSource.ADJECTIVE) & (mentions.entity >= 0)
    rows = np.flatnonzero((mentions.kind == MentionKind.NAME) & ~is_nation)
    names = mentions[rows]
    keys, document = tokens.keys(names.start, names.end), tokens.articles.article_at(names.start)
    first, group = grouped(pair_keys(pair_keys(index.coarse(names.type), document), keys))
    order = np.argsort(first)
    first, group = first[order], np.argsort(order)[group]
    senses, paths = _likeliest_senses(match, keys[first], document[first])
    entity = np.full(len(first), -1, np.int32)
    if len(senses.span) and shard.documents:
        asked = names[first[senses.span]]
        evidence = _describe(shard, shard.documents, match, asked, senses, paths)
        asked.entity = senses.entity
        chance = linker(asked, evidence)[:, 1]
        best = best_of(senses.span, [-chance])
        best = best[chance[best] >= least]
        entity[senses.span[best]] = senses.entity[best]

    # A surname or an acronym means what its full name does, whatever page has it for a title.
    follows = is_short & mentions.has(Hint.FIRST_NAME | Hint.SURNAME | Hint.ACRONYM)
    mentions.entity[rows] = np.where(follows[rows], -1, entity[group])
    linked = rows[mentions.entity[rows] >= 0]
    matched = (mentions.source <= MentionSource.UNAMBIGUOUS) & (mentions.kind == MentionKind.NAME)
    mentions.source[matched] = MentionSource.MODEL
    mentions.source[linked] = MentionSource.LINKER
    again = mentions[np.arange(len(mentions))]
    again.source[again.source == MentionSource.SHORT_FORM] = MentionSource.UNEXPLAINED
    resolve_short_forms(tokens, index, again, np.zeros((len(again), len(Coarse)), np.float32))
    same = is_short & (index.coarse(again.type) == index.coarse(mentions.type))
    mentions.entity[same] = again.entity[same]

    own, known = mentions.type[rows], index.type[mentions.entity[rows]]
    agrees = (mentions.entity[rows] >= 0) & (index.coarse(known) == index.coarse(own))
    mentions.type[rows] = np.where(agrees, known, index.subtype(own))


def _likeliest_senses(match: Matcher, keys: Keys, document: Ints) -> tuple[Senses, Ints]:
    """For each name, best first; and how many sure names of its document link to each."""
    senses = match.senses(keys)
    senses = senses[np.lexsort((-senses.share, senses.span))]
    paths = match.graph.two_hop_paths(match.out, document[senses.span], senses.entity)
    kept = (paths > 0) | (np.arange(len(paths)) - first_of_run(senses.span) < _MOST_SENSES)
    return senses[kept], paths[kept]


def _describe(
    shard: OpenShard,
    documents: Documents,
    match: Matcher,
    names: Mentions,
    senses: Senses,
    paths: Ints,
) -> Evidence:
    """`names` has a row for each sense. Only one feature is a word, so languages share the rest."""
    tokens, index, entity, span = shard.tokens, shard.index, senses.entity, senses.span
    start, end, one, types = names.start, names.end, np.int64(1), index.type[entity]
    document, coarse = tokens.articles.article_at(start), index.coarse(types)

    first, of_entity = grouped(entity)
    titles = index.titles.texts(entity[first])
    region, bracket = (to_numpy(pc.match_substring(titles, sign)) for sign in (", ", " ("))
    parts = pc.split_pattern(titles, " ", max_splits=1, reverse=True)
    bounds = to_numpy(parts.offsets)
    word = pc.utf8_trim(parts.values.take(bounds[1:] - 1), "()")
    word_key = (string_keys(pc.utf8_lower(word)) * (np.diff(bounds) > 1))[of_entity]
    adds_word = (word_key != 0) & (word_key != tokens.lower_key(end - 1))  # "Spanish language"
    word_key *= adds_word
    at = np.flatnonzero(contains(word_key, tokens.lower_keys)[tokens.articles.words])
    used = pair_keys(tokens.articles.article_at(at), tokens.lower_key(at))
    around = [start + n for n in range(-5, 0)] + [end + n for n in range(4)]
    beside = [tokens.lower_key(at) == word_key for at in around]
    subtype = np.where(coarse > 0, index.subtype(types), -1)
    nouns = [index.subtype(index.noun_types(tokens.lower_key(at))) == subtype for at in around[2:6]]
    degree, shared = (
        match.graph.degree(entity),
        match.graph.shared_targets(match.out, document, entity),
    )
    in_document = pair_keys(document, entity)
    place = KeySet(in_document).find(in_document)

    own = {
        "near": paths > 0,
        "shares targets": shared > 0,
        "noun beside": np.any(nouns, axis=0),
        "title": senses.origin == Origin.TITLE,
        "same class": coarse == index.coarse(names.type),
        "same subtype": index.subtype(types) == index.subtype(names.type),
        "qualifier in document": contains(used, pair_keys(document, word_key)),
        "qualifier beside": np.any(beside, axis=0),
        "named otherwise": np.bincount(place, senses.dominant)[place] > senses.dominant,
        "has a list": degree > 0,
    }
    others = {f"another: {n}": np.bincount(span, holds)[span] > holds for n, holds in own.items()}
    facts = {
        "proposed": entity == names.entity,
        "dominant": senses.dominant,
        "stored": entity < index.titles.stored,
        "region": (region & ~bracket)[of_entity],
        "bracket": bracket[of_entity],
        "adds a word": adds_word,
        "adds a noun": adds_word & to_numpy(pc.utf8_is_lower(word))[of_entity],
        "before a colon": tokens.has(end, Is.COLON),
        "before a word": tokens.has(end, Is.LOWERCASE, unless=Is.FUNCTION),
        "before a name": tokens.name_like[end],
        "listed": tokens.has(end, Is.COMMA | Is.CONJUNCTION),
        "after a word": tokens.follows(start, Is.LINKER),
        "italic": tokens.italic[start],
        "dated": to_numpy(pc.match_substring_regex(titles, r"\d{4}"))[of_entity],
        "set off": tokens.is_set_off(start, end),
        "before a place": tokens.has(end, Is.COMMA) & tokens.name_like[end + 1],
        "locative": tokens.follows(start, Is.LOCATIVE),
        "determined": tokens.follows(start, Is.DETERMINER),
        "titled": tokens.follows(start, Is.PERSON_TITLE),
        "acronym": tokens.has(start, Is.ACRONYM),
        "ordinary": tokens.count(Is.COMMON, start, end) == names.length,
    }
    classes = tuple(each.name for each in Coarse)
    kinds: dict[Sequence[str], Ints] = {
        tuple(f"origin {each.name}" for each in Origin): one << senses.origin,
        tuple(f"entity {name}" for name in classes): one << coarse,
        tuple(f"name {name}" for name in classes): one << index.coarse(names.type),
        tuple(f"{n} tokens" for n in range(1, 5)): one << names.length.clip(max=4) - 1,
        tuple(f"step {each.name}" for each in MentionSource): one << names.source,
    }
    bits = [
        packed({(name,): holds for name, holds in (own | others).items()}, len(span)),
        packed({(name,): holds for name, holds in facts.items()}, len(span)),
        packed(kinds, len(span)),
    ]
    counts = {
        "links": senses.links,
        "links of others": np.bincount(span, senses.links)[span] - senses.links,
        "paths": paths,
        "paths of others": np.bincount(span, paths)[span] - paths,
        "shared": shared,
        "shared by others": np.bincount(span, shared)[span] - shared,
        "sure names": match.out.degree[document],
        "senses": np.bincount(span)[span],
        "degree": degree,
    }
    for side, edge in (("first", start), ("last", end - 1)):
        in_titles = word_counts(documents.name_words, tokens.word_keys[tokens.words(edge)])
        counts[f"titles with its {side} word"] = in_titles.sum(axis=1)
    # A whole wiki has far more links than the linker has ever seen.
    numbers = {name: np.minimum(np.log1p(count) / 3, 2) for name, count in counts.items()}
    numbers |= {"share": senses.share, "confidence": names.confidence}
    table = np.stack(list(numbers.values()), 1, dtype=np.float32)
    subtypes = {"entity": index.subtype(types), "name": index.subtype(names.type)}
    subtypes["added word"] = word_key
    subtypes["like the document"] = _share_of_subtype(shard, match, document, subtype)
    return Evidence(
        [(feature_keys(*own), held) for own, held in bits],
        [pair_keys(each, feature_keys(name)) for name, each in subtypes.items()],
        (feature_keys(*numbers), table, np.arange(len(span))),
    )


def _share_of_subtype(shard: OpenShard, match: Matcher, document: Ints, subtype: Ints) -> Ints:
    """Among the document's sure names, in steps that double: a text on music names albums."""
    out, index = match.out, shard.index
    owner = np.repeat(np.arange(len(out.page)), out.degree)
    kinds = pair_keys(owner, index.subtype(index.type[out.target]))
    known = KeySet(kinds)
    count = take_or(np.bincount(known.first), known.find(pair_keys(document, subtype)), 0)
    return np.asarray(np.log2(1 + 128 * count / (out.degree[document] + 5)).astype(np.int64))
