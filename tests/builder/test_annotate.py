"""`annotate`, and the folder of a build that it works from."""

import gzip
import json
import shutil
import unicodedata

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers.made_up import SCRIPTS, build_made_up
from helpers.wikis import build_rows, mentions_of, write_kb, write_wiki

import wikiner_build
from wikiner_build import InputError
from wikiner_build.corpus import documents as reading

TEXT = "Chilly Gonzales moved to Paris in 1999. Gonzales later lived in Cologne."
NAMES = [
    ("Chilly Gonzales", "PER", "Chilly Gonzales"),
    ("Paris", "LOC", "Paris"),
    ("Gonzales", "PER", "Chilly Gonzales"),
    ("Cologne", "LOC", "Cologne"),
]
PAGES = {"Ada Lund": "'''Ada Lund''' is a singer from [[Oslo]].", "Oslo": "'''Oslo''' is a city."}
TYPES = {"Ada Lund": "MusicalArtist", "Oslo": "City"}


def jsonl(texts):
    return "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts.items())


def rows_of(folder):
    return list(wikiner_build.Corpus(folder).sentences())


def names(rows, text):
    """As the offsets quote them."""
    mentions = [m for row in rows for m in row["mentions"] if m["kind"] == "name"]
    return [(text[m["char_start"] : m["char_end"]], m["coarse"], m["entity"]) for m in mentions]


@pytest.fixture
def annotate(demo_build, tmp_path):
    """Gives the rows of a text, of texts by id, or of a path."""

    def annotate(given, build=demo_build, **options):
        if isinstance(given, str | dict):
            texts, given = {"a": given} if isinstance(given, str) else given, tmp_path / "in.jsonl"
            given.write_text(jsonl(texts), "utf-8")
        wikiner_build.annotate(build, given, tmp_path / "mine", quiet=True, **{"jobs": 1} | options)
        return rows_of(tmp_path / "mine")

    return annotate


