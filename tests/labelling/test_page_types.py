import pytest
from helpers.wikis import write_wiki
from hypothesis import given, settings
from hypothesis import strategies as st

import wikiner_build
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import read_columns, read_table
from wikiner_build.base.records import Coarse
from wikiner_build.inventories import Inventories, Typing
from wikiner_build.labelling.types import Nouns, PageTyper
from wikiner_build.labelling.types.phrases import Phrases, load_grammar
from wikiner_build.tables import Mappings
from wikiner_build.wiki.text.articles import Articles

INVENTORIES = Inventories(Mappings())
NOUNS = Nouns("en", Mappings(), INVENTORIES)
PHRASES = Phrases(load_grammar("en", Mappings()), NOUNS)
TYPER = PageTyper("en", Mappings(), INVENTORIES)

PAGES = {
    "Ida Marsh": ("PER", "'''Ida Marsh''' (1901–1980) was a singer, actress and author from Ely."),
    "Tom King": ("PER", "'''Tom King''' rowed. He won.\n[[Category:1950 births]]\n"),
    "Reed": ("PER", "{{Short description|Fen goddess of eels}}\n'''Reed''' guards the weir."),
    "The Eels": ("ORG", "{{Infobox musical artist|name=x}}\n'''The Eels''' are a rock duo."),
    "Mud": ("ORG", "{{Infobox musical artist\n| past_members = Al, Bo}}\n'''Mud''' toured."),
    "Long Lode": ("LOC", "'''Long Lode''' is a slough in Fenland.\n[[Category:Rivers of Fenland]]"),
    "Upware": ("LOC", "Nothing is bold here.\n{{Fenland-geo-stub}}"),
    "Ely railway station": ("LOC", "'''Ely railway station''' serves the city."),
    "Love Is a River": ("MISC", "'''''Love Is a River''''' is a 1994 film starring poet Al Bo."),
    "Weir (1994 novel)": ("MISC", "'''Weir''' sold well."),
    "Gunboat": ("CONCEPT", "A '''gunboat''' is a warship with one gun."),
    "Brig": ("CONCEPT", "'''Brig''' is a ship. Any brig has sails, and a brig or a brig rolls."),
    "Eel": ("CONCEPT", "{{Taxobox|name=Eel}}\nThe '''Fen Eel''' swims."),
    "History of Ely": ("CONCEPT", "'''Ely''' is a city with a past."),
    "1066": ("DATE", "Much happened."),
    "Thin": ("UNKNOWN", "'''Thin''' glimmers."),
    "Torn": ("UNKNOWN", "{{Infobox river|name=x}}\n'''Torn''' is a company."),
    "Bare": ("UNKNOWN", "{{Navbox}}"),
}


def typed(folder, texts, typer=TYPER, language="en"):
    dump = write_wiki(folder / "wiki.xml", texts, language)
    wikiner_build.run(dump, folder / "out", until="parse", jobs=1, quiet=True)
    (file,) = folder.glob("out/work/parse/*/*.articles")
    pages, articles = read_table(file), Articles(**read_columns(file.with_suffix(".text")))
    return dict(zip(pages["title"].to_pylist(), typer.type_articles(pages, articles), strict=True))


def with_tables(folder, language, **tables):
    types = folder / "mappings" / "languages" / language / "types"
    types.mkdir(parents=True)
    for name, text in tables.items():
        (types / f"{name}.tsv").write_text(text.replace("|", "\t"), encoding="utf-8")
    return PageTyper(language, Mappings(folder / "mappings"), INVENTORIES)


def figer(bits):
    return set(INVENTORIES.paths("figer", bits))


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    texts = {title: text for title, (_, text) in PAGES.items()}
    return typed(tmp_path_factory.mktemp("pages"), texts)


@pytest.mark.parametrize("title", PAGES)
def test_each_kind_of_evidence_gives_a_class(pages, title):
    assert pages[title].typing.coarse.name == PAGES[title][0]


def test_every_trade_is_a_label_and_the_first_is_chief(pages):
    typing = pages["Ida Marsh"].typing
    assert figer(typing.chief) == {"/person", "/person/artist", "/person/musician"}
    assert figer(typing.labels & ~typing.chief) == {"/person/actor", "/person/author"}


def test_labels_come_only_from_evidence_for_the_class(pages):
    assert figer(pages["Tom King"].typing.labels) == {"/person"}
    assert figer(pages["The Eels"].typing.labels) == {"/organization"}
    assert pages["Gunboat"].typing.labels == 0


