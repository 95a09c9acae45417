"""What the title of an English page says of its subject, when nothing else is known of it."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.records import Coarse
from wikiner_build.inventories import Inventories
from wikiner_build.labelling.types import PageTyper
from wikiner_build.labelling.words.casing import Casing
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.tables import Mappings

_QUALIFIED = re.compile(r"(.*) \(([^()]+)\)")


class EnglishTitles:
    def __init__(self, mappings: Mappings) -> None:
        self._typer = PageTyper("en", mappings, Inventories(mappings))
        self._casing = Casing.load(mappings.files("languages/en/types/casing.npz")[-1])

    def classes(self, titles: pa.Array) -> Ints:
        first_words = pc.utf8_lower(pc.replace_substring_regex(titles, " .*", ""))
        flags = self._casing.flags(string_keys(first_words)).tolist()
        return np.array(list(map(self._class_of, titles.to_pylist(), flags)), np.int8)

    def _class_of(self, title: str, flags: int) -> Coarse:
        """`flags` tell how English text writes the title's first word."""
        qualified = _QUALIFIED.fullmatch(title)
        name, qualifier = qualified.groups() if qualified else (title, "")
        if not name or qualifier == "disambiguation":
            return Coarse.UNKNOWN
        if qualifier and (coarse := self._typer.of_qualifier(qualifier).coarse):
            return coarse
        if coarse := self._typer.of_title_pattern(name).coarse:
            return coarse
        # English titles have capitals only where running text would, after their first letter.
        head = self._typer.of_head_noun(name).coarse
        if name[1:].islower():
            if flags & Is.COMMON and head != Coarse.LOC:  # "Reading railway station" is a name
                return Coarse.CONCEPT
            if flags & Is.SOMETIMES_LOWERCASE:
                return Coarse.UNKNOWN
        if (
            head == Coarse.CONCEPT and not name.partition(" ")[2].islower()
        ):  # as in "Human Rights Watch"
            return Coarse.UNKNOWN
        return head