@pytest.fixture
def letter(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/letter.txt").write_text(TEXT, "utf-8")
    return tmp_path / "docs/letter.txt"


@pytest.fixture
def copy(demo_build, tmp_path):
    """As a colleague gets it: with new times."""
    return shutil.copytree(demo_build / "annotator", tmp_path / "copy", copy_function=shutil.copy)


@pytest.fixture(scope="module")
def articles(demo_rows):
    texts = {}
    for row in demo_rows:
        texts[row["title"]] = f"{texts.get(row['title'], '')} {row['text']}"
    return texts | {f"{title}, small": text.lower() for title, text in list(texts.items())[:5]}


def test_offsets_quote_a_file_that_comes_in_parts(annotate, letter, monkeypatch):
    monkeypatch.setattr(reading, "PART_CHARACTERS", 300)
    text = (
        unicodedata.normalize("NFD", f"It was a café,\u00a0 a good one 😀.\r\n\t{TEXT}\r\n\r\n") * 9
    )
    letter.write_bytes(text.encode("utf-8-sig"))
    rows = annotate(letter)
    assert {"letter.txt", "letter.txt#2"} < {row["title"] for row in rows}
    assert names(rows, text) == NAMES * 9
    for row in rows:
        written = unicodedata.normalize("NFC", text[row["char_start"] : row["char_end"]])
        assert written.split() == row["text"].split()


def test_each_kind_of_input_gives_the_same_names(annotate, letter, tmp_path):
    (letter.parent / "b.jsonl.gz").write_bytes(
        gzip.compress(b'{"key": 7, "body": "%b"}' % TEXT.encode())
    )
    pq.write_table(pa.table({"key": ["row"], "body": [TEXT]}), tmp_path / "c.parquet")
    (tmp_path / "d.txt").write_text(TEXT, "utf-8")
    paths = [letter.parent, tmp_path / "c.parquet", tmp_path / "d.txt"]
    rows = annotate(paths, id_field="key", text_field="body")
    assert [row["title"] for row in rows[::2]] == ["7", "letter.txt", "row", "d.txt"]
    assert names(rows, TEXT) == NAMES * 4


def test_rows_depend_on_neither_workers_nor_shards(annotate, articles, tmp_path):
    whole = annotate(articles)
    assert annotate(articles, jobs=2, settings={"parse.shard_mb": 0.03}) == whole
    assert len(wikiner_build.Corpus(tmp_path / "mine").files) > 3


def test_a_documents_rows_do_not_depend_on_the_others(annotate, articles):
    def of(rows, titles):
        return [row | {"article_id": 0} for t in titles for row in rows if row["title"] == t]

    whole, some = annotate(articles), list(articles)[::-4]
    assert of(annotate({title: articles[title] for title in some}), some) == of(whole, some)
    assert of(annotate({some[0]: articles[some[0]]}), some) == of(whole, some[:1])


def test_two_documents_of_one_id_are_refused_and_the_old_corpus_stays(annotate, letter, tmp_path):
    before = annotate(letter)
    with pytest.raises(InputError, match=r"two have the id 'letter\.txt'"):
        annotate([letter, shutil.copy(letter, tmp_path)])
    assert rows_of(tmp_path / "mine") == before


def test_empty_documents_are_counted_even_if_they_fill_a_shard(annotate, tmp_path):
    empty = {f"empty {n}": ["", " \r\n", None][n % 3] for n in range(60)}
    rows = annotate(empty | {"a": TEXT}, settings={"parse.shard_mb": 0.01})
    assert (names(rows, TEXT), rows[0]["article_id"]) == (NAMES, 61)
    counts = wikiner_build.Corpus(tmp_path / "mine").manifest["counts"]
    assert counts["pages dropped"] == {"no prose": 60}
    with pytest.raises(InputError, match="no documents"):
        annotate(empty)


def test_a_text_without_names_gives_a_corpus(annotate):
    assert [(row["text"], row["mentions"]) for row in annotate("...")] == [("...", [])]


def test_no_build_and_no_annotator_is_written_to(call, demo_build, copy, letter):
    before = sorted(demo_build.rglob("*")), sorted(copy.rglob("*"))
    for build, out in [(demo_build, demo_build), (copy, demo_build), (copy, copy / "mine")]:
        status, _, messages = call("annotate", build, letter, "-o", out)
        assert status == 2 and "will not write to" in messages
    assert (sorted(demo_build.rglob("*")), sorted(copy.rglob("*"))) == before


@pytest.mark.parametrize("inside", ["mine", "."])
def test_a_run_repeats_only_for_other_input_even_if_its_output_lies_there(
    demo_build, letter, inside
):
    def run():
        return wikiner_build.annotate(demo_build, letter.parent, out, jobs=1, quiet=True)

    out = letter.parent / inside
    first = run()
    written = (out / "corpus/part-000000.parquet").stat().st_mtime_ns
    again = run()
    assert (first.stages_run, again.stages_run) == (("annotate", "entities"), ())
    assert again.counts == first.counts
    assert (out / "corpus/part-000000.parquet").stat().st_mtime_ns == written
    letter.write_text(TEXT.replace("1999", "2001"), "utf-8")
    assert run().stages_run and "2001" in rows_of(out)[0]["tokens"]


def test_the_annotator_needs_neither_its_build_nor_the_store(annotate, tmp_path):
    text, out = "We met Ada Lund in Oslo.", tmp_path / "out"
    wikiner_build.import_kb([write_kb(tmp_path / "kb.ttl", TYPES)], tmp_path / "store", quiet=True)
    dump = write_wiki(tmp_path / "wiki.xml", PAGES)
    wikiner_build.run(dump, out, kb=tmp_path / "store", jobs=1, quiet=True)
    rows = annotate(text, out)
    assert names(rows, text) == [("Ada Lund", "PER", "Ada Lund"), ("Oslo", "LOC", "Oslo")]
    wikiner_build.clean(out, everything=True)
    shutil.rmtree(tmp_path / "mine")
    assert annotate(text, out) == rows
    shutil.copytree(out / "annotator", tmp_path / "theirs", copy_function=shutil.copy)
    for folder in ("out", "store", "mine"):
        shutil.rmtree(tmp_path / folder)
    assert annotate(text, tmp_path / "theirs") == rows


def test_a_file_of_the_annotator_that_has_changed_or_gone_is_named(annotate, copy):
    file = copy / "learn/aliases.arrow"
    file.write_bytes(file.read_bytes()[::-1])
    for _ in range(2):
        with pytest.raises(InputError, match=r"learn/aliases\.arrow is missing or has changed"):
            annotate(TEXT, copy)
        file.unlink(missing_ok=True)


def test_a_record_that_is_damaged_or_of_a_later_release_is_refused(annotate, copy):
    record = json.loads((copy / "annotator.json").read_bytes())
    faults = [{"site": {}}, {"files": {"a": 1}}, {"files": 3}, {"provenance": {}}]
    contents = dict.fromkeys(["", "[]", *(json.dumps(record | each) for each in faults)], "damaged")
    for content, message in (contents | {'{"format_version": 2}': "a later release"}).items():
        (copy / "annotator.json").write_text(content, "utf-8")
        with pytest.raises(InputError, match=message):
            annotate(TEXT, copy)


def test_what_has_no_annotator_is_told_apart(annotate, demo_build, letter, tmp_path):
    shutil.copytree(demo_build / "corpus", tmp_path / "old/corpus")
    with pytest.raises(InputError, match=r"(?s)release 0\.3\.0.*made the build again"):
        annotate(letter, tmp_path / "old")
    annotate(letter)
    for no_build in (tmp_path / "mine", letter, tmp_path / "nothing"):
        with pytest.raises(InputError, match="no finished build of a dump"):
            annotate(letter, no_build)


def test_the_users_tables_and_settings_go_with_the_annotator(annotate, tmp_path):
    (tmp_path / "own/inventories").mkdir(parents=True)
    (tmp_path / "own/inventories/music.tsv").write_text("label\tfiger\nact\t/person/musician\n")
    settings = {"mappings": str(tmp_path / "own"), "confidence.complete": 0.25}
    build_rows(tmp_path, PAGES, TYPES, settings=settings)
    shutil.rmtree(tmp_path / "own")
    rows = annotate("We met Ada Lund.", tmp_path / "out", settings={"confidence": {"link": 0.1}})
    assert mentions_of(rows, "music") == [("Ada Lund", ["/act"])]
    used = wikiner_build.Corpus(tmp_path / "mine").manifest["settings"]["confidence"]
    assert (used["complete"], used["link"]) == (0.25, 0.1)


@pytest.mark.parametrize("language", SCRIPTS)
def test_a_language_that_the_build_taught_itself(annotate, tmp_path, language):
    space = SCRIPTS[language][2]
    name, (row,) = build_made_up(
        tmp_path,
        language,
        lambda name, words: space.join([words(3), name, words(3)]) + "。."[len(space)],
    )
    wikiner_build.clean(tmp_path / "out", everything=True)
    (own,) = annotate(row["text"], tmp_path / "out")
    ((written, coarse, entity),) = names([own], row["text"])
    assert (written, entity, own["tokens"]) == (name, name, row["tokens"])
    assert coarse == "PER" or (coarse, own["complete"]) == (None, False)


def test_set_changes_what_the_build_has_not_fixed(call, demo_build, letter, tmp_path):
    def run(*settings):
        return call("annotate", demo_build, letter, "-o", tmp_path / "mine", "-j", 1, *settings)

    assert run()[0] == 0 and names(rows_of(tmp_path / "mine"), TEXT) == NAMES
    assert run("--set", "confidence.link=1")[0] == 0
    assert names(rows_of(tmp_path / "mine"), TEXT) == [(*name[:2], None) for name in NAMES]
    refused = {
        "parse.language=de": "set it when you build",
        "restore.subject=true": "no subject",
        "confidence.lnk=1": "did you mean 'confidence.link'",
    }
    for setting, message in refused.items():
        status, _, messages = run("--set", setting)
        assert status == 2 and message in messages


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_names_are_found_in_any_case_and_the_text_keeps_it(annotate, case):
    text = case("They live in Paris and also in Cologne.")
    (row,) = annotate(text)
    assert names([row], text) == [(case(name), *rest) for name, *rest in NAMES[1::2]]
    assert (row["text"], row["tokens"]) == (text, [*text[:-1].split(), "."])
    assert row["doubt"] == ("odd_case" if text.isupper() else None)


def test_the_context_decides_between_namesakes(annotate, tmp_path):
    towns = {"Ohio": "Dayton", "Oregon": "Eugene"}
    pages, types = {}, {}
    for state, town in towns.items():
        salem = f"Salem, {state}"
        pages[salem] = f"'''Salem''' is a city in [[{state}]], near [[{town}]]."
        pages[town] = f"'''{town}''' is a city in [[{state}]], near [[{salem}|Salem]]."
        pages[state] = f"'''{state}''' is a state. It holds [[{salem}|Salem]] and [[{town}]]."
        types |= {salem: "City", town: "City", state: "AdministrativeRegion"}
    build_rows(tmp_path, pages, types)
    texts = {
        s: f"We toured {s} by car. We slept in {town} and in Salem." for s, town in towns.items()
    }
    found = mentions_of(annotate(texts, tmp_path / "out"), "entity", "source")
    assert [m[1:] for m in found if m[0] == "Salem"] == [(f"Salem, {s}", "linker") for s in towns]
