"""The statistics of a corpus, as plain data. `docs/reference/corpus.md` explains the keys."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

from wikiner_build.base.reports.tables import ratio
from wikiner_build.corpus.origin import is_documents
from wikiner_build.corpus.reader import Corpus
from wikiner_build.corpus.schema import CLASSES
from wikiner_build.corpus.trust import self_taught_facts
from wikiner_build.inspection.counting import LENGTHS, MOST_NAMES, Counts, count_shard
from wikiner_build.inspection.preview import SECONDS_BEFORE_BAR, count_labels
from wikiner_build.inspection.wording import KINDS, SOURCES
from wikiner_build.labelsets.labeller import Labeller

FORMAT_VERSION = 1
ENTITY_KINDS = ("name", "nominal", "pronoun")  # what WiNER annotates

Group = TypeVar("Group")
Sums = Counter[str]


def stats(
    build: str | Path,
    *,
    labels: str | Path | None = None,
    jobs: int | None = None,
    quiet: bool = False,
) -> dict[str, Any]:
    """What `wikiner-build stats --json` prints. A share or mean of nothing is None.

    `labels` is a label set: a TOML file or a shipped one.
    """
    corpus, counts = Corpus(build), Counts()
    inventories, label_set = corpus.inventories(), None
    if labels is not None:
        label_set = count_labels(corpus, Labeller(corpus, labels), jobs, quiet)
    shards = corpus.map(partial(count_shard, inventories=inventories), jobs)
    for shard in tqdm(
        shards, "stats", len(corpus.files), unit="file", delay=SECONDS_BEFORE_BAR, disable=quiet
    ):
        counts.add(shard)

    mentions, sentences = partial(_sums, counts.mentions), partial(_sums, counts.sentences)
    every, complete = sentences(lambda _: True)[True], sentences(lambda g: not g.doubt)[True]
    total = mentions(lambda _: True)[True]

    def amount(sums: Sums) -> dict[str, Any]:
        return {
            "mentions": sums["count"],
            "share": ratio(sums["count"], total["count"]),
            "per_article": ratio(sums["count"], counts.articles),
            "tokens_covered": ratio(sums["tokens"], every["tokens"]),
        }

    kinds, sources = mentions(lambda g: g.kind), mentions(lambda g: g.source)
    linked = mentions(lambda g: g.has_entity and g.source)
    kept = mentions(lambda g: g.complete and g.source)
    doubts = sentences(lambda g: g.doubt)
    return {
        "format_version": FORMAT_VERSION,
        "wiki": corpus.manifest["wiki"],
        "dumps": [dump["name"] for dump in corpus.manifest["dumps"]],
        "of_documents": is_documents(corpus.manifest),
        "articles": counts.articles,
        "sentences": every["count"],
        "complete_sentences": complete["count"],
        "tokens": every["tokens"],
        "complete_tokens": complete["tokens"],
        **{key: value for key, value in amount(total).items() if key != "share"},
        "kinds": {kind: amount(kinds[kind]) for kind in _in_order(KINDS, kinds)},
        "entity_mentions": amount(mentions(lambda g: g.kind in ENTITY_KINDS)[True]),
        "linked_entity_mentions": amount(
            mentions(lambda g: g.kind in ENTITY_KINDS and g.has_entity)[True]
        ),
        "classes": _classes(counts),
        "forms": _ranked(counts.forms),
        "label_set": label_set,
        "sources": {
            source: {
                **amount(sources[source]),
                "with_entity": linked[source]["count"],
                "in_complete": kept[source]["count"],
                "confidence": ratio(sources[source]["confidence"] / 100, sources[source]["count"]),
            }
            for source in _in_order(SOURCES, sources)
        },
        "inventories": {name: _inventory(counts, name) for name in inventories},
        "ambiguity": _ambiguity(counts),
        "incomplete": _ranked({doubt: sums["count"] for doubt, sums in doubts.items() if doubt}),
        "bias": _bias(counts, every, complete),
        "self_taught": self_taught_facts(corpus.manifest),
    }


def _classes(counts: Counts) -> dict[str, dict[str, int]]:
    names = _sums(counts.mentions, lambda g: (g.kind, g.coarse or "none", g.complete))
    return {
        coarse: {
            "all": names["name", coarse, False]["count"] + names["name", coarse, True]["count"],
            "complete": names["name", coarse, True]["count"],
        }
        for coarse in (*CLASSES, "none")
    }


def _inventory(counts: Counts, name: str) -> dict[str, Any]:
    labels = _ranked({path: n for (owner, path), n in counts.labels.items() if owner == name})
    kinds, several = Counter(dict.fromkeys(KINDS, 0)), 0
    for (owner, kind, has_several), count in counts.labelled.items():
        if owner == name:
            kinds[kind] += count
            several += count * has_several
    levels = defaultdict(list)
    for path, count in labels.items():
        levels[path.count("/")].append(count)
    return {
        "mentions": kinds.total(),
        "kinds": dict(kinds),
        "with_several_types": several,
        "levels": {
            str(level): {"labels": sum(levels[level]), "distinct": len(levels[level])}
            for level in sorted(levels)
        },
        "labels": labels,
    }


def _ambiguity(counts: Counts) -> dict[str, Any]:
    typed = _sums(counts.mentions, lambda g: g.has_labels or g.ambiguous)[True]["count"]
    ambiguous = _sums(counts.mentions, lambda g: g.ambiguous)[True]["count"]
    rules = _sums(counts.mentions, lambda g: (g.pruned_by or "none", g.ambiguous))
    return {
        "typed": typed,
        "ambiguous": ambiguous,
        "share": ratio(ambiguous, typed),
        "pruned_by": _ranked({rule: n["count"] for (rule, was), n in rules.items() if was}),
        "others_pruned_by": _ranked(
            {rule: n["count"] for (rule, was), n in rules.items() if not was and rule != "none"}
        ),
    }


def _bias(counts: Counts, every: Sums, complete: Sums) -> dict[str, Any]:
    def bands(field: str, starts: list[int]) -> dict[str, dict[str, int]]:
        of_all = _sums(counts.sentences, lambda g: getattr(g, field))
        kept = _sums(counts.sentences, lambda g: None if g.doubt else getattr(g, field))
        return {
            _band(start, end): {"all": of_all[start]["count"], "complete": kept[start]["count"]}
            for start, end in zip(starts, [*starts[1:], None], strict=True)
        }

    def mean(measure: str) -> dict[str, float | None]:
        groups = {"all": every, "complete": complete}
        return {name: ratio(sums[measure], sums["count"]) for name, sums in groups.items()}

    return {
        "mean_tokens": mean("tokens"),
        "mean_names": mean("names"),
        "by_tokens": bands("length", list(LENGTHS)),
        "by_names": bands("names", list(range(MOST_NAMES + 1))),
    }


def _band(start: int, end: int | None) -> str:
    return f"{start}+" if end is None else str(start) if end == start + 1 else f"{start}-{end - 1}"


def _sums(counts: Counter[tuple[Group, str]], key: Callable[[Group], Hashable]) -> dict[Any, Sums]:
    """A key that no group has gives zeros."""
    sums: dict[Any, Sums] = defaultdict(Counter)
    for (group, measure), value in counts.items():
        sums[key(group)][measure] += value
    return sums


def _in_order(known: Iterable[str], found: Iterable[str]) -> list[str]:
    return list(dict.fromkeys([*known, *sorted(found)]))


def _ranked(counts: dict[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
