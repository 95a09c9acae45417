"""An annotator of format 1 must keep opening, and keep meaning the same.

A change that fails here needs a new `FORMAT_VERSION`, and a way to read the old one.
`PYTHONPATH=tests python THIS_FILE` freezes an annotator of the present format.
"""

import tarfile
import tempfile
from pathlib import Path

from helpers.wikis import build_rows, mentions_of

import wikiner_build
from wikiner_build.base.files import fingerprint
from wikiner_build.builder.annotator import FORMAT_VERSION
from wikiner_build.inventories import Inventories
from wikiner_build.labelling.types.table import read_subtypes
from wikiner_build.tables import Mappings


def frozen(version):
    return Path(__file__).with_name(f"annotator-{version}.tar.xz")


def freeze(folder):
    """Without the tables of English, whose weights would make it large."""
    pages = {
        "Ada Lund": "'''Ada Lund''' is a singer. She lives in [[Oslo]].",
        "Oslo": "'''Oslo''' is a city. It is the home of [[Ada Lund]].",
    }
    types = {"Ada Lund": "MusicalArtist", "Oslo": "City"}
    build_rows(folder, pages, types, settings={"parse.language_tables": False})
    with tarfile.open(frozen(FORMAT_VERSION), "w:xz") as archive:
        archive.add(folder / "out/annotator", "annotator", filter=_anonymous)


def _anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def test_format_1_opens(tmp_path):
    with tarfile.open(frozen(1)) as archive:
        archive.extractall(tmp_path, filter="data")
    (letter := tmp_path / "a.txt").write_text("She is with Ada Lund in Oslo.", "utf-8")
    wikiner_build.annotate(tmp_path / "annotator", letter, tmp_path / "mine", jobs=1, quiet=True)
    rows = wikiner_build.Corpus(tmp_path / "mine").sentences()
    assert mentions_of(rows, "entity", "coarse", "figer")[-2:] == [
        ("Ada Lund", "Ada Lund", "PER", ["/person", "/person/artist", "/person/musician"]),
        ("Oslo", "Oslo", "LOC", ["/location", "/location/city"]),
    ]


def test_labels_and_subtypes_keep_the_numbers_that_an_annotator_stores():
    inventories = Inventories(Mappings())
    subtypes = read_subtypes(Mappings(), inventories)
    numbered = inventories.labels, [(name, int(t.coarse), t.labels) for name, t in subtypes.items()]
    assert (FORMAT_VERSION, fingerprint(numbered)) == (1, "b7e8ff47fba30bfc")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        freeze(Path(temporary))
