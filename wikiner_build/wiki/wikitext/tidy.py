"""The last steps: spacing, left-over markup, and sentences that a block has cut."""

import re

import numpy as np

from wikiner_build.base.columnar.arrays import Bytes, Ints
from wikiner_build.base.columnar.compiled import compiled
from wikiner_build.base.records import Mark
from wikiner_build.wiki.wikitext.characters import ENTITY
from wikiner_build.wiki.wikitext.limits import MAX_LEFT_OVER, check_limit
from wikiner_build.wiki.wikitext.signs import HEADING, NOTHING

_OPENS = Mark.LINK_OPEN + Mark.BOLD_OPEN + Mark.ITALIC_OPEN
_CLOSES = Mark.LINK_CLOSE + Mark.BOLD_CLOSE + Mark.ITALIC_CLOSE
_STYLES = Mark.BOLD_OPEN + Mark.BOLD_CLOSE + Mark.ITALIC_OPEN + Mark.ITALIC_CLOSE
_MARKS = _OPENS + _CLOSES

# Each pattern is searched for only if the text has the one character that it needs.
_LEFT_OVER = {
    sign: re.compile(pattern)
    for sign, pattern in {
        "[": r"\[(?:\[|https?:)",
        "]": r"\]\]",
        "{": r"\{\{",
        "}": r"\}\}",
        "|": r"\|",
        "<": r"<(?:/?[A-Za-z]|!-)",
        ">": r">(?<=[-/\"]>)",
        "=": r"=(?:=|\")",
        "&": ENTITY,
        "'": r"''",
    }.items()
}
_EMPTIED_BRACKETS = re.compile(rf"\((?=[ ,;]*+{NOTHING})(?:[ ,;{NOTHING}]*+\)|([ ,;{NOTHING}]++))")
_STOP = r"[,.;:!?)](?![\w.])"
_BEFORE_STOP = re.compile(rf"{NOTHING}(?<= {NOTHING})[ {NOTHING}]*+({_STOP})?")
_GLUED = re.compile(rf"{NOTHING}(?<=[a-z]{{2}}[.,]{NOTHING}){NOTHING}*+(?=[A-Z{Mark.LINK_OPEN}])")
_IN_GAP = f"[ {_MARKS}{Mark.HOLE}]"
# Two or more spaces and marks, but for the usual pairs at the edges of a span.
_GAP = re.compile(
    rf"({_IN_GAP}{_IN_GAP}(?:{_IN_GAP}++|(?<! [{_OPENS}])(?<![{_CLOSES}][ {_OPENS}])))"
    rf"(?=({_STOP})?)"
)
_EMPTY_LINK = re.compile(rf"{Mark.LINK_OPEN}([ {_STYLES}{Mark.HOLE}]*+){Mark.LINK_CLOSE}")
_FIRST_WORD = re.compile(
    rf"[{Mark.LINK_OPEN}{Mark.ITALIC_OPEN}]*+([^\W\d_]+(?=[ ,{_CLOSES}])|[,;:)*]|\.(?![\w.]))"
)
_LETTER = re.compile(r"[^\W\d_]")
_AFTER_END = _MARKS + "\"'”’»“)]」』） "


# Two bytes need tidying if the first has bit 1 and the second bit 2. Bit 4 needs no second.
_BYTE_BITS = np.array(
    [
        (c in " " + _OPENS) + 2 * (c in " " + _CLOSES) + 4 * (c in "\n" + Mark.HOLE)
        for c in map(chr, range(256))
    ],
    np.uint8,
)
_DOUBLE_SPACE, _GAPS = 1, 2


def flag_left_overs(text: str) -> str:
    """Puts a hole before any markup that is still there."""
    for sign, pattern in _LEFT_OVER.items():
        if sign in text:
            text, count = pattern.subn(Mark.HOLE + r"\g<0>", text, MAX_LEFT_OVER + 1)
            check_limit(count, MAX_LEFT_OVER, "pieces of broken markup")
    return text


