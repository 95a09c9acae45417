"""Word roles learnt from a wiki that has no tables."""

from helpers.wikis import mentions_of, write_wiki

import wikiner_build
from wikiner_build.base.records import Page, Site
from wikiner_build.labelling.study.sample import Sample
from wikiner_build.labelling.study.words import learn_words
from wikiner_build.labelling.words.lexicon import Lexicon
from wikiner_build.tables import Mappings

PEOPLE = ["John Miller", "Mary Johnson", "Peter Schmidt", "Susan Taylor", "David Wilson"]
TOWNS = ["Zomba", "Dedza", "Salima", "Karonga", "Balaka"]
OFFICES = " ".join(f"Iye anaona Nduna {p} dzulo. Ndi nduna, ndipo {p} anapita." for p in PEOPLE)
DATES = " ".join(f"Anafika pa {day} Okutobala 19{day}." for day in (11, 17, 23, 30))


def learnt(*texts, language="ny", tables=None):
    site = Site(f"{language}wiki", language, "https://example.org", True, {})
    pages = [Page(n, n, f"Page {n}", None, text) for n, text in enumerate(texts, 1)]
    return learn_words(Sample(pages, site, Mappings(tables, ships_languages=False), 10**6))


def roles(*texts, language="ny"):
    rows = learnt(*texts, language=language)["labels/words.tsv"]
    return {row["word"]: row["roles"].split() for row in rows}


def test_an_empty_wiki_has_the_calendar_of_cldr():
    found = roles(language="de")
    assert (found["März"], found["Montag"]) == (["month"], ["weekday"])
    assert roles(language="zz-none") == {}


def test_a_month_is_learnt_from_its_place_but_a_counted_noun_is_not():
    counts = " ".join(f"Mu 1990 {n} anthu anafika." for n in (3, 9, 20, 45, 200))
    found = roles(DATES, counts)
    assert found["Okutobala"] == ["month"]
    assert "anthu" not in found


def test_a_capital_stays_a_name_where_months_are_lowercase():
    found = roles(DATES.replace("Okutobala", "julio"), language="es")
    assert found["julio"] == ["month"]
    assert "Julio" not in found and "Domingo" not in found


def test_a_title_is_told_from_a_place_and_from_a_head_noun():
    places = " ".join(f"Iye anaona wa Malawi {p} dzulo." for p in PEOPLE)
    founders = ["Robert Brown", "Sarah Davis", "James Clark", "Linda Moore"]
    schools = " ".join(f"Ndi sukulu, monga Sukulu {p} lero." for p in founders)
    found = roles(OFFICES, places, schools)
    assert [word for word in found if "title" in found[word]] == ["Nduna"]


def test_a_particle_joins_one_name_and_not_two():
    one = " ".join(f"Anaona [[Jan van {town}]] ndi [[Jan wa {town}]]." for town in TOWNS)
    two = " ".join(f"Anaona [[Piet]] wa [[{town}]]." for town in TOWNS)
    found = roles(one, two)
    assert (found["van"], found["wa"]) == (["linker", "particle"], ["linker"])


def test_learnt_titles_and_months_stay_outside_names(tmp_path):
    dump = write_wiki(tmp_path / "wiki.xml", {"Nkhani": OFFICES, "Masiku": DATES}, "ny")
    wikiner_build.run(dump, tmp_path / "out", jobs=1, quiet=True)
    rows = list(wikiner_build.Corpus(tmp_path / "out").sentences())
    assert {text for text, kind in mentions_of(rows, "kind") if kind == "name"} >= set(PEOPLE)
    assert not [text for (text,) in mentions_of(rows) if "Nduna" in text]
    assert ("11 Okutobala 1911", "date") in mentions_of(rows, "kind")


def grammar(*texts, language="ny"):
    rows = learnt(*texts, language=language)["types/grammar.tsv"]
    return {row["role"]: row["words"] for row in rows}


def test_a_noun_heads_names_if_editors_link_it_with_them():
    text = " ".join(
        f"Voir la [[gare de {t}]], la [[Gare de {t}]], la ville de [[{t}]] et le "
        f"[[Parti libre {t}]], un parti."
        for t in TOWNS
    )
    assert grammar(text, language="fr") == {"name head": "gare"}
    assert roles(text, language="fr")["Parti"] == ["head_noun"]


def test_a_copy_of_a_learnt_table_is_not_taken_to_be_whole(tmp_path):
    for name, rows in {
        "types/grammar.tsv": "role\twords\nsetting\titalics mark works\n",
        "labels/adjectives.tsv": "adjective\tentity\nBelge\tBelgique\n",
    }.items():
        table = tmp_path / "languages/fr" / name
        table.parent.mkdir(parents=True)
        table.write_text(rows)
    text = " ".join(f"Voir [[{town}]] et le [[Parti libre {town}]], un parti." for town in TOWNS)
    words = learnt(text, language="fr", tables=tmp_path)["labels/words.tsv"]
    assert {"word": "Parti", "roles": "head_noun"} in words
    assert not Lexicon("fr", Mappings(tmp_path, ships_languages=False)).lists_all_adjectives
    assert Lexicon("en", Mappings()).lists_all_adjectives


def test_lowercase_anchors_give_nouns_of_nation():
    text = "Un roi [[Belgique|belge]] et un lac [[Belgique|belge]]. Les Belges sont belges."
    rows = learnt(text, language="fr")["labels/adjectives.tsv"]
    assert {row["adjective"]: row["entity"] for row in rows} == {
        "Belge": "Belgique",
        "Belges": "Belgique",
    }


def test_capitalised_nouns_are_learnt_with_their_determiners():
    nouns = ["Stadt", "Kirche", "Schule", "Straße"]
    text = " ".join(f"Es gab eine {n} und die Haupt{n.lower()} in Polen." for n in nouns * 40)
    assert grammar(text, language="de") == {"setting": "nouns have capitals", "indefinite": "eine"}
    assert grammar(text.lower(), language="de") == {}
