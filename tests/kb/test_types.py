import json

import numpy as np
import pytest

from wikiner_build.base.errors import InputError
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.schema import MENTION
from wikiner_build.inventories import RESERVED_NAMES, Inventories, Typing
from wikiner_build.kb import ClassTyper, Store, classes, import_kb, relation_labels
from wikiner_build.kb.rules import read_rules
from wikiner_build.tables import Mappings

RESOURCE, ONTOLOGY = "http://dbpedia.org/resource/", "http://dbpedia.org/ontology/"
RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
SUBCLASS = "http://www.w3.org/2000/01/rdf-schema#subClassOf"
NS = "http://rdf.freebase.com/ns/"

# A word is a DBpedia class, a Freebase /type, a *notable one, a Wikidata class or an @occupation.
# A page is titled with its words.
COARSE = {
    "Agent Animal Species Person": ("PER", 1),
    "Organisation SportsLeague": ("MISC", 2),
    "Work Newspaper": ("ORG", 2),
    "Person MusicalArtist Band": ("ORG", 2),
    "University HistoricPlace": ("ORG", 2),
    "Sales Film": ("MISC", 2),
    "Person SportsTeamMember": ("UNKNOWN", 0),
    "Agent": ("UNKNOWN", 0),
    "Unheard": ("UNKNOWN", 0),
    "Choir Organisation": ("ORG", 2),
    "Disease": ("CONCEPT", 2),
    "Year": ("DATE", 2),
    "Film Q11424": ("MISC", 3),
    "Band Q5": ("PER", 1),
    "Band Q5 /music/musical_group": ("ORG", 3),
    "Person Q515": ("LOC", 2),
    "/music/artist": ("PER", 1),
    "/architecture/museum /education/university": ("ORG", 2),
    "*/architecture/museum /education/university": ("LOC", 2),
    "*/music/artist /music/musical_group": ("ORG", 2),
    "Q900001": ("LOC", 2),
    "Q900003": ("LOC", 1),
    "Q900004": ("UNKNOWN", 0),
    "Q900006": ("ORG", 2),
    "Q900008": ("UNKNOWN", 0),
    "Q11424 subclass": ("CONCEPT", 2),
    "Q3231690 subclass": ("MISC", 2),
    "Q618779 subclass": ("MISC", 2),
}
MUSICIAN = "/person /person/artist /person/musician"
FINE = {  # the chief FIGER labels, and the others
    "/location/country /location/location /business/employer /music/record_label": (
        "/location /location/country",
        "",
    ),
    "/education/university /location/location /business/business_operation": (
        "/organization /organization/educational_institution",
        "",
    ),
    "/business/business_operation /organization/organization": (
        "/organization /organization/company",
        "",
    ),
    "Band /music/artist /film/actor": ("/organization", ""),
    "Senator Q5 @Q33999": ("/person /person/politician", "/person/actor"),
    "Senator /people/person /music/artist": ("/person /person/politician", ""),
    "Person Q5 @Q33999 @Q177220 @Q855091": (MUSICIAN, "/person/actor"),
    "Actor */music/artist /people/person": (MUSICIAN, "/person/actor"),
    "Q5 @Q900008": (MUSICIAN, ""),
    "ComicsCharacter Q95074 @Q1930187": ("/person", "/person/author"),
    "Q215380 @Q177220": ("/organization", ""),
    "Cheese": ("/food", ""),
}
WIKIDATA_PARENTS = {
    900001: [515],
    900002: [900001],
    900003: [900002],  # three steps below a city
    900004: [900005],
    900005: [900004],
    900006: [43229, 900007],  # a vague row is near, and a good one further up
    900007: [215380],
    900008: [177220],  # a kind of singer
}


