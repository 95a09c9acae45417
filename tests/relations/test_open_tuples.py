import json

import pyarrow.parquet as pq
import pytest
from helpers.pipeline import write_pipeline
from helpers.wikis import build_rows, write_wiki

import wikiner_build
from wikiner_build import InputError
from wikiner_build.relations.openie import open_tuples, ranking

PEOPLE, TOWNS = ["Ada Lund", "Bo Ek", "Cy Holm"], ["Arvik", "Borgby", "Dalstad"]
TYPES = dict.fromkeys(PEOPLE, "Person") | dict.fromkeys(TOWNS, "City") | {"Frost": "Film"}
ADA, BO, CY = PEOPLE
TUPLES = {
    "[[Ada Lund]] later married [[Bo Ek]].": {(ADA, "marry", BO)},
    "In 1901 [[Bo Ek]] married the painter [[Ada Lund]].": {(BO, "marry", ADA)},
    "[[Ada Lund]] (a painter) was born on 3 May 1880 in [[Arvik]] and died in [[Borgby]].": {
        (ADA, "be bear in", "Arvik"),
        (ADA, "die in", "Borgby"),
    },
    "[[Cy Holm]], a painter, visited [[Arvik]], [[Borgby]] and [[Dalstad]].": {
        (CY, "visit", town) for town in TOWNS
    },
    "[[Frost]] is a small film directed by [[Cy Holm]].": {("Frost", "be film direct by", CY)},
    "[[Arvik]] is the former capital of [[Dalstad]].": {
        ("Arvik", "be former capital of", "Dalstad")
    },
    "[[Ada Lund]] never married [[Cy Holm]].": set(),
    "[[Ada Lund]] would marry [[Cy Holm]].": set(),
    "[[Ada Lund]] planned to marry [[Cy Holm]].": set(),
    "If [[Ada Lund]] married [[Cy Holm]], it was late.": set(),
    "[[Ada Lund]] married [[Cy Holm]], the mayor said.": set(),
    'It ran: "[[Ada Lund]] married [[Cy Holm]] in 1900."': set(),
    "The mayor of [[Arvik]] married [[Ada Lund]].": set(),
    "[[Ada Lund]] married [[Cy Holm]]'s painter.": set(),
    "[[Bo Ek]] joined the [[Arvik]] army.": set(),
    "[[Bo Ek]] gave [[Cy Holm]] a book.": set(),
}
IS_A = {
    "It has large port cities such as [[Arvik]] and [[Borgby]].": {
        ("Arvik", "port city"),
        ("Borgby", "port city"),
    },
    "It has such painters as [[Bo Ek]].": {(BO, "painter")},
    "It has painters, including [[Cy Holm]].": {(CY, "painter")},
    "It has [[Dalstad]] and other cities.": {("Dalstad", "city")},
    "[[Ada Lund]] was a painter.": {(ADA, "painter")},
    "[[Ada Lund]] was a member of it.": set(),
    "[[Ada Lund]] was never a mayor.": set(),
    "The mayor of [[Arvik]] was a painter.": set(),
}
REPEATS = [f"[[Bo Ek]] moved to [[Dalstad]] in {year}." for year in (1901, 1902, 1903, 1903)]


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    return write_pipeline(tmp_path_factory.mktemp("package") / "pipeline").parent


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("open")
    texts = [*TUPLES, *IS_A, *REPEATS]
    build_rows(folder, {f"Page {n}": text for n, text in enumerate(texts)}, TYPES)
    return folder / "out"


@pytest.fixture(scope="module")
def out(build, pipeline):
    return open_tuples(build, build.parent / "open", spacy=pipeline, jobs=1, quiet=True).out


def rows(folder, name="tuples"):
    return pq.read_table(folder / f"{name}.parquet").to_pylist()


def found_in(text, facts, *columns):
    title = f"Page {[*TUPLES, *IS_A].index(text)}"
    own = (fact for fact in facts if title in (one["title"] for one in fact["sentences"]))
    return {tuple(fact[column] for column in columns) for fact in own}


@pytest.mark.parametrize("text", TUPLES)
def test_tuples(out, text):
    assert found_in(text, rows(out), "head", "relation", "tail") == TUPLES[text]


@pytest.mark.parametrize("text", IS_A)
def test_is_a_pairs(out, text):
    assert found_in(text, rows(out, "is_a"), "instance", "class") == IS_A[text]


def test_the_most_repeated_comes_first_and_a_copy_counts_once(out):
    first = rows(out)[0]
    assert (first["head"], first["phrase"], first["tail"]) == (BO, "moved to", "Dalstad")
    assert (first["count"], first["articles"], len(first["sentences"])) == (3, 3, 3)
    assert (first["head_type"], first["tail_type"]) == ("PER", "LOC")
    assert "/location/city" in first["tail_figer"]
    one = first["sentences"][0]
    assert one["url"] == f"https://en.wikipedia.org/w/index.php?oldid={one['revision_id']}"
    manifest = json.loads((out / "_manifest.json").read_text("utf-8"))
    assert manifest["format_version"] == 1
    assert manifest["rows"]["tuples.parquet"] == len(rows(out))
    assert 0 < manifest["tagged_tokens"] < manifest["tokens"]
    assert "CC BY-SA" in (out / "NOTICE.md").read_text("utf-8")


