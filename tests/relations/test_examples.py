import ast
import csv
import json
import shutil
from collections import defaultdict
from itertools import permutations

import numpy as np
import pyarrow.parquet as pq
import pytest
from helpers.wikis import build_rows, write_kb, write_wiki

import wikiner_build as wb
from wikiner_build.kb import Store
from wikiner_build.relations import pairs, stages
from wikiner_build.relations.folder import SCHEMA
from wikiner_build.relations.infoboxes import field_links
from wikiner_build.relations.names import RelationNames
from wikiner_build.tables import Mappings

PAGES = {"Ann Lee": "'''Ann Lee''' is a singer. She was born in [[Oslo]] and saw [[Rome]]."}
TYPES = {"Ann Lee": "Person", "Oslo": "City", "Rome": "City"}
BORN = [("Ann Lee", "birthPlace", "Oslo")]


def examples(build, out, **options):
    wb.build_relations(build, out, quiet=True, **{"jobs": 1} | options)
    return pq.read_table(out).to_pylist()


def facts_of(rows):
    return {(row["head"], row["relation"], row["tail"]) for row in rows if row["relation"] != "NA"}


def test_the_examples_are_all_pairs_that_the_store_relates(demo_build, demo_rows, tmp_path, call):
    status, _, said = call("relations", "build", demo_build, "-o", tmp_path)
    assert status == 0 and "place_of_birth" in said
    table, store = pq.read_table(tmp_path), Store(demo_build / "work/kb")
    assert table.schema.equals(SCHEMA)
    names, related, expected = RelationNames(Mappings()), defaultdict(set), set()
    for row, title in enumerate(store.titles.to_pylist()):
        for spelling, other in store.relations_of(row):
            if not spelling.startswith("^"):
                name, turned = names.of(spelling)
                related[(other, title) if turned else (title, other)].add(name)
                if name in names.symmetric:
                    related[(title, other) if turned else (other, title)].add(name)
    for row in demo_rows:
        for a, b in permutations(row["mentions"], 2):
            for name in related.get((a["entity"], b["entity"]), ()):
                expected.add((row["text"], a["start"], a["entity"], name, b["start"], b["entity"]))
    columns = ("text", "head_start", "head", "relation", "tail_start", "tail")
    rows = table.to_pylist()
    found = [tuple(row[name] for name in columns) for row in rows if row["relation"] != "NA"]
    assert sorted(found) == sorted(expected) and len(found) > 100
    assert {"name", "pronoun", "nominal"} <= {row["head_kind"] for row in rows}

    negatives = [row for row in rows if row["relation"] == "NA"]
    assert negatives
    for row in negatives:
        assert not {(row["head"], row["tail"]), (row["tail"], row["head"])} & related.keys()

    def types(row):
        return tuple((row[f"{e}_figer"] or [row[f"{e}_coarse"]])[-1] for e in ("head", "tail"))

    assert set(map(types, negatives)) <= {types(row) for row in rows if row["relation"] != "NA"}
    assert len({(row["bag"], row["head"], row["tail"]) for row in rows}) == len(set(table["bag"]))
    splits = {(frozenset((row["head"], row["tail"])), row["split"]) for row in rows}
    assert len(splits) == len(dict(splits)) and len(set(dict(splits).values())) == 3


def test_rows_depend_on_neither_jobs_nor_blocks(people, tmp_path, monkeypatch):
    rows = examples(people[0], tmp_path / "two", jobs=2, negatives=0.2)
    monkeypatch.setattr(pairs, "_BLOCK", 50)
    monkeypatch.setattr(stages, "_GROUP_TOKENS", 500)
    assert examples(people[0], tmp_path / "one", negatives=0.2) == rows
    assert len(list((tmp_path / "one").glob("*.parquet"))) > 1
    assert pq.read_metadata(tmp_path / "one/part-000000.parquet").num_row_groups > 1
    assert wb.Audit(tmp_path / "one").sample(40) == wb.Audit(tmp_path / "two").sample(40)
    share = np.mean([row["relation"] == "NA" for row in rows])
    assert 0.12 < share / (1 - share) < 0.3
    in_test = np.mean([row["split"] == "test" for row in rows if row["relation"] == "NA"])
    assert in_test < 0.22  # the two lots of a pair are independent
    assert rows[0]["url"] == f"https://en.wikipedia.org/w/index.php?oldid={rows[0]['revision_id']}"


