"""The packages that find words where spaces do not show them."""

from importlib.util import find_spec

from wikiner_build.tables import Mappings, Row


def segmenter_of(language: str) -> Row | None:
    """None if the language needs none."""
    rows = Mappings().rows("wikitext/tokenizers.tsv", ["language", "modules", "install"])
    return next((row for row in rows if row["language"] == language), None)


def is_installed(segmenter: Row) -> bool:
    modules = segmenter["modules"].split()
    return bool(modules) and all(map(find_spec, modules))


def segmenter_advice(language: str) -> str:
    """Empty unless a package would cut the language better."""
    segmenter = segmenter_of(language)
    if not segmenter or not segmenter["install"] or is_installed(segmenter):
        return ""
    return f"tokens are cut by spaces and characters; to get words, run: {segmenter['install']}"
