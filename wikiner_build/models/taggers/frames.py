"""Who did what to whom: the roles of a sentence, by predicate."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from wikiner_build.gold.examples import Span
from wikiner_build.gold.jsonl import token_bounds


class Argument(NamedTuple):
    role: str
    text: str  # its head word; in a build, the mention that holds it
    head: int  # a token
    entity: str | None


class Frame(NamedTuple):
    predicate: str
    token: int
    arguments: list[Argument]


def frames_of(
    text: str, tokens: list[str], roles: Sequence[Span], mentions: Sequence[Mapping[str, Any]]
) -> list[Frame]:
    bounds = token_bounds(text, tokens) if mentions else []

    def argument(predicate: int, head: int, role: str) -> Argument:
        for mention in mentions:
            inside = range(mention["start"], mention["end"])
            if head in inside and predicate not in inside:
                words = text[bounds[inside[0]][0] : bounds[inside[-1]][1]]
                return Argument(role, words, head, mention["entity"])
        return Argument(role, tokens[head], head, None)

    return [
        Frame(tokens[at], at, [argument(*role) for role in own])
        for at, own in groupby(sorted(roles), lambda role: role[0])
    ]
