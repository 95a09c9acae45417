"""The terms that travel with relation examples."""

from collections.abc import Mapping
from typing import Any

from wikiner_build.selection.notice import changes, source_table, terms


def notice(manifest: Mapping[str, Any]) -> str:
    return f"""# Examples of relations made with wikiner-build

{terms(manifest["licence"])}

{changes(manifest)}
A program labelled them from the {manifest["source"]}. Many a sentence does not state its relation.

## Sources

{source_table(manifest)}"""
