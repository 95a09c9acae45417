"""One name for a relation that knowledge bases and infoboxes each spell in their own way."""

from wikiner_build.kb.store import INVERSE
from wikiner_build.tables import Mappings

NO_RELATION = "NA"  # as OpenNRE wants it
IGNORED = "-"
INFOBOX = "infobox:"


class RelationNames:
    def __init__(self, mappings: Mappings, language: str | None = None) -> None:
        """With a `language`, the fields of its infoboxes are known too."""
        rows = mappings.rows("relations/names.tsv", ["name", "spellings"])
        self.meanings = {row["name"]: row["meaning"] for row in rows}
        self.spellings = {row["name"]: row["spellings"].replace(",", " ").split() for row in rows}
        for row in rows:
            if row["name"] in ("", NO_RELATION):
                raise row.error(f"{row['name']!r} cannot name a relation", "give it another name")
            if row["symmetric"].lower() not in ("yes", "no", ""):
                raise row.error(f"`symmetric` is {row['symmetric']!r}", "write yes or no")
        self.symmetric = {row["name"] for row in rows if row["symmetric"].lower() == "yes"}
        self._names = {
            spelling.removeprefix(INVERSE): (name, spelling.startswith(INVERSE))
            for name, spellings in self.spellings.items()
            for spelling in spellings
        }
        table = f"languages/{language}/relations/fields.tsv"
        for row in mappings.rows(table, ["name", "fields"]) if language else ():
            for field in row["fields"].replace(",", " ").split():
                spelling = INFOBOX + field.removeprefix(INVERSE).lower()
                self._names[spelling] = row["name"], field.startswith(INVERSE)

    def of(self, spelling: str) -> tuple[str, bool]:
        """The name, and whether head and tail change places. An unlisted spelling is its name."""
        return self._names.get(spelling, (spelling, False))
