import gzip
import json

import numpy as np
import pytest
from helpers import triples
from helpers.dumps import page, saved, xml
from helpers.triples import redirect, related, typed, write

import wikiner_build
from wikiner_build import InputError
from wikiner_build.cli import main
from wikiner_build.kb import ClassTyper, Gender, Store, page_tables
from wikiner_build.tables import Mappings

ENGLISH = (
    triples.PEOPLE
    + triples.LINKS
    + typed("Tom_Reed", "Person")
    + typed("John_Smith", "Person")
    + typed("Madonna", "Person")
    + typed("Ohio", "AdministrativeRegion")
    + typed("Peru", "Country")
    + typed("Green_Day", "Band")
    + typed("O'Hara", "Person")
    + redirect("Quill", "Ada_Quill")
    + related("Ada_Quill", "spouse", "Tom_Reed")
)
LINKS = {
    "Ada Kwili": "Quill",
    "Elimu": "Elm, Ohio",
    "Ubwana": "Ada Quill#Childhood",
    "Amazi": "Water",
    "Urwasaya": "Jaws (1975 film)",
    "Umushi": "Oakby, Ohio",
    "Ohara": "O'Hara",
    "Green Day": "Holiday",
    "Kwili": "Ada Quill",
    "Mosi": None,
}
IDS = {title: number for number, title in enumerate([*LINKS, "John Smith"], 1)}
TEXT = "Ni [[Ada Kwili]] wavukiye i [[Elimu]] na [[Tom Reed]], [[Peru]], [[Madonna]], [[Kwili]]."


def sql(table, rows, wiki="rwwiki", between=","):
    values = between.join(f"({row})" for row in rows)
    head = f"-- Host: db1    Database: {wiki}\nCREATE TABLE `{table}` (\n) ENGINE=InnoDB;\n"
    return f"{head}INSERT INTO `{table}` VALUES{between[1:] or ' '}{values};\n".encode()


def langlinks(folder, wiki="rwwiki"):
    quoted = {IDS[own]: title.replace("'", "\\'") for own, title in LINKS.items() if title}
    rows = [f"{n},'{code}','{title}'" for n, title in quoted.items() for code in ("de", "en")]
    return write(folder / "langlinks.sql.gz", gzip.compress(sql("langlinks", rows, wiki)))


def page_props(folder):
    rows = [f"{IDS[title]},'disambiguation','',NULL" for title in ("Kwili", "John Smith")]
    rows += [f"{IDS['Mosi']},'wikibase_item','Q7',NULL", f"{IDS['Amazi']},'wikibase_item','Q283',0"]
    return write(folder / "page_props.sql", sql("page_props", rows))


def dump(folder):
    pages = [page(n, title, f"{TEXT} Na [[John Smith]].") for title, n in IDS.items()]
    return saved(folder, xml(*pages, code="rw"))


def run(folder, *kb, **options):
    path = folder / "dump.xml"
    path = path if path.exists() else dump(folder)
    return wikiner_build.run(path, folder / "out", kb=kb, jobs=1, quiet=True, **options)


def typing(store, title):
    kinds, typings = ClassTyper(store, Mappings()).typings(store.rows([title]))
    return typings[kinds[0]]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linked")
    write(folder / "kb" / "english.ttl", ENGLISH)
    langlinks(folder / "kb"), page_props(folder / "kb")
    assert run(folder, folder / "kb").stages_run[:2] == ("parse", "survey")
    return folder


@pytest.fixture
def store(built):
    return Store(built / "out/work/kb")


@pytest.mark.parametrize(
    ("title", "coarse"),
    [
        ("Ada Kwili", "PER"),  # through a redirect
        ("Ohara", "PER"),
        ("Mosi", "PER"),  # by its Wikidata id
        ("Elimu", "LOC"),
        ("Ubwana", "UNKNOWN"),  # a section
        ("Amazi", "CONCEPT"),
        ("Urwasaya", "MISC"),
        ("Umushi", "LOC"),
        ("Tom Reed", "PER"),
        ("Peru", "LOC"),
        ("Madonna", "UNKNOWN"),  # one word may mean anything
        ("Green Day", "CONCEPT"),  # the link outranks the spelling
        ("Kwili", "UNKNOWN"),
        ("John Smith", "UNKNOWN"),
    ],
)
def test_types(store, title, coarse):
    assert typing(store, title).coarse.name == coarse


