"""The packages that find words where spaces do not show them."""

from importlib.util import find_spec

from wikiner_build.tables import Mappings, Row


def segmenter_of(language: str) -> Row | None:
    """None if the language needs none."""
    rows = Mappings().rows("wikitext/tokenizers.tsv", ["language", "modules", "install"])
    return next((row for row in rows if row["language"] == language), None)


def installed_segmenter(language: str) -> list[str]:
    """Its modules; none if one is missing."""
    modules = segmenter["modules"].split() if (segmenter := segmenter_of(language)) else []
    return modules if all(map(find_spec, modules)) else []


def segmenter_advice(language: str) -> str:
    """Empty unless a package would cut the language better."""
    segmenter = segmenter_of(language)
    if not segmenter or not segmenter["install"] or installed_segmenter(language):
        return ""
    return f"tokens are cut by spaces and characters; to get words, run: {segmenter['install']}"
