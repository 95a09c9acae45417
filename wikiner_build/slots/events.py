"""`events build`: triggers, from the dated facts of infoboxes.

The words that tell of an event are learnt: they stand near its date, and seldom near others.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wikiner_build.base.columnar.arrays import covered
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import read_sealed, write_sealed
from wikiner_build.corpus.schema import CLASSES
from wikiner_build.relations.building import Recipe, RelationsReport, build_examples
from wikiner_build.relations.names import NO_RELATION
from wikiner_build.runner.stage import Build, Outcome, Stage, Task
from wikiner_build.slots.candidates import Candidates
from wikiner_build.slots.examples import infoboxes, write_rows
from wikiner_build.slots.values import YEAR, Field
from wikiner_build.wiki.text.rules import stop_words

COMMAND, _TABLE = "events build", "languages/{language}/relations/events.tsv"
_REACH = 12  # tokens
_BREAKS = frozenset("()[];:")
_RELIABLE = 0.3  # of the dates near a trigger, the share that are the event's
_LEAST_FACTS, _LEAST_SHARE = 3, 0.02  # that a trigger must explain, and no earlier one does
_STUDIED_SHARDS = 100


class _Dated(NamedTuple):
    """A date in the prose of an article that has a fact of this event."""

    event: str
    candidate: int
    is_its_date: bool
    is_vaguer: bool  # as a year is than a day: "a 1985 film directed by" tells of no release
    words: dict[str, int]  # those in its clause, with their places


def build_events(
    build: str | Path,
    out: str | Path,
    *,
    mappings: str | Path | None = None,
    jobs: int | None = None,
    quiet: bool = False,
) -> RelationsReport:
    """Writes `out/*.parquet`: a row for each trigger, and for as many sentences without one."""
    stages = [Stage("dates", _count, [_TABLE]), Stage("triggers", _learn, parts=1)]
    recipe = Recipe(COMMAND, [*stages, Stage("examples", _examples)], describe=_described)
    return build_examples(recipe, build, out, mappings, jobs, quiet)


def _dated(build: Build, task: Task, found: Candidates) -> Iterator[_Dated]:
    flat, language = found.flat, build.site.language
    events = {
        field.lower(): ("_".join(row["event"].split()), row.choices("subject", CLASSES))
        for row in build.config.tables().rows(_TABLE.format(language=language), ["event", "fields"])
        for field in row["fields"].replace(",", " ").split()
    }
    if not events:
        fix = f"write {_TABLE.format(language=language)} like the English one, and add --mappings"
        raise InputError("cannot label events", "no table says which fields date them", fix)
    is_named, is_date = ~flat.has("kind", ["concept"]), flat.has("kind", ["date"])
    in_mention = covered(len(flat.words), flat.start[is_named], flat.end[is_named])
    is_break = np.array([word in _BREAKS for word in found.words], bool)[flat.words]
    is_break |= covered(len(flat.words), flat.start[is_date], flat.end[is_date])
    classes = flat.field("coarse").take(found.subject[found.sentence]).to_pylist()

    def clause(at: int) -> dict[str, int]:
        first, last = flat.offsets[found.sentence[at] : found.sentence[at] + 2]
        start, end = flat.start[found.mention[at]], flat.end[found.mention[at]]
        sides = range(start - 1, first - 1, -1), range(end, last)
        near = [t for side in sides for t in takewhile(lambda t: not is_break[t], side[:_REACH])]
        words: dict[str, int] = {}  # the nearest first, so that it wins a tie
        for token in sorted(near, key=lambda t: max(start - t, t + 1 - end)):
            if not in_mention[token] and (word := found.words[flat.words[token]]).isalpha():
                words.setdefault(word.lower(), token)
        return words

    for _, places, _, fields in infoboxes(build, task, found):
        facts = defaultdict(set)
        for name, wikitext in fields:
            event, subjects = events.get(name, ("", set()))
            suits = event and (not subjects or classes[places[0]] in subjects)
            if suits and (date := Field.of(wikitext, language).date):
                facts[event].add(date)
        for at in places if facts else ():
            if found.kinds[at] == "date" and YEAR.match(value := found.values[at]):
                words = clause(at)
                for event, dates in facts.items():
                    is_vaguer = any(date.startswith(f"{value}-") for date in dates)
                    agrees = is_vaguer or any(map(value.startswith, dates))
                    yield _Dated(event, at, agrees, is_vaguer, words)


def _count(build: Build, task: Task) -> Outcome:
    events: dict[str, Any] = defaultdict(lambda: {"seen": Counter(), "clauses": []})
    nouns = Counter[str]()
    if not task.number % -(-build.shard_count // _STUDIED_SHARDS):
        found = Candidates(task.shard.path, build.site.language)
        for dated in _dated(build, task, found):
            events[dated.event]["seen"].update(list(dated.words))
            if dated.is_its_date and not dated.is_vaguer:
                events[dated.event]["clauses"].append(list(dated.words))
        ends = found.flat.end[found.flat.has("kind", ["concept", "nominal"])]
        nouns.update(found.words[word].lower() for word in found.flat.words[ends - 1].tolist())
    write_sealed(
        path := build.file("dates", task.number, "json"), {"events": events, "nouns": nouns}
    )
    return Outcome([path])


def _learn(build: Build, task: Task) -> Outcome:
    """Greedily, so that "hospital" is passed over once "died" has explained its sentences."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    clauses: dict[str, list[list[str]]] = defaultdict(list)
    nouns = Counter[str]()
    for shard in range(build.shard_count):
        nouns.update((part := read_sealed(build.file("dates", shard, "json")))["nouns"])
        for event, counts in part["events"].items():
            seen[event].update(counts["seen"])
            clauses[event] += counts["clauses"]
    triggers: dict[str, list[str]] = defaultdict(list)
    empty = set(stop_words(build.site.language))
    for event, rest in sorted(clauses.items()):
        right = Counter(word for words in rest for word in words if word not in empty)
        fit = {word for word, count in right.items() if count >= _RELIABLE * seen[event][word]}
        fit = {word for word in fit if nouns[word] < right[word]}  # "album" ends many mentions
        rest = [words for words in rest if not fit.isdisjoint(words)]
        least = max(_LEAST_FACTS, _LEAST_SHARE * len(rest))
        while best := Counter(w for words in rest for w in words if w in fit).most_common(1):
            if best[0][1] < least:
                break
            triggers[event].append(best[0][0])
            rest = [words for words in rest if best[0][0] not in words]
    write_sealed(path := build.file("triggers", 0, "json"), triggers)
    return Outcome([path])


