"""The terms that travel with relation examples."""

from collections.abc import Mapping
from typing import Any

from wikiner_build.exports.notice import source_table

_TERMS = {
    "mit": """\
The text is the demo wiki of wikiner-build. A language model wrote it, and it is under that
project's MIT licence. Its page and revision ids are made up.""",
    "cc-by-sa-4.0": """\
The text is by the contributors of Wikipedia, under
[CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/) (3.0 for dumps from before June
2023). The `url` of each example links to a revision, whose history names its authors. If you share
the examples, keep `url` and this file with them, and use the same licence or a compatible one.""",
    "unknown": """\
The text is from a wiki other than Wikipedia, and a dump does not state its licence. Look that up
before you share the examples.""",
}


def notice(manifest: Mapping[str, Any]) -> str:
    return f"""# Examples of relations made with wikiner-build

{_TERMS[manifest["licence"]]}

The text was changed: markup was removed, and sentences were selected and cut into tokens. A program
labelled them from the {manifest["source"]}. Many a sentence does not state its relation.

## Sources

{source_table(manifest)}"""
