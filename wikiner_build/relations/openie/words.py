"""A language's function words and inflections. A language without tables has none."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, among, matching
from wikiner_build.base.errors import InputError
from wikiner_build.corpus.reader import Corpus
from wikiner_build.tables import Mappings, Row


class FunctionWords:
    def __init__(self, language: str, mappings: Mappings) -> None:
        self.language, self.mappings = language, mappings
        self.roles: dict[str, list[str]] = defaultdict(list)
        for row in self.rows("open_words.tsv", ["role", "words"], 2):
            self.roles[row["role"].lower()] += row["words"].lower().split()

    def rows(self, table: str, columns: list[str], key_columns: int = 1) -> list[Row]:
        name = f"languages/{self.language}/relations/{table}"
        return self.mappings.rows(name, columns, key_columns)

    def of(self, *roles: str) -> list[str]:
        return [word for role in roles for word in self.roles.get(role, ())]

    def are_verbs(self, words: pa.Array) -> Bools:
        """Which lowercase words look like a verb's past form or participle."""
        found = among(words, self._bases)
        for row in self._inflections["verb ending"]:
            found |= matching(words, row["forms"])
        return found

    def stems(self, words: pa.Array) -> pa.Array:
        """The same string for all forms of a word. It need not be a word itself."""
        forms, bases = (
            pa.array(list(strings), pa.string()) for strings in (self._bases, self._bases.values())
        )
        words = pc.coalesce(bases.take(pc.index_in(words, forms)), words)
        for row in self._inflections["ending"]:
            words = pc.replace_substring_regex(words, row["forms"], row["base"])
        return words

    @cached_property
    def _inflections(self) -> dict[str, list[Row]]:
        by_kind: dict[str, list[Row]] = {"verb": [], "ending": [], "verb ending": []}
        for row in self.rows("open_inflections.tsv", ["kind", "forms", "base"], 2):
            by_kind[kind := row.choice("kind", list(by_kind))].append(row)
            if kind != "verb":
                try:
                    pc.replace_substring_regex(pa.array([""]), row["forms"], row["base"])
                except pa.ArrowInvalid as error:
                    raise row.error(str(error), "write a regular expression of RE2") from None
        return by_kind

    @cached_property
    def _bases(self) -> dict[str, str]:
        verbs = self._inflections["verb"]
        return {form: row["base"] for row in verbs for form in row["forms"].split()}


def language_words(corpus: Corpus, mappings: str | Path | None) -> FunctionWords:
    """`mappings` is a folder of the user's own tables."""
    if mappings is not None and not Path(mappings).is_dir():
        raise InputError(f"cannot read tables from {mappings}", "it is no folder", "check the path")
    return FunctionWords(
        corpus.manifest["language"], Mappings(Path(mappings) if mappings else None)
    )
