"""A dump in several files: only the files that are new go through `parse` and `survey`."""

import gzip
import re

import pytest
from helpers.wikis import mentions_of, write_wiki

import wikiner_build as wb
from wikiner_build.base.files import read_sealed, write_sealed
from wikiner_build.builder.stages import parse
from wikiner_build.relations.origin import parsed_shards

LATER = ("index", "anchor", "learn", "label", "entities")


def write_part(folder, number, more=(), language="en"):
    pages = {
        f"Town {number}{n}": f"{{{{Infobox settlement|seat=[[Town {number + 1}{n}]]}}}}\n"
        + f"The road goes to [[Town {number + 1}{n}]]. It is {n} miles long. " * 60
        for n in range(6)
    }
    path = write_wiki(folder / f"part{number}.xml", pages | dict(more), language)
    text = re.sub("<id>", f"<id>{number}0", path.read_text(encoding="utf-8"))
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def run(tmp_path):
    def run(dumps, out="out", settings=(), **options):
        settings = {"parse.shard_mb": 0.01, **dict(settings)}
        return wb.run(dumps, tmp_path / out, settings=settings, jobs=1, quiet=True, **options)

    return run


@pytest.fixture
def parsed(monkeypatch):
    """The names of the files that `parse` reads."""
    names, read_pages = set(), parse.read_pages

    def noting(shard, *rest, **options):
        names.add(shard.source.name)
        return read_pages(shard, *rest, **options)

    monkeypatch.setattr(parse, "read_pages", noting)
    return names


def contents(report):
    corpus = wb.Corpus(report.out)
    tables = [(report.out / name).read_bytes() for name in ("entities.parquet", "types.parquet")]
    return list(corpus.sentences()), corpus.manifest, tables


def stamps(out, pattern):
    return {path: path.stat().st_mtime_ns for path in out.glob(f"work/{pattern}")}


@pytest.mark.parametrize("new", [1, 3, 5], ids=["before", "between", "after"])
def test_only_an_added_part_is_parsed(run, parsed, tmp_path, new):
    parts = [write_part(tmp_path, number) for number in (2, 4)]
    surveys = stamps(run(parts).out, "survey/*/*")
    parsed.clear()
    parts.append(write_part(tmp_path, new, {"Town 20": "It is built anew on [[Town 41]]."}))
    report = run(parts)
    assert parsed == {f"part{new}.xml"}
    assert surveys.items() < stamps(report.out, "survey/*/*").items()
    assert len(wb.Corpus(report.out).files) > len(parts)
    assert contents(report) == contents(run(parts, "fresh"))
    assert report.counts["pages dropped"]["title or id comes again"] == 1


def test_a_changed_or_removed_part_leaves_no_work_behind(run, parsed, tmp_path):
    parts = [write_part(tmp_path, number) for number in (1, 2, 3)]
    run(parts)
    parsed.clear()
    write_part(tmp_path, 2, {"New": "It lies by [[Town 10]]."})
    rows = contents(run(parts))[0]
    assert parsed == {"part2.xml"}
    assert ("Town 10",) in mentions_of(rows, title="New")

    report, fresh = run(parts[1:]), run(parts[1:], "fresh")
    assert report.stages_run == LATER
    assert contents(report) == contents(fresh)
    left, needed = ({p.relative_to(r.out) for p in r.out.glob("work/*/*")} for r in (report, fresh))
    assert left == needed


def test_a_packed_part_is_unpacked_once(run, tmp_path):
    packed = tmp_path / "part2.xml.gz"
    packed.write_bytes(gzip.compress(write_part(tmp_path, 2).read_bytes()))
    out, first = run([packed], until="parse").out, write_part(tmp_path, 1)
    copies = stamps(out, "parse/*/unpacked/*.xml")
    run([first, packed], until="parse")
    assert copies and stamps(out, "parse/*/unpacked/*.xml") == copies
    run([first], until="parse")
    assert not stamps(out, "parse/*/unpacked/*.xml")


def test_relations_find_the_infoboxes_of_every_part(run, tmp_path):
    run([write_part(tmp_path, 2)])
    out = run([write_part(tmp_path, number) for number in (1, 2)]).out
    wb.build_relations(out, tmp_path / "relations", jobs=1, quiet=True)
    assert sum(wb.RelationCorpus(tmp_path / "relations").manifest["relations"].values()) == 12 * 60


def test_the_parse_folder_of_an_earlier_release_is_found(run, tmp_path):
    corpus = wb.Corpus(out := run([write_part(tmp_path, 1)]).out)
    files = parsed_shards(corpus)
    [(name, origin)] = read_sealed(out / "work/origin.json").items()
    for recorded in (files[0].parent.name, None):
        write_sealed(out / "work/origin.json", {name: origin | {"parse": recorded}})
        assert parsed_shards(corpus) == files


def test_parts_are_parsed_again_only_if_the_learnt_tables_change(run, parsed, tmp_path):
    lead = {"Lead": "Det ligger ca. 5 km fra [[Town 10]], dvs. langt. " * 60}
    parts = [write_part(tmp_path, number, language="da") for number in (2, 3)]
    settings = {"parse.study_mb": 0.008}
    run(parts[:1], settings=settings)
    parsed.clear()
    report = run(parts, settings=settings)
    assert parsed == {"part3.xml"}
    assert contents(report) == contents(run(parts, "fresh", settings))

    parts.append(write_wiki(tmp_path / "part1.xml", lead, "da"))
    parsed.clear()
    report = run(parts, settings=settings)
    assert parsed == {part.name for part in parts}
    assert contents(report) == contents(run(parts, "fresh again", settings))
