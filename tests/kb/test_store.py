import bz2
import gzip
import pickle
import shutil
import subprocess
import sys

import pytest
from helpers.triples import LINKS, ONT, PEOPLE, build, redirect, related, typed, write

from wikiner_build.base.columnar.keys import name_keys, string_keys
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import checksum, read_json, write_json
from wikiner_build.base.records import Coarse
from wikiner_build.kb import ClassTyper, Gender, NameOrigin, Store, import_kb
from wikiner_build.tables import Mappings

ONTOLOGY = f"""<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
         xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
 <rdf:Description rdf:about="{ONT}Choir"><rdfs:subClassOf rdf:resource="{ONT}Ensemble"/>
 </rdf:Description>
 <!-- what is pruned before rdflib reads the rest -->
 <rdf:Description rdf:about="{ONT}voice"><rdfs:range rdf:resource="{ONT}Choir"/></rdf:Description>
 <rdf:Description rdf:about="{ONT}Ensemble"><rdfs:label xml:lang="de">Gruppe</rdfs:label>
  <rdfs:subClassOf rdf:resource="{ONT}Group"/>
  <rdfs:subClassOf rdf:resource="{ONT}Choir"/></rdf:Description>
</rdf:RDF>"""


def coarse(store, title, mappings=None):
    positions, typings = ClassTyper(store, mappings or Mappings()).typings(store.rows([title]))
    return typings[positions[0]].coarse


def named(store, name):
    found = store.name_keys == name_keys([name])[0]
    titles = store.titles.take(store.name_rows[found]).to_pylist()
    return dict(zip(titles, store.name_origins[found], strict=True))


def test_a_store_holds_what_the_triples_say(tmp_path):
    store = build(tmp_path, PEOPLE, LINKS)
    ada, elm, elmtown = store.rows(["Ada Quill", "Elm, Ohio", "Elmtown"])
    assert store.wiki == "enwiki"
    assert store.keys.tolist() == sorted(string_keys(store.titles).tolist())
    assert store.classes_of(ada) == ["dbpedia:Person", "dbpedia:Writer"]
    assert (store.gender[ada], store.wikidata[ada]) == (Gender.FEMALE, 7)
    assert (store.gender[elm], store.wikidata[elm], store.class_set[elmtown]) == (0, 0, 0)
    assert store.aliases_of(ada) == ['Adèle "Q"']
    assert store.redirect[elmtown] == store.redirect[elm] == elm
    assert store.relations_of(ada) == [("dbpedia:birthPlace", "Elm, Ohio")]
    assert store.relations_of(elm) == [("^dbpedia:birthPlace", "Ada Quill")]
    assert store.sources[0].sha256 == checksum(tmp_path / "in" / "0.dat")
    assert pickle.loads(pickle.dumps(store)).fingerprint == store.fingerprint


def test_names_lead_to_rows_after_redirects(tmp_path):
    store = build(tmp_path, PEOPLE, LINKS, typed("Moss", "Plant"))
    assert named(store, "Moss") == {"Moss": NameOrigin.TITLE, "Moss (band)": NameOrigin.SHORT_TITLE}
    assert named(store, "Elm") == {"Elm, Ohio": NameOrigin.SHORT_TITLE}
    assert named(store, "Elm Town") == {"Elm, Ohio": NameOrigin.REDIRECT}
    assert named(store, 'Adèle "Q"') == {"Ada Quill": NameOrigin.ALIAS}


def test_every_spelling_of_a_title_is_one_row(tmp_path):
    spellings = ["Café_%26_Co/2", "Caf%C3%A9_&_Co%2F2", "caf\\u00E9_&_Co/2"]
    no_articles = typed("Café__1", "Sales") + typed("Category:Cafés", "Company")
    store = build(tmp_path, "".join(typed(name, "Company") for name in spellings) + no_articles)
    assert store.titles.to_pylist() == ["Café & Co/2"]


def test_a_renamed_page_takes_its_facts_along_and_a_merged_one_keeps_them(tmp_path):
    store = build(
        tmp_path,
        typed("Zap_(comics)", "ComicsCharacter") + redirect("Zap_(comics)", "List_of_Zap_heroes"),
        related("Zap_(comics)", "creator", "A.B._Cole"),
        typed("A.B._Cole", "Writer") + redirect("A.B._Cole", "A._B._Cole"),
        typed("Oak_(song)", "Song") + redirect("Oak_(song)", "Oak") + typed("Oak", "Plant"),
        redirect("Tick", "Tock") + redirect("Tock", "Tick") + redirect("Abc", "A._B._Cole"),
    )
    assert coarse(store, "Zap (comics)") == Coarse.PER
    assert coarse(store, "List of Zap heroes") == Coarse.UNKNOWN
    assert coarse(store, "A. B. Cole") == coarse(store, "Abc") == Coarse.PER
    assert coarse(store, "Oak") == Coarse.CONCEPT
    zap, tick = store.rows(["Zap (comics)", "Tick"])
    assert store.relations_of(zap) == [("dbpedia:creator", "A. B. Cole")]
    assert store.redirect[tick] == tick


