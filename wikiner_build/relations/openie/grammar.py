"""Regular expressions over the units of a sentence, read from a language's table.

Each distinct set of features becomes one character, so Python's `re` does the matching.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from wikiner_build.base.errors import InputError, suggestion
from wikiner_build.relations.openie.words import FunctionWords
from wikiner_build.tables import Row

TABLE = "open_grammar.tsv"
EDGES = frozenset(["START"]), frozenset(["END"])
Features = frozenset[str]

_GROUPS = {
    "part": set[str](),
    "filler": set[str](),
    "tuple": {"subject", "relation", "object"},
    "is-a": {"instance", "class"},
}
_FIRST_CHARACTER = 0x100
_PIECE = re.compile(
    r"(?P<operator>\(\?<?[=!]|\{\d+(?:,\d*)?\}|[)|?*+])|\((?:(?P<group>\w+):)?"
    r"|\$(?P<part>\w+)|(?P<test>\.|[^\s()|?*+{}$]+)|(?P<stray>\S)"
)
_TEST = re.compile("\0(.*?)\0")


class TupleRule(NamedTuple):
    name: str
    gives: str
    source: str  # a regular expression whose tests of a unit stand between NUL characters
    cues: list[str]


class TupleGrammar:
    def __init__(self, words: FunctionWords) -> None:
        self.words = words
        self.rules: list[TupleRule] = []
        parts: dict[str, str] = {}
        for row in words.rows(TABLE, ["name", "gives", "pattern"]):
            gives = row.choice("gives", list(_GROUPS))
            parts[row["name"]] = source = self._translate(row, parts)
            _check(row, source, _GROUPS[gives])
            cues = [cue.strip() for cue in row["cues"].split(",") if cue.strip()]
            if gives != "part":
                self.rules.append(TupleRule(row["name"], gives, source, cues))
        if not self.rules:
            raise InputError(
                f"cannot find open tuples in the language {words.language!r}",
                "there are no patterns for it, and those of another language would not fit",
                f"write languages/{words.language}/relations/{TABLE} and open_words.tsv in a "
                "folder of your own, and pass --mappings FOLDER; see docs/reference/relations.md",
            )
        tests = (test for rule in self.rules for test in _TEST.findall(rule.source))
        self.features = {term.lstrip("!") for test in tests for term in test.split("&")}

    def _translate(self, row: Row, parts: dict[str, str]) -> str:
        def piece(found: re.Match[str]) -> str:
            if found["stray"]:
                raise row.error(f"{found[0]!r} has no meaning here", "remove it")
            if part := found["part"]:
                if part not in parts:
                    raise row.error(f"no earlier row is named {part!r}", suggestion(part, [*parts]))
                return f"(?:{parts[part]})"
            if test := found["test"]:
                for role in set(re.findall(r"@(\w+)", test)) - self.words.roles.keys():
                    fix = suggestion(role, [*self.words.roles])
                    raise row.error(f"open_words.tsv has no role {role!r}", fix)
                return f"\0{test}\0"
            return found["operator"] or (f"(?P<{found['group']}>" if found["group"] else "(?:")

        return "".join(map(piece, _PIECE.finditer(row["pattern"])))

    def compiled(self, alphabet: Sequence[Features]) -> list[tuple[TupleRule, re.Pattern[str]]]:
        """For strings from `spell`. A rule that gives a fact is tried at every unit."""

        @cache
        def characters(test: str) -> str:
            terms = set(test.split("&")) - {"."}
            barred = {term[1:] for term in terms if term.startswith("!")}
            needed = {term for term in terms if not term.startswith("!")}
            passing = (
                number
                for number, features in enumerate(alphabet)
                if needed <= features
                and not barred & features
                and (needed or features not in EDGES)
            )
            return f"[\x01{spell(passing)}]"  # a class may not be empty

        def pattern(rule: TupleRule) -> re.Pattern[str]:
            source = _TEST.sub(lambda found: characters(found[1]), rule.source)
            return re.compile(source if rule.gives == "filler" else f"(?={source})")

        return [(rule, pattern(rule)) for rule in self.rules]


def spell(numbers: Iterable[int]) -> str:
    """From places in the alphabet."""
    return "".join([chr(_FIRST_CHARACTER + number) for number in numbers])


def _check(row: Row, source: str, groups: set[str]) -> None:
    try:
        missing = groups - re.compile(_TEST.sub("x", source)).groupindex.keys()
    except re.error as error:
        raise row.error(f"the pattern is not well formed: {error.msg}", "mend it") from None
    if missing:
        raise row.error(f"the pattern marks no {min(missing)}", f"add ({min(missing)}: ...)")
