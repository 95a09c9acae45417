import json
from itertools import combinations

import pyarrow as pa
import pytest
from helpers.wikis import build_rows, write_kb, write_wiki
from hypothesis import given, settings
from hypothesis import strategies as st

import wikiner_build
from wikiner_build import InputError
from wikiner_build.relations.openie import relation_patterns
from wikiner_build.relations.openie.words import FunctionWords
from wikiner_build.tables import Mappings

TOWNS = ["Arvik", "Borgby", "Dalstad", "Eskby", "Falvik", "Gulby", "Holmsta"]
KINGS = ["Ada Lund", "Bo Ek", "Cy Holm", "Dag Rask", "Eva Sol", "Finn Ros", "Gun Berg"]
TYPES = dict.fromkeys(TOWNS, "City") | dict.fromkeys(KINGS, "Person")


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    pages = {}
    for n, (town, king) in enumerate(zip(TOWNS, KINGS, strict=True)):
        x, y = f"[[{town}]]", f"[[{king}]]"
        text = [f"{x} {'fell' if n else 'falls'} to {y}.", f"{x} was later taken in 1510 by {y}."]
        text += [f"{y} captured {x}."] * (n < 6) + [
            f"{x}'s bitter defeat by {y} was \u202equick."
        ] * (n < 5)
        text += [f"{y} visited [[{other}]]." for other in TOWNS]
        text += [f"The mayor of {x} greeted {y}.", f"If {y} burnt {x}, it was late."]
        pages[f"Page {n}"] = " ".join(text)
    folder = tmp_path_factory.mktemp("patterns")
    build_rows(folder, pages, TYPES, [(t, "leader", k) for t, k in zip(TOWNS, KINGS, strict=True)])
    return folder / "out"


@pytest.fixture(scope="module")
def fall_to(build):
    return relation_patterns(build, "fall to", quiet=True)


def test_paraphrases_of_a_phrase(fall_to):
    assert fall_to.seed_pairs == 7
    assert [(p.text, p.backward, p.support, p.joined) for p in fall_to.patterns] == [
        ("X was taken by Y", False, 7, 7),
        ("Y captured X", True, 6, 6),
        ("X's … defeat by Y", False, 5, 5),
        ("Y visited X", True, 7, 49),
    ]
    url = "https://en.wikipedia.org/w/index.php?oldid=1001"
    assert fall_to.patterns[1].evidence[0] == (
        "Arvik",
        "Ada Lund",
        "Ada Lund captured Arvik.",
        "Page 0",
        url,
    )


@pytest.mark.parametrize("phrase", ["fell to", " Falling  TO ", "X falls to Y", "taken by"])
def test_a_phrase_in_any_form(build, phrase):
    assert relation_patterns(build, phrase, quiet=True).seed_pairs == 7


@pytest.mark.parametrize("relation", ["dbpedia:leader", "Leader"])
def test_patterns_of_a_relation(build, relation):
    found = relation_patterns(build, relation=relation, count=2, quiet=True)
    assert {pattern.text for pattern in found.patterns} == {"X fell to Y", "X was taken by Y"}


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("[[Troy]]’s sudden defeat by the [[Greeks]] ended it.", [("Troy", "Greeks")]),
        ("[[Rome]] captures [[Veii]] and [[Capua]].", [("Veii", "Rome"), ("Capua", "Rome")]),
        ("It was late. [[Acre]], which fell in 1291 to [[Egypt]], lay waste.", [("Acre", "Egypt")]),
        ("[[Rome]] never captured [[Troy]].", []),
        ("If [[Rome]] captured [[Troy]], nobody knew.", []),
        ("[[Rome]] visited [[Troy]].", []),
        ("An enemy of [[Rome]] captured [[Troy]].", []),
        ("[[Rome]] captured [[Troy]]'s ships.", []),
    ],
)
def test_rewriting(fall_to, text, pairs):
    assert [found[:3] for found in fall_to.rewrite(text)] == [(x, "fall to", y) for x, y in pairs]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                "[[A]]",
                "[[",
                "]]",
                "[[ ]]",
                "(",
                ")",
                '"',
                ".",
                ",",
                "'s",
                "\x01",
                "captured",
                "[[B b]]",
            ]
        )
    )
)
def test_any_marked_text_gives_only_its_own_names(fall_to, pieces):
    text = " ".join(["[[C]] captured [[D]] .", *pieces])
    found = fall_to.rewrite(text)
    assert found[0][:3] == ("D", "fall to", "C")
    assert all(one.head in one.text and one.tail in one.text for one in found)


