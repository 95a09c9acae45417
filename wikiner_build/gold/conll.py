"""Reads CoNLL files as they are found: any tagging scheme, separator and order of columns."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    among,
    appended,
    matching,
    run_starts,
    to_numpy,
)
from wikiner_build.base.compression import read_chunks
from wikiner_build.base.errors import InputError
from wikiner_build.gold.examples import spellings
from wikiner_build.gold.spreadsheets import plain_lines

_PREFIXED = r"^[BIESLUMbieslum][-_]\S+$"  # BILOU and BMES are BIOES under other letters
TAG = rf"^[Oo]$|{_PREFIXED}"
_SUFFIXED = r"[-_][BIbi]$"  # PER-B and PER-I would pass for two bare labels
_CHUNK = r"^[BIES]-(NP|VP|PP)$"
_TOKEN_HEADING = re.compile(r"(token|word|form|text|name)s?", re.IGNORECASE)
_TAG_HEADING = re.compile(
    r"(.*[ _-])?(ner|ne|bio|iob2?|gold|u?pos|tags?|labels?|class|type|kind|category|entity)", re.I
)
_UNIT_HEADING = re.compile(  # a sentence ends where the value of such a column changes
    r"(sent(ence)?|par(a|agraph)?|doc(ument)?|article|file)[ _-]?(id|idx|index|no|number|name|#)?",
    re.IGNORECASE,
)
_PROBED_LINES = 20_000
_DOUBLE_SPACED = 20  # so many sentences, each of one token


@dataclass(frozen=True)
class Conll:
    """One row per sentence."""

    path: Path
    tokens: pa.ListArray
    tags: pa.ListArray  # IOB2, with the file's own labels
    lines: Ints  # where each sentence starts, from 1
    documents: Ints  # how many -DOCSTART- or `# newdoc` lines stand before it
    is_universal_ner: bool  # by its columns: number, token, tag, and two on the tag's origin

    def __len__(self) -> int:
        return len(self.tokens)

    def __iter__(self) -> Iterator[tuple[list[str], list[str]]]:
        return zip(self.tokens.to_pylist(), self.tags.to_pylist(), strict=True)


def tagged_spans(tags: Sequence[str]) -> list[tuple[int, int, str]]:
    """(start, end, label) of each name, in tags of any scheme that has prefixes."""
    spans: list[tuple[int, int, str]] = []
    for at, tag in enumerate(tags):
        if tag == "O":
            continue
        if at and tag[0] not in "BSU" and tags[at - 1][0] in "BIM" and tags[at - 1][2:] == tag[2:]:
            spans[-1] = (spans[-1][0], at + 1, tag[2:])
        else:
            spans.append((at, at + 1, tag[2:]))
    return spans


def composed(text: str) -> str:
    """With accents as Wikipedia stores them, and so as taggers learn them."""
    return unicodedata.normalize("NFC", text)


def read_conll(
    path: Path,
    token_column: int | None = None,
    tag_column: int | None = None,
    each_word: bool = False,
    any_tags: bool = False,
) -> Conll:
    """Columns count from 0, and are found if not given. gzip and bzip2 are unpacked.

    With `each_word`, bare labels are like parts of speech: each marks one word, whatever it is.
    With `any_tags`, it does not matter which of several columns of tags is read.
    """
    lines = plain_lines(read_lines(path, compose=True))
    is_document = matching(lines, r"(^|\s)-DOCSTART-|^# ?newdoc\b")
    is_break = is_document | to_numpy(pc.equal(lines, ""))
    opening_line = int(np.argmax(~is_break & ~to_numpy(pc.starts_with(lines, "#"))))
    header = _header(lines[opening_line].as_py())
    is_break[: opening_line + 1] |= bool(header)
    numbers = np.flatnonzero(~is_break)
    hashed = to_numpy(pc.starts_with(lines, "#"))[numbers]
    cells = _cells(_filled_down(lines.take(numbers), header))
    widths = to_numpy(pc.list_value_length(cells))

    def error(at: int, cause: str, fix: str) -> InputError:
        return InputError(f"bad line in {path}, line {numbers[at] + 1}", cause, fix)

    layout = "write a token and its tag on each line, and an empty line after each sentence"
    if hashed.all():
        raise InputError(f"cannot read {path}", "it has no tokens", layout)
    width = int(np.bincount(widths[~hashed]).argmax())
    fits = widths == width
    if len(misfits := np.flatnonzero(~fits & ~hashed)):
        raise error(misfits[0], f"it has {widths[misfits[0]]} columns, not {width}", layout)
    probed = cells.take(np.flatnonzero(~hashed)[:_PROBED_LINES])
    columns = [pc.list_element(probed, number) for number in range(width)]
    found = _tag_columns(columns) if tag_column is None else [tag_column]
    tag_column = found[0] if found else None
    if width < 2 or tag_column is None:
        raise error(int(hashed.argmin()), "no column holds tags such as O and B-PER", layout)
    if token_column is None:
        token_column = _token_column(columns, tag_column, header)
    if not (0 <= token_column < width and 0 <= tag_column < width):
        raise InputError(f"cannot read {path}", f"it has only {width} columns", "name one of them")
    rivals = [n for n in found[1:] if n != token_column and _rival(columns, n, tag_column)]
    if rivals and not any_tags:
        first_two = " and ".join(map(str, sorted([tag_column, rivals[0]])))
        cause = f"its columns {first_two}, counted from 0, both hold tags, and they differ"
        fix = "name the one with the gold tags in --tag-column, or remove the other"
        raise InputError(f"cannot read {path}", cause, fix)

    numbers, hashed, cells = numbers[fits], hashed[fits], cells.filter(fits)
    tags = pc.list_element(cells, tag_column).dictionary_encode()
    # Bare labels such as PERSON are the IO scheme; beside prefixed ones they are mistakes.
    bare = not matching(tags.dictionary, _PREFIXED).any()
    codes = to_numpy(tags.indices)
    valid = matching(tags.dictionary, r"^\pL\S*$" if bare else TAG)[codes]
    if bare:
        valid = valid & ~matching(tags.dictionary, _SUFFIXED)[codes] | each_word
    if len(invalid := np.flatnonzero(~valid & ~hashed)):
        cause = f"{tags[invalid[0]].as_py()!r} is no tag"
        raise error(invalid[0], cause, "write O, or a prefix and a label, as in B-PER")
    is_token = ~hashed  # "#" and hashtags are tokens if their lines look like the others
    known = np.isin(codes[hashed], codes[~hashed]) if bare else valid[hashed]
    known |= each_word & among(tags.dictionary, "#")[codes[hashed]]  # a part of speech
    is_token[hashed] = known & ~matching(lines.take(numbers[hashed]), r"^# \S+ = ")
    numbers, codes = numbers[is_token], codes[is_token]

    if bare and _is_odd_one(codes, tags.dictionary.to_pylist()):
        cause = f"it looks like a header: no other line has {tags.dictionary[codes[0]].as_py()!r}"
        raise error(0, cause, "remove the line, or write its label in the same case as the others")

    first = run_starts(np.cumsum(is_break)[numbers])
    for column, heading in enumerate(header[:width]):
        if _UNIT_HEADING.fullmatch(heading):
            sentences = pc.list_element(cells, column).filter(is_token).dictionary_encode()
            first |= run_starts(to_numpy(sentences.indices))
    if first.all() and len(first) >= _DOUBLE_SPACED:
        raise error(1, "an empty line follows every token, so no sentence is whole", layout)
    offsets = pa.array(appended(np.flatnonzero(first), len(numbers)), pa.int32())
    tokens = pc.list_element(cells, token_column).filter(is_token).cast(pa.string())
    opening = first | (bare and each_word)
    return Conll(
        path,
        pa.ListArray.from_arrays(offsets, tokens),
        pa.ListArray.from_arrays(offsets, _iob2(tags.dictionary.to_pylist(), codes, opening, bare)),
        numbers[first] + 1,
        np.cumsum(is_document)[numbers[first]],
        (token_column, tag_column, width) == (1, 2, 5) and _numbers(columns[0]),
    )


def read_lines(path: Path, compose: bool = False) -> pa.Array:
    """Without the white space at their ends."""
    data = b"".join(chunk for _, chunk in read_chunks(path))
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        problem = f"bad line in {path}, line {line}"
        raise InputError(problem, "it is not UTF-8", "save the file as UTF-8") from None
    for end in ("\r\r\n", "\r\n", "\r"):  # the first: CRLF written in text mode on Windows
        text = text.replace(end, "\n")
    whole = pa.array([composed(text) if compose else text], pa.large_string())
    return pc.ascii_trim_whitespace(pc.split_pattern(whole, "\n").values)


def _cells(lines: pa.Array) -> pa.ListArray:
    """In a file of tabs a token may hold a space."""
    cells = pc.ascii_split_whitespace(lines)
    tabbed = pc.split_pattern(lines, "\t")
    widths = to_numpy(pc.list_value_length(tabbed))
    usual = np.bincount(widths, minlength=1).argmax()
    if usual <= 1:
        return cells
    spaced = (widths == usual) & (to_numpy(pc.list_value_length(cells)) > usual)
    return pc.if_else(spaced, tabbed, cells) if spaced.any() else cells


def _header(line: str) -> list[str]:
    """The names of the columns, if the line holds those."""
    cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None)]
    named = all(any(map(heading.fullmatch, cells)) for heading in (_TOKEN_HEADING, _TAG_HEADING))
    return cells if named and not any(re.match(TAG, cell) for cell in cells) else []


def _filled_down(rows: pa.Array, header: list[str]) -> pa.Array:
    """Repeats the sentence's name where only its first row has it, as in Kaggle's NER data."""
    if not (header and _UNIT_HEADING.fullmatch(header[0])):
        return rows
    tabs = to_numpy(pc.count_substring(rows, "\t"))
    unnamed = (tabs == len(header) - 2) & (tabs > 0)  # the empty first cell was trimmed
    names = pc.list_element(pc.split_pattern(rows, "\t", max_splits=1), 0)
    given = names.filter(tabs == len(header) - 1)
    if not unnamed.any() or unnamed[0] or len(given.unique()) < len(given):
        return rows
    names = pc.fill_null_forward(pc.if_else(unnamed, None, names))
    named = pc.binary_join_element_wise(names, rows, pa.scalar("\t", rows.type))
    return pc.if_else(unnamed, named, rows)


def _is_odd_one(codes: Ints, labels: list[str]) -> bool:
    """Whether the first token's label is its own, and the only one in its letter case."""
    others = {labels[code].upper(): labels[code] for code in np.unique(codes[1:])}
    own, names = labels[codes[0]], [label for key, label in others.items() if key != "O"]
    return (
        len(others) > 1
        and own.upper() not in {*others, "O"}
        and any(all(map(case, names)) and not case(own) for case in (str.isupper, str.islower))
    )


