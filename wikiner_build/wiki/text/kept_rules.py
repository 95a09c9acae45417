"""Rules and cuts that a build got from spaCy, so that a short text seldom has to import it."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from pathlib import Path

import msgspec

from wikiner_build.base.files import atomic, read_json
from wikiner_build.wiki.text.rules import TextRules


def keep_rules(path: Path, rules: TextRules, stamp: str, older: int = 0) -> None:
    """`stamp` stands for all that the rules depend on, the format of this file included.

    The first `older` cuts are in other files.
    """
    facts = {name: value for name, value in vars(rules).items() if name != "cut"}
    cuts = rules.known_cuts if rules.spaces_between_words else {}  # sentences do not come again
    facts["known_cuts"] = dict(islice(cuts.items(), older, None))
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
        temporary.write_bytes(msgspec.json.encode(facts, order="deterministic"))
