"""Full stops and apostrophes, as learnt from a wiki's own text."""

import pyarrow.parquet as pq
from helpers.wikis import write_wiki

import wikiner_build


def built(tmp_path, language, paragraphs):
    dump = write_wiki(tmp_path / "wiki.xml", {"Page": "\n\n".join(paragraphs)}, language)
    wikiner_build.run(dump, tmp_path / "out", jobs=1, quiet=True)
    return pq.read_table(tmp_path / "out/corpus").to_pylist()


def test_abbreviations_ordinals_and_short_last_words_are_told_apart(tmp_path):
    text = "Talo kuuluu prf. Ahti Orolle ja on 3. Kadun iso puu. Ilmari asuu siellä ja on iso puu."
    rows = built(tmp_path, "zzz", [text] * 30)
    assert [row["text"] for row in rows[:2]] == [
        "Talo kuuluu prf. Ahti Orolle ja on 3. Kadun iso puu.",
        "Ilmari asuu siellä ja on iso puu.",
    ]
    assert {"prf.", "3.", "puu"} <= set(rows[0]["tokens"])
    assert "unfinished" not in {row["doubt"] for row in rows}


def test_an_ending_is_cut_off_where_links_show_that_apostrophes_start_endings(tmp_path):
    rows = built(tmp_path, "tr", ["Dün [[Bursa]]'da kaldık.", "Sonra İzmir’e gittik."])
    assert [row["tokens"][1:3] for row in rows] == [["Bursa", "'da"], ["İzmir", "’e"]]
