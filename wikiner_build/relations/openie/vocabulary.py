"""The words of patterns: their content words, and which patterns differ in one noun."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, among, distinct, matching, to_numpy
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.relations.openie.gaps import FUNCTION_ROLES
from wikiner_build.relations.openie.units import HYPHENS
from wikiner_build.relations.openie.words import FunctionWords

_ELLIPSIS = "…"


def content_words(wordings: pa.ChunkedArray, words: FunctionWords) -> pa.Table:
    """The `row` of each content word, and the key of its `stem`."""
    forms, codes, row = _split(wordings)
    table = pa.table({"row": row, "stem": string_keys(words.stems(forms))[codes]})
    return table.filter(_are_content(forms, words)[codes])


def nouns_in(wordings: pa.ChunkedArray, words: FunctionWords) -> list[str]:
    """With no tagger at hand, a noun is a word that is seen after an article or a possessive."""
    forms, codes, row = _split(wordings)
    opens = among(forms, [*words.of("article", "clitic"), _ELLIPSIS])[codes]
    forms = forms.take(distinct(codes[1:][opens[:-1] & (np.diff(row) == 0)]))
    return list(forms.filter(_are_content(forms, words) & ~words.are_verbs(forms)).to_pylist())


def families(
    patterns: Iterable[tuple[str, bool]], nouns: set[str], words: FunctionWords
) -> list[int]:
    """For each wording and direction, the first that differs from it in one noun, or itself."""
    first: dict[tuple[bool, str], int] = {}
    found: list[int] = []
    for number, (wording, backward) in enumerate(patterns):
        frames = [(backward, frame) for frame in _frames(wording, nouns, words)]
        found.append(min((first[frame] for frame in frames if frame in first), default=number))
        if found[-1] == number:
            first |= dict.fromkeys(frames, number)
    return found


def _frames(wording: str, nouns: set[str], words: FunctionWords) -> Iterator[str]:
    """Its stems: all of them, and without each noun in turn. "Pop singer" is one noun."""
    silent = {*words.of("article", "relative"), ",", _ELLIPSIS}
    kept = [word for word in wording.split() if word not in silent]
    forms = pa.array(kept, pa.string())
    stems, start = words.stems(forms).to_pylist(), 0
    nominal = _are_content(forms, words) & ~words.are_verbs(forms) | among(forms, HYPHENS)
    yield " ".join(stems)
    for at, word in enumerate(kept):
        if not nominal[at]:
            start = at + 1
        elif word in nouns:
            yield " ".join(stems[:start] + stems[at + 1 :])


def _split(wordings: pa.ChunkedArray) -> tuple[pa.Array, Ints, Ints]:
    """The distinct words, and the code and the row of each word."""
    split = pc.split_pattern(wordings.combine_chunks(), " ")
    coded = split.flatten().dictionary_encode()
    return coded.dictionary, to_numpy(coded.indices), to_numpy(pc.list_parent_indices(split))


def _are_content(forms: pa.Array, words: FunctionWords) -> Bools:
    return matching(forms, r"\pL") & ~among(forms, words.of(*FUNCTION_ROLES, "clitic"))
