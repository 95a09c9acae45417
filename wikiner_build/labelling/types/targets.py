"""What a title alone says of a page, in a language whose names start with their noun."""

import re
from dataclasses import replace

from wikiner_build.base.records import Coarse
from wikiner_build.inventories import Inventories, Typing
from wikiner_build.labelling.types.nouns import typing_of
from wikiner_build.labelling.types.table import read_subtypes
from wikiner_build.labelling.types.votes import Voter
from wikiner_build.tables import Mappings

_AFTER_GIVEN_NAME = re.compile(r"(?: (?:\w{1,3} |\w['’]){0,2}[^\W\d_][^\s\d,]*){1,3}")


class Targets:
    def __init__(
        self, language: str, mappings: Mappings, inventories: Inventories, voter: Voter
    ) -> None:
        self._voter = voter
        subtypes = read_subtypes(mappings, inventories).values()
        self.person = replace(next(t for t in subtypes if t.coarse == Coarse.PER), strength=2)
        self._titles: dict[str, Typing] = {}
        self._first_words: dict[str, Typing] = {}
        for row in mappings.rows(f"languages/{language}/types/names.tsv", ["names", "coarse"]):
            whole = row.choice("where", ["title", "first word"]) == "title"
            names = filter(None, map(str.strip, row["names"].split(",")))
            known = self._titles if whole else self._first_words
            known |= dict.fromkeys(names, typing_of(row, inventories, 2))

    def of_name(self, name: str) -> Typing:
        """`name` is a title without its qualifier."""
        if typing := self._titles.get(name):
            return typing
        if vote := self._voter.patterns["title"](name):
            return vote.typing
        first, space, rest = name.partition(" ")
        if not rest:
            return Typing()
        typing = self._first_words.get(first.partition("-")[0])
        last = rest.replace("'", " ").replace("’", " ").rpartition(" ")[2]
        if typing and last[:1].isupper() and _AFTER_GIVEN_NAME.fullmatch(space + rest):
            return typing
        heads = self._voter.phrases.heads(name)
        if not heads or heads[0].plural or heads[0].typing.strength < 2:
            return Typing()
        if heads[0].typing.coarse == Coarse.PER:  # "Roi de France" is a kind of person
            return Typing(Coarse.CONCEPT, strength=1)
        return replace(heads[0].typing, strength=1)