@pytest.mark.parametrize(
    "save",
    [
        gzip.compress,
        bz2.compress,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n"),
        lambda data: b"# started\n" + data.replace(b"> <", b">\t<").rstrip(),
        lambda data: data.replace(b" .\n", b" <http://example.org/graph> .\n"),
        lambda data: b"".join(sorted(2 * data.splitlines(keepends=True), reverse=True)),
    ],
)
def test_the_store_depends_only_on_the_facts(tmp_path, save):
    saved = build(tmp_path / "a", save((PEOPLE + LINKS).encode()))
    assert saved.fingerprint == build(tmp_path / "b", PEOPLE, LINKS).fingerprint
    assert saved.fingerprint != build(tmp_path / "c", PEOPLE).fingerprint


def test_merging_a_store_is_like_importing_its_files(tmp_path):
    parts = [PEOPLE, LINKS, ONTOLOGY, typed("Vox", "Choir")]
    first = build(tmp_path / "a", *parts[:3]).path
    import_kb([first, write(tmp_path / "more.nt", parts[3])], first, quiet=True)
    assert Store(first).fingerprint == build(tmp_path / "b", *parts).fingerprint
    assert len(Store(first).sources) == 4


def test_the_wiki_is_inferred_and_enforced(tmp_path):
    french = "".join(typed(n, "City", base="http://fr.dbpedia.org/resource/") for n in "AB")
    store = build(tmp_path, french, typed("A", "Band"))
    assert (store.wiki, coarse(store, "A")) == ("frwiki", Coarse.LOC)
    with pytest.raises(InputError, match="--wiki enwiki"):
        store.require_wiki("enwiki")
    assert coarse(build(tmp_path / "en", french, typed("A", "Band"), wiki="EN"), "A") == Coarse.ORG
    with pytest.raises(InputError, match="belong to frwiki"):
        build(tmp_path / "de", french, wiki="dewiki")


def test_the_same_call_does_nothing_until_a_file_changes(tmp_path):
    paths, out = [write(tmp_path / "types.nt", PEOPLE).parent], tmp_path / "store"
    assert not import_kb(paths, out, quiet=True).up_to_date
    assert import_kb(paths, out, quiet=True).up_to_date
    write(tmp_path / "types.nt", PEOPLE + LINKS)
    assert import_kb(paths, out, quiet=True).counts["redirects"] == 2


def test_the_report_shows_malformed_lines_and_skipped_files(tmp_path):
    write(tmp_path / "in" / "deep" / "types", PEOPLE.encode() + b"oops\x1b\n<a> <b> <\xff> .\n")
    notes = write(tmp_path / "in" / "notes", "downloaded in May")
    report = import_kb([tmp_path / "in"], tmp_path / "store", quiet=True)
    assert (report.malformed, report.counts["typed"]) == (2, 3)
    assert "'oops\\x1b'" in str(report)
    assert f"skipped {notes}: it starts with no triple" in str(report)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        ("some notes", "no triple"),
        (PEOPLE.encode("utf-16"), "not UTF-8"),
        ('[\n{"id":"Q1","claims":{}}\n]', "no Wikidata item has a sitelink"),
        ('{\n "id": "Q1",\n "claims": {', "not sound JSON"),
        ("<http://www.wikidata.org/entity/Q1> <b> <c> .", "Wikidata's RDF"),
        ("<http://rdf.freebase.com/ns/m.1>\t<b>\t<c>\t.\n", "no Freebase topic"),
        (gzip.compress(40_000 * PEOPLE.encode(), mtime=0)[:-20], "cut short"),
        (gzip.compress(40_000 * PEOPLE.encode(), mtime=0)[:-8] + bytes(8), "damaged"),
        (gzip.compress(PEOPLE.encode(), mtime=0)[:-20], "cut short"),
        (bz2.compress(PEOPLE.encode())[:-20], "cut short"),
        (ONTOLOGY[:-20], "RDF/XML"),
        (ONTOLOGY, "nothing to import"),
        (related("A", "wikiPageWikiLink", "B"), "nothing to import"),
        (related("A__1", "team", "B"), "nothing to import"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_unusable_input_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        build(tmp_path, content)
    assert not Store.is_store(tmp_path / "store")


def test_a_failed_import_loses_nothing(tmp_path):
    fingerprint = build(tmp_path, PEOPLE).fingerprint
    with pytest.raises(InputError):
        build(tmp_path, ONTOLOGY)
    assert Store(tmp_path / "store").fingerprint == fingerprint
    notes = write(tmp_path / "other" / "store" / "keys.bin", "mine")
    with pytest.raises(InputError, match="neither a store nor an empty folder"):
        build(tmp_path / "other", PEOPLE)
    assert notes.read_text() == "mine"


def test_a_copy_opens_unless_it_is_partial_or_of_another_format(tmp_path):
    copy = shutil.copytree(build(tmp_path, PEOPLE).path, tmp_path / "copy")
    assert coarse(Store(copy), "Ada Quill") == Coarse.PER
    (copy / "keys.bin").unlink()
    with pytest.raises(InputError, match="missing or cut short"):
        Store(copy)
    write_json(copy / "kb-store.json", read_json(copy / "kb-store.json") | {"format": 0})
    with pytest.raises(InputError, match="format 0"):
        Store(copy)


def test_opening_the_package_leaves_the_heavy_libraries_alone():
    code = "import sys, wikiner_build.kb; sys.exit(bool({'rdflib', 'joblib'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
