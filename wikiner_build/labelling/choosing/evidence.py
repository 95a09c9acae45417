"""Describes candidates to the chooser: their tokens, their steps, and what the wiki has taught."""

from collections.abc import Mapping, Sequence

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, expand, offsets_of, take_or
from wikiner_build.base.columnar.keys import Keys, pair_keys
from wikiner_build.base.columnar.keysets import contains
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.choosing.network import Evidence
from wikiner_build.labelling.documents.evidence import document_facts, document_numbers
from wikiner_build.labelling.learning.weights import feature_keys
from wikiner_build.labelling.mentions.columns import Hint, Mentions
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.namemodel.guessing import Guesses
from wikiner_build.labelling.words.lexicon import Is

_FACTS, _CLASSES = [str(fact.name) for fact in Is], [coarse.name for coarse in Coarse]
_LENGTHS = [f"{n} tokens" for n in range(1, 7)]
_STRENGTHS = [f"strength {n}" for n in range(4)]


def describe(shard: OpenShard, names: Mentions, proposed: Mentions, guesses: Guesses) -> Evidence:
    """`names` are the `proposed` ones, or rivals of those."""
    tokens, index, start, end = shard.tokens, shard.index, names.start, names.end
    article, keys = tokens.articles.article_at(start), tokens.keys(start, end)
    places = {"-1": start - 1, "first": start, "last": end - 1, "+1": end}
    bits = {place: (_FACTS, tokens.flags(at)) for place, at in places.items()}
    inner = tokens.flags(expand(start, end)[1])
    bits["any"] = _FACTS, np.bitwise_or.reduceat(inner, offsets_of(names.length)[:-1])

    (step, steps), (before, after) = _steps(shard, proposed), proposed.around(names)
    if names is proposed:
        bits["own"], parts = (step, steps), np.ones(len(names), np.int64)
    else:
        first, last = proposed.within(names)
        bits["own"], parts = _steps(shard, names), last + 1 - first
        bits["first part"], bits["last part"] = (step, steps[first]), (step, steps[last])
    bits["touching before"] = step, steps[before] * (proposed.end[before] == start)
    bits["touching after"] = step, steps[after] * (proposed.start[after] == end)

    naming, links = tokens.lexicon.naming, proposed[proposed.source == MentionSource.LINK]
    linked = pair_keys(tokens.articles.article_at(links.start), tokens.keys(links.start, links.end))
    noun = index.noun_types(tokens.lower_key(tokens.head(start, end)))
    italic, set_off = tokens.italic[start], tokens.is_set_off(start, end)
    facts: dict[str, Bools | bool] = {
        "self-taught": tokens.lexicon.is_self_taught,
        "caseless": index.is_caseless,
        "by characters": tokens.lexicon.name_odds.reads_windows,
        "head first": naming.head_first,
        "set off": set_off,
        "as a work": set_off
        & np.where(italic, naming.italics_mark_works, naming.quotes_mark_works),
        **{f"italic {place}": tokens.italic[at] for place, at in places.items()},
        **{f"capital {place}": tokens.name_like[at] for place, at in places.items()},
        "noun": guesses.is_noun[guesses.group],
        "clear head": index.types.strength[noun] > 1,
        "linked": contains(linked, pair_keys(article, keys)),
        "alone in italics": italic & ~tokens.italic[start - 1] & ~tokens.italic[end],
        "three parts": parts > 2,
    }
    bits["span"] = packed({(name,): holds for name, holds in facts.items()}, len(names))

    words = {
        "subtype": index.subtype(names.type),
        "head": pair_keys(index.coarse(noun), (names.length > 1).astype(np.uint64)),
        "confidence": (names.confidence * 10).astype(np.int8),
        "subject": index.subtype(shard.subjects.type)[article],
    }
    if not tokens.lexicon.is_self_taught:  # or it would favour the languages that it learnt from
        words |= {f"word {place}": tokens.lower_key(at) for place, at in places.items()}
        words |= {"name": keys, "page": take_or(index.noun, names.entity, 0)}
    numbers = {
        "in article": guesses.in_article,
        "in wiki": guesses.in_wiki,
        "by spelling": guesses.by_spelling,
        "by links": guesses.by_links,
    }
    for name in ("in article", "in wiki", "by spelling"):
        numbers[f"log {name}"] = np.log1p(1000 * numbers[name]) / 3
    row = guesses.group
    if documents := shard.documents:
        shown = document_facts(shard, documents.written, names, proposed)
        bits["document"] = packed({(name,): holds for name, holds in shown.items()}, len(names))
        numbers, row = {name: table[row] for name, table in numbers.items()}, np.arange(len(row))
        numbers |= document_numbers(shard, documents, names, guesses)
    columns = [f"{name}: {n}" for name, values in numbers.items() for n in range(values.shape[1])]
    return Evidence(
        [
            (feature_keys(*(f"{part}: {n}" for n in own)), held)
            for part, (own, held) in bits.items()
        ],
        [pair_keys(each, feature_keys(name)) for name, each in words.items()],
        (feature_keys(*columns), np.hstack(list(numbers.values()), dtype=np.float32), row),
    )


def _steps(shard: OpenShard, names: Mentions) -> tuple[list[str], Keys]:
    """What the step that proposed each name has made of it."""
    index, one = shard.index, np.int64(1)
    fields: dict[Sequence[str], Ints | Bools | bool] = {
        tuple(source.name for source in MentionSource): one << names.source,
        tuple(_CLASSES): one << index.coarse(names.type),
        tuple(_STRENGTHS): one << index.types.strength.take(names.type),
        tuple(str(hint.name) for hint in Hint): names.hints,
        tuple(_LENGTHS): one << names.length.clip(max=len(_LENGTHS)) - 1,
        ("entity",): names.entity >= 0,
        ("concept",): names.kind != MentionKind.NAME,
        ("adjective",): shard.tokens.is_adjective(names.start, names.end),
    }
    return packed(fields, len(names))


def packed(
    fields: Mapping[Sequence[str], Ints | Bools | bool], size: int
) -> tuple[list[str], Keys]:
    """Puts fields of named bits side by side."""
    names: list[str] = []
    bits = np.zeros(size, np.uint64)
    for own, field in fields.items():
        bits |= np.asarray(field, np.uint64) << np.uint64(len(names))
        names += own
    return names, bits