def test_nouns_gender_and_number(pages):
    assert pages["Ida Marsh"].nouns == ["singer", "actress", "author"]
    assert pages["Long Lode"].nouns[0] == "slough"
    assert [pages[title].gender for title in ("Ida Marsh", "Tom King", "Mud")] == [2, 1, 0]
    assert [title for title, page in pages.items() if page.plural] == ["The Eels"]


def test_strength_grows_with_the_evidence(pages):
    titles = ("Thin", "Upware", "Weir (1994 novel)", "Tom King")
    assert [pages[title].typing.strength for title in titles] == [0, 1, 2, 3]


def test_a_shard_without_any_prose(tmp_path):
    (page,) = typed(tmp_path, {"Bare": "[[Category:Rivers of Fenland]]"}).values()
    assert page.typing.coarse == Coarse.LOC


@pytest.mark.parametrize(
    ("phrase", "nouns"),
    [
        ("an American rock and roll band from Ohio", ["band"]),
        ("a film and television director", ["television director"]),
        ("a poet, painter, and one-time boxer best known for verse", ["poet", "painter", "boxer"]),
        ("an independent record label based in Ely", ["record label"]),
        ("one of the largest cities in Fenland", ["city"]),
        ("a group of islands", ["island", "group"]),
        ("a group of poets", ["group"]),
        ("a company making widgets", ["company"]),
        ("a video sharing website", ["website"]),
        ("a poet-diplomat", ["diplomat"]),
    ],
)
def test_heads(phrase, nouns):
    assert [head.noun for head in PHRASES.heads(phrase)] == nouns


WORDS = ["is", "are", "a", "one", "of", "and", ",", "(", ")", "-", "group", "poets", "rowing", "7"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=14).map(" ".join))
def test_any_sentence_gives_heads_that_match_the_lexicon(text):
    for head in PHRASES.heads(text) + PHRASES.predicate(f" is {text}")[0]:
        assert head.noun
        assert head.typing in (NOUNS.typings.get(head.noun), Typing())


@pytest.mark.parametrize(
    ("qualifier", "coarse"),
    {
        "1994 film": "MISC",
        "TV series": "MISC",
        "American band": "ORG",
        "footballer, born 1950": "PER",
        "born 1950": "PER",
        "mathematics": "CONCEPT",
        "comics": "UNKNOWN",
        "The West Wing": "UNKNOWN",
        "": "UNKNOWN",
    }.items(),
)
def test_qualifiers(qualifier, coarse):
    assert TYPER.of_qualifier(qualifier).coarse.name == coarse


def test_a_language_without_tables_gets_no_english_rules(tmp_path):
    texts = {title: text for title, (_, text) in PAGES.items()}
    texts["Al"] = "'''''Al''''' is a poet. He said he knew he had his hat."
    pages = typed(tmp_path, texts, PageTyper("xx", Mappings(), INVENTORIES))
    assert {page.typing for page in pages.values()} == {Typing()}


def test_tables_alone_add_a_language_whose_heads_come_first(tmp_path):
    typer = with_tables(
        tmp_path,
        "xx",
        grammar="role|words\nsetting|head first\ncopula|est\nindefinite|un, une\nand|et\nof|de\n",
        nouns="noun|coarse|figer\nchanteuse|PER|/person/musician\njeu de rôle|MISC|/game\njeu|ORG",
    )
    texts = {
        "Ida": "'''Ida''' est une ancienne chanteuse française de jazz.",
        "Donjon": "'''Donjon''' est un jeu de rôle.",
    }
    pages = typed(tmp_path, texts, typer, "xx")
    assert figer(pages["Ida"].typing.labels) == {"/person", "/person/musician"}
    assert pages["Donjon"].nouns == ["jeu de rôle"]


def test_a_users_row_changes_one_noun(tmp_path):
    typer = with_tables(tmp_path, "en", nouns="Noun|Coarse\nMuseum|org\n")
    assert [typer.of_qualifier(noun).coarse.name for noun in ("museum", "castle")] == ["ORG", "LOC"]


@pytest.mark.parametrize(
    "tables",
    [
        {"nouns": "noun|coarse\nlode|PLACE"},
        {"nouns": "noun|coarse|figer\nlode|LOC|/location/lode"},
        {"grammar": "role|words\nplural|s"},
        {"grammar": "role|words\nsetting|head middle"},
        {"patterns": "source|pattern|coarse|weight\ntitle|Lode(|LOC|1"},
        {"patterns": "source|pattern|coarse|weight\ntitle|Lode|LOC|much"},
    ],
)
def test_a_bad_row_is_reported_by_file_and_line(tmp_path, tables):
    with pytest.raises(InputError, match=rf"{next(iter(tables))}\.tsv, line 2"):
        with_tables(tmp_path, "en", **tables)