def test_a_tagger_finds_the_names(build, fall_to, tmp_path):
    wikiner_build.train(build, tmp_path / "model", quiet=True)
    [found] = fall_to.rewrite("Bo Ek captured Arvik.", tmp_path / "model")
    assert found[:4] == ("Arvik", "fall to", "Bo Ek", "Y captured X")
    assert fall_to.rewrite("", tmp_path / "model") == []


def test_a_concept_or_an_adjective_may_be_an_argument(tmp_path):
    text = "He met the [[jazz]] singer [[{0}]]. [[{0}]] played [[jazz]]."
    text += " He is a [[jazz]] fan from [[{0}]]. [[{0}]] hated [[jazz]] clubs."
    build_rows(tmp_path, {f"Page {king}": text.format(king) for king in KINGS}, TYPES)
    found = relation_patterns(tmp_path / "out", "play", quiet=True)
    assert [pattern.text for pattern in found.patterns] == ["Y singer X"]


def test_a_sentence_about_a_third_party_earns_a_pattern_nothing(tmp_path):
    text = "[[{0}]] visited [[{1}]]. He met a [[jazz]] fan from [[{1}]]. [[jazz]] reached [[{1}]]."
    pages = {f"Page {k}": text.format(k, town) for k, town in zip(KINGS, TOWNS, strict=True)}
    pages["Page"] = " ".join(f"[[Jazz]], a fan from [[{town}]]." for town in TOWNS[:2])
    build_rows(tmp_path, pages, TYPES)
    found = relation_patterns(tmp_path / "out", "reach", quiet=True).patterns
    assert found
    assert all(p.precision <= p.support / p.joined for p in found)


def test_forms_of_a_word_share_a_stem():
    words = FunctionWords("en", Mappings())
    groups = ["die died dies dying", "marry married marries", "star starring stars", "found find"]
    groups += [
        "succeed succeeded succeeds succeeding",
        "founded founding",
        "is was be",
        "pass passes",
    ]
    stems = [set(words.stems(pa.array(group.split())).to_pylist()) for group in groups]
    assert [len(own) for own in stems] == [1] * len(groups)
    assert len(set.union(*stems)) == len(groups)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dance with"], "never occurs"),
        ([" "], "1 to 8 words"),
        ([], "either a phrase or a relation"),
        (["--relation", "shoe size"], "no such relation"),
        (["fall to", "--rewrite", "Rome captured Veii."], "mark them"),
    ],
)
def test_messages(call, build, arguments, message):
    status, printed, said = call("relations", "patterns", build, *arguments, "-q")
    assert (status, printed) == (2, "")
    assert message in said


def test_command(call, build):
    status, printed, _ = call("relations", "patterns", build, "fall", "to", "-q")
    assert (status, "2. Y captured X" in printed, "\u202e" in printed) == (0, True, False)
    printed = call(
        "relations", "patterns", build, "-q", "fall to", "--rewrite", "[[A]] captured [[B]]."
    )[1]
    assert printed == "(B; fall to; A)  by: Y captured X\n"


def test_on_the_demo(call, demo_build):
    printed = call("relations", "patterns", demo_build, "--relation", "birthPlace", "--json", "-q")[
        1
    ]
    assert json.loads(printed)["patterns"][0]["text"] == "X was born in Y"


