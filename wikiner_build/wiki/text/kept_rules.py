"""Rules and cuts that a build got from spaCy, so that a short text seldom has to import it."""

import json
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from wikiner_build.base.files import atomic, read_json
from wikiner_build.wiki.text.rules import TextRules


def keep_rules(path: Path, rules: TextRules, stamp: str) -> None:
    """`stamp` stands for all that the rules depend on, the format of this file included."""
    facts = {name: value for name, value in vars(rules).items() if name != "cut"}
    if not rules.spaces_between_words:  # whole sentences do not come again
        facts["known_cuts"] = {}
    _write(path, facts | {"stamp": stamp})


def merge_rules(path: Path, sources: Iterable[Path]) -> None:
    """Of files with one stamp. Without any, none is written."""
    if kept := [read_json(source) for source in sources]:
        cuts = {shape: cut for each in kept for shape, cut in each["known_cuts"].items()}
        _write(path, kept[0] | {"known_cuts": cuts})


def kept_rules(path: Path, stamp: str, load: Callable[[], TextRules]) -> TextRules:
    """What `load` gives. It is called only for a new shape, or if the file has another stamp."""
    facts = read_json(path)
    if facts.pop("stamp") != stamp:
        return load()
    loaded = cache(load)
    facts |= {name: frozenset(value) for name, value in facts.items() if isinstance(value, list)}
    return TextRules(cut=lambda shape: loaded().cut(shape), **facts)


def _write(path: Path, facts: dict[str, object]) -> None:
    with atomic(path) as temporary:
        temporary.write_text(json.dumps(facts, default=sorted, sort_keys=True), encoding="ascii")
