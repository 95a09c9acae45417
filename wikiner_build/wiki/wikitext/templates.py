"""What each template of a language is, and the text of those that stand in sentences."""

import re
from collections import Counter
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from wikiner_build.base.records import Mark, Site
from wikiner_build.tables import Mappings, Row, shipped
from wikiner_build.wiki.sites import site_facts
from wikiner_build.wiki.wikitext import limits
from wikiner_build.wiki.wikitext.calls import Arguments, read_arguments, split_calls
from wikiner_build.wiki.wikitext.convert import Converter, group_digits
from wikiner_build.wiki.wikitext.signs import BOX, NOTHING, SOUND, TABLE_CLOSE, TABLE_OPEN

# The kinds that leave the same sign whatever their arguments.
SIGNS = {
    "silent": NOTHING,
    "sound": SOUND,
    "quote": "\n\n" + BOX,
    "table start": TABLE_OPEN,
    "table end": TABLE_CLOSE,
    **dict.fromkeys(["block", "hatnote", "infobox", "description", "disambiguation", "list"], BOX),
}
_KINDS = ["text", "convert", *SIGNS]
_FIELD = re.compile(r"\{([^{}:?]+)(?::(\w+))?(\?)?\}")
_TEMPLATE_NAMESPACE = 10
_CACHED = 1 << 15


class Template(NamedTuple):
    name: str
    kind: str = ""  # empty if the table does not have it
    text: str = ""
    wildcard: str = ""  # the part of the name that * stands for


