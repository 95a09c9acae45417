"""Whose text a corpus holds, a wiki's or the user's, and how to link to it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wikiner_build.base.files import checksum

OWN_TEXT = "other"  # the licence of a user's documents, as the Hugging Face Hub would name it
_DEMO = Path(__file__).parents[1] / "demo"


def is_documents(manifest: Mapping[str, Any]) -> bool:
    """Whether `annotate` made it. Its dumps and knowledge bases then gave only the labels."""
    return "documents" in manifest


def demo_checksums() -> set[str]:
    """The demo imitates Wikipedia's and DBpedia's files, so only its content tells it apart."""
    return {checksum(path) for path in _DEMO.rglob("*") if path.is_file()}


def is_demo(manifest: Mapping[str, Any]) -> bool:
    return {dump["sha256"] for dump in manifest["dumps"]} <= demo_checksums()


def site_of(manifest: Mapping[str, Any]) -> str | None:
    """None for the demo, whose made-up ids would lead to other pages of Wikipedia."""
    site: str = manifest["base_url"]
    return site if site.startswith(("https://", "http://")) and not is_demo(manifest) else None


def revision_prefix(site: str) -> str:
    """What stands before a revision's id in its address."""
    script = "/w/index.php" if re.search(r"\.wik\w+\.org$", site) else "/index.php"
    return f"{site}{script}?oldid="
