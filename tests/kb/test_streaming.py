import bz2
import gzip
import json

import numpy as np
import pytest
import rdflib
from helpers.triples import LINKS, PEOPLE, build, redirect, related, typed
from hypothesis import given, settings
from hypothesis import strategies as st

from wikiner_build.base.columnar.arrays import find
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import read_json, read_table
from wikiner_build.kb import Store, dbpedia, disk, import_kb
from wikiner_build.kb.ntriples import Triples
from wikiner_build.kb.pieces import MAX_RECORD_BYTES, SUMMARY, Extraction, extract
from wikiner_build.kb.runs import SortedRuns

quick = settings(derandomize=True, max_examples=60, deadline=None)
iris = st.text("abé%/._:#", max_size=6).map(lambda path: f"http://example.org/{path}")
literals = st.tuples(st.text('a <>"\\\n\t.#@é😀'), st.sampled_from(["", "en", "pt-BR"]))


def redirects(count):
    base = "http://dbpedia.org"
    predicate = f"<{base}/ontology/wikiPageRedirects>"
    lines = (f"<{base}/resource/A{i}> {predicate} <{base}/resource/B{i}> .\n" for i in range(count))
    return "".join(lines).encode()


@quick
@given(st.lists(st.tuples(iris, iris, iris | literals)), st.sampled_from([" ", "\t"]))
def test_the_reader_agrees_with_rdflib(statements, gap):
    def term(value):
        if isinstance(value, str):
            return f"<{value}>"
        return json.dumps(value[0], ensure_ascii=False) + (value[1] and f"@{value[1]}")

    text = "".join(gap.join([*map(term, statement), ".\n"]) for statement in statements)
    expected = {
        (str(s), str(p), (str(o), o.language or "") if isinstance(o, rdflib.Literal) else str(o))
        for s, p, o in rdflib.Graph().parse(data=text, format="nt")
    }
    triples = Triples(text.encode())
    literal = triples.has_literal
    columns = triples.literals(literal), triples.languages(literal)
    texts = zip(*(column.to_pylist() for column in columns), strict=True)
    found = set()
    for chosen, objects in (literal, texts), (~literal, triples.objects(~literal).to_pylist()):
        subjects, predicates = triples.subjects(chosen), triples.predicates.filter(chosen)
        found |= set(zip(subjects.to_pylist(), predicates.to_pylist(), objects, strict=True))
    assert found == expected
    assert not len(triples.malformed)


@quick
@given(st.lists(st.sampled_from([b"<", b">", b'"', b"\\", b" ", b"_:x", b"\xff", b"\r", b"<a>"])))
def test_a_malformed_line_spoils_no_other(parts):
    triples = Triples(b"<a> <b> <c> .\n<" + b"".join(parts) + b"\n_:x <b> <y> .\n<d><e><f>.")
    assert triples.objects(~triples.has_literal).to_pylist() == ["c", "f"]
    assert (triples.line_count, len(triples.malformed)) == (4, 1)


@pytest.mark.parametrize(
    ("line", "statements", "malformed"),
    [
        (b"", 0, 0),
        (b" # <a> <b> <c> .", 0, 0),
        (b'\t<a><b>"x"^^<t> <graph>. # "why"\r\n', 1, 0),
        (b'<a> <b> "x\\\\" .', 1, 0),
        (b"<a> <b> _:c .", 0, 0),
        (b'<a> <b> "x\\" .', 0, 1),
        (b'<a> <b> "x\\', 0, 1),
        (b'<a> <b> "\xff" .', 0, 1),
        (b'<a> "b" <c> .', 0, 1),
        (b"<a> <b> <c>@en .", 0, 1),
        (b"<a> <b> <c d> .", 0, 1),
        (b"<a> <b> <c>", 0, 1),
    ],
)
def test_a_line_is_a_statement_or_malformed_or_neither(line, statements, malformed):
    triples = Triples(line)
    assert (len(triples.predicates), len(triples.malformed)) == (statements, malformed)


def test_escapes_of_surrogates_and_of_no_character_are_survived():
    triples = Triples(rb'<a> <b> "\uD83D\uDE00" .' + b"\n" + rb'<a> <b> "\UFFFFFFFF" .')
    assert triples.literals(triples.has_literal).to_pylist() == ["😀", r"\UFFFFFFFF"]


