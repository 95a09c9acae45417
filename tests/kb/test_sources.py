"""Freebase, Wikidata, several wikis at once, and `kb show`."""

import bz2
import gzip
import json

import pytest
from helpers.triples import LINKS, PEOPLE, build, redirect, typed, write
from hypothesis import given, settings
from hypothesis import strategies as st

from wikiner_build.base.errors import InputError
from wikiner_build.cli import main
from wikiner_build.kb import Gender, Store, freebase, import_kb, import_wikis, show_title
from wikiner_build.kb.facts import Facts

NS = "http://rdf.freebase.com/ns/"


def topic(mid, *statements):
    def term(value):
        if value.startswith(('"', "<")):
            return value
        return f"<http://rdf.freebase.com{value}>" if value[0] == "/" else f"<{NS}{value}>"

    return "".join("\t".join([*map(term, (mid, *pair)), ".\n"]) for pair in statements)


FREEBASE = (
    topic(
        "m.0ada",
        ("/key/wikipedia.en_title", '"Ada_Quill"'),
        ("/key/wikipedia.en", '"Ada_Quill"'),
        ("/key/wikipedia.en", '"A$002E_Quill"'),
        ("/key/wikipedia.en_id", '"12"'),
        ("/key/wikipedia.fr_title", '"Ad$00E8le_Quill"'),
        ("type.object.type", "people.person"),
        ("<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>", "music.artist"),
        ("common.topic.notable_types", "m.0type"),
        ("common.topic.alias", '"The Quill"@en'),
        ("common.topic.alias", '"La Plume"@fr'),
        ("common.topic.description", '"A singer."@en'),
        ("people.person.gender", "m.02zsn"),
        ("people.person.profession", "m.0job"),
        ("people.person.place_of_birth", "m.0elm"),
        ("people.person.spouse_s", "m.0untitled"),
    )
    + topic("m.0elm", ("type.object.key", '"/wikipedia/en_title/Elm$002C_Ohio"'))
    + topic("m.0elm", ("rdf:type", "location.citytown"))
    + topic("m.0job", ("type.object.name", '"Jazz Singer"@en'), ("type.object.name", '"X"@de'))
    + topic("m.0type", ("type.object.id", '"/music/artist"'), ("type.object.name", '"Artist"@en'))
)


def claim(number, rank="normal"):
    value = {"value": {"entity-type": "item", "numeric-id": number}, "type": "wikibase-entityid"}
    snak = {"snaktype": "value", "datavalue": value} if number else {"snaktype": "novalue"}
    return {"mainsnak": snak, "rank": rank}


def item(number, titles=None, labels=None, aliases=None, **claims):
    return {
        "id": f"Q{number}",
        "labels": {code: {"value": text} for code, text in (labels or {}).items()} or [],
        "aliases": {code: [{"value": text}] for code, text in (aliases or {}).items()},
        "claims": claims or [],
        "sitelinks": {wiki: {"title": title} for wiki, title in (titles or {}).items()} or [],
    }


def dump(*items):
    return "[\n" + ",\n".join(json.dumps(i, separators=(",", ":")) for i in items) + "\n]\n"


ITEMS = [
    item(
        7,
        {"enwiki": "Ada Quill", "frwiki": "Adèle Quill", "enwikiquote": "Quotes"},
        {"mul": "Ada Q.", "fr": "Adèle"},
        {"mul": "AQ", "en": "The Quill", "de": "Die Feder"},
        P31=[claim(5, "preferred"), claim(6), claim(8, "deprecated"), claim(None)],
        P21=[claim(6581097), claim(6581072, "preferred")],
        P106=[claim(177220)],
        P19=[claim(9), claim(10, "deprecated")],
        P18=[{"mainsnak": {"datavalue": {"value": "Ada.jpg"}}}],
        P569=[{"mainsnak": {"datavalue": {"value": {"time": "+1950"}}}}],
    ),
    item(9, {"enwiki": "Elm, Ohio"}, P31=[claim(515)]),
    item(10, {"enwiki": "Town"}, P279=[claim(11)]),
    item(11, P279=[claim(10), claim(12)]),
    item(13, {"enwiki": "Category:Towns"}, P31=[claim(4167836)]),
    item(14, P31=[claim(15)]),
    {"id": "P10", "claims": {"P279": [claim(16)]}},
]


