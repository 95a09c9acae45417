import re

import numpy as np
import pytest
from helpers.wikis import write_wiki

import wikiner_build
from wikiner_build import InputError
from wikiner_build.wiki.dump.repeats import Identities, RepeatedPages


def write_part(path, *pages):
    """Each page is an id, a title and a text."""
    xml = write_wiki(path, {f"@{n}@": text for n, (*_, text) in enumerate(pages)}).read_text()

    def head(found):
        number, title, _ = pages[int(found[1])]
        return f"{title}</title><ns>0</ns><id>{number}<"

    path.write_text(re.sub(r"@(\d+)@</title><ns>0</ns><id>\d+<", head, xml))
    return path


def build(folder, *parts):
    dumps = [write_part(folder / f"part{n}.xml", *pages) for n, pages in enumerate(parts)]
    report = wikiner_build.run(dumps, folder / "out", jobs=1, quiet=True)
    rows = wikiner_build.Corpus(folder / "out").sentences()
    return [(row["article_id"], row["text"]) for row in rows], report.counts


OLD, ROAD = (1, "Mill", "The mill is old. It burnt."), (2, "Road", "The road is long.")
NEW = (9, "Mill", "The mill is new.")


@pytest.mark.parametrize("parts", [[[OLD, ROAD, NEW]], [[OLD, ROAD], [NEW]], [[OLD], [ROAD, NEW]]])
def test_a_title_that_was_made_anew_gives_its_last_article(tmp_path, parts):
    rows, counts = build(tmp_path, *parts)
    assert rows == [(2, "The road is long."), (9, "The mill is new.")]
    assert [counts["read"][name] for name in ("articles", "sentences", "tokens")] == [2, 2, 10]
    assert counts["pages dropped"] == {"title or id comes again": 1}


def test_a_page_that_was_moved_meanwhile_keeps_its_text(tmp_path):
    rows, _ = build(tmp_path, [OLD], [(9, "Mill", "#REDIRECT [[Old mill]]")])
    assert rows == [(1, "The mill is old."), (1, "It burnt.")]


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ([[OLD, ROAD], [ROAD, NEW]], r"such as 2, are both in .*part0.xml and in .*part1.xml"),
        ([[OLD, ROAD, OLD, ROAD]], r"2 of its page ids, such as 1, are twice in .*part0.xml"),
    ],
)
def test_overlapping_files_are_refused(tmp_path, parts, said):
    with pytest.raises(InputError, match=said):
        build(tmp_path, *parts)


def test_a_few_ids_that_come_again_stop_no_build():
    keys = [np.array(ids, np.uint64) for ids in (range(500), [7, 7], [8, *range(500, 999), 7])]
    shards = [Identities(k, k + 1000 * n, "ab"[n > 0]) for n, k in enumerate(keys)]
    repeats = RepeatedPages.find(shards)
    found = [np.flatnonzero(repeats.superseded(*each)).tolist() for each in enumerate(shards)]
    assert found == [[7, 8], [0, 1], []]
