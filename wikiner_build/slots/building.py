"""`slots build`: finds each infobox's values in its article's prose."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from wikiner_build.relations.building import Recipe, RelationsReport, build_examples
from wikiner_build.relations.names import IGNORED, INFOBOX, RelationNames
from wikiner_build.runner.stage import Build, Outcome, Stage, Task
from wikiner_build.slots.candidates import Candidates
from wikiner_build.slots.examples import infoboxes, write_rows
from wikiner_build.slots.values import Field, amount, spelling

COMMAND = "slots build"
_QUALIFIER = re.compile(r" \(.*\)$")


def build_slots(
    build: str | Path,
    out: str | Path,
    *,
    mappings: str | Path | None = None,
    jobs: int | None = None,
    quiet: bool = False,
) -> RelationsReport:
    """Writes `out/*.parquet`: a row for each value, with the first sentence that has it."""
    stage = Stage("examples", _examples, ["languages/{language}/relations/fields.tsv"])
    return build_examples(Recipe(COMMAND, [stage]), build, out, mappings, jobs, quiet)


def _examples(build: Build, task: Task) -> Outcome:
    language = build.site.language
    found = Candidates(task.shard.path, language)
    names = RelationNames(build.config.tables(), language)
    is_place = found.flat.has("coarse", ["LOC"])[found.mention]
    rows: dict[tuple[int, str], str] = {}
    for title, places, kind, fields in infoboxes(build, task, found):
        bearers = _by_key(found, places, spelling(_QUALIFIER.sub("", title)))
        for slot, wikitext in fields:
            if names.of(INFOBOX + slot)[0] == IGNORED:
                continue
            field = Field.of(wikitext, language)
            keys = {("name", name): item for name, item in field.names.items()}
            keys |= dict.fromkeys(field.figure.items(), 0)
            hits = [(item, at) for key, item in keys.items() for at in bearers.get(key, ())]
            # In "Lyon, France", France only says where Lyon is.
            town = min((item for item, at in hits if is_place[at]), default=0)
            rows |= {(at, slot): kind for item, at in hits if not is_place[at] or item == town}
    order = sorted(rows)
    chosen, slots = np.array([at for at, _ in order], np.int64), [slot for _, slot in order]
    own = {"relation": slots, "slot": slots, "infobox": [rows[row] for row in order]}
    own["value"] = [found.texts[at] for at in chosen]
    return write_rows(build, task, found, chosen, (found.start[chosen], found.end[chosen]), own)


def _by_key(found: Candidates, places: range, title: str) -> dict[tuple[str, str], set[int]]:
    """The first mention of each value, under all that a field could call it."""

    def keys(at: int) -> Iterator[tuple[str, str]]:
        kind, text, value = found.kinds[at], found.texts[at], found.values[at]
        if kind in ("date", "number"):
            yield kind, value if kind == "date" else amount(text)
        else:
            yield from (("name", name) for name in {spelling(text), spelling(value)})

    first: dict[str, int] = {}
    bearers = defaultdict(set)
    for at in places:
        for key in keys(at):
            if key[1] not in ("", title):  # the title is known without reading
                bearers[key].add(first.setdefault(found.values[at], at))
    for value, at in first.items():  # "May 1901" bears out "1901", if nothing else does
        if found.kinds[at] == "date":
            bearers.setdefault(("date", re.sub(r"-\d\d", "", value)), {at})
    return bearers
