"""Reads CoNLL-U: the words of each sentence, and the nested mentions of `Entity=`."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from wikiner_build.base.errors import InputError
from wikiner_build.gold.conll import read_lines

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_DECLARATION = re.compile(r"#\s*global\.Entity\s*=\s*(\S+)")
_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*)")
_BRACKET = re.compile(r"(\(?)([^()]+)(\)?)")


class Parsed(NamedTuple):
    line: int  # of its first word, from 1
    words: list[list[str]]  # their cells; without multiword tokens and empty nodes
    mentions: list[tuple[int, int, str]]


def is_conllu(path: Path) -> bool:
    return ".conllu" in map(str.lower, path.suffixes)


def read_conllu(path: Path, extended: bool = False) -> Iterator[Parsed]:
    """An `extended` file may have more than the ten columns."""
    fields = ["eid", "etype"]  # of an opening bracket, unless the file declares others
    lines = enumerate(read_lines(path, compose=True).to_pylist(), 1)
    for _, block in groupby(lines, lambda numbered: bool(numbered[1])):
        rows = []
        for number, line in block:
            if declared := _DECLARATION.match(line):
                fields = declared[1].split("-")
            elif line and not line.startswith("#"):
                rows.append((number, line.split("\t") if "\t" in line else line.split()))
        if rows and (sentence := _sentence(path, rows, fields, extended)).words:
            yield sentence


def _sentence(
    path: Path, rows: list[tuple[int, list[str]]], fields: list[str], extended: bool
) -> Parsed:
    def error(line: int, cause: str, fix: str) -> InputError:
        return InputError(f"bad line in {path}, line {line}", cause, fix)

    example = "write a mention as Entity=(e1-person on its first word, and Entity=e1) on its last"
    sentence = Parsed(rows[0][0], [], [])
    unclosed: list[tuple[str, int, str, int]] = []  # id, start, label and line
    for line, cells in rows:
        fits = len(cells) == len(COLUMNS) or (extended and len(cells) > len(COLUMNS))
        if not fits or not re.fullmatch(r"\d+([-.]\d+)?", cells[0]):
            cause = f"it is no word's number and nine more columns, but has {len(cells)} in all"
            raise error(line, cause, "give CoNLL-U, with tabs between the columns")
        start = len(sentence.words)
        if cells[0].isdigit():
            sentence.words.append(cells)
        for opens, text, closes in _BRACKET.findall("".join(_ENTITY.findall(cells[9]))):
            if opens:
                parts = dict(zip(fields, text.split("-"), strict=False))
                if not (label := parts.get("etype") or parts.get("entity")):
                    raise error(line, f"the mention {text!r} has no type", example)
                text = parts.get("eid") or parts.get("GRP") or text
                unclosed.append((text, start, label, line))
            if closes or not opens:
                places = [place for place, mention in enumerate(unclosed) if mention[0] == text]
                if not places:
                    raise error(line, f"the mention {text!r} was not opened", example)
                _, first, label, _ = unclosed.pop(places[-1])
                if first < len(sentence.words):  # else it is only an empty node
                    sentence.mentions.append((first, len(sentence.words), label))
    if unclosed:
        name, _, _, line = unclosed[0]
        raise error(line, f"the mention {name!r} is not closed in its sentence", example)
    return sentence