def _tag_columns(columns: Sequence[pa.Array]) -> list[int]:
    """Those with the most names come first. Syntactic chunks count only if nothing else does."""
    tagged = [n for n, column in enumerate(columns) if matching(column, TAG).mean() >= 0.25]
    named = [n for n in tagged if not matching(columns[n], _CHUNK).any()] or tagged
    return sorted(named, key=lambda n: (among(columns[n], "Oo").sum(), -n))


def _rival(columns: Sequence[pa.Array], number: int, tag_column: int) -> bool:
    """Whether a column may as well be the gold. GermEval's later one, of inner names, is not."""
    other, chosen = columns[number], columns[tag_column]
    theirs, ours = ~among(other, "Oo"), ~among(chosen, "Oo")
    differ = to_numpy(pc.not_equal(other, chosen))
    inner = (
        ours[theirs].all()
        and 4 * theirs.sum() < ours.sum()
        and differ[theirs].sum() * 2 > theirs.sum()
    )
    return bool(differ.any() and (number < tag_column or (theirs.any() and not inner)))


def _token_column(columns: Sequence[pa.Array], tag_column: int, header: list[str]) -> int:
    """The one so headed, or the first that is about as varied as any and is no numbering."""
    headed = [number for number, heading in enumerate(header) if _TOKEN_HEADING.fullmatch(heading)]
    if len(headed) == 1 and len(header) == len(columns):
        return headed[0]
    variety = [
        0 if number == tag_column else 1 + len(column.unique()) * (not _numbers(column))
        for number, column in enumerate(columns)
    ]
    return next(number for number, count in enumerate(variety) if count > max(variety) / 2)


def _numbers(column: pa.Array) -> bool:
    return bool(matching(column, r"^[\d.-]+$").all())


def _iob2(tags: Sequence[str], codes: Ints, first: Bools, bare: bool) -> pa.Array:
    """`codes` point into `tags`; `first` marks the first token of each sentence."""
    parts = [
        ("O", "") if tag.upper() == "O" else ("I", tag) if bare else (tag[:1].upper(), tag[2:])
        for tag in tags
    ]
    spelling = spellings(name for _, name in parts)
    parts = [(prefix, spelling[name]) for prefix, name in parts]
    labels = {name: n for n, name in enumerate(dict.fromkeys(["", *(name for _, name in parts)]))}
    label = np.array([labels[name] for _, name in parts])[codes]
    opens = np.array([prefix in "BSU" for prefix, _ in parts])[codes]
    closes = np.array([prefix in "ELSU" for prefix, _ in parts])[codes]
    begins = first | opens | run_starts(label) | np.roll(closes, 1)
    names = [f"{edge}-{name}" if name else "O" for name in labels for edge in "IB"]
    return pa.array(names).take(2 * label + begins)
