"""Reads CoNLL files as they are found: any tagging scheme, separator and order of columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.arrays import Bools, Ints, among, appended, matching, run_starts, to_numpy
from wikiner_build.compression import read_chunks
from wikiner_build.errors import InputError

_PREFIXED = r"^[BIESLUMbieslum][-_]\S+$"  # BILOU and BMES are BIOES under other letters
_TAG = rf"^[Oo]$|{_PREFIXED}"
_SUFFIXED = r"[-_][BIbi]$"  # PER-B and PER-I would pass for two bare labels
_CHUNK = r"^[BIES]-(NP|VP|PP)$"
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

    def __len__(self) -> int:
        return len(self.tokens)

    def __iter__(self) -> Iterator[tuple[list[str], list[str]]]:
        return zip(self.tokens.to_pylist(), self.tags.to_pylist(), strict=True)


def tagged_spans(tags: Sequence[str]) -> list[tuple[int, int, str]]:
    """(start, end, label) of each name in IOB2 tags."""
    spans: list[tuple[int, int, str]] = []
    for at, tag in enumerate(tags):
        if tag[0] == "B":
            spans.append((at, at + 1, tag[2:]))
        elif tag[0] == "I":
            spans[-1] = (spans[-1][0], at + 1, tag[2:])
    return spans


def read_conll(
    path: Path,
    token_column: int | None = None,
    tag_column: int | None = None,
    each_word: bool = False,
) -> Conll:
    """Columns count from 0, and are found if not given. gzip and bzip2 are unpacked.

    With `each_word`, bare labels are like parts of speech: each marks one word, whatever it is.
    """
    lines = read_lines(path)
    is_document = matching(lines, r"(^|\s)-DOCSTART-|^# ?newdoc\b")
    is_break = is_document | to_numpy(pc.equal(lines, ""))
    numbers = np.flatnonzero(~is_break)
    hashed = to_numpy(pc.starts_with(lines, "#"))[numbers]
    cells = _cells(lines.take(numbers))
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
    if tag_column is None:
        tag_column = _tag_column(columns)
    if width < 2 or tag_column is None:
        raise error(int(hashed.argmin()), "no column holds tags such as O and B-PER", layout)
    if token_column is None:
        token_column = _token_column(columns, tag_column)
    if not (0 <= token_column < width and 0 <= tag_column < width):
        raise InputError(f"cannot read {path}", f"it has only {width} columns", "name one of them")

    numbers, hashed, cells = numbers[fits], hashed[fits], cells.filter(fits)
    tags = pc.list_element(cells, tag_column).dictionary_encode()
    # Bare labels such as PERSON are the IO scheme; beside prefixed ones they are mistakes.
    bare = not matching(tags.dictionary, _PREFIXED).any()
    codes = to_numpy(tags.indices)
    valid = matching(tags.dictionary, r"^\pL\S*$" if bare else _TAG)[codes]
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

    first = run_starts(np.cumsum(is_break)[numbers])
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
    )


def read_lines(path: Path) -> pa.Array:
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
    whole = pa.array([text], pa.large_string())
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


def _tag_column(columns: Sequence[pa.Array]) -> int | None:
    """Of the columns of tags, the one with the most names; those of syntactic chunks come last."""
    ranks = {
        number: (not matching(column, _CHUNK).any(), np.sum(~among(column, "Oo")), number)
        for number, column in enumerate(columns)
        if matching(column, _TAG).mean() >= 0.25
    }
    return max(ranks, key=ranks.__getitem__, default=None)


def _token_column(columns: Sequence[pa.Array], tag_column: int) -> int:
    """The first that is about as varied as any, and does not number the tokens."""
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
    # Of spellings that differ only in case, the one in capitals stands for all.
    spelling = {name.casefold(): name for name in sorted((name for _, name in parts), reverse=True)}
    parts = [(prefix, spelling[name.casefold()]) for prefix, name in parts]
    labels = {name: n for n, name in enumerate(dict.fromkeys(["", *(name for _, name in parts)]))}
    label = np.array([labels[name] for _, name in parts])[codes]
    opens = np.array([prefix in "BSU" for prefix, _ in parts])[codes]
    closes = np.array([prefix in "ELSU" for prefix, _ in parts])[codes]
    begins = first | opens | run_starts(label) | np.roll(closes, 1)
    names = [f"{edge}-{name}" if name else "O" for name in labels for edge in "IB"]
    return pa.array(names).take(2 * label + begins)