def test_it_resumes_and_mends_its_folder(people, tmp_path, monkeypatch):
    def stop(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(pq, "ParquetWriter", stop)
        examples(people[0], tmp_path)
    with pytest.raises(wb.InputError, match="has not finished"):
        wb.RelationCorpus(tmp_path)
    assert wb.build_relations(people[0], tmp_path, jobs=1, quiet=True).stages_run == ("examples",)
    assert wb.build_relations(people[0], tmp_path, jobs=1, quiet=True).stages_run == ()
    rows = pq.read_table(tmp_path).to_pylist()
    (tmp_path / "part-000001.parquet").write_bytes(b"")
    with pytest.raises(wb.InputError, match="has changed"):
        wb.RelationCorpus(tmp_path)
    assert examples(people[0], tmp_path) == rows
    assert examples(people[0], tmp_path, seed=1) != rows


def test_a_build_remembers_its_store(tmp_path, call):
    store, out, to = tmp_path / "store", tmp_path / "out", tmp_path / "to"
    wb.import_kb(write_kb(tmp_path / "kb.ttl", TYPES, BORN), store, jobs=1, quiet=True)
    wb.run(write_wiki(tmp_path / "wiki.xml", PAGES), out, kb=store, jobs=1, quiet=True)
    wb.clean(out)
    assert facts_of(examples(out, to)) == {("Ann Lee", "place_of_birth", "Oslo")}
    for manifest in (out / "corpus/_manifest.json", to / "_relations.json"):
        assert tmp_path.name not in manifest.read_text(encoding="utf-8")

    moved = store.rename(tmp_path / "moved")
    status, _, said = call("relations", "build", out, "-o", to)
    assert status == 2 and "no longer at" in said and "--kb" in said
    assert facts_of(examples(out, to, kb=moved))
    other = write_kb(tmp_path / "other.ttl", TYPES, [("Ann Lee", "residence", "Rome")])
    wb.import_kb(other, store, jobs=1, quiet=True)
    assert "has changed since" in call("relations", "build", out, "-o", to)[2]
    assert facts_of(examples(out, to, kb=other)) == {("Ann Lee", "residence", "Rome")}

    shutil.rmtree(store)
    moved.rename(store)
    (out / "work/origin.json").unlink()  # as release 0.1.0 left it
    assert facts_of(examples(out, to)) == {("Ann Lee", "place_of_birth", "Oslo")}


@pytest.mark.parametrize(
    ("relations", "message"),
    [([], "has no relations"), ([("Ann Lee", "spouse", "Bo")], "no sentence mentions two")],
)
def test_a_kb_without_relations_says_so(tmp_path, call, relations, message):
    build_rows(tmp_path, PAGES, TYPES | {"Bo": "Person"}, relations)
    status, _, said = call("relations", "build", tmp_path / "out", "-o", tmp_path / "to")
    assert status == 2 and message in said


def test_spellings_share_a_name_and_a_direction(tmp_path):
    pages = {"Ann Lee": "'''Ann Lee''' is a singer. She is the mother of [[Bo Kim]]."}
    relations = [("Ann Lee", "child", "Bo Kim"), ("Bo Kim", "parent", "Ann Lee")]
    relations.append(("Ann Lee", "muse", "Bo Kim"))
    build_rows(tmp_path, pages, {"Ann Lee": "Person", "Bo Kim": "Person"}, relations)
    rows = examples(tmp_path / "out", tmp_path / "to")
    assert [(row["head"], row["relation"]) for row in rows] == [
        ("Ann Lee", "dbpedia:muse"),
        ("Bo Kim", "parent"),
    ]
    (tmp_path / "own/relations").mkdir(parents=True)
    (tmp_path / "own/relations/names.tsv").write_text("name\tspellings\ninspires\t^dbpedia:muse\n")
    rows = examples(tmp_path / "out", tmp_path / "to", mappings=tmp_path / "own")
    assert ("Bo Kim", "inspires", "Ann Lee") in facts_of(rows)


def test_the_shipped_tables_agree():
    names = RelationNames(Mappings())
    spellings = [word.lstrip("^") for words in names.spellings.values() for word in words]
    assert len(spellings) == len(set(spellings))
    assert all("HEAD" in meaning and "TAIL" in meaning for meaning in names.meanings.values())
    fields = Mappings().rows("languages/en/relations/fields.tsv", ["name", "fields"])
    assert {row["name"] for row in fields} <= {"-", *names.meanings}


def test_infoboxes_serve_without_a_kb(tmp_path, call):
    box = "{{Infobox person\n| Birth place = [[christiania|here]]\n| muse2 = [[Rome]]\n"
    pages = {
        "Ann Lee": box + "| caption = In [[Oslo]]}}\n" + PAGES["Ann Lee"],
        "Christiania": "#REDIRECT [[Oslo]]",
    }
    wiki = write_wiki(tmp_path / "wiki.xml", pages)
    wiki.write_text(wiki.read_text().replace("<id>2</id>", '<id>2</id><redirect title="Oslo" />'))
    out, expected = tmp_path / "out", {("place_of_birth", "Oslo"), ("infobox:muse", "Rome")}
    wb.run(wiki, out, jobs=1, quiet=True)
    assert {fact[1:] for fact in facts_of(examples(out, tmp_path / "to"))} == expected
    wb.clean(out)
    status, _, said = call("relations", "build", out, "-o", tmp_path / "again")
    assert status == 2 and "--until parse" in said
    wb.run(wiki, out, until="parse", jobs=1, quiet=True)
    assert len(facts_of(examples(out, tmp_path / "again"))) == 2


def test_a_field_is_not_one_of_a_template_inside_it():
    box = "spouse = {{marriage|[[A]]|end=died}} [[B|b=c]]\n"
    box += "|image=[[File:x|alt=[[C]]]]|x_1=[[D&amp;E]]"
    expected = [("spouse", "A"), ("spouse", "B"), ("image", "C"), ("x", "D&E")]
    assert list(field_links(box)) == expected


@pytest.mark.parametrize(
    "options", [["--negatives", "nan"], ["--dev", "10"], ["--seed", "-1"], ["--kb", "nowhere"]]
)
def test_bad_options(demo_build, tmp_path, call, options):
    status, _, said = call("relations", "build", demo_build, "-o", tmp_path, *options)
    assert status == 2 and "fix:" in said


def test_it_writes_among_no_other_parquet_files(demo_build, call):
    assert "did not make it" in call("relations", "build", demo_build, "-o", demo_build)[2]
    assert not (demo_build / "_work").exists()


def test_nothing_is_written_into_a_corpus_or_the_examples(tmp_path, call):
    build_rows(tmp_path, PAGES, TYPES, BORN)
    out, rows = tmp_path / "out", tmp_path / "rows"
    examples(out, rows)
    before = sorted(tmp_path.rglob("*"))
    in_corpus = (out / "corpus", out / "corpus/x/y", rows / "../out/corpus/x")
    for step, source in (("build", out), ("export", rows), ("train", rows)):
        for target in (*in_corpus, *(() if step == "build" else (rows, rows / "x"))):
            status, _, said = call("relations", step, source, "-o", target)
            assert status == 2 and "choose a place outside" in said
    assert sorted(tmp_path.rglob("*")) == before
    assert call("relations", "export", rows, "-o", out / "opennre")[0] == 0


def negatives_of(rows):
    return {frozenset((row["head"], row["tail"])) for row in rows if row["relation"] == "NA"}


def test_a_negative_has_two_entities_that_the_kb_knows(tmp_path):
    pages = {
        "Ann Lee": PAGES["Ann Lee"] + " She left [[Christiania]].",
        "Christiania": "{{Infobox settlement\n| name = Christiania}}\n'''Christiania''' is a city.",
    }
    build_rows(tmp_path, pages, TYPES, BORN)
    knowing = write_kb(tmp_path / "more.ttl", TYPES | {"Christiania": "City"}, BORN)
    rome, old = (frozenset(("Ann Lee", town)) for town in ("Rome", "Christiania"))
    assert negatives_of(examples(tmp_path / "out", tmp_path / "to", negatives=9)) == {rome}
    rows = examples(tmp_path / "out", tmp_path / "to", negatives=9, kb=knowing)
    assert negatives_of(rows) == {rome, old}


def test_a_negative_of_infoboxes_has_one_end_with_an_infobox(tmp_path):
    def page(name, town, text):
        return (
            f"{{{{Infobox person\n| birth_place = [[{town}]]}}}}\n'''{name}''' is a singer. {text}"
        )

    pages = {
        "Ann Lee": page("Ann Lee", "Oslo", "She saw [[Oslo]], [[Rome]] and [[Bern]]."),
        "Bo Kim": page("Bo Kim", "Rome", "Once [[Cy Fox]] saw [[Rome]]."),
    }
    build_rows(tmp_path, pages, TYPES | {"Bern": "City", "Bo Kim": "Person", "Cy Fox": "Person"})
    rows = examples(tmp_path / "out", tmp_path / "to", negatives=9, infoboxes=True)
    assert negatives_of(rows) == {frozenset(("Ann Lee", "Rome"))}


def test_a_symmetric_relation_holds_both_ways(tmp_path):
    pages = {"Ann Lee": "'''Ann Lee''' is a singer. She married [[Bo Kim]]."}
    relations = [("Ann Lee", "spouse", "Bo Kim"), ("Ann Lee", "influencedBy", "Bo Kim")]
    build_rows(tmp_path, pages, {"Ann Lee": "Person", "Bo Kim": "Person"}, relations)
    rows = examples(tmp_path / "out", tmp_path / "to")
    assert [(row["head"], row["relation"]) for row in rows] == [
        ("Ann Lee", "influenced_by"),
        ("Ann Lee", "spouse"),
        ("Bo Kim", "spouse"),
    ]
    (tmp_path / "own/relations").mkdir(parents=True)
    (tmp_path / "own/relations/names.tsv").write_text("name\tsymmetric\tspellings\nx\tja\ty:z\n")
    with pytest.raises(wb.InputError, match="yes or no"):
        examples(tmp_path / "out", tmp_path / "to", mappings=tmp_path / "own")


def test_opennre_lines_are_python_and_json(demo_build, tmp_path, call):
    rows = examples(demo_build, tmp_path / "rows")
    assert call("relations", "export", tmp_path / "rows", "-o", tmp_path / "nre")[0] == 0
    numbers = json.loads((tmp_path / "nre/rel2id.json").read_text())
    assert numbers["NA"] == 0 and sorted(numbers.values()) == list(range(len(numbers)))
    for split in ("train", "dev", "test"):
        lines = (tmp_path / f"nre/{split}.jsonl").read_text(encoding="ascii").splitlines()
        for line, row in zip(lines, [row for row in rows if row["split"] == split], strict=True):
            item = ast.literal_eval(line)
            assert item == json.loads(line) and item["relation"] in numbers
            assert (item["h"]["id"], item["t"]["id"]) == (row["head"], row["tail"])
            assert item["token"][slice(*item["t"]["pos"])] == item["t"]["name"].split()


def test_the_audit_judges_examples(demo_build, tmp_path, call):
    rows = examples(demo_build, tmp_path)
    status, sheet, said = call("audit", "sample", tmp_path, "-n", 60)
    assert status == 0 and f"60 of {len(rows):,} examples" in said
    with open(sheet.strip(), encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        drawn = list(csv.DictReader(file))
    assert all(row["sentence"].count("[[") == 2 for row in drawn)
    judged = tmp_path / "judged.csv"
    judged.write_text(f"id,verdict\n{drawn[0]['id']},wrong span\n")
    assert "is no verdict" in call("audit", "import", tmp_path, judged)[2]
    verdicts = [f"{row['id']},{'w' if row['relation'] == 'NA' else 'Entity'}" for row in drawn]
    judged.write_text("\n".join(["id,verdict", *verdicts]))
    assert call("audit", "import", tmp_path, judged)[0] == 0
    report = wb.Audit(tmp_path).report()
    related, negatives = report.precision["related"], report.precision["negatives"]
    assert (related.span_and_class.value, related.strict.value) == (100, 0)
    assert negatives.span_and_class.value == 0 and "place_of_birth" in report.by["relation"]
    status, shown, _ = call("audit", "report", tmp_path, "--html", tmp_path / "_audit/report.html")
    assert status == 0 and "60 of 60 examples" in shown and "wrong relation" in shown
    assert pq.read_table(tmp_path / "part-000000.parquet").num_rows == len(rows)


def test_a_fact_needs_the_classes_that_its_name_requires(tmp_path):
    pages = {
        "Sport": "[[Ann Lee]] joined [[Oslo United]]. The [[North League]] has [[Oslo United]]."
    }
    types = {"Ann Lee": "Person", "Oslo United": "SoccerClub", "North League": "SoccerLeague"}
    facts = [(head, "team", "Oslo United") for head in ("Ann Lee", "North League")]
    build_rows(tmp_path, pages, types, facts)
    wb.build_relations(tmp_path / "out", tmp_path / "examples", jobs=1, quiet=True)
    tables = wb.RelationCorpus(tmp_path / "examples").tables(["head", "relation", "tail"])
    rows = [tuple(row.values()) for table in tables for row in table.to_pylist()]
    assert rows == [("Ann Lee", "team", "Oslo United")]
