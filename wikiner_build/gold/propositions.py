"""Reads Universal Propositions: CoNLL-U, a column of predicates, and a column of roles for each.

A role is held as a `Span` of its predicate's place, its argument's head and its label.
"""

from pathlib import Path

from wikiner_build.base.errors import InputError
from wikiner_build.gold.conllu import COLUMNS, read_conllu
from wikiner_build.gold.examples import Spanned, Syntax
from wikiner_build.gold.spans import SpanFile
from wikiner_build.gold.trees import of_conllu

_NO_ROLE = ("_", "", "V", "C-V")  # the last two are words of the predicate
_LAYOUT = (
    "give Universal Propositions for English: after the ten columns of CoNLL-U, one with the "
    "predicates' frames, and one with the roles of each predicate"
)


def read_propositions(path: Path) -> SpanFile:
    """Without the sentences that have only the ten columns: nobody has looked for their roles."""
    file, first = SpanFile([], [], line_per_token=True), len(COLUMNS)
    if path.is_dir():
        raise InputError(f"cannot read roles from {path}", "it is a folder", _LAYOUT)
    for sentence in read_conllu(path, extended=True):
        words = sentence.words
        if all(len(cells) == first for cells in words):
            continue
        predicates = [at for at, c in enumerate(words) if c[first : first + 1] not in ([], ["_"])]
        width = first + 1 + len(predicates)
        if any(len(cells) < width or set(cells[width:]) - {"_"} for cells in words):
            cause = f"its {len(predicates)} predicates need {width} columns in each of its lines"
            raise InputError(f"bad sentence in {path}, line {sentence.line}", cause, _LAYOUT)
        roles = [
            (predicate, at, cells[column].upper())
            for column, predicate in enumerate(predicates, first + 1)
            for at, cells in enumerate(words)
            if cells[column].upper() not in _NO_ROLE
        ]
        heads = of_conllu(path, sentence).heads if words[0][6] != "_" else ()
        syntax = Syntax(
            heads, tags=[f"{cells[3]} {cells[7]}" for cells in words], predicates=predicates
        )
        file.sentences.append(Spanned([cells[1] for cells in words], roles, syntax=syntax))
        file.lines.append(sentence.line)
    if not any(sentence.spans for sentence in file.sentences):
        raise InputError(f"cannot read roles from {path}", "it has none", _LAYOUT)
    return file
