"""The facts that a classifier finds among all of a corpus's pairs that have no relation."""

from dataclasses import dataclass, field
from functools import partial
from heapq import nsmallest
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Floats, Ints, to_numpy
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.columnar.keysets import KeySet, grouped
from wikiner_build.base.workers import progress_bar, run_calls
from wikiner_build.corpus.characters import with_spans
from wikiner_build.corpus.reader import Corpus, read_shard
from wikiner_build.relations.bags import half_of
from wikiner_build.relations.folder import ENDS, RelationCorpus
from wikiner_build.relations.instances import MOST_BETWEEN, Instances, Symbols, gaps, in_blocks
from wikiner_build.relations.models import RelationClassifier, RelationManifest, load_classifier
from wikiner_build.relations.names import NO_RELATION, RelationNames
from wikiner_build.relations.origin import url_prefix
from wikiner_build.relations.pairs import ShardPairs, both_ways, unordered_keys
from wikiner_build.relations.sources import FactSource
from wikiner_build.tables import Mappings

_SENTENCES = 3  # that are kept of one fact
_BLOCK = 20_000


@dataclass(frozen=True)
class FactSupport:
    score: float
    text: str
    head: tuple[int, int]  # characters
    tail: tuple[int, int]
    title: str
    url: str | None


@dataclass
class NewFact:
    head: str
    relation: str
    tail: str
    score: float  # log odds, of its best sentence
    head_known: bool  # to the source. If not, it may have the fact under another title.
    tail_known: bool
    sentences: list[FactSupport] = field(default_factory=list)


@dataclass(frozen=True)
class Search:
    model: Path
    manifest: RelationManifest
    device: str
    top: int
    source: FactSource


def find_facts(
    search: Search, examples: RelationCorpus, corpus: Corpus, processes: int, quiet: bool
) -> list[NewFact]:
    """The best first, and for each two entities only their best fact."""
    shards = zip(corpus.files, examples.files, strict=True)
    calls = [partial(_in_shard, search, *files, url_prefix(corpus)) for files in shards]
    best: dict[frozenset[str], NewFact] = {}
    sizes = [file.stat().st_size for file in corpus.files]
    with progress_bar("facts", sum(sizes), quiet) as bar:
        for facts, size in zip(run_calls(calls, processes, "facts"), sizes, strict=True):
            for fact in facts:
                _add(best, fact)
            best = dict(nsmallest(search.top, best.items(), key=lambda item: -item[1].score))
            bar.update(size)
    return list(best.values())


def _add(best: dict[frozenset[str], NewFact], fact: NewFact) -> None:
    pair = frozenset((fact.head, fact.tail))
    known = best.setdefault(pair, fact)
    if known is not fact and (known.head, known.relation) == (fact.head, fact.relation):
        by_text = {seen.text: seen for seen in (*fact.sentences, *known.sentences)}
        fact.sentences = nsmallest(_SENTENCES, by_text.values(), key=lambda seen: -seen.score)
        known.sentences = fact.sentences
    if fact.score > known.score:
        best[pair] = fact


def _in_shard(search: Search, file: Path, examples: Path, prefix: str | None) -> list[NewFact]:
    pairs = ShardPairs(file, ("text", "tokens", "ner_tags", "title", "revision_id"))
    known = read_shard(examples, ["relation", *ENDS]).filter(pc.field("relation") != NO_RELATION)
    related = KeySet(unordered_keys(*(string_keys(known[end]) for end in ENDS)))
    classifier = load_classifier(search.model, search.manifest.options.model, search.device)
    head, tail, relation, score = _scored(pairs, related, classifier, search.manifest)
    titles = (pairs.entities.take(side).cast(pa.string()) for side in (head, tail))
    new = np.flatnonzero(~search.source.relates_namesakes(*titles))
    order = new[np.argsort(-score[new], kind="stable")]
    firsts, _ = grouped(unordered_keys(pairs.keys(head[order]), pairs.keys(tail[order])))
    order = order[: firsts[search.top] if len(firsts) > search.top else None]
    head, tail, relation, score = head[order], tail[order], relation[order], score[order]

    rows = with_spans(pairs.sentences.drop("ner_tags").take(pairs.sentence[head]).to_pylist())
    heads, tails = (pairs.entities.take(side).to_pylist() for side in (head, tail))
    is_known = search.source.knows(pairs.entities.dictionary).tolist()
    start, end = to_numpy(pairs.fields["start"]), to_numpy(pairs.fields["end"])
    facts = []
    for n, row in enumerate(rows):
        a, b = (
            (row["spans"][start[m]][0], row["spans"][end[m] - 1][1]) for m in (head[n], tail[n])
        )
        url, odds = prefix and f"{prefix}{row['revision_id']}", round(float(score[n]), 3)
        evidence = FactSupport(odds, row["text"], a, b, row["title"], url)
        name = search.manifest.relations[relation[n]]
        ends_known = is_known[pairs.entity[head[n]]], is_known[pairs.entity[tail[n]]]
        facts.append(NewFact(heads[n], name, tails[n], odds, *ends_known, [evidence]))
    return facts


def _scored(
    pairs: ShardPairs, related: KeySet, classifier: RelationClassifier, manifest: RelationManifest
) -> tuple[Ints, Ints, Ints, Floats]:
    """Head, tail, best relation and its log odds, of the candidates that more likely have one."""
    symbols = Symbols(*(pairs.sentences[name].combine_chunks() for name in ("tokens", "ner_tags")))
    located = symbols.locate(pairs.sentence, pairs.fields)
    signatures = RelationNames(Mappings()).signatures(manifest.relations)
    every = np.arange(len(manifest.relations))
    none: Ints = np.zeros(0, np.int64)
    found = [(none, none, none, np.zeros(0))]
    for first, second in pairs.blocks():
        near = gaps(located.take(first), located.take(second)) <= MOST_BETWEEN
        near &= ~related.has(unordered_keys(pairs.keys(first), pairs.keys(second)))
        heads, tails = both_ways(first[near], second[near])
        rate = pairs.by_types(manifest.negative_rates, heads, tails)
        typed = np.flatnonzero(rate)  # the others have types that the facts never relate
        for block in in_blocks(typed, _BLOCK):
            head, tail = heads[block], tails[block]
            instances = Instances.of(symbols.keys, located.take(head), located.take(tail))
            scores = classifier.scores(instances, half_of(pairs.keys(head), pairs.keys(tail)))
            suit = signatures.allow(every, pairs.classes[head, None], pairs.classes[tail, None])
            scores = np.where(suit, scores, -np.inf)
            best = scores.max(1)
            kept = np.flatnonzero(best > 0)
            # The model saw only a share of the negatives, which raised its odds by as much.
            odds = best[kept] + np.log(rate[block][kept])
            found.append((head[kept], tail[kept], scores[kept].argmax(1), odds))
    head, tail, relation, score = map(np.concatenate, zip(*found, strict=True))
    return head, tail, relation, score