def test_small_batches_give_the_same_facts(build, pipeline, out, tmp_path, monkeypatch):
    monkeypatch.setattr(ranking, "_BATCH_ROWS", 2)
    open_tuples(build, tmp_path, spacy=pipeline, jobs=1, quiet=True)
    assert rows(tmp_path) == rows(out)


def test_tagging_is_kept_unless_it_is_damaged(build, pipeline, out, tmp_path):
    def run(**options):
        return open_tuples(build, tmp_path, spacy=pipeline, jobs=1, quiet=True, **options)

    assert run().reused_shards == 0
    assert run(min_pairs=3).reused_shards == 1
    assert {row["relation"] for row in rows(tmp_path)} == {"visit"}
    next(tmp_path.rglob("*.tuple.arrow")).write_bytes(b"cut short")
    assert run().reused_shards == 0
    assert rows(tmp_path) == rows(out)
    whole, sample = run(), run(sample=10)
    assert sample.reused_shards == 0
    assert 0 < sample.tokens < whole.tokens


def test_a_sample_without_facts_gives_empty_files(build, pipeline, out, tmp_path):
    reports = (
        open_tuples(build, tmp_path, spacy=pipeline, sample=1, seed=n, quiet=True)
        for n in range(50)
    )
    assert next(report for report in reports if not report.tokens).tuples == 0
    assert pq.read_schema(tmp_path / "tuples.parquet") == pq.read_schema(out / "tuples.parquet")


def test_command_on_the_demo(call, demo_build, pipeline, tmp_path):
    status, printed, said = call(
        "relations", "open", demo_build, "-o", tmp_path, "--spacy", pipeline, "-q"
    )
    assert (status, "tuples and" in said, "most repeated" in printed) == (0, True, True)
    facts = {(row["head"], row["relation"], row["tail"]): row for row in rows(tmp_path)}
    assert facts["Marie Curie", "be bear in", "Warsaw"]["sentences"][0]["url"] is None


def test_unfit_pipelines_are_refused(build, tmp_path):
    for name, cause in {
        "en_no_such_pipeline": "no package or folder",
        tmp_path: "does not load",
        write_pipeline(tmp_path / "blank", tagger=False): "no part-of-speech tagger",
        write_pipeline(tmp_path / "other", "xx"): "for the language 'xx'",
    }.items():
        with pytest.raises(InputError, match=cause) as refusal:
            open_tuples(build, tmp_path / "open", spacy=name)
        assert "spacy download en_core_web_sm" in refusal.value.fix
    assert not (tmp_path / "open").exists()


def test_a_users_files_are_left_alone(build, pipeline, tmp_path):
    (tmp_path / "tuples.parquet").write_text("mine")
    with pytest.raises(InputError, match="will not overwrite"):
        open_tuples(build, tmp_path, spacy=pipeline, quiet=True)
    assert (tmp_path / "tuples.parquet").read_text() == "mine"


@pytest.mark.parametrize("inside", ["corpus", "corpus/open"])
def test_nothing_is_written_into_the_corpus(build, pipeline, inside):
    before = sorted((build / "corpus").rglob("*"))
    with pytest.raises(InputError, match="will not write"):
        open_tuples(build, build / inside, spacy=pipeline, quiet=True)
    assert sorted((build / "corpus").rglob("*")) == before


def test_another_language_needs_its_own_tables_and_pipeline(tmp_path):
    dump = write_wiki(tmp_path / "wiki.xml", {"Arvik": "Arvik on kaupunki."}, "et")
    wikiner_build.run(dump, tmp_path / "out", jobs=1, quiet=True)
    with pytest.raises(InputError, match="no patterns for it"):
        open_tuples(tmp_path / "out", tmp_path / "open")
    table = tmp_path / "own/languages/et/relations/open_grammar.tsv"
    table.parent.mkdir(parents=True)
    for pattern, cause in {
        "(instance: NAME ) on (class: NOUN )": "none for the language 'et' is installed",
        "(instance: NAME ) on NOUN": "marks no class",
        "(instance: NAME on (class: NOUN )": "not well formed",
        "(instance: $name ) on (class: NOUN )": "no earlier row",
        "(instance: NAME ) @be (class: NOUN )": "no role 'be'",
    }.items():
        table.write_text(f"name\tgives\tpattern\non\tis-a\t{pattern}\n", "utf-8")
        with pytest.raises(InputError, match=cause):
            open_tuples(tmp_path / "out", tmp_path / "open", mappings=tmp_path / "own")