def test_a_shared_title_is_weaker_than_a_link(store):
    assert (typing(store, "Peru").strength, typing(store, "Elimu").strength) == (1, 2)


def test_gender_ids_and_relations(store):
    ada, water = store.rows(["Ada Kwili", "Amazi"])
    assert (store.gender[ada], store.wikidata[ada], store.wikidata[water]) == (
        Gender.FEMALE,
        7,
        283,
    )
    assert store.relations_of(ada) == [("dbpedia:birthPlace", "Elimu")]


def test_the_corpus_and_the_commands_after_it(built, capsys):
    out = built / "out"
    manifest = json.loads((out / "corpus/_manifest.json").read_text())
    assert manifest["counts"]["pages dropped"] == {"disambiguation page": 2}
    names = [source["name"] for source in manifest["knowledge_bases"]]
    assert names == ["english.ttl", "langlinks.sql.gz", "page_props.sql"]
    assert main(["stats", str(out)]) == 0
    assert main(["relations", "build", str(out), "-o", str(built / "relations"), "-q"]) == 0
    assert "place_of_birth 9" in "".join(capsys.readouterr())
    wikiner_build.clean(out)
    assert run(built, built / "kb").stages_run == ()


def test_a_store_of_english_beside_files_of_the_wiki(tmp_path):
    english = triples.build(tmp_path, ENGLISH).path
    own = "".join(
        typed(name, "Band", base="http://rw.dbpedia.org/resource/") for name in ("Amazi", "Kwili")
    )
    kb = english, write(tmp_path / "own.ttl", own), langlinks(tmp_path), page_props(tmp_path)
    run(tmp_path, *kb, until="index")
    store = Store(tmp_path / "out/work/kb")
    classes = [typing(store, title).coarse.name for title in ("Amazi", "Ada Kwili", "Kwili")]
    assert classes == ["ORG", "PER", "UNKNOWN"]


def test_page_props_alone(tmp_path):
    report = run(tmp_path, page_props(tmp_path))
    store = Store(tmp_path / "out/work/kb")
    assert store.wikidata[store.rows(["Amazi"])] == [283]
    assert report.counts["pages dropped"]["disambiguation page"] == 2


def test_tables_that_cannot_be_used(tmp_path):
    english = write(tmp_path / "english.ttl", ENGLISH)
    with pytest.raises(InputError, match="page ids of dewiki, and the dump is of rwwiki"):
        run(tmp_path, english, langlinks(tmp_path, "dewiki"))
    with pytest.raises(InputError, match="no --kb has their types"):
        run(tmp_path, langlinks(tmp_path))
    with pytest.raises(InputError, match="is a langlinks table too"):
        run(tmp_path, english, langlinks(tmp_path), langlinks(tmp_path / "older"))
    with pytest.raises(InputError, match="no link to an English page"):
        run(tmp_path, english, write(tmp_path / "l.sql", sql("langlinks", ["1,'de','Ulme'"])))
    with pytest.raises(InputError, match="rwwiki-DATE-langlinks"):
        run(tmp_path, english)
    with pytest.raises(InputError, match="only `run --kb` reads"):
        wikiner_build.import_kb(langlinks(tmp_path), tmp_path / "store", quiet=True)


@pytest.mark.parametrize("between", [",", ",\n"])
def test_sql_is_read_in_batches_whatever_its_strings_hold(tmp_path, monkeypatch, between):
    monkeypatch.setattr(page_tables, "_BATCH_BYTES", 10)
    rows = [r"1,'en','A \"b\" c\\'", r"2,'fr','x),(9,\'en\',\'y'", "3,'en',''", "4,'de','en'"]
    rows += [r"4000000000,'en','L\'été (a),(b)'"]
    content = sql("langlinks", rows, between=between) + b"INSERT INTO x VALUES (5,'en','a\xc3');\n"
    ids, values = page_tables.read_values(write(tmp_path / "a.sql", content * 9000), "en")
    assert np.array_equal(ids, [1, 3, 4000000000, 5] * 9000)
    assert values.to_pylist() == ['A "b" c\\', "", "L'été (a),(b)", "a\ufffd"] * 9000
    with pytest.raises(InputError, match="ends inside an INSERT"):
        page_tables.read_values(write(tmp_path / "a.sql", content[:-5]), "en")
