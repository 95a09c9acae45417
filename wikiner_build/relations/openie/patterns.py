"""`relations patterns`: the paraphrases of a phrase or of a KB relation, after Distylium."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from wikiner_build.arrays import to_numpy
from wikiner_build.corpus.origin import revision_prefix, site_of
from wikiner_build.corpus.reader import Corpus, read_shard
from wikiner_build.errors import InputError
from wikiner_build.exports.flat import read_rows
from wikiner_build.files import write_table
from wikiner_build.keysets import KeySet
from wikiner_build.relations.openie.gaps import find_gaps
from wikiner_build.relations.openie.marked import marked_rows, tagged_rows
from wikiner_build.relations.openie.scoring import oriented, pattern_keys, rank_patterns
from wikiner_build.relations.openie.seeds import PhraseSeeds, RelationSeeds, Seeds
from wikiner_build.relations.openie.units import COLUMNS
from wikiner_build.relations.openie.words import Words, language_words
from wikiner_build.workers import progress_bar, worker_count

_MOST_THREADS = 4  # each holds a shard in memory, and more would wait for the interpreter


class Evidence(NamedTuple):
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
    evidence: list[Evidence]
    key: int = field(repr=False)


@dataclass(frozen=True)
class Patterns:
    relation: str
    seed_pairs: int
    patterns: list[Pattern]
    words: Words = field(repr=False)
    own_keys: list[int] = field(repr=False)

    def rewrite(
        self, texts: str | Iterable[str], tagger: str | Path | None = None
    ) -> list[Rewriting]:
        """The tuples that the patterns find. Names are in [[brackets]], or found by a tagger."""
        texts = [texts] if isinstance(texts, str) else list(texts)
        rows = tagged_rows(texts, tagger, self.words) if tagger else marked_rows(texts, self.words)
        gaps = find_gaps(rows, self.words)
        known = {pattern.key: pattern.text for pattern in self.patterns}
        known |= dict.fromkeys(self.own_keys, f"X {self.relation} Y")
        keys = zip(*(pattern_keys(gaps, back).tolist() for back in (False, True)), strict=True)
        found, order = [], {key: rank for rank, key in enumerate([*self.own_keys, *known])}
        for gap, (forward, backward) in zip(gaps.to_pylist(), keys, strict=True):
            if matches := known.keys() & {forward, backward}:
                key = min(matches, key=order.__getitem__)
                head, tail = (gap["left"], gap["right"])[:: 1 if key == forward else -1]
                text = rows["text"][gap["row"]].as_py()
                found.append(Rewriting(head, self.relation, tail, known[key], text))
        return found


def relation_patterns(
    build: str | Path,
    phrase: str | None = None,
    *,
    relation: str | None = None,
    count: int = 10,
    examples: int = 3,
    kb: str | Path | None = None,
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
    seeds: Seeds = (
        PhraseSeeds(phrase or "", words)
        if relation is None
        else RelationSeeds(relation, corpus, words, Path(kb) if kb else None)
    )
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        files = write_gaps(corpus, words, Path(scratch), jobs, quiet)
        return find_patterns(corpus, words, files, seeds, count, examples)


def write_gaps(
    corpus: Corpus, words: Words, folder: Path, jobs: int | None, quiet: bool
) -> list[Path]:
    def write(file: Path) -> Path:
        write_table(folder / file.name, find_gaps(read_rows(file, COLUMNS), words))
        return file

    with progress_bar("read", sum(corpus.manifest["files"].values()), quiet) as bar:
        for file in corpus.map(write, jobs or min(worker_count(None), _MOST_THREADS)):
            bar.update(file.stat().st_size)
    return [folder / file.name for file in corpus.files]


def find_patterns(
    corpus: Corpus, words: Words, files: list[Path], seeds: Seeds, count: int, examples: int
) -> Patterns:
    pairs, ranked = rank_patterns(files, seeds)
    ranked = ranked[:count]
    best = KeySet(to_numpy(ranked["pattern"]))
    wordings: dict[int, Counter[str]] = defaultdict(Counter)
    shown: dict[int, dict[int, dict[str, Any]]] = defaultdict(dict)
    for shard, backward, gaps in oriented(files):
        wanted = best.has(to_numpy(gaps["pattern"])) & pairs.has(to_numpy(gaps["pair"]))
        for gap in gaps.filter(wanted).to_pylist():
            wordings[gap["pattern"]][gap["wording"]] += 1
            if len(shown[gap["pattern"]]) < examples:
                shown[gap["pattern"]].setdefault(
                    gap["pair"], gap | {"shard": shard, "back": backward}
                )
    sentences = _sentences(corpus, [gap for own in shown.values() for gap in own.values()])

    def pattern(row: dict[str, Any]) -> Pattern:
        gaps = list(shown[row["pattern"]].values())
        backward, [(wording, _)] = gaps[0]["back"], wordings[row["pattern"]].most_common(1)
        first, last = "YX" if backward else "XY"
        head, tail = ("right", "left") if backward else ("left", "right")
        evidence = [Evidence(g[head], g[tail], *sentences[g["shard"], g["row"]]) for g in gaps]
        text = f"{first} {wording} {last}".replace(" ,", ",").replace(" '", "'").replace(" - ", "-")
        figures = row["score"], row["support"], row["joined"]
        return Pattern(text, backward, *figures, evidence, row["pattern"])

    own_keys = pattern_keys(pa.table({"key": seeds.own_keys}), False).tolist()
    return Patterns(
        seeds.name, len(pairs.keys), [*map(pattern, ranked.to_pylist())], words, own_keys
    )


def _sentences(
    corpus: Corpus, gaps: list[dict[str, Any]]
) -> dict[tuple[int, int], tuple[str, str, str | None]]:
    """The text, article and address of each gap's sentence, by shard and row."""
    site, found = site_of(corpus.manifest), {}
    for shard in sorted({gap["shard"] for gap in gaps}):
        places = [gap["row"] for gap in gaps if gap["shard"] == shard]
        rows = read_shard(corpus.files[shard], ["text", "title", "revision_id"])
        for place, row in zip(places, rows.take(np.array(places)).to_pylist(), strict=True):
            url = f"{revision_prefix(site)}{row['revision_id']}" if site else None
            found[shard, place] = row["text"], row["title"], url
    return found
