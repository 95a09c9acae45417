"""What a tagger has learnt from, for its manifest and its notice."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from wikiner_build.corpus.origin import OWN_TEXT
from wikiner_build.corpus.reader import Corpus
from wikiner_build.selection.notice import code, licence_id, source_table

_OF_CORPUS = ("documents", "wiki", "dumps", "knowledge_bases", "own_tables")
_TEXTS = {
    OWN_TEXT: "The text is your own, and keeps its own terms. Only its labels were made with a "
    "build of these files.",
    "cc-by-sa-4.0": "The text is by the contributors of Wikipedia, under "
    "[CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/).",
    "mit": "The text is the demo wiki of wikiner-build, under that project's MIT licence.",
    "unknown": "The text is from a wiki whose dump does not state its licence.",
}


def source_record(path: Path) -> dict[str, Any]:
    """It names no folder, since models get published."""
    if not path.is_dir():
        return {"kind": "file", "name": path.name}
    manifest = Corpus(path, defer_check=True).manifest
    licence = licence_id(manifest)
    record = {"kind": "documents" if licence == OWN_TEXT else "wiki", "licence": licence}
    return record | {key: manifest[key] for key in _OF_CORPUS if key in manifest}


def model_notice(sources: Iterable[Mapping[str, Any]]) -> str:
    return f"""# A tagger trained with wikiner-build

It has learnt from the data below. A model can hold words of that text, so share it with care.
{"".join(map(_section, sources))}"""


def _section(source: Mapping[str, Any]) -> str:
    if source["kind"] == "file":
        return f"\n## The file {code(source['name'])}\n\nIt keeps its own terms.\n"
    heading = "Your documents" if "documents" in source else f"A build of {code(source['wiki'])}"
    return f"\n## {heading}\n\n{_TEXTS[source['licence']]}\n\n{source_table(source)}"
