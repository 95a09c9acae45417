"""Puts a sign in the place of each call of a template, and later the text of those in prose."""

import re
from functools import lru_cache, partial

import numpy as np

from wikiner_build.base.columnar.arrays import Bytes, Ints
from wikiner_build.base.columnar.scanning import copy, rewriter
from wikiner_build.base.sentence_marks import sentence_marks
from wikiner_build.wiki.wikitext.calls import find_calls
from wikiner_build.wiki.wikitext.limits import MAX_RENDERING_PER_PAGE, MAX_TEMPLATES
from wikiner_build.wiki.wikitext.scan import (
    APOSTROPHE,
    BAR,
    EQUALS,
    LINE_FEED,
    OPEN_CURLY,
    SPACE,
    LinesWith,
    byte_set,
    put,
    skip,
)
from wikiner_build.wiki.wikitext.signs import ASIDE, ASIDE_BYTE, BOX, CALL, CALL_BYTE, NOTHING
from wikiner_build.wiki.wikitext.templates import SIGNS, Templates

# A call's role is one of the first two, or else the number of the sign that it leaves.
_UNKNOWN, _INLINE, _BOX = 0, 1, 2
_SIGNS = [*dict.fromkeys([BOX, *SIGNS.values()])]
_SIGN_TEXT = "".join(_SIGNS).encode()
_SIGN_STARTS = np.cumsum([0] * (_BOX + 1) + [len(sign) for sign in _SIGNS])
_IN_LEAD, _AFTER_LEAD = 1, 2
_FIRST_DIGIT = 10 ** (len(str(MAX_TEMPLATES)) - 1)
_ZERO = ord("0")
_LONGEST_NAME = 255
_BLANK = byte_set(f" \t{NOTHING}{BOX}")
_CACHED = 1 << 15

_CALL = re.compile(f"{CALL}([0-9]+){CALL}")
# Calls after a final mark, and what follows them: the paragraph's end or, if they touch the mark,
# a word. Others may be the first words of the next sentence.
_FINAL_MARKS = "".join(sorted(sentence_marks()))
_CALLS = f"(?:{CALL}[0-9]++{CALL}|[{NOTHING}{BOX}])++"
_AFTER_SENTENCE = re.compile(
    rf"(?<=[{_FINAL_MARKS}])(?:(?: *+{_CALLS})++(?= *+$)|{_CALLS}(?= ++[\['\"«“„]*+(\w)))", re.M
)
_WITH_CALLS = LinesWith([CALL])


class Roles:
    """The role of each name of a template, as pages write it."""

    def __init__(self, templates: Templates) -> None:
        self.templates = templates
        self.template = lru_cache(_CACHED)(
            lambda name: templates.look_up(name.decode(errors="ignore"))
        )
        self.role = lru_cache(_CACHED)(self._role)

    def _role(self, name: bytes) -> int:
        kind = self.template(name).kind
        return _BOX + _SIGNS.index(SIGNS[kind]) if kind in SIGNS else _INLINE if kind else _UNKNOWN


class PageCalls:
    """The outermost calls of a page. Only those that turn out to be in prose are rendered."""

    def __init__(self, text: bytes, roles: Roles) -> None:
        self._text, self._roles, self._spans = text, roles, find_calls(text)
        self._names = _names(text, self._spans).split(ASIDE)[:-1]
        self._boxes = np.zeros(len(self._names), np.uint8)
        self.signed = _sign(text, self._spans, bytes(map(roles.role, self._names)), self._boxes)
        self._places: list[list[int]] = self._spans.tolist()

    def inside(self, number: int) -> str:
        start, end = self._places[number]
        return self._text[start:end].decode()

    def boxes(self) -> list[tuple[int, str, str, bool]]:
        """The number, name and kind of each block template, and whether it is in the lead."""
        template = self._roles.template
        return [
            (number, *template(self._names[number])[:2], place == _IN_LEAD)
            for number, place in enumerate(self._boxes.tobytes())
            if place
        ]

    def render(self, text: bytes) -> bytes:
        if CALL_BYTE not in text:
            return text
        templates = self._roles.templates
        templates.allowance = MAX_RENDERING_PER_PAGE
        if not templates.names_footnotes:
            text = _WITH_CALLS.changed(text, partial(_AFTER_SENTENCE.sub, self._without_footnotes))
        pieces = text.split(CALL.encode())
        pieces[1::2] = [templates.render(self.inside(int(n))).encode() for n in pieces[1::2]]
        return b"".join(pieces)

    def _without_footnotes(self, found: re.Match[str]) -> str:
        """Unknown templates between sentences are citations or maintenance tags."""

        def if_known(call: re.Match[str]) -> str:
            return NOTHING if self._roles.role(self._names[int(call[1])]) == _UNKNOWN else call[0]

        return found[0] if (found[1] or "").islower() else _CALL.sub(if_known, found[0])


@rewriter()
def _names(text: bytes, out: Bytes, calls: Ints) -> int:
    size = 0
    for number in range(len(calls)):
        start = end = calls[number, 0]
        limit = min(calls[number, 1], start + _LONGEST_NAME)
        while end < limit and text[end] != BAR:
            end += 1
        size = put(ASIDE_BYTE, out, copy(text, start, end, out, size))
    return size


@rewriter(2)
def _sign(text: bytes, out: Bytes, calls: Ints, roles: bytes, boxes: Bytes) -> int:
    """Also notes in `boxes` which calls are block templates, and where."""
    size = done = role = 0
    in_lead = True
    for number in range(len(calls)):
        start, end = calls[number, 0] - 2, calls[number, 1] + 2
        in_lead = in_lead and not _has_heading(text, done, start)
        after_box, role = role == _BOX, roles[number] + 0
        if role == _UNKNOWN and _stands_alone(text, done, start, end, after_box):
            role = _BOX
        size, done = copy(text, done, start, out, size), end
        if role == _BOX:
            boxes[number] = _IN_LEAD if in_lead else _AFTER_LEAD
        if role >= _BOX:
            size = copy(_SIGN_TEXT, _SIGN_STARTS[role], _SIGN_STARTS[role + 1], out, size)
        else:
            size, unit = put(CALL_BYTE, out, size), _FIRST_DIGIT
            while unit:
                size, unit = put(_ZERO + number // unit % 10, out, size), unit // 10
            size = put(CALL_BYTE, out, size)
    return copy(text, done, len(text), out, size)


def _has_heading(text: bytes, start: int, end: int) -> bool:
    for at in range(start, end):
        if text[at] == LINE_FEED and text[at + 1] == EQUALS and text[at + 2] == EQUALS:
            return True
    return False


def _stands_alone(text: bytes, last_end: int, start: int, end: int, after_box: bool) -> bool:
    """Whether a call is no part of a line of text. The call before it ends at `last_end`."""
    before = start
    while before > last_end and _BLANK[text[before - 1]]:
        before -= 1
    starts_line = text[before - 1] == LINE_FEED if before > last_end else after_box
    for at in range(start, end):
        if text[at] == LINE_FEED and (starts_line or text[at + 1 + (text[at + 1] == SPACE)] == BAR):
            return True
    at = skip(text, end, _BLANK)
    if not starts_line or text[at] == LINE_FEED:
        return starts_line
    if text[at] == text[at + 1] == APOSTROPHE:
        return text[at + 2] == APOSTROPHE
    return text[at] == text[at + 1] == OPEN_CURLY