def test_freebase_gives_types_names_and_relations(tmp_path):
    store = build(tmp_path, FREEBASE)
    ada, short, elm = store.rows(["Ada Quill", "A. Quill", "Elm, Ohio"])
    assert len(store) == 3
    assert store.classes_of(ada) == [
        "freebase-notable:/music/artist",
        "freebase-profession:jazz singer",
        "freebase:/music/artist",
        "freebase:/people/person",
    ]
    assert store.classes_of(elm) == ["freebase:/location/citytown"]
    assert (store.redirect[short], store.gender[ada]) == (ada, Gender.FEMALE)
    assert store.aliases_of(ada) == ["The Quill"]
    assert store.relations_of(ada) == [("freebase:/people/person/place_of_birth", "Elm, Ohio")]


def test_freebase_may_be_in_any_order_and_split_over_files(tmp_path):
    lines = FREEBASE.splitlines(keepends=True)[::-1]
    parts = "".join(lines[::2]).replace("\t", " "), "".join(lines[1::2]).replace("\n", "\r\n")
    assert build(tmp_path / "a", *parts).fingerprint == build(tmp_path / "b", FREEBASE).fingerprint


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text("ab$é😀,/", max_size=8))
def test_every_spelling_of_a_key_gives_the_title(tail):
    units = tail.encode("utf-16-be").hex(" ", 2).upper().split()
    key = "A" + "".join(f"${unit}" for unit in units)
    text = topic(
        "m.01",
        ("/key/wikipedia.en_title", f'"{key}"'),
        ("type.object.key", f'"/wikipedia/en_title/{key}"'),
        ("type.object.key", f"wikipedia.en_title.{key}"),
    )
    freebase.SOURCES[0].read(text.encode(), ("enwiki",), facts := Facts())
    assert facts.tables()["titles"]["title"].to_pylist() == 3 * [f"A{tail}"]


def test_a_redirect_of_freebase_yields_to_newer_knowledge(tmp_path):
    page = build(tmp_path / "page", FREEBASE, typed("A._Quill", "Band"))
    assert page.redirect.tolist() == list(range(len(page)))
    moved = build(tmp_path / "moved", FREEBASE, redirect("Ada_Quill", "A._Quill"))
    old, new = moved.rows(["Ada Quill", "A. Quill"])
    assert moved.redirect[old] == moved.redirect[new] == new


def test_wikidata_gives_types_names_and_relations(tmp_path):
    store = build(tmp_path, dump(*ITEMS))
    ada, town = store.rows(["Ada Quill", "Town"])
    assert sorted(store.titles.to_pylist()) == ["Ada Quill", "Elm, Ohio", "Town"]
    assert store.classes_of(ada) == ["wikidata-occupation:Q177220", "wikidata:Q5", "wikidata:Q6"]
    assert store.classes_of(town) == ["wikidata:subclass"]
    assert (store.gender[ada], store.wikidata[ada]) == (Gender.FEMALE, 7)
    assert sorted(store.aliases_of(ada)) == ["AQ", "Ada Q.", "The Quill"]
    assert store.relations_of(ada) == [("wikidata:P19", "Elm, Ohio")]
    names = store.class_names.to_pylist()
    first, end = store.parent_offsets[names.index("wikidata:Q11") :][:2]
    assert [names[c] for c in store.parent_classes[first:end]] == ["wikidata:Q10", "wikidata:Q12"]
    assert "wikidata:Q177220" in names
    assert not {"wikidata:Q15", "wikidata:Q16"} & set(names)


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(dump(*ITEMS).encode(), mtime=0),
        bz2.compress(dump(*ITEMS).encode()),
        "\ufeff" + dump(*ITEMS).replace("\n", "\r\n").removesuffix("]\r\n"),
        "\n".join(map(json.dumps, ITEMS)),
        json.dumps(ITEMS),
        json.dumps(ITEMS, indent=1),
        json.dumps({"entities": {entity["id"]: entity for entity in ITEMS}}),
    ],
    ids=["gzip", "bz2", "unclosed", "lines", "one line", "indented", "API"],
)
def test_every_form_of_the_json_gives_the_same_store(tmp_path, content):
    clean = build(tmp_path / "clean", dump(*ITEMS))
    assert build(tmp_path / "saved", content).fingerprint == clean.fingerprint


