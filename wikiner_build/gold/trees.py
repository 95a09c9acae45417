"""Parse trees, bracketed or of dependencies, as the spans of their nodes."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wikiner_build.base.errors import InputError
from wikiner_build.gold.conll import read_lines
from wikiner_build.gold.conllu import Parsed, is_conllu, read_conllu
from wikiner_build.gold.examples import Bounds, Syntax

_PIECE = re.compile(r"[()]|[^\s()]+")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE = re.compile("|".join(_ESCAPES))
# How loosely a dependent is bound to its head. The tightest is joined to it first.
_LOOSENESS = {"flat": 0, "fixed": 0, "compound": 1, "amod": 1, "nummod": 1, "nmod": 2, "punct": 4}
_LOOSE = 3
_PYRAMID = (2, 3)  # widths


class _Part(NamedTuple):
    start: int
    end: int
    label: str = ""


def read_trees(path: Path) -> Iterator[tuple[list[str], Syntax]]:
    """The words and the tree of each sentence."""
    if not is_conllu(path):
        return _bracketed(path)
    return (
        ([cells[1] for cells in s.words], of_conllu(path, s))
        for s in read_conllu(path, extended=True)
    )


def of_conllu(path: Path, sentence: Parsed) -> Syntax:
    try:
        numbers = {cells[0]: at for at, cells in enumerate(sentence.words)}
        heads = [at if c[6] == "0" else numbers[c[6]] for at, c in enumerate(sentence.words)]
        return of_dependencies(heads, [cells[7] for cells in sentence.words])
    except (KeyError, ValueError):
        fix = "give each word the number of its head in the seventh column, and the root 0"
        problem = f"bad sentence in {path}, line {sentence.line}"
        raise InputError(problem, "its heads make no tree", fix) from None


def of_dependencies(heads: Sequence[int], relations: Sequence[str]) -> Syntax:
    """A root is its own head. A word with all that hangs from it is a phrase."""
    children: list[list[int]] = [[] for _ in heads]
    order: list[int] = []
    for word, head in enumerate(heads):
        (order if head == word else children[head]).append(word)
    for word in order:
        order += children[word]
    if len(order) < len(heads):
        raise ValueError("the heads run in a circle")
    whole: dict[int, _Part] = {}
    halves: list[Bounds] = []
    for word in reversed(order):
        own = _Part(word, word + 1)
        parts = sorted([own, *(whole[child] for child in children[word])])
        halves += _binarised(parts, parts.index(own))
        relation = relations[word].lower().partition(":")[0]
        whole[word] = _Part(parts[0].start, max(part.end for part in parts), relation)
    return Syntax(list(heads), sorted(part[:2] for part in whole.values()), halves)


def _binarised(parts: Sequence[_Part], head: int) -> Iterator[Bounds]:
    """The spans that arise as the head takes in one neighbour after another."""
    looseness = [_LOOSENESS.get(part.label, _LOOSE) for part in parts]
    left = right = head
    while right - left + 2 < len(parts):
        if left and (right + 1 == len(parts) or looseness[left - 1] <= looseness[right + 1]):
            left -= 1
        else:
            right += 1
        yield parts[left].start, parts[right].end


def _head(label: str, parts: Sequence[_Part]) -> int:
    """A noun phrase's last noun, a clause's first verb, or else the first part of the same kind."""
    kind = label[:1].replace("S", "V")
    alike = [at for at, part in enumerate(parts) if part.label[:1] == kind] or [0]
    return alike[-1] if kind == "N" else alike[0]


def _bracketed(path: Path) -> Iterator[tuple[list[str], Syntax]]:
    def error(cause: str) -> InputError:
        fix = "give trees like (S (NP (NNP Ada)) (VP (VBD left))), or a file named *.conllu"
        return InputError(f"bad tree in {path}, line {number}", cause, fix)

    words: list[str] = []
    phrases: list[Bounds] = []
    halves: list[Bounds] = []
    unclosed: list[tuple[list[str], list[_Part]]] = []  # each one's label and word, and its parts
    for number, line in enumerate(read_lines(path, compose=True).to_pylist(), 1):  # noqa: B007
        for piece in _PIECE.findall(line) if unclosed or line.startswith(("(", ")")) else ():
            if piece == "(":
                unclosed.append(([], []))
            elif not unclosed:
                raise error(f"{piece[:40]!r} stands outside any tree")
            elif piece != ")":
                unclosed[-1][0].append(piece)
            else:
                texts, parts = unclosed.pop()
                label = texts[0].upper() if texts else ""
                if len(texts) > 2 - bool(parts):
                    raise error(f"{texts[-1][:40]!r} has no brackets of its own")
                if len(texts) == 2 and label != "-NONE-":  # a trace is no word
                    parts = [_Part(len(words), len(words) + 1)]
                    words.append(_ESCAPE.sub(lambda found: _ESCAPES[found[0]], texts[1]))
                if parts:
                    phrases.append((parts[0].start, parts[-1].end))
                    halves += _binarised(parts, _head(label, parts))
                if parts and unclosed:
                    unclosed[-1][1].append(_Part(*phrases[-1], label))
                elif parts:
                    yield words, Syntax((), phrases, halves)
                    words, phrases, halves = [], [], []
    if unclosed:
        raise error("a bracket is still open at the end of the file")


def nodes(size: int, tree: Syntax, binarise: bool, pyramid: bool) -> dict[Bounds, list[Bounds]]:
    """Each node with its children, which come before it. Of two that cross, the first is kept."""
    spans = {(0, size), *((at, at + 1) for at in range(size)), *tree.phrases}
    children: dict[Bounds, list[Bounds]] = {}
    above: list[Bounds] = []
    for span in sorted(spans.union(tree.halves if binarise else ()), key=lambda s: (s[0], -s[1])):
        while above and above[-1][1] <= span[0]:
            above.pop()
        if above and above[-1][1] < span[1]:
            continue
        if above:
            children[above[-1]].append(span)
        children[span] = []
        above.append(span)
    for width in _PYRAMID if pyramid else ():
        for at in range(size - width + 1):
            children.setdefault((at, at + width), [(at, at + width - 1), (at + 1, at + width)])
    return dict(sorted(children.items(), key=lambda node: node[0][1] - node[0][0]))
