"""Finds the calls of templates in wikitext, and reads their arguments."""

import mwparserfromhell
import numpy as np

from wikiner_build.base.columnar.arrays import Ints
from wikiner_build.base.columnar.scanning import scanner
from wikiner_build.wiki.wikitext.limits import MAX_NESTING, MAX_TEMPLATES, Skipped
from wikiner_build.wiki.wikitext.scan import CLOSE_CURLY, OPEN_CURLY, find_pair

Arguments = dict[str, str]


def find_calls(text: bytes) -> Ints:
    """The start and end of the inside of each outermost call. Unmatched braces stay text."""
    calls, unclosed = np.empty((len(text) // 4, 2), np.int64), np.empty(MAX_NESTING, np.int64)
    return calls[: _find_calls(text, calls, unclosed)]


@scanner
def _find_calls(text: bytes, calls: Ints, unclosed: Ints) -> int:
    found = depth = count = 0
    opening, closing = find_pair(text, OPEN_CURLY, 0), find_pair(text, CLOSE_CURLY, 0)
    while min(opening, closing) < len(text):
        if opening < closing:
            if count == MAX_TEMPLATES:
                raise Skipped("too many templates", True)
            if depth == MAX_NESTING:
                raise Skipped("too many levels of nested templates", True)
            unclosed[depth] = opening + 2
            depth, count, opening = depth + 1, count + 1, find_pair(text, OPEN_CURLY, opening + 2)
            continue
        if depth:
            depth -= 1
            while found and calls[found - 1, 0] > unclosed[depth]:
                found -= 1
            calls[found, 0], calls[found, 1] = unclosed[depth], closing
            found += 1
        closing = find_pair(text, CLOSE_CURLY, closing + 2)
    return found


def split_calls(call: str) -> list[str]:
    """Text and the insides of the outermost calls, by turns."""
    if "{{" not in call:
        return [call]
    text = call.encode()
    pieces: list[str] = []
    done = 0
    for start, end in find_calls(text).tolist():
        pieces += text[done : start - 2].decode(), text[start:end].decode()
        done = end + 2
    return [*pieces, text[done:].decode()]


def read_arguments(call: str) -> Arguments:
    """The arguments that are not empty, by name or number. `call` holds no other call."""
    if "[[" not in call:  # then every bar is a separator, and there is nothing to parse
        fields = call.split("|")[1:]
        pairs = [field.split("=", 1) for field in fields]
    else:
        # Tags are hidden from the parser: they do not shield a bar, and they make it backtrack.
        source = "{{t|" + call.partition("|")[2].replace("<", "\0").replace("{", "&#123;") + "}}"
        template = mwparserfromhell.parse(source, skip_style_tags=True).nodes[0]
        pairs = [
            str(argument).replace("\0", "<").split("=", 1 if argument.showkey else 0)
            for argument in getattr(template, "params", ())
        ]
    unnamed = (pair[0] for pair in pairs if len(pair) == 1)
    named = ((pair[0].strip(), pair[1]) for pair in pairs if len(pair) == 2)
    numbered = ((str(number), value) for number, value in enumerate(unnamed, 1))
    return {name: value.strip() for name, value in (*numbered, *named) if value.strip()}
