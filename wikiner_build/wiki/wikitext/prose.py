"""What is read from a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any


class Lines(Sequence[str]):
    """Strings held as UTF-8, each with a line feed after it. A build never decodes them."""

    def __init__(self, utf8: bytes) -> None:
        self.utf8 = utf8

    @cached_property
    def _strings(self) -> list[str]:
        return self.utf8.decode().split("\n")[:-1]

    def __getitem__(self, index: Any) -> Any:
        return self._strings[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._strings)

    def __len__(self) -> int:
        return len(self._strings)

    def __eq__(self, other: object) -> bool:
        return self._strings == other

    def __repr__(self) -> str:
        return repr(self._strings)


def utf8_lines(strings: Sequence[str]) -> bytes:
    return strings.utf8 if isinstance(strings, Lines) else "\n".join([*strings, ""]).encode()


@dataclass
class Prose:
    """What a page says. Paragraphs hold `Mark` characters."""

    paragraphs: Sequence[str] = ()
    sections: list[int] = field(default_factory=list)  # of each paragraph; the lead is 0
    targets: Sequence[str] = ()  # of each link in the paragraphs
    out_links: Sequence[str] = ()  # of the links outside references
    categories: list[str] = field(default_factory=list)
    short_description: str = ""
    infobox: str = ""  # the name of the first in the lead, in lower case
    infobox_text: str = ""
    templates: list[str] = field(default_factory=list)  # the names of the other block templates
