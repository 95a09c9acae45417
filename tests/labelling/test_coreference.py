import json
import re

import numpy as np
import pytest
from helpers.wikis import build_rows, mentions_of, write_wiki
from hypothesis import given, settings
from hypothesis import strategies as st

import wikiner_build
from wikiner_build import InputError
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.cli import main
from wikiner_build.labelling.coreference.lookup import last_alike, overlaps

PAGES = {
    "Ada Marsh (singer)": "'''Ada Marsh''' (born Adeline Okafor; 1961) is a Welsh singer. "
    "She signed with [[Tern Records]] in 1984. The company's founder was [[Ivo Pell]]. "
    "He paid for her first album. Marsh wrote its songs herself.\n\n"
    "In 1990 Marsh met the Marsh Harriers. The singer retired in 2001.",
    "Owen Young": "'''Owen Young''' (born 1950) is a Scottish painter. Young moved to [[Leeds]] "
    "in 1970, where he taught. Critics have compared him with Young's teachers.\n\n"
    "[[Ivo Pell]] opened a gallery in 1980. He sold his house to pay for it.",
    "Jan van Hoorn": "'''Jan van Hoorn''' (1800–1870) was a Dutch poet. In 1830 van Hoorn "
    "published his first book. Van Hoorn died in 1870.",
    "Leeds Otters": "The '''Leeds Otters''' are a football club based in [[Leeds]]. The club was "
    "founded in 1901. They play their games in Leeds. The Otters won a cup in 1950.",
    "Glass Harbour": "'''Glass Harbour''' is a 1999 film. It was shot in [[Leeds]]. The film "
    "earned little. It is likely that few people went. "
    "Critics say that it was the best film.",
    "National Tide Office": "The '''National Tide Office''' (NTO) is a government agency. "
    "The NTO publishes its tables every year.",
    "Corby railway station": "'''Corby railway station''' is a railway station in [[Corby]]. "
    "Trains have called at Corby railway station since 1879.",
    "Reed warbler": "The '''reed warbler''' is a species of bird. Reed warblers nest in marshes. "
    "This species winters in the south. It eats insects.",
}
TYPES = {
    "Tern Records": "RecordLabel",
    "Ivo Pell": "Person",
    "Leeds": "City",
    "Corby": "Town",
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    return build_rows(tmp_path_factory.mktemp("coreference"), PAGES, TYPES)


def of_subject(rows, title, *kinds):
    found = mentions_of(rows, "kind", "entity", "source", title=title)
    return [t for t, kind, *rest in found if kind in kinds and rest == [title, "subject"]]


@pytest.mark.parametrize(
    ("title", "names"),
    [
        ("Ada Marsh (singer)", ["Ada Marsh", "Adeline Okafor", "Marsh", "Marsh"]),
        ("Owen Young", ["Owen Young", "Young", "Young"]),
        ("Jan van Hoorn", ["Jan van Hoorn", "van Hoorn", "Van Hoorn"]),
        ("Leeds Otters", ["Leeds Otters", "Otters"]),
        ("National Tide Office", ["National Tide Office", "NTO", "NTO"]),
        ("Corby railway station", ["Corby railway station"] * 2),
        ("Reed warbler", []),
    ],
)
def test_names(rows, title, names):
    assert [name.removeprefix("The ") for name in of_subject(rows, title, "name")] == names


@pytest.mark.parametrize(
    ("title", "references"),
    [
        ("Ada Marsh (singer)", ["She", "her", "herself", "The singer"]),
        ("Owen Young", ["he", "him"]),
        ("Leeds Otters", ["The club", "They", "their"]),
        ("Reed warbler", ["The reed warbler", "This species", "It"]),
    ],
)
def test_noun_phrases_and_pronouns(rows, title, references):
    assert of_subject(rows, title, "nominal", "pronoun") == references


def test_an_empty_it_and_a_predicate_refer_to_nothing(rows):
    assert of_subject(rows, "Glass Harbour", "nominal") == ["The film"]
    empty = [row for row in rows if "likely" in row["tokens"]]
    assert mentions_of(empty) == []
    assert of_subject(rows, "Glass Harbour", "pronoun")[0] == "It"


def test_the_term_for_a_concept_does_not_become_a_name(rows):
    assert of_subject(rows, "Reed warbler", "concept") == ["Reed warblers"]
    assert {tag for row in rows if row["title"] == "Reed warbler" for tag in row["ner_tags"]} == {0}


def test_a_noun_phrase_stands_for_the_entity_named_before_it(rows):
    assert ("The company", "Tern Records", "noun_phrase") in mentions_of(rows, "entity", "source")


def test_a_noun_phrase_with_two_antecedents_stays_open(tmp_path):
    text = "'''Bo Lind''' sings. [[Tern Records]] sued [[Auk Music]]. The company's bid failed."
    found = build_rows(tmp_path, {"Bo Lind": text}, TYPES | {"Auk Music": "RecordLabel"})
    assert [text for (text,) in mentions_of(found)] == ["Bo Lind", "Tern Records", "Auk Music"]


def test_a_language_without_tables_gets_the_title_and_bold_names_only(tmp_path):
    text = "'''Adeline Marsh''' laulaa. Nyt on Ada Marsh kotona ja Marsh, he, it, the band."
    dump = write_wiki(tmp_path / "wiki.xml", {"Ada Marsh": text}, "fi")
    wikiner_build.run(dump, tmp_path / "out", jobs=1, quiet=True)
    found = list(wikiner_build.Corpus(tmp_path / "out").sentences())
    assert of_subject(found, "Ada Marsh", "name", "nominal", "pronoun") == [
        "Adeline Marsh",
        "Ada Marsh",
    ]


@pytest.mark.parametrize("text", ["", "{{stub}}", "It", "the", "'''The''' ''' ''' \"", "He of the"])
def test_articles_with_next_to_no_text(tmp_path, text):
    found = build_rows(tmp_path, {"The": text, "Bo Lind": "'''Bo Lind''' is a singer.", "(": text})
    assert of_subject(found, "Bo Lind", "name") == ["Bo Lind"]


def own_tables(folder, weights):
    file = folder / "tables/languages/en/labels/coreference.tsv"
    file.parent.mkdir(parents=True)
    file.write_text(weights, encoding="utf-8")
    return {"mappings": str(folder / "tables")}


def test_own_weights_replace_the_shipped_ones(tmp_path):
    tables = own_tables(tmp_path, "Feature\tWeight\r\nname: title\t3,5\r\n")
    found = build_rows(tmp_path, PAGES, settings=tables)
    assert of_subject(found, "Owen Young", "name", "pronoun") == ["Owen Young"]


def test_a_weight_that_is_no_number_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"line 2\n.*'high' is no number"):
        build_rows(tmp_path, PAGES, settings=own_tables(tmp_path, "feature\tweight\nname\thigh\n"))


