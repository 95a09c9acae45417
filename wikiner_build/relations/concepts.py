"""`relations concepts` (Zhang et al., 2020): what the entities of a type do, by the open tuples."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from wikiner_build.base.columnar.arrays import Ints, to_numpy
from wikiner_build.base.errors import InputError, require_extra, suggestion
from wikiner_build.base.files import write_file, write_json
from wikiner_build.base.manifests import decode_manifest
from wikiner_build.base.options import CommandOptions
from wikiner_build.base.outputs import export_output
from wikiner_build.base.workers import run_calls, worker_count
from wikiner_build.corpus.entities import ENTITIES, TYPES, read_side_table
from wikiner_build.corpus.manifest import MANIFEST
from wikiner_build.corpus.reader import Corpus, read_shard
from wikiner_build.labelsets.types import prefix_of, reached
from wikiner_build.relations.openie.tuples import FILES, FORMAT_VERSION
from wikiner_build.selection.notice import NOTICE, licence_id, source_table, terms

if TYPE_CHECKING:
    from wikiner_build.relations.networks import Concept

_RESULTS = "concepts.json"
_LEAST_ENTITIES = 50  # in a concept, and outside it
_ALIKE = 0.8  # of two concepts that share this much of their entities, one is shown by default


class _Options(CommandOptions):
    count: int = Field(ge=1, description="of concepts")
    min_relations: int = Field(ge=1, description="that an entity must take part in")
    seed: int = Field(ge=0, lt=2**32, description="of the entities that are held out")


def relation_concepts(
    build: str | Path,
    out: str | Path,
    *,
    tuples: str | Path | None = None,
    concept: str | Sequence[str] = (),
    count: int = 20,
    min_relations: int = 5,
    seed: int = 0,
    jobs: int | None = None,
) -> list["Concept"]:
    """Learns a network for each `concept`, a class of the KB, or else for the `count` commonest.

    `tuples` is the output of `open_tuples`. `out` gets `concepts.json` and a drawing of each.
    """
    require_extra("cannot learn concepts", "concepts", "pgmpy", "sklearn", "matplotlib")
    from wikiner_build.relations.networks import draw, study

    options = _Options.of({"count": count, "min_relations": min_relations, "seed": seed})
    folder = _checked_tuples(tuples, corpus := Corpus(build, defer_check=True))
    inputs, names = (corpus.folder, folder), [_RESULTS, NOTICE]
    output = export_output(Path(out), "relations concepts", _RESULTS, names, *inputs)
    output.check()
    titles, phrases, matrix = _described(folder, options.min_relations)
    types = _Types(corpus, titles)
    named = [concept] if isinstance(concept, str) else concept
    names = list(dict.fromkeys(map(types.find, named))) or types.commonest(options.count)
    calls = (partial(study, n, matrix, titles, phrases, types.groups(n), seed) for n in names)
    with output.written() as staging:
        found = list(run_calls(calls, min(worker_count(jobs), len(names)), "concepts"))
        for number, one in enumerate(found, 1):
            plain = re.sub(r"\W+", "-", one.name, flags=re.ASCII)[:80].strip("-")
            draw(one, staging / f"{number:02}-{plain}.svg")
        results = [one._asdict() for one in found]
        write_json(staging / _RESULTS, {"format_version": 1, "concepts": results})
        sources = f"{terms(licence_id(corpus.manifest))}\n\n{source_table(corpus.manifest)}"
        write_file(staging / NOTICE, f"# Concepts found by wikiner-build\n\n{sources}")
    return found


def _checked_tuples(tuples: str | Path | None, corpus: Corpus) -> Path:
    problem, folder = "cannot learn concepts", Path(tuples or "")
    fix = "run `wikiner-build relations open OUT -o DIR`, and add --tuples DIR"
    if not (tuples and all((folder / name).is_file() for name in (MANIFEST, *FILES.values()))):
        raise InputError(problem, "--tuples names no folder of open tuples", fix)
    record = decode_manifest((folder / MANIFEST).read_bytes(), FORMAT_VERSION, dict, problem, fix)
    if record["corpus"]["dumps"] != corpus.manifest["dumps"]:
        raise InputError(problem, f"the tuples in {folder} are from another dump", fix)
    return folder


def _described(folder: Path, least: int) -> tuple[list[str], list[str], Any]:
    """The entities, the relations, and a sparse matrix of who takes part in which."""
    from scipy.sparse import csr_array

    tuples = read_shard(folder / FILES["tuple"], ["head", "tail", "relation", "phrase"])
    is_a = read_shard(folder / FILES["is-a"], ["instance", "class"])
    wordings = tuples.group_by(["relation", "phrase"]).aggregate([([], "count_all")])
    wordings = wordings.sort_by([("count_all", "descending"), ("phrase", "ascending")])
    phrase = wordings["phrase"].take(pc.index_in(tuples["relation"], wordings["relation"]))
    kind = pc.replace_substring_regex(is_a["class"], ".* ", "")
    parts = [
        (tuples["head"], pc.binary_join_element_wise("X", phrase, "…", " ")),
        (tuples["tail"], pc.binary_join_element_wise("…", phrase, "X", " ")),
        (is_a["instance"], pc.binary_join_element_wise("X is-a", kind, " ")),
    ]
    entities, phrases = (
        pa.concat_arrays([column.combine_chunks() for column in columns]).dictionary_encode()
        for columns in zip(*parts, strict=True)
    )
    places = to_numpy(entities.indices), to_numpy(phrases.indices)
    shape = len(entities.dictionary), len(phrases.dictionary)
    matrix = csr_array((np.ones(len(entities), bool), places), shape)
    kept = np.flatnonzero(np.diff(matrix.indptr) >= least)
    return entities.dictionary.take(kept).to_pylist(), phrases.dictionary.to_pylist(), matrix[kept]


class _Types:
    """The knowledge base's classes of some entities, with all classes above them."""

    def __init__(self, corpus: Corpus, titles: list[str]) -> None:
        tables = read_side_table(corpus, TYPES, ["type", "parents"])
        self._parents = {row["type"]: row["parents"] for t in tables for row in t.to_pylist()}
        self._members: dict[str, set[int]] = defaultdict(set)
        numbers, self._size = {title: at for at, title in enumerate(titles)}, len(titles)
        wanted = pa.array(titles, pa.string())
        for table in read_side_table(corpus, ENTITIES, ["title", "classes"]):
            for row in table.filter(pc.is_in(table["title"], wanted)).to_pylist():
                for name in reached(row["classes"], self._parents):
                    self._members[name].add(numbers[row["title"]])
        by_depth = sorted(
            self._members, key=lambda name: (len(reached([name], self._parents)), name)
        )
        self._ranked = sorted(by_depth, key=lambda name: -len(self._members[name]))

    def find(self, typed: str) -> str:
        """The prefix may be left out, as in river for dbpedia:River."""
        for name in self._ranked:
            if typed.strip().lower() in (name.lower(), name.lower().partition(":")[2]):
                if (size := min(map(len, self.groups(name)[:2]))) < _LEAST_ENTITIES:
                    raise _too_few(name, f"only {size} entities in it, or outside it,")
                return name
        cause = "no entity that takes part in enough relations has that class"
        raise InputError(f"cannot learn {typed!r}", cause, suggestion(typed, self._ranked[:30]))

    def commonest(self, count: int) -> list[str]:
        """From the one knowledge base that types most entities. Of twins, the narrower is taken."""
        names: list[str] = []
        for name in (n for n in self._ranked if prefix_of(n) == prefix_of(self._ranked[0])):
            if len(own := self._members[name]) < _LEAST_ENTITIES or len(names) == count:
                break
            if len(self.groups(name)[1]) >= max(len(own) / 2, _LEAST_ENTITIES):
                twins = {n for n in names if len(own) > _ALIKE * len(self._members[n])}
                names = [
                    *(n for n in names if n not in twins & reached([name], self._parents)),
                    name,
                ]
        if not names:
            raise _too_few("concepts", f"no class has {_LEAST_ENTITIES} entities that")
        return names

    def groups(self, name: str) -> tuple[Ints, Ints, Ints]:
        """Its entities, those of other classes, and those that the KB leaves open."""
        above, state = reached([name], self._parents), np.full(self._size, 2)
        for other, members in self._members.items():
            if other not in above and prefix_of(other) == prefix_of(name):
                state[list(members)] = 1
        state[list(self._members.get(name, ()))] = 0
        return np.flatnonzero(state == 0), np.flatnonzero(state == 1), np.flatnonzero(state == 2)


def _too_few(what: str, few: str) -> InputError:
    fix = "build from more articles, with a knowledge base, or lower --min-relations"
    return InputError(f"cannot learn {what}", f"{few} take part in enough relations", fix)
