"""Pronunciations go, with the labels, separators and brackets that only they needed."""

import re

from wikiner_build.base.records import Mark
from wikiner_build.wiki.wikitext.scan import LinesWith
from wikiner_build.wiki.wikitext.signs import NOTHING, SOUND

_WITH_SOUNDS = LinesWith([SOUND])
_BRACKETS = re.compile(
    rf"\(([^()\n{SOUND}]*+(?:\([^()\n]*+\)[^()\n{SOUND}]*+)*+{SOUND}"
    r"[^()\n]*+(?:\([^()\n]*+\)[^()\n]*+)*+)\)"
)
_PART = re.compile(r"([;,]?)((?:\[\[[^\[\]]*+\]\]|&#?\w{1,8};|[^;,])+)")
_LABEL = re.compile(rf"^[^:{SOUND}]{{1,60}}:\W*?(?={SOUND})")
_WORD = re.compile(r"&\w+;|(\w+)")
_AFTER_NAME = re.compile(
    rf"'''[ ,{NOTHING}]{{0,9}}{SOUND}[ ,{NOTHING}{SOUND}]*?(?=,? ?[^ ,{NOTHING}{SOUND}])"
)


def drop_sounds(text: bytes, labels: set[str]) -> bytes:
    """A pronunciation that the sentence needs, as in "is said as ...", leaves a hole."""

    def in_brackets(brackets: re.Match[str]) -> str:
        kept = ""
        separator = ""
        for before, part in _PART.findall(brackets[1]):
            separator = max(separator, before)  # a semicolon outranks a comma
            if SOUND in part:
                words = _WORD.findall(_LABEL.sub("", part).lower())
                if labels.issuperset(filter(None, words)):
                    continue
                part = part.replace(SOUND, Mark.HOLE if labels.intersection(words) else NOTHING)
            if part.strip(f" {NOTHING}"):
                kept += separator + part if kept else part
                separator = ""
        return f"({kept.strip()})" if kept else NOTHING

    def in_line(line: str) -> str:
        line = _AFTER_NAME.sub(f"'''{NOTHING}", _BRACKETS.sub(in_brackets, line))
        return line.replace(SOUND, Mark.HOLE)

    if ord(SOUND) not in text:
        return text
    return _WITH_SOUNDS.changed(text, lambda lines: "\n".join(map(in_line, lines.split("\n"))))