def close_gaps(text: str) -> str:
    """Takes out NOTHING, with the brackets and spaces that it leaves without purpose."""
    if NOTHING not in text:
        return text
    text = _EMPTIED_BRACKETS.sub(lambda match: "(" if match[1] else NOTHING, text)
    pieces = _BEFORE_STOP.split(_GLUED.sub(" ", text))
    for index in range(1, len(pieces), 2):
        if pieces[index]:
            pieces[index - 1] = pieces[index - 1].rstrip(" ")
    return "".join(filter(None, pieces)).replace(NOTHING, "")


def drop_empty_links(text: str, targets: list[str]) -> tuple[str, list[str]]:
    pieces = _EMPTY_LINK.split(text)
    if len(pieces) == 1:
        return text, targets
    kept: list[str] = []
    start = 0
    for piece in pieces[::2]:
        end = start + piece.count(Mark.LINK_OPEN)
        kept += targets[start:end]
        start = end + 1
    return "".join(pieces), kept


def _tidy_gap(match: re.Match[str]) -> str:
    """One space at most, with what closes before it and what opens after it."""
    gap, stop = match.groups()
    closes = opens = ""
    for mark in gap.replace(" ", "").replace(Mark.HOLE, ""):
        if mark in _OPENS:
            opens += mark
        elif (opening := _OPENS[_CLOSES.index(mark)]) in opens:
            opens = opens.replace(opening, "")
        else:
            closes += mark
    hole = Mark.HOLE if Mark.HOLE in gap else ""
    before = match.string[max(match.start() - 1, 0) : match.start()]
    at_edge = before in ("", "(") or match.end() == len(match.string)
    if " " not in gap or at_edge or (stop and (hole or gap[-1] in _CLOSES)):
        return closes + hole + opens
    if Mark.HOLE in gap.partition(" ")[0]:  # it belongs to the sentence that it touches
        return f"{closes}{hole} {hole * (gap.count(Mark.HOLE) > 1)}{opens}"
    return f"{closes} {hole}{opens}"


def tidy_lines(text: str) -> list[str]:
    """The lines, with single spaces, and none just inside a span."""
    lines = text.split("\n")
    codes = np.frombuffer(text.encode() + b"\n\n", np.uint8)
    for index, need in _untidy_lines(codes, _BYTE_BITS).tolist():
        if need & _DOUBLE_SPACE:
            lines[index] = lines[index].replace("  ", " ")
        if need & _GAPS:
            lines[index] = _GAP.sub(_tidy_gap, lines[index])
    return lines


@compiled()
def _untidy_lines(codes: Bytes, byte_bits: Bytes) -> Ints:
    """The number and the need of the few lines that have one. A regular expression is slower."""
    found = np.empty((len(codes), 2), np.int32)
    count = line = need = 0
    for at in range(len(codes) - 1):
        bits = byte_bits[codes[at]]
        if bits & (byte_bits[codes[at + 1]] >> 1 | 4) & 5:
            if codes[at] == 10:
                found[count, 0], found[count, 1] = line, need
                count, line, need = count + int(need > 0), line + 1, 0
            elif codes[at] == 32 and codes[at + 1] == 32 and codes[at + 2] != 32:
                need |= _DOUBLE_SPACE
            else:
                need |= _GAPS
    return found[:count]


def finish(lines: list[str], ends: frozenset[str]) -> tuple[list[str], list[int]]:
    """The paragraphs and their sections. One that starts or ends in mid-sentence gets a hole."""
    paragraphs, sections = [], []
    section = 0
    for line in lines:
        if line == HEADING:
            section += 1
        elif (line := line.strip(" ")) and (Mark.LINK_OPEN in line or _LETTER.search(line)):
            if line[-1] != "." and line.rstrip(_AFTER_END)[-1:] not in ends:
                line += Mark.HOLE
            if not line[0].isupper() and _starts_mid_sentence(line):
                line = Mark.HOLE + line
            paragraphs.append(line)
            sections.append(section)
    return paragraphs, sections


def _starts_mid_sentence(line: str) -> bool:
    first = _FIRST_WORD.match(line)
    if not first or "ა" <= first[1][0] <= "ჿ":  # Georgian is all lowercase
        return False
    return first[1].islower() or not first[1].isalpha()