def entity(number, title=None, **claims):
    def claim(prop, value):
        target = {"entity-type": "item", "numeric-id": value, "id": f"Q{value}"}
        datavalue = {"value": target, "type": "wikibase-entityid"}
        snak = {"snaktype": "value", "property": prop, "datavalue": datavalue}
        return {"mainsnak": snak, "type": "statement", "rank": "normal"}

    statements = {
        p: [claim(p, value) for value in values] for p, values in claims.items() if values
    }
    links = {"enwiki": {"site": "enwiki", "title": title}} if title else {}
    item = {"type": "item", "id": f"Q{number}", "claims": statements, "sitelinks": links}
    return json.dumps(item, separators=(",", ":"))


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    dbpedia = [
        f"<{ONTOLOGY}Choir> <{SUBCLASS}> <{ONTOLOGY}Group> .",
        f"<{RESOURCE}Flick> <{ONTOLOGY}wikiPageRedirects> <{RESOURCE}Sales_Film> .",
        f"<{RESOURCE}Sales_Film> <{ONTOLOGY}starring> <{RESOURCE}Band_Q5> .",
        f"<{RESOURCE}Sales_Film> <{ONTOLOGY}unheard> <{RESOURCE}Year> .",
    ]
    freebase = []
    wikidata = [entity(number, P279=parents) for number, parents in WIKIDATA_PARENTS.items()]
    for number, title in enumerate([*COARSE, *FINE], 1000):
        key = "".join(c if c.isalnum() else f"${ord(c):04X}" for c in title)
        freebase.append(f'<{NS}m.{number}>\t<{NS}type.object.key>\t"/wikipedia/en_title/{key}"\t.')
        claims = {"P31": [], "P106": [], "P279": []}
        for word in title.split():
            if "/" in word:
                predicate = "common.topic.notable_types" if word[0] == "*" else "type.object.type"
                path = word.lstrip("*/").replace("/", ".")
                freebase.append(f"<{NS}m.{number}>\t<{NS}{predicate}>\t<{NS}{path}>\t.")
            elif word == "subclass":
                claims["P279"].append(900004)
            elif word[0] in "@Q":
                claims["P106" if word[0] == "@" else "P31"].append(int(word.lstrip("@Q")))
            else:
                page = RESOURCE + title.replace(" ", "_")
                dbpedia.append(f"<{page}> <{RDF_TYPE}> <{ONTOLOGY}{word}> .")
        wikidata.append(entity(number, title, **claims))
    folder = tmp_path_factory.mktemp("types")
    write(folder / "in" / "dbpedia.nt", "\n".join(dbpedia) + "\n")
    write(folder / "in" / "freebase.nt", "\n".join(freebase) + "\n")
    write(folder / "in" / "wikidata.json", "[\n" + ",\n".join(wikidata) + "\n]\n")
    import_kb([folder / "in"], folder / "store", quiet=True)
    return Store(folder / "store")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def rows_of(store, titles):
    rows = store.rows([title.replace("_", " ") for title in titles])
    assert (rows >= 0).all()
    return rows


def typings_of(store, titles, folder=None):
    positions, typings = ClassTyper(store, Mappings(folder)).typings(rows_of(store, titles))
    return [typings[position] for position in positions]


def spelt(bits, inventory="figer", folder=None):
    return " ".join(Inventories(Mappings(folder)).paths(inventory, bits))


def test_the_coarse_class_and_its_strength(store):
    found = [(typing.coarse.name, typing.strength) for typing in typings_of(store, COARSE)]
    assert dict(zip(COARSE, found, strict=True)) == COARSE


def test_fine_types_fit_the_coarse_class_and_some_are_chief(store):
    found = [(spelt(t.chief), spelt(t.labels ^ t.chief)) for t in typings_of(store, FINE)]
    assert dict(zip(FINE, found, strict=True)) == FINE


def test_redirects_unknown_titles_and_no_rows(store):
    typer = ClassTyper(store, Mappings())
    positions, typings = typer.typings(store.rows(["Nowhere", "Agent", "Flick", "Sales Film"]))
    assert positions.tolist() == [0, 0, 1, 1]
    assert (typings[0], typings[1].coarse) == (Typing(), Coarse.MISC)
    assert typer.typings(np.zeros(0, int))[1] == [Typing()]
    assert typer.explain(-1) == []


def test_batches_change_nothing(store, monkeypatch):
    whole = typings_of(store, [*COARSE, *FINE])
    monkeypatch.setattr(classes, "_BATCH", 3)
    assert typings_of(store, [*COARSE, *FINE]) == whole


def test_every_type_is_explained_by_a_row(store):
    typer, titles = ClassTyper(store, Mappings()), [*COARSE, *FINE]
    for row, typing in zip(rows_of(store, titles), typings_of(store, titles), strict=True):
        reasons = typer.explain(row)
        assert " ".join(r.label for r in reasons if r.inventory == "figer") == spelt(typing.labels)
        coarse = {r.label for r in reasons if r.inventory == "conll"}
        assert coarse == {typing.coarse.name} - {"UNKNOWN"}
    reason = typer.explain(store.rows(["Q900001"])[0])[0]
    line = reason.row.path.read_text(encoding="utf-8").split("\n")[reason.row.line - 1]
    assert (reason.raw_class, line[:9]) == ("wikidata:Q900001", "Q515\tcity")