def _described(build: Build) -> dict[str, Any]:
    triggers = read_sealed(build.file("triggers", 0, "json"))
    meaning = "the second marked word tells of the first one's {} on that date"
    meanings = {event: meaning.format(event) for event in triggers}
    meanings[NO_RELATION] = f"the sentence tells of no {', '.join(triggers)}"
    return {"triggers": triggers, "meanings": meanings}


def _examples(build: Build, task: Task) -> Outcome:
    found = Candidates(task.shard.path, build.site.language)
    triggers, flat = read_sealed(build.file("triggers", 0, "json")), found.flat
    telling = {word for words in triggers.values() for word in words}
    rows: dict[int, tuple[int, str]] = {}  # by the trigger's token
    silent: dict[int, int] = {}  # a date in each sentence that has no trigger
    for event, at, is_its_date, _, words in _dated(build, task, found):
        own = [words[word] for word in triggers.get(event, ()) if word in words]
        first, last = flat.offsets[found.sentence[at] : found.sentence[at] + 2]
        if is_its_date and own:
            rows.setdefault(own[0], (at, event))
        elif telling.isdisjoint(found.words[word].lower() for word in flat.words[first:last]):
            silent[first] = at if silent.get(first) != -1 and not is_its_date else -1
    others = np.random.default_rng(task.number).permutation(
        [at for at in silent.values() if at >= 0]
    )
    rows |= {found.start[at]: (at, NO_RELATION) for at in others[: len(rows)].tolist()}
    start = np.array(sorted(rows), np.int64)
    chosen, events = np.array([rows[t][0] for t in start], np.int64), [rows[t][1] for t in start]
    is_event = np.array([event != NO_RELATION for event in events], bool)
    texts = np.where(is_event, [found.words[word] for word in flat.words[start]], "").tolist()
    own_columns = {"relation": events, "trigger": texts}
    end = np.where(is_event, start + 1, found.end[chosen])
    return write_rows(build, task, found, chosen, (start, end), own_columns)