def write_passages(path, passages):
    """In each text, braces mark the subject."""
    lines = []
    for title, marked in passages:
        spans = [m.span() for m in re.finditer(r"\{.*?\}", marked)]
        mentions = [
            {"start": start - 2 * n, "end": end - 2 * n - 2, "main": True}
            for n, (start, end) in enumerate(spans)
        ]
        text = re.sub("[{}]", "", marked)
        lines.append(json.dumps({"title": title, "text": text, "mentions": mentions}))
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def test_learnt_weights_follow_the_labels(tmp_path, capsys):
    """These labels say, against the shipped weights, that no pronoun is the subject."""
    names = [f"{first} {last}" for first in ("Bo", "Al", "Cy") for last in ("Lind", "Voss", "Kerr")]
    text = "{0} (born 1950) is a painter. He sold his work in 1970."
    pages = {name: text.format(f"'''{name}'''") for name in names}
    passages = [(name, text.format(f"{{{name}}}")) for name in [*names[1:], "Not There"]]
    tables = own_tables(tmp_path, "")
    weights = tmp_path / "tables/languages/en/labels/coreference.tsv"
    dump = write_wiki(tmp_path / "train.xml", pages)
    labels = write_passages(tmp_path / "passages.jsonl", passages)
    command = ["learn", "coreference", dump, "--passages", labels, "-o", weights, "-j", 1, "-q"]
    assert main(list(map(str, command))) == 0
    said = capsys.readouterr().err
    assert "24 candidates in 8 passages" in said
    assert "Not There" in said
    found = build_rows(tmp_path, pages, settings=tables)
    assert of_subject(found, names[0], "name", "pronoun") == [names[0]]


@pytest.mark.parametrize(
    ("passage", "cause"),
    [
        (("Owen Young", "Owen Young is a Scottish painter."), "no mention is the subject's"),
        (("Nobody", "{Nobody} is not in this dump."), "0 of its 1 passages are in the dump"),
    ],
)
def test_passages_that_teach_nothing_are_refused(tmp_path, passage, cause):
    dump, out = write_wiki(tmp_path / "wiki.xml", PAGES), tmp_path / "weights.tsv"
    passages = write_passages(tmp_path / "passages.jsonl", [passage])
    with pytest.raises(InputError, match=cause):
        wikiner_build.learn_coreference(dump, passages, out, jobs=1, quiet=True)
    assert not out.exists()


LETTERS = st.lists(st.sampled_from("abcd"), max_size=12)


@settings(derandomize=True, deadline=None)
@given(LETTERS, LETTERS)
def test_searches_among_keys(have, wanted):
    keys, asked = string_keys(have), string_keys(wanted)
    assert KeySet(keys).find(asked).tolist() == ["".join(have).find(w) for w in wanted]
    last = last_alike(keys, np.arange(len(have)), asked, np.arange(len(wanted)))
    assert last.tolist() == ["".join(have).rfind(w, 0, at) for at, w in enumerate(wanted)]


SPANS = st.lists(st.tuples(st.integers(0, 20), st.integers(1, 6)), max_size=6).map(sorted)


@settings(derandomize=True, deadline=None)
@given(SPANS, SPANS)
def test_overlaps(spans, others):
    (start, size), (other, other_size) = (
        np.array(s, int).reshape(-1, 2).T for s in (spans, others)
    )
    expected = [any(a < b + m and b < a + n for b, m in others) for a, n in spans]
    assert overlaps(start, start + size, other, other + other_size).tolist() == expected