def test_malformed_lines_are_counted_and_spoil_no_others(tmp_path):
    deep = '{"id":"Q3","P279":' + 10_000 * "[" + 10_000 * "]" + "}"
    broken = ['{"id":"Q1","cla', '{"id":"Q2","sitelinks":{"enwiki":3}}', deep]
    write(tmp_path / "in" / "wd", dump(*ITEMS[:2])[:-2] + "\n".join(broken))
    write(tmp_path / "in" / "fb", f"<{NS}m.1>\t<{NS}common.topic.image>\t<cut\n{FREEBASE}")
    report = import_kb(tmp_path / "in", tmp_path / "store", quiet=True)
    lines = FREEBASE.count("\n") + 1
    assert [(file.lines, file.malformed) for file in report.files] == [(lines, 1), (6, 3)]
    assert report.counts["typed"] == 2
    assert "took enwiki, since no wiki was named" in str(report)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_sifted_lines_are_counted_when_whole_batches_are_of_no_use(tmp_path, pack):
    useless = [item(14, labels={"en": 1000 * "x"})] * 5000
    write(tmp_path / "in" / "wd", pack(dump(*useless, *ITEMS, *useless).encode()))
    filler = topic("m.1", ("common.topic.description", f'"{1000 * "x"}"@en')) * 5000
    write(tmp_path / "in" / "fb", pack((filler + FREEBASE + filler).encode()))
    report = import_kb(tmp_path / "in", tmp_path / "store", jobs=1, quiet=True)
    lines = [10_000 + FREEBASE.count("\n"), 10_002 + len(ITEMS)]
    assert [(file.lines, file.malformed) for file in report.files] == [(n, 0) for n in lines]
    clean = build(tmp_path / "clean", FREEBASE, dump(*ITEMS))
    assert Store(tmp_path / "store").fingerprint == clean.fingerprint


def test_dbpedia_tells_the_wiki_of_the_other_sources(tmp_path):
    french = typed("Adèle_Quill", "Person", base="http://fr.dbpedia.org/resource/")
    store = build(tmp_path, french, FREEBASE, dump(*ITEMS))
    assert (store.wiki, store.titles.to_pylist()) == ("frwiki", ["Adèle Quill"])
    assert sorted(store.aliases_of(0)) == ["AQ", "Adèle", "La Plume"]


def test_one_pass_makes_the_store_of_each_wiki(tmp_path):
    contents, out = (dump(*ITEMS), FREEBASE, PEOPLE), tmp_path / "stores"
    alone = [build(tmp_path, *contents, wiki=wiki).fingerprint for wiki in ("en", "fr")]
    command = ["kb", "import", str(tmp_path / "in"), "-q", "-o", str(out)]
    assert main([*command, "--wiki", "en", "--wiki", "frwiki"]) == 0
    assert [Store(path).fingerprint for path in sorted(out.iterdir())] == alone
    reports = import_wikis(tmp_path / "in", out, ["fr", "en"], quiet=True)
    assert [(r.wiki, r.up_to_date) for r in reports] == [("frwiki", True), ("enwiki", True)]


def test_a_wiki_without_titles_does_not_cost_the_others(tmp_path):
    path = write(tmp_path / "dump", dump(*ITEMS))
    with pytest.raises(InputError, match="sitelink to an article of xxwiki"):
        import_wikis(path, tmp_path / "stores", ["xx", "fr"], quiet=True)
    assert [Store(path).wiki for path in (tmp_path / "stores").iterdir()] == ["frwiki"]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed")
    return build(folder, PEOPLE, LINKS, FREEBASE, dump(*ITEMS), typed("Moss_(film)", "Film"))


@pytest.mark.parametrize(
    "title",
    ["ada_Quill ", "ADA QUILL", "A. Quill", "the quill", "q7", "en.wikipedia.org/wiki/Ada%20Quill"],
)
def test_show_takes_titles_as_people_type_them(mixed, title):
    facts = show_title(mixed, title)
    assert (facts.title, facts.wikidata, facts.gender) == ("Ada Quill", "Q7", "female")


@pytest.mark.parametrize(
    ("title", "message"), [("Moss", r"Moss \(band\) \| Moss \(film\)"), ("Mist", "no such title")]
)
def test_show_refuses_an_unknown_or_ambiguous_name(mixed, title, message):
    with pytest.raises(InputError, match=message):
        show_title(mixed, title)


def test_show_names_the_row_that_decides(mixed, tmp_path, capsys):
    table = write(tmp_path / "kb" / "dbpedia.tsv", "class\tcoarse\nFilm\tMISC\nBand\tPER\n")
    assert main(["kb", "show", str(mixed.path), "moss", "(band)", "--mappings", str(tmp_path)]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["conll", "PER", "dbpedia:Band", f"({table}:3)"] in lines
