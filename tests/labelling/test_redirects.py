"""A redirect or a section link names its target only if it is the same thing."""

import pyarrow as pa
import pytest
from helpers.wikis import build_rows, mentions_of, write_kb, write_wiki

import wikiner_build
from wikiner_build.labelling.index.redirects import are_synonyms

PAGES = {
    "Case": (
        "The drums were played by [[Petra Voskuil]], who joined in 1994. "
        "He was born in [[Old Varlund]] in 1880. She sang with the [[Herons]] in 1999. "
        "It passed to his daughter [[Dunmarrow Castle#History|Isobel Carnforth]] in 1790. "
        "They visited [[Dunmarrow Castle#History|Dunmarrow Castle]] in 1791. "
        "The piano was played by [[The Glass Herons|Thomas Richards]], who left. "
        "The bass was played by [[William Rudd]], who left. "
        "He sailed to [[Sundermark]] in 1900."
    ),
    "Other": "He met [[The Glass Herons]] in 1995. The singer Marten Holloway left.",
    "Petra Voskuil": "#REDIRECT [[The Glass Herons#Members]]",
    "Marten Holloway": "#REDIRECT [[The Glass Herons]]",
    "Herons": "#REDIRECT [[The Glass Herons]]",
    "Old Varlund": "#REDIRECT [[Old Varland]]",
    "Sundermark": "#REDIRECT [[Old Varland]]",
    "The Glass Herons": "'''The Glass Herons''' are the rock band of '''William Rudd'''.",
    "William Rudd": "#REDIRECT [[The Glass Herons]]",
    "Old Varland": "'''Old Varland''', or '''Sundermark''', is a country.",
}
TYPES = {"The Glass Herons": "Band", "Old Varland": "Country", "Dunmarrow Castle": "Castle"}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    return build_rows(tmp_path_factory.mktemp("redirects"), PAGES, TYPES)


@pytest.mark.parametrize(
    "mention",
    [
        ("Petra Voskuil", "PER", None),
        ("Isobel Carnforth", "PER", None),
        ("Marten Holloway", "PER", None),
        ("Old Varlund", "LOC", "Old Varland"),
        ("Sundermark", "LOC", "Old Varland"),
        ("Herons", "ORG", "The Glass Herons"),
        ("Dunmarrow Castle", "LOC", "Dunmarrow Castle"),
    ],
)
def test_a_name_gets_its_targets_class_only_if_it_names_it(rows, mention):
    assert mention in mentions_of(rows, "coarse", "entity")


@pytest.mark.parametrize("name", ["Thomas Richards", "William Rudd"])
def test_an_indirect_name_that_the_model_rejects_loses_its_target(rows, name):
    [(coarse, entity)] = [
        m[1:] for m in mentions_of(rows, "coarse", "entity", title="Case") if m[0] == name
    ]
    assert coarse != "ORG" and entity is None


def test_a_knowledge_bases_redirect_to_another_thing_is_no_alias(tmp_path):
    kb = write_kb(
        tmp_path / "kb.ttl", TYPES, [("Marten Holloway", "wikiPageRedirects", "The Glass Herons")]
    )
    dump = write_wiki(tmp_path / "wiki.xml", {"Other": PAGES["Other"]})
    wikiner_build.run(dump, tmp_path / "out", kb=kb, jobs=1, quiet=True)
    rows = list(wikiner_build.Corpus(tmp_path / "out").sentences())
    assert ("Marten Holloway", "PER", None) in mentions_of(rows, "coarse", "entity")


@pytest.mark.parametrize(
    ("redirect", "target", "is_person", "same"),
    [
        ("Dogen", "Dōgen", True, True),
        ("Beethoven", "Ludwig van Beethoven", True, True),
        ("Manchester United", "Manchester United F.C.", False, True),
        ("BBC", "British Broadcasting Corporation", False, True),
        ("Jamaica", "Jamayka", False, True),
        ("Abel", "Cain and Abel", False, False),
        ("Edwina Marlcott", "Murder of Edwina Marlcott", False, False),
        ("Jane Smith", "John Smith", True, False),
        ("Silas Okonedo Records", "Silas Okonedo", True, False),
        ("Economy of Varland", "Varland", False, False),
        ("Dave Merrill", "Dave Merrill Band", False, False),
        ("Joan Hallam", "John Hallam", True, False),
        ("North Varland", "South Varland", False, False),
        ("Rocky II", "Rocky III", False, False),
        ("1994 Varland Cup", "1995 Varland Cup", False, False),
    ],
)
def test_spelling_shows_a_synonym(redirect, target, is_person, same):
    names, flags = (
        [pa.array([value]) for value in row] for row in ((redirect, target, ""), (is_person, False))
    )
    flags = [flag.to_numpy(zero_copy_only=False) for flag in flags]
    assert are_synonyms(*names, *flags).tolist() == [same]