@pytest.mark.parametrize("query", [["born in"], ["--relation", "place_of_birth"]])
def test_a_weak_pattern_is_marked_and_does_not_rewrite(call, demo_build, query):
    command = ["relations", "patterns", demo_build, "-q", *query]
    assert "X died in Y  weak" in call(*command)[1]
    printed = call(*command, "--rewrite", "[[Ann]] died in [[Oslo]]. [[Bo]] was born in [[Rome]].")[
        1
    ]
    assert ("Ann" in printed, "(Bo; " in printed) == (False, True)


@pytest.mark.parametrize("typed", ["birthplac", "place of brth", "dbpedia:birthPlce"])
def test_a_misspelt_relation(demo_build, typed):
    with pytest.raises(InputError, match="did you mean 'place_of_birth'"):
        relation_patterns(demo_build, relation=typed, quiet=True)


@pytest.fixture(scope="module")
def lives(tmp_path_factory):
    """Half of those born in a town die there. The KB has only one end of some lives."""
    pages, facts = {}, []
    for n in range(60):
        person, town = f"Ada Lund{chr(97 + n // 10)}{chr(97 + n % 10)}", TOWNS[n % 5]
        x, y, born, died = f"[[{person}]]", f"[[{town}]]", n < 40, n >= 20
        text = [f"{x} was born in {y}."] * born + [f"{x} died in {y}."] * died
        text += [f"{x} is a {'son' if n < 8 else 'child'} of {y}."] * (n < 14)
        pages[f"Page {n}"] = " ".join(text)
        facts += [(person, "birthPlace", town)] * born + [(person, "deathPlace", town)] * died
    folder = tmp_path_factory.mktemp("lives")
    build_rows(folder, pages, TYPES | {fact[0]: "Person" for fact in facts}, facts)
    return folder / "out"


def test_a_pattern_of_another_relation_is_discounted(lives):
    *_, died = relation_patterns(lives, relation="place_of_birth", quiet=True).patterns
    assert (died.text, died.support, died.joined, died.weak) == ("X died in Y", 20, 20, True)


def test_patterns_that_differ_in_one_noun_take_one_place(lives):
    found = relation_patterns(lives, relation="place_of_birth", count=2, quiet=True)
    assert [[one.text for one in (p, *p.variants)] for p in found.patterns] == [
        ["X was born in Y"],
        ["X is a son of Y", "X is a child of Y"],
    ]
    assert found.rewrite("[[Ann]] is a child of [[Oslo]].")[0].pattern == "X is a child of Y"


def test_a_phrase_stands_for_a_relation_only_if_it_is_among_its_best(lives, build):
    assert relation_patterns(lives, "died in", quiet=True).kb_relation == "place_of_death"
    visit = relation_patterns(build, "visit", quiet=True)
    assert (visit.kb_relation, visit.seed_pairs) == (None, 49)


def test_without_a_kb_the_facts_are_the_infoboxes_or_raw_files(call, tmp_path):
    pages = {
        king: f"{{{{Infobox person|birth_place=[[{town}]]}}}}\n"
        f"[[{other}]] met [[{town}]]. '''{king}''' grew up in [[{town}]]."
        for king, other, town in zip(KINGS, [*KINGS[1:], KINGS[0]], TOWNS, strict=True)
    }
    build_rows(tmp_path, pages)
    command = ["relations", "patterns", tmp_path / "out", "-q", "--relation"]
    assert "1. X grew up in Y" in call(*command, "birthPlace")[1]
    (tmp_path / "raw").mkdir()
    met = [(KINGS[(n + 1) % len(KINGS)], "residence", town) for n, town in enumerate(TOWNS)]
    write_kb(tmp_path / "raw" / "kb.ttl", TYPES, met)
    assert "1. X met Y" in call(*command, "residence", "--kb", tmp_path / "raw")[1]


