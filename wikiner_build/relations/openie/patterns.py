"""`relations patterns`: the paraphrases of a phrase or of a KB relation, after Distylium."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import distinct, to_numpy
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.columnar.keysets import KeySet, contains
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import Paths, as_paths, write_table
from wikiner_build.base.workers import progress_bar, worker_count
from wikiner_build.corpus.flat import read_rows
from wikiner_build.corpus.reader import Corpus, read_shard
from wikiner_build.relations.openie.classes import SeedClasses
from wikiner_build.relations.openie.gaps import find_gaps, sides
from wikiner_build.relations.openie.knowledge import Knowledge
from wikiner_build.relations.openie.marked import marked_rows, tagged_rows
from wikiner_build.relations.openie.scoring import (
    facts_of,
    oriented,
    pattern_keys,
    rank_patterns,
    seed_pairs,
)
from wikiner_build.relations.openie.seeds import PhraseSeeds, RelationSeeds, Seeds
from wikiner_build.relations.openie.units import COLUMNS
from wikiner_build.relations.openie.words import FunctionWords, language_words
from wikiner_build.relations.origin import url_prefix

_MOST_THREADS = 4  # each holds a shard in memory, and more would wait for the interpreter
_BEST = 3  # a phrase stands for a relation if it is among so many of its best patterns


class PatternExample(NamedTuple):
    head: str
    tail: str
    text: str
    title: str
    url: str | None


class Rewriting(NamedTuple):
    head: str
    relation: str
    tail: str
    pattern: str
    text: str


@dataclass(frozen=True)
class Pattern:
    text: str  # its commonest wording, with X for the head and Y for the tail
    backward: bool  # whether the tail comes first
    score: float
    support: int  # the seed pairs that it joins
    joined: int  # all pairs that it joins, as far as they can be tested
    precision: float  # a cautious share of seeds among those
    weak: bool  # it may well mean something else, so `rewrite` leaves it out
    evidence: list[PatternExample]
    variants: "list[Pattern]"  # lesser ones that differ in one noun, without evidence
    key: int = field(repr=False)


@dataclass(frozen=True)
class Patterns:
    relation: str
    kb_relation: str | None  # whose facts are the seeds; None if they are a phrase's own pairs
    seed_pairs: int
    patterns: list[Pattern]
    words: FunctionWords = field(repr=False)
    own_keys: list[int] = field(repr=False)
    classes: SeedClasses = field(repr=False)

    def rewrite(
        self, texts: str | Iterable[str], tagger: str | Path | None = None
    ) -> list[Rewriting]:
        """The tuples that the patterns and their variants find, unless these are weak.

        Names are in [[brackets]], or found by a tagger.
        """
        texts = [texts] if isinstance(texts, str) else list(texts)
        rows = tagged_rows(texts, tagger, self.words) if tagger else marked_rows(texts, self.words)
        gaps = find_gaps(rows, self.words)
        every = (one for pattern in self.patterns for one in (pattern, *pattern.variants))
        known = {pattern.key: pattern.text for pattern in every if not pattern.weak}
        known |= dict.fromkeys(self.own_keys, f"X {self.relation} Y")
        found, order = [], {key: rank for rank, key in enumerate([*self.own_keys, *known])}
        keys = zip(self._usable_keys(gaps, False), self._usable_keys(gaps, True), strict=True)
        for gap, (forward, backward) in zip(gaps.to_pylist(), keys, strict=True):
            if matches := known.keys() & {forward, backward}:
                key = min(matches, key=order.__getitem__)
                head, tail = (gap[side] for side in sides(key != forward))
                text = rows["text"][gap["row"]].as_py()
                found.append(Rewriting(head, self.relation, tail, known[key], text))
        return found

    def _usable_keys(self, gaps: pa.Table, backward: bool) -> list[int]:
        """0 for a gap that only the phrase itself could match, and does not."""
        keys = pattern_keys(gaps, backward)
        usable = to_numpy(gaps["is_fit"]) & self.classes.suit(gaps, backward)
        usable |= np.isin(keys, np.array(self.own_keys, np.uint64))
        return list((keys * usable).tolist())


def relation_patterns(
    build: str | Path,
    phrase: str | None = None,
    *,
    relation: str | None = None,
    count: int = 10,
    examples: int = 3,
    kb: Paths | None = None,
    mappings: str | Path | None = None,
    jobs: int | None = None,
    quiet: bool = False,
) -> Patterns:
    """The `count` best patterns for a phrase or a relation, each with some `examples`."""
    if (phrase is None) == (relation is None):
        fix = 'give a phrase such as "fall to", or else --relation NAME'
        raise InputError("cannot find patterns", "that takes either a phrase or a relation", fix)
    if min(count, examples) < 1:
        raise InputError("cannot find patterns", "a number is below 1", "give 1 or more")
    corpus = Corpus(build)
    words = language_words(corpus, mappings)
    seeds: Seeds | None = None if phrase is None else PhraseSeeds(phrase, words)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch, knowledge = Path(folder), None
        # A phrase can do without the facts, unless they were asked for.
        with suppress(*([InputError] if seeds and not kb else [])):
            knowledge = Knowledge(corpus, as_paths(kb), words.mappings, scratch, jobs, quiet)
        if seeds is None:
            assert knowledge is not None
            seeds = RelationSeeds(knowledge.relation(relation or ""), knowledge)
        files = write_gaps(corpus, words, scratch, jobs, quiet)
        return find_patterns(corpus, words, files, seeds, knowledge, count, examples)


def write_gaps(
    corpus: Corpus, words: FunctionWords, folder: Path, jobs: int | None, quiet: bool
) -> list[Path]:
    def write(file: Path) -> Path:
        write_table(folder / file.name, find_gaps(read_rows(file, COLUMNS), words))
        return file

    with progress_bar("read", sum(corpus.manifest["files"].values()), quiet) as bar:
        for file in corpus.map(write, jobs or min(worker_count(None), _MOST_THREADS)):
            bar.update(file.stat().st_size)
    return [folder / file.name for file in corpus.files]


def find_patterns(
    corpus: Corpus,
    words: FunctionWords,
    files: list[Path],
    seeds: Seeds,
    knowledge: Knowledge | None,
    count: int,
    examples: int,
) -> Patterns:
    pairs, facts = seed_pairs(files, seeds), facts_of(files, knowledge)
    source, pairs, ranked = _as_relation(files, seeds, pairs, facts, knowledge, words) or (
        seeds,
        pairs,
        rank_patterns(files, seeds, pairs, facts, words),
    )
    by_family = defaultdict(list)
    for row in ranked.to_pylist():
        by_family[row["family"]].append(row)
    chosen = list(by_family.values())[:count]
    best = KeySet(np.array([rows[0]["pattern"] for rows in chosen], np.uint64))
    shown: dict[int, dict[int, dict[str, Any]]] = defaultdict(dict)
    for shard, _, gaps in oriented(files):
        wanted = best.has(to_numpy(gaps["pattern"])) & pairs.has(to_numpy(gaps["pair"]))
        for gap in gaps.filter(wanted).to_pylist():
            if len(shown[gap["pattern"]]) < examples:
                shown[gap["pattern"]].setdefault(gap["pair"], gap | {"shard": shard})
    sentences = _sentences(corpus, [gap for own in shown.values() for gap in own.values()])

    def pattern(row: dict[str, Any], *variants: dict[str, Any]) -> Pattern:
        gaps, backward = shown[row["pattern"]].values(), row["pattern"] % 2 == 1
        first, last = "YX" if backward else "XY"
        head, tail = sides(backward)
        text = f"{first} {row['wording']} {last}"
        return Pattern(
            text=text.replace(" ,", ",").replace(" '", "'").replace(" - ", "-"),
            backward=backward,
            **{name: row[name] for name in ("score", "support", "joined", "precision", "weak")},
            evidence=[
                PatternExample(g[head], g[tail], *sentences[g["shard"], g["row"]]) for g in gaps
            ],
            variants=[*map(pattern, variants)],
            key=row["pattern"],
        )

    patterns = [pattern(*rows) for rows in chosen]
    kb_relation = None if source.label is None else source.name
    own, classes = _own(seeds).tolist(), SeedClasses.of(files, pairs)
    return Patterns(seeds.name, kb_relation, len(pairs.keys), patterns, words, own, classes)


def _as_relation(
    files: list[Path],
    seeds: Seeds,
    pairs: KeySet,
    facts: pa.Table,
    knowledge: Knowledge | None,
    words: FunctionWords,
) -> tuple[Seeds, KeySet, pa.Table] | None:
    """The seeds and other patterns of the KB relation that a phrase stands for, if there is one.

    Few pairs are described twice, so a phrase's own pairs show what else is true of them
    ("born in", "died in") more often than they show the same thing in other words.
    """
    labels = to_numpy(facts["label"])[pairs.has(to_numpy(facts["pair"]))]
    if seeds.label is not None or seeds.is_narrow or knowledge is None or not len(labels):
        return None
    relation = RelationSeeds(int(np.bincount(labels).argmax()), knowledge)
    related = seed_pairs(files, relation)
    ranked = rank_patterns(files, relation, related, facts, words)
    is_own, family = contains(_own(seeds), to_numpy(ranked["pattern"])), to_numpy(ranked["family"])
    stands = is_own & ~to_numpy(ranked["weak"]) & contains(distinct(family)[:_BEST], family)
    return (relation, related, ranked.filter(~is_own)) if stands.any() else None


def _own(seeds: Seeds) -> Keys:
    return pattern_keys(pa.table({"key": seeds.own_keys}), False)


def _sentences(
    corpus: Corpus, gaps: list[dict[str, Any]]
) -> dict[tuple[int, int], tuple[str, str, str | None]]:
    """The text, article and address of each gap's sentence, by shard and row."""
    prefix, found = url_prefix(corpus), {}
    for shard in sorted({gap["shard"] for gap in gaps}):
        places = [gap["row"] for gap in gaps if gap["shard"] == shard]
        rows = read_shard(corpus.files[shard], ["text", "title", "revision_id"])
        for place, row in zip(places, rows.take(np.array(places)).to_pylist(), strict=True):
            url = prefix and f"{prefix}{row['revision_id']}"
            found[shard, place] = row["text"], row["title"], url
    return found
