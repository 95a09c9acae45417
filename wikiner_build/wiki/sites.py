"""What is known of each Wikipedia before its dump is read."""

from functools import cache
from typing import NamedTuple

from wikiner_build.tables import Row, read_rows, shipped

TABLE = shipped("mappings") / "wikitext" / "sites.tsv"
EVERY_WIKI, SEPARATOR = "*", "|"


class SiteFacts(NamedTuple):
    namespaces: list[str]  # such as "6:image"
    redirect_words: list[str]
    number_words: list[str]  # for formatnum
    sort_words: list[str]  # for defaultsort
    disambiguation_templates: list[str]
    first_letter: list[str]  # "dotted i" or "case-sensitive", if titles have such a rule
    variants: list[str]  # "yes" if it converts between scripts
    switches: list[str]
    language_prefixes: list[str]
    project_prefixes: list[str]


COLUMNS = SiteFacts._fields


def namespace_key(name: str) -> str:
    """The form in which `Site.namespaces` holds a name."""
    return " ".join(name.replace("_", " ").split()).casefold()


@cache
def _rows() -> dict[str, Row]:
    return {row["wiki"]: row for row in read_rows(TABLE, ["wiki"])}


def site_facts(wiki: str, language: str) -> SiteFacts:
    """A wiki that is no Wikipedia gets the facts of the one in its language."""
    own = f"{language.replace('-', '_')}wiki"
    rows = [_rows()[name] for name in dict.fromkeys([EVERY_WIKI, own, wiki]) if name in _rows()]
    cells = (SEPARATOR.join(row[column] for row in rows) for column in COLUMNS)
    return SiteFacts(*(list(filter(None, cell.split(SEPARATOR))) for cell in cells))
