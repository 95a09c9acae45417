"""Finds the calls of templates in wikitext, and reads their arguments."""

import mwparserfromhell

from wikiner_build.wiki.wikitext.limits import MAX_NESTING, MAX_TEMPLATES, check_limit

Arguments = dict[str, str]


def split_calls(text: str) -> list[str]:
    """Text and the insides of the outermost calls, by turns. Unmatched braces stay text."""
    find = text.find
    unclosed: list[int] = []
    edges: list[int] = []  # the start and end of each call so far that no other one encloses
    count = 0
    start = find("{{")
    while start >= 0:
        unclosed.append(start)
        count += 1
        if count > MAX_TEMPLATES or len(unclosed) > MAX_NESTING:
            check_limit(count, MAX_TEMPLATES, "templates")
            check_limit(len(unclosed), MAX_NESTING, "levels of nested templates")
        end = start
        start = find("{{", start + 2)
        while unclosed and (end := find("}}", end + 2, start if start > 0 else None)) >= 0:
            opening = unclosed.pop()
            while edges and edges[-1] > opening:
                edges.pop()
            edges += (opening, end)
    if not edges:
        return [text]
    ends = [*edges[1:], len(text)]
    return [text[: edges[0]], *[text[a + 2 : b] for a, b in zip(edges, ends, strict=True)]]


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