def test_a_relation_implies_labels_at_each_end(store, tmp_path):
    def implied(folder):
        bits = relation_labels(store, Mappings(folder), Inventories(Mappings(folder)))
        return dict(zip(store.relation_names, map(spelt, bits), strict=True))

    shipped = implied(None)
    assert shipped["dbpedia:starring"] == "/art /art/film /broadcast_program"
    assert (shipped["^dbpedia:starring"], shipped["dbpedia:unheard"]) == (
        "/person /person/actor",
        "",
    )
    write(tmp_path / "kb" / "relations.tsv", "relation\tsubject_figer\ndbpedia:starring\t/play\n")
    assert implied(tmp_path) == shipped | {"dbpedia:starring": "/play"}
    write(tmp_path / "kb" / "relations.tsv", "relation\tsubject_figer\nstarring\t/play\n")
    with pytest.raises(InputError, match=r"relations\.tsv, line 2"):
        implied(tmp_path)


def test_the_shipped_tables_are_sound():
    inventories = Inventories(Mappings())
    rules = read_rules(Mappings(), inventories)  # refuses a label that is in no inventory
    assert sum(rule.kb == "dbpedia" for rule in rules) > 780
    assert {parent for rule in rules for parent in rule.parents} <= {rule.name for rule in rules}
    person = inventories.bits("figer", ["/person"])
    for rule in rules:
        assert bool(rule.labels) or rule.coarse in (Coarse.UNKNOWN, Coarse.CONCEPT), rule.name
        assert rule.coarse == Coarse.PER or not rule.labels & person, rule.name


def test_a_users_row_changes_only_the_cells_that_it_fills(store, tmp_path):
    table = (
        "\ufeffMine\r\nClass\tCoarse\tFIGER\r\n\r\ndbo:newspaper\tmisc\r\nUnheard\tLOC\tpark\r\n"
    )
    write(tmp_path / "kb" / "dbpedia.tsv", table)
    write(tmp_path / "kb" / "wikidata.tsv", "class\tfiger\nwikidata-occupation:q177220\t-\n")
    paper, new, singer = typings_of(store, ["Work Newspaper", "Unheard", "Q5 @Q900008"], tmp_path)
    assert (paper.coarse, spelt(paper.labels)) == (Coarse.MISC, "/newspaper")
    assert (new.coarse, spelt(new.labels)) == (Coarse.LOC, "/park")
    assert spelt(singer.labels) == "/person"
    assert "/person/artist/music" in spelt(singer.labels, "gillick")


def test_a_users_inventory_follows_from_others_unless_a_cell_is_filled(store, tmp_path):
    inventory = (
        "label\tfiger\tgillick\nPerformer\t/person/actor\t/organization/music\nedible/dairy\n"
    )
    write(tmp_path / "inventories" / "Mine.tsv", inventory)
    write(tmp_path / "kb" / "dbpedia.tsv", "class\tmine\nCheese\tedible/dairy\nBand\t-\n")
    titles = ["Senator Q5 @Q33999", "Q215380 @Q177220", "Cheese", "Person MusicalArtist Band"]
    found = [spelt(t.labels, "mine", tmp_path) for t in typings_of(store, titles, tmp_path)]
    assert found == ["/performer", "/performer", "/edible /edible/dairy", ""]


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("kb/dbpedia.tsv", "class\tpriority\nBand\thigh", "no whole number"),
        ("kb/dbpedia.tsv", "class\tstrength\nBand\t5", "column 'strength'"),
        ("kb/dbpedia.tsv", "class\tfiger\nBand\t/person/musican", "mean '/person/musician'"),
        ("kb/dbpedia.tsv", "class\tfigger\nBand\t/person", "mean 'figer'"),
        ("kb/dbpedia.tsv", "class\tfiger\nUnheard\t/person", "column 'coarse'"),
        ("kb/freebase.tsv", "class\tcoarse\nmusic.artist\tPER", "like /music/artist"),
        ("kb/wikidata.tsv", "class\tcoarse\nhuman\tPER", "like Q5"),
        ("inventories/mine.tsv", "label\nrace driver", "has a space"),
        ("inventories/mine.tsv", "label\tfiger\nstar\t/person/star", "not in the inventory figer"),
        ("inventories/mine.tsv", "label\tfigger\nstar\t/person", "mean 'figer'"),
    ],
)
def test_a_bad_row_is_reported_by_file_and_line(store, tmp_path, file, text, message):
    write(tmp_path / file, f"# mine\n{text}\n")
    with pytest.raises(InputError, match=message) as refusal:
        ClassTyper(store, Mappings(tmp_path))
    assert f"{tmp_path / file}, line 3" in str(refusal.value)


@pytest.mark.parametrize("name", ["Source", "priority", "my types", "2nd"])
def test_an_inventory_needs_a_name_that_can_be_a_column(tmp_path, name):
    write(tmp_path / "inventories" / f"{name}.tsv", "label\n/thing\n")
    with pytest.raises(InputError, match="rename it"):
        Inventories(Mappings(tmp_path))


def test_no_inventory_can_take_the_name_of_a_mentions_field():
    assert {field.name for field in MENTION} - RESERVED_NAMES == {"figer", "gillick"}