@quick
@given(st.lists(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 3)))), st.integers(1, 9))
def test_runs_give_sorted_distinct_rows(tmp_path_factory, additions, batch_rows):
    runs = SortedRuns(tmp_path_factory.mktemp("runs"), "a", "b", batch_rows=batch_rows)
    for rows in additions:
        a, b = np.array(rows, np.uint64).reshape(-1, 2).T
        runs.add(a=a, b=b)
    batches = [batch.to_pylist() for batch in runs.batches()]
    expected = sorted({row for rows in additions for row in rows})
    assert [(row["a"], row["b"]) for batch in batches for row in batch] == expected
    firsts = [first for batch in batches for first in {row["a"] for row in batch}]
    assert len(firsts) == len(set(firsts))


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: bz2.compress(data, 1)])
def test_pieces_hold_each_line_once_and_only_missing_ones_are_redone(tmp_path, pack):
    path = tmp_path / "redirects"
    path.write_bytes(pack(redirects(12_000)))
    extraction = Extraction(path, dbpedia.SOURCES[0], (), tmp_path / "work", piece_bytes=150_000)
    extract([extraction], jobs=1, quiet=True)
    kept, lost, *_ = pieces = extraction.pieces()
    written = (kept / SUMMARY).stat().st_mtime_ns
    (lost / SUMMARY).unlink()
    extract([extraction], jobs=1, quiet=True)
    assert (kept / SUMMARY).stat().st_mtime_ns == written
    assert sum(read_json(piece / SUMMARY)["lines"] for piece in pieces) == 12_000
    titles = [
        t for piece in pieces for t in read_table(piece / "titles.arrow")["title"].to_pylist()
    ]
    assert sorted(titles) == sorted(f"{letter}{i}" for letter in "AB" for i in range(12_000))


@quick
@given(st.lists(st.integers(0, 99), unique=True), st.lists(st.integers(0, 99)))
def test_a_disk_column_is_like_an_array(tmp_path_factory, values, wanted):
    values, wanted = np.sort(np.array(values, np.int32)), np.array(wanted, np.int32)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(disk, "WINDOW_ROWS", 4)
        column = disk.DiskColumn(tmp_path_factory.mktemp("column") / "values")
        column.append(values)
        found = column.find(wanted)
        assert found.tolist() == find(values, wanted).tolist()
        rows = found[found >= 0]
        assert column[rows].tolist() == values[rows].tolist()
        column.lower(rows, 50 - np.arange(len(rows)))
        np.minimum.at(values, rows, 50 - np.arange(len(rows)))
        assert [value for _, part in column.parts() for value in part] == values.tolist()


def test_the_store_does_not_depend_on_the_size_of_windows(tmp_path, monkeypatch):
    chains = [redirect(f"A{i}", f"A{i // 2}") + redirect(f"B.{i}", f"B{i}") for i in range(40)]
    facts = [
        typed(f"B.{i}", f"Class{i % 7}") + related(f"B.{i}", "knows", f"A{i}") for i in range(40)
    ]
    whole = build(tmp_path / "whole", "".join(chains + facts), PEOPLE, LINKS)
    monkeypatch.setattr(disk, "WINDOW_ROWS", 7)
    windowed = build(tmp_path / "windowed", "".join(chains + facts), PEOPLE, LINKS)
    assert windowed.fingerprint == whole.fingerprint


def test_workers_make_the_same_store(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "plain").write_bytes(redirects(20_000))
    (tmp_path / "in" / "packed").write_bytes(gzip.compress(redirects(30_000), 1))
    for jobs in 1, 2:
        report = import_kb([tmp_path / "in"], tmp_path / str(jobs), jobs=jobs, quiet=True)
        assert report.counts["redirects"] == 30_000
    assert Store(tmp_path / "1").fingerprint == Store(tmp_path / "2").fingerprint


def test_workers_get_each_piece_of_a_gzip_file_once(tmp_path):
    path = tmp_path / "redirects"
    path.write_bytes(gzip.compress(redirects(30_000), 0))  # large enough to start workers
    extraction = Extraction(path, dbpedia.SOURCES[0], (), tmp_path / "work", piece_bytes=100_000)
    extract([extraction], jobs=2, quiet=True)
    tables = [read_table(piece / "titles.arrow") for piece in extraction.pieces()]
    titles = [title for table in tables for title in table["title"].to_pylist()]
    assert len(titles) == len(set(titles)) == 60_000
    assert len(list(extraction.folder.glob("text-*"))) < len(tables) / 2


def test_an_endless_line_is_refused(tmp_path):
    path = tmp_path / "long.gz"
    path.write_bytes(gzip.compress(redirects(1) + b"x" * (MAX_RECORD_BYTES + 1), 1))
    with pytest.raises(InputError, match="longer than the limit"):
        import_kb([path], tmp_path / "store", quiet=True)
