"""Articles that a dump has more than once, by title or by page id. The last of them counts.

A dump is written for hours, in the order of the ids. So a title comes twice if its page is moved or
deleted meanwhile, and then made anew. Many ids come twice only if the files overlap.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, take_or
from wikiner_build.base.columnar.keys import Keys
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.base.errors import InputError

_MOST_SHARED = 0.01  # of a file's page ids; fewer are a slip of the dump, and not worth a build


@dataclass(frozen=True)
class Identities:
    """Of the articles of one shard."""

    ids: Keys
    titles: Keys
    file: str


@dataclass(frozen=True)
class RepeatedPages:
    """The ids and the titles that come again, sorted, each with the last shard that has it."""

    ids: Keys
    id_shards: Ints
    titles: Keys
    title_shards: Ints

    @staticmethod
    def find(shards: Sequence[Identities]) -> "RepeatedPages":
        shard = np.repeat(np.arange(len(shards), dtype=np.int32), [len(s.ids) for s in shards])
        ids, titles = (np.concatenate([getattr(s, n) for s in shards]) for n in ("ids", "titles"))
        earlier, later = _successive(ids)
        _refuse_overlap(shards, shard[earlier], shard[later], ids[later])
        return RepeatedPages(
            *_last(ids, shard, later), *_last(titles, shard, _successive(titles)[1])
        )

    def superseded(self, shard: int, own: Identities) -> Bools:
        """Which articles of the shard a later one takes the place of."""
        found = np.zeros(len(own.ids), bool)
        for keys, repeated, last in (
            (own.ids, self.ids, self.id_shards),
            (own.titles, self.titles, self.title_shards),
        ):
            if len(repeated):
                found |= take_or(last, first_rows(repeated, keys), -1) > shard
                found[_successive(keys)[0]] = True
        return found


def _successive(keys: Keys) -> tuple[Ints, Ints]:
    """Each row whose key comes again, and the next row that has it."""
    order = np.argsort(keys, kind="stable")
    same = np.flatnonzero(np.diff(keys[order]) == 0)
    return order[same], order[same + 1]


def _last(keys: Keys, shard: Ints, later: Ints) -> tuple[Keys, Ints]:
    repeated, first = np.unique(keys[later[::-1]], return_index=True)
    return repeated, shard[later[::-1][first]]


def _refuse_overlap(shards: Sequence[Identities], earlier: Ints, later: Ints, ids: Keys) -> None:
    """`earlier` and `later` are the shards that have each of the `ids`."""
    files, file = np.unique([shard.file for shard in shards], return_inverse=True)
    sizes = np.bincount(file, [len(shard.ids) for shard in shards])
    pairs = file[earlier] * len(files) + file[later]
    found = np.unique(pairs, return_index=True, return_counts=True)
    for pair, example, count in zip(*found, strict=True):
        a, b = divmod(pair, len(files))
        if count > _MOST_SHARED * min(sizes[a], sizes[b]):
            where = f"twice in {files[a]}" if a == b else f"both in {files[a]} and in {files[b]}"
            raise InputError(
                "the dump has pages twice",
                f"{count:,} of its page ids, such as {ids[example]}, are {where}",
                "give each page once: one copy of the dump, and parts of one date",
            )
