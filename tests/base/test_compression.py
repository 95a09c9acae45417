import bz2
import gzip
import lzma
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikiner_build.base.compression import (
    Compression,
    compression_of,
    read_chunks,
    read_records,
    split_evenly,
)
from wikiner_build.base.errors import InputError

LINES = b"".join(b"%d\n" % n for n in random.Random(0).sample(range(10**9), 35_000))


def saved(folder, content):
    path = folder / "file.bin"
    path.write_bytes(content)
    return path


def read_in_ranges(path, range_bytes, opener=b"\n"):
    ranges = split_evenly(path.stat().st_size, range_bytes)
    return [b"".join(read_records(path, start, end, opener, start == 0)) for start, end in ranges]


@pytest.mark.parametrize(
    ("pack", "expected"),
    [(bytes, Compression.NONE), (bz2.compress, Compression.BZ2), (gzip.compress, Compression.GZIP)],
)
def test_compression_is_known_by_content(tmp_path, pack, expected):
    path = saved(tmp_path, pack(LINES))
    assert compression_of(path) is expected
    assert read_in_ranges(path, 10**9) == [LINES]


def test_other_compression_is_named(tmp_path):
    with pytest.raises(InputError, match="packed with xz"):
        compression_of(saved(tmp_path, lzma.compress(b"text")))


def test_one_stream_splits_between_its_blocks(tmp_path):
    pieces = read_in_ranges(saved(tmp_path, bz2.compress(LINES, 1)), 9_000)
    assert b"".join(pieces) == LINES
    assert sum(map(bool, pieces)) == 4


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.text("<p>x", max_size=12).map(str.encode)), st.integers(1, 90), st.booleans())
def test_ranges_give_each_record_once_and_whole(tmp_path_factory, streams, range_bytes, packed):
    streams = [b"head", *streams]
    content = b"".join(map(bz2.compress, streams) if packed else streams)
    pieces = read_in_ranges(saved(tmp_path_factory.getbasetemp(), content), range_bytes, b"<p>")
    assert b"".join(pieces) == b"".join(streams)
    assert all(piece.startswith(b"<p>") for piece in pieces[1:] if piece)


@pytest.mark.parametrize("magic", ["314159265359", "177245385090"])
def test_a_false_magic_inside_a_block_is_survived(tmp_path, capfd, magic):
    # A block lists the byte values that it uses as a bitmap, so these values spell the magic.
    alphabet = [32 + n for n, bit in enumerate(f"{int(magic, 16):048b}") if bit == "1"]
    text = bytes(alphabet * 2)
    stream = bz2.compress(text)
    assert f"{int.from_bytes(stream):b}".count(f"{int(magic, 16):048b}") == 2
    path = saved(tmp_path, stream * 3)
    assert b"".join(read_in_ranges(path, 3, text[:1])) == text * 3
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("range_bytes", [7, 10**6])
def test_no_flipped_bit_changes_the_text_unnoticed(tmp_path, capfd, range_bytes):
    texts = [LINES[:40], LINES[40:80], LINES[80:120]]
    content = b"".join(map(bz2.compress, texts))
    refused = 0
    for position in range(3, len(content)):
        damaged = bytearray(content)
        damaged[position] ^= 1 << position % 8
        try:
            assert b"".join(read_in_ranges(saved(tmp_path, damaged), range_bytes)) == LINES[:120]
        except InputError:
            refused += 1
    assert refused > 0.8 * len(content)
    assert capfd.readouterr() == ("", "")


def test_a_damaged_block_is_reported_with_its_position(tmp_path):
    first = bz2.compress(b"first\n")
    rest = bytearray(bz2.compress(LINES, 1))
    rest[5_000] ^= 1
    with pytest.raises(InputError, match=f"damaged: the bz2 block at byte {len(first) + 4} "):
        list(read_chunks(saved(tmp_path, first + rest)))


@pytest.mark.parametrize("pack", [bz2.compress, gzip.compress])
def test_a_cut_anywhere_is_reported(tmp_path, pack):
    first = pack(LINES[:50])
    content = first + pack(LINES[50:100])
    for size in set(range(3, len(content))) - {len(first), len(first) + 1}:
        with pytest.raises(InputError, match="cut short"):
            list(read_chunks(saved(tmp_path, content[:size])))