class Templates:
    def __init__(self, site: Site, mappings: Mappings) -> None:
        folder = f"languages/{site.language}"
        names = mappings.rows(f"{folder}/template_words.tsv", ["list", "key", "word"], 2)
        self._words = {(row["list"].lower(), row["key"].lower()): row["word"] for row in names}
        self.sound_labels = {key for kind, key in self._words if kind == "sound"}
        self._filters: dict[str, Callable[[str], str | None]] = {
            "number": group_digits,
            "day": lambda value: value.lstrip("0"),
            "italic": lambda value: value if "''" in value else f"''{_apart(value)}''",
        }
        self._converter = Converter(mappings.rows(f"{folder}/units.tsv", ["code"]), self._words)
        self._namespaces = {name for name, n in site.namespaces.items() if n == _TEMPLATE_NAMESPACE}
        own = self._read_table(mappings, f"{folder}/templates.tsv")
        common = _of_site(site) | self._read_table(mappings, "wikitext/templates.tsv")
        wildcards = [name for name in own if "*" in name]
        table = {
            name: entry
            for name, entry in common.items()
            if not any(fnmatchcase(name, wildcard) for wildcard in wildcards)
        } | own
        self.names_infoboxes = any(entry.kind == "infobox" for entry in table.values())
        # A shipped table has the usual footnotes and tags, so what it lacks may well be text.
        files = mappings.files(f"{folder}/templates.tsv")
        self.names_footnotes = any(path.is_relative_to(shipped("mappings")) for path in files)
        self._exact = {name: entry for name, entry in table.items() if "*" not in name}
        patterns = sorted(table.keys() - self._exact.keys(), key=lambda name: (-len(name), name))
        self._patterns = [table[name] for name in patterns]
        self._pattern = re.compile(
            "|".join(re.escape(name).replace(r"\*", "(.*)") for name in patterns) or "(?!)"
        )
        self.look_up = lru_cache(_CACHED)(self._look_up)
        self._fill = lru_cache(_CACHED)(self._fill_in)
        self.unknown: Counter[str] = Counter()
        self.allowance = 0

    def _read_table(self, mappings: Mappings, name: str) -> dict[str, Template]:
        rows = mappings.rows(name, ["name", "kind"])
        return {_normalise(row["name"]): self._read(row) for row in rows}

    def _read(self, row: Row) -> Template:
        if row["name"].count("*") > 1:
            raise row.error("the name has more than one *", "write one row for each")
        known = {"", *self._filters, *(name for name, _ in self._words)}
        for _, style, _ in _FIELD.findall(row["text"]):
            if style not in known:
                raise row.error(f"{style!r} is no format", f"use: {', '.join(sorted(known))[2:]}")
        return Template(row["name"], row.choice("kind", _KINDS), row["text"])

    def _look_up(self, written: str) -> Template:
        """The template of a name as a page writes it."""
        name = _normalise(written)
        namespace, colon, rest = name.partition(":")
        if colon and namespace in self._namespaces and name not in self._exact:
            name = rest.lstrip()
        if entry := self._exact.get(name):
            return Template(name, entry.kind, entry.text)
        if (match := self._pattern.fullmatch(name)) and match.lastindex:
            entry = self._patterns[match.lastindex - 1]
            return Template(name, entry.kind, entry.text, match[match.lastindex].strip())
        return Template(name)

    def of_call(self, call: str) -> Template:
        return self.look_up(call[:255].partition("|")[0])

    def render(self, call: str, depth: int = 0) -> str:
        """The wikitext that a call inside a sentence stands for; a hole if that is not known."""
        template = self.of_call(call)
        if template.kind in SIGNS:
            return SIGNS[template.kind]
        if template.kind and self._affords(call) and depth < limits.MAX_CALL_NESTING:
            pieces = split_calls(call)
            pieces[1::2] = [self.render(inner, depth + 1) for inner in pieces[1::2]]
            flat = "".join(pieces)
            if (len(pieces) == 1 or self._affords(flat)) and (text := self._fill(flat)):
                return text
        self.unknown[template.name.partition(":")[0]] += 1
        return Mark.HOLE

    def _affords(self, call: str) -> bool:
        """Charges a call to the page. A cached one costs the same, so that results never vary."""
        brackets = call.count("[")
        if len(call) > limits.MAX_CALL_CHARACTERS or brackets > limits.MAX_CALL_BRACKETS:
            return False
        self.allowance -= 1 + brackets + call.count("|") + len(call) // 20
        return self.allowance >= 0

    def _fill_in(self, call: str) -> str | None:
        template = self.of_call(call)
        arguments = read_arguments(call.replace("\n", " "))
        if template.kind == "convert":
            return self._converter.render(arguments, template.text)
        numbers = [name for name in arguments if name.isdecimal()]
        arguments["*"] = template.wildcard
        arguments["last"] = arguments[numbers[-1]] if numbers else ""
        arguments["all"] = "".join(arguments[number] for number in numbers)
        for form in template.text.split(" || "):
            pieces = _FIELD.split(form)
            values = [self._value(arguments, *field) for field in _FIELD.findall(form)]
            if None not in values:
                parts = zip(pieces[::4], [*values, ""], strict=True)
                return _apart("".join(f"{text}{value}" for text, value in parts)) or NOTHING
        return None

    def _value(self, arguments: Arguments, names: str, style: str, test: str) -> str | None:
        for choice in names.split("|"):
            name, equals, wanted = choice.partition("=")
            value = arguments.get(name, "")
            if not (value.lower() == wanted if equals else value):
                continue
            if test:
                return ""
            if style in self._filters:
                return self._filters[style](value)
            return self._words.get((style, value.lower().lstrip("0"))) if style else value
        return None


def _of_site(site: Site) -> dict[str, Template]:
    """The wiki's disambiguation templates, and its names for magic words."""

    def with_argument(word: str) -> str:
        return f"{word}*" if word[-1] in ":：" else f"{word}:*"

    facts = site_facts(site.wiki, site.language)
    entries = [
        *(Template(name, "disambiguation") for name in facts.disambiguation_templates),
        *(Template(with_argument(word), "block") for word in facts.sort_words),
        *(Template(with_argument(word), "text", "{*}") for word in facts.number_words),
    ]
    return {_normalise(entry.name): entry for entry in entries}


def _apart(text: str) -> str:
    """Keeps apostrophes at the edges from joining those around them."""
    return NOTHING * text.startswith("'") + text + NOTHING * text.endswith("'")


def _normalise(name: str) -> str:
    name = " ".join(name.replace("_", " ").replace(NOTHING, "").lower().split())
    return name.removeprefix("template:").lstrip()