def test_another_language_gets_no_english_rules(call, tmp_path):
    pages = {"Page": "[[Arvik]] fell to [[Bo Ek]]. [[Arvik]] was later taken by [[Bo Ek]]."}
    dump = write_wiki(tmp_path / "wiki.xml", pages, "et")
    wikiner_build.run(dump, tmp_path / "out", jobs=1, quiet=True)
    _, printed, said = call("relations", "patterns", tmp_path / "out", "fell to", "-q")
    assert ("X was later taken by Y" in printed, "no tables for 'et'" in said) == (True, True)
    assert "may be chance" in said
    with pytest.raises(InputError, match="never occurs"):
        relation_patterns(tmp_path / "out", "fall to", quiet=True)
    with pytest.raises(InputError, match="no infobox of the dump has a link"):
        relation_patterns(tmp_path / "out", relation="spouse")


@pytest.fixture(scope="module")
def bands(tmp_path_factory):
    pages, facts = {}, []
    bands = [f"{town} Five" for town in TOWNS]
    for king, band, town in zip(KINGS, bands, TOWNS, strict=True):
        x, y = f"[[{king}]]", f"[[{band}]]"
        pages[f"On {king}"] = (
            f"{x} left {y}. {x} stated that {y} was over. {x} announced {y} had split. "
            f"After {y}'s tour, {x} moved away. {y} guitarist {x} liked [[{town}]]."
        )
        facts.append((band, "bandMember", king))
    folder = tmp_path_factory.mktemp("bands")
    build_rows(folder, pages, TYPES | dict.fromkeys(bands, "Band"), facts)
    return relation_patterns(folder / "out", relation="member_of", quiet=True)


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        (
            "[[Ann]] left [[Queen]]. [[Yes]] guitarist [[Bo]] sang.",
            [("Ann", "Queen"), ("Bo", "Yes")],
        ),
        ("[[Bo Ek]] left [[Arvik Five]].", [("Bo Ek", "Arvik Five")]),
        ("[[Bo Ek]] left [[Arvik]].", []),
        ("[[Barack Obama]] stated that [[Microsoft]] was too big.", []),
        ("[[Barack Obama]] announced [[Microsoft]] had grown.", []),
        ("After [[Queen]]'s tour, [[Ann]] moved away.", []),
    ],
)
def test_a_pattern_rewrites_only_within_a_clause_and_for_its_classes(bands, text, pairs):
    assert [(found.head, found.tail) for found in bands.rewrite(text)] == pairs


def test_a_relation_that_most_pairs_have_rewrites_nothing(tmp_path):
    lands = [f"{name}land" for name in ["Al", "Bo", "Cy", "Da", "Ev", "Fi", "Gu", "Ha", "Io", "Ju"]]
    pairs = list(combinations(lands, 2))
    text = " ".join(f"[[{a}]] invaded [[{b}]]." for a, b in pairs)
    facts = [(a, "twinTown", b) for a, b in pairs]
    build_rows(tmp_path, {"Wars": text}, dict.fromkeys(lands, "Country"), facts)
    found = relation_patterns(tmp_path / "out", relation="twinned_with", quiet=True)
    assert [pattern.support for pattern in found.patterns] == [45]
    assert found.rewrite("[[Rome]] invaded [[Troy]].") == []


def test_a_daughter_is_no_son(tmp_path):
    people = [f"{king}{end}" for end in ("by", "son", "man", "dal") for king in KINGS]
    facts = [(child, "parent", people[n + 14]) for n, child in enumerate(people[:14])]
    text = " ".join(
        f"[[{child}]] is the {'son' if n < 7 else 'daughter'} of [[{parent}]]."
        for n, (child, _, parent) in enumerate(facts)
    )
    build_rows(tmp_path, {"Kin": text}, dict.fromkeys(people, "Person"), facts)
    found = relation_patterns(tmp_path / "out", "son of", quiet=True)
    text = "[[Ann]] is the daughter of [[Bo]]. [[Cy]] is the son of [[Bo]]."
    assert [one[:3] for one in found.rewrite(text)] == [("Cy", "son of", "Bo")]
