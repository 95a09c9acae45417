"""The nouns of a language that say what a thing is."""

from wikiner_build.base.records import Coarse
from wikiner_build.inventories import Inventories, Typing
from wikiner_build.tables import Mappings, Row

MALE, FEMALE = 1, 2
GENDERS = {"male": MALE, "female": FEMALE}


def listed(cell: str) -> list[str]:
    """The entries of a cell, which commas separate, in lower case."""
    return [entry for part in cell.lower().split(",") if (entry := part.strip())]


def typing_of(row: Row, inventories: Inventories, strength: int) -> Typing:
    labels = inventories.of_row(row)
    return Typing(Coarse[row.choice("coarse", list(Coarse.__members__))], labels, labels, strength)


class Nouns:
    """By lower-case singular noun. One with other common senses has strength 1, the rest 2."""

    def __init__(self, language: str, mappings: Mappings, inventories: Inventories) -> None:
        self.typings: dict[str, Typing] = {}
        self.genders: dict[str, int] = {}
        for row in mappings.rows(f"languages/{language}/types/nouns.tsv", ["noun", "coarse"]):
            note = row.choice("note", ["", "weak", *GENDERS])
            nouns = listed(row["noun"])
            typing = typing_of(row, inventories, 1 if note == "weak" else 2)
            self.typings |= dict.fromkeys(nouns, typing)
            if note in GENDERS:
                self.genders |= dict.fromkeys(nouns, GENDERS[note])
