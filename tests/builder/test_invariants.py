"""What holds of every corpus, checked on wikis of random words and links."""

import random
from itertools import accumulate, groupby

import pytest
from helpers.wikis import build_rows, mentions_of

TYPES = {
    "Ada Lund": "MusicalArtist Actor",
    "Bo Orr": "Monarch",
    "Orle, Tennessee": "Town",
    "Canada": "Country",
    "Vex Records": "RecordLabel",
    "Blue Hour (album)": "Album",
    "Battle of Quon": "MilitaryConflict",
    "Acacia": "Plant",
    "1999": "Year",
}
RELATIONS = [("Blue Hour (album)", "artist", "Ada Lund"), ("Ada Lund", "birthPlace", "Canada")]
TITLES = [*TYPES, "King of Quon", "Zorbek", "The Drelm", "Jazz"]
INVENTED = {"Lund", "Orr", "Orle", "Vex", "Quon", "Zorbek", "Drelm"}  # names wherever they stand
WORDS = [
    *sorted(INVENTED),
    *(title.partition(" (")[0] for title in TITLES),
    *["the", "The", "of", "of the", "and", "in", "de", "was", "met", "singer", "the company"],
    *["he", "She", "his", "it", "King", "President", "Sir", "University", "St.", "Jr.", "II"],
    *["Canadian", "Franco-Prussian", "VR", "TV", "May", "12", "1901", "BC", "2nd", "Friday"],
    *[",", ",", "'s", "-", "(", ")", '"', "&", "!"],
]
TAGS = {"PER": 1, "ORG": 3, "LOC": 5, "MISC": 7}


def random_paragraph(rng):
    """Its wikitext, and its pieces as (text without spaces, whether it is a link)."""
    written, pieces = [], []
    for _ in range(rng.randint(1, 9)):
        text = " ".join(rng.choices(WORDS, k=rng.choice([1, 1, 1, 2, 3, 4])))
        is_link = rng.random() < 0.3
        marked = f"[[{rng.choice(TITLES)}|{text}]]" if is_link else text
        marks = rng.choice(["", "", "", "", "", "''", "'''"]) * ("'" not in text)
        written.append(marks + marked + marks)
        pieces.append((text.replace(" ", ""), is_link))
    stop = rng.choice([".", ".", ".", ""])
    return " ".join(written) + stop, [*pieces, (stop, False)]


def check_sentence(row):
    tokens, tags, free = row["tokens"], [0] * len(row["tokens"]), set(range(len(row["tokens"])))
    assert all(token.split() == [token] for token in tokens)
    last_end = 0
    for mention in row["mentions"]:
        start, end = mention["start"], mention["end"]
        assert last_end <= start < end <= len(tokens), row["text"]
        last_end = end
        free -= set(range(start, end))
        if mention["kind"] == "name" and mention["coarse"]:
            tag = TAGS[mention["coarse"]]
            tags[start:end] = [tag] + [tag + 1] * (end - start - 1)
        elif mention["kind"] == "name":
            assert not row["complete"], row["text"]
    assert row["ner_tags"] == tags, row["text"]
    assert row["complete"] == (row["doubt"] is None)
    assert not (row["complete"] and INVENTED & {tokens[at] for at in free}), row["text"]


def check_links(rows, pieces):
    """Each link with a letter or a digit in it overlaps a mention whose source is `link`."""
    linked = [
        any(m["source"] == "link" and m["start"] <= at < m["end"] for m in row["mentions"])
        for row in rows
        for at, token in enumerate(row["tokens"])
        for _ in token
    ]
    ends = accumulate(len(text) for text, _ in pieces)
    for (text, is_link), end in zip(pieces, ends, strict=True):
        if is_link and any(map(str.isalnum, text)):
            assert any(linked[end - len(text) : end]), (text, [row["text"] for row in rows])


@pytest.mark.parametrize(
    ("seed", "pipeline", "types"),
    [(1, "default", TYPES), (2, "default", None), (3, "winer", TYPES), (4, "links-only", TYPES)],
)
def test_random_wiki(tmp_path, seed, pipeline, types):
    rng = random.Random(seed)
    written = {title: [random_paragraph(rng) for _ in range(100)] for title in TITLES}
    pages = {title: "\n\n".join(text for text, _ in page) for title, page in written.items()}
    rows = build_rows(tmp_path, pages, types, RELATIONS, pipeline=pipeline)
    for row in rows:
        check_sentence(row)

    # Paragraphs that the parser has tidied, or that two sources read as, cannot be lined up.
    sources = {}
    for title, page in written.items():
        for _, pieces in page:
            sources.setdefault((title, "".join(text for text, _ in pieces)), []).append(pieces)
    checked = 0
    for (title, _), group in groupby(rows, lambda row: (row["title"], row["paragraph"])):
        paragraph = list(group)
        found = sources.get((title, "".join(t for row in paragraph for t in row["tokens"])), [])
        if len(found) == 1:
            check_links(paragraph, found[0])
            checked += 1
    assert checked > 700


def test_no_mention_runs_across_a_link(tmp_path):
    pages = {
        "Acacia": "'''Acacia''' is a plant. They ate some [[Jazz|of the]] Acacia.",
        "Trip": 'They met Quon [[Jazz|de]] Zorbek, Quon [[Jazz|&]] Drelm, Orr "Vex[[Jazz|"]] Lund.',
    }
    for row in build_rows(tmp_path, pages, TYPES):
        check_sentence(row)


def test_a_region_without_a_page_is_not_its_town(tmp_path):
    rows = build_rows(tmp_path, {"Trip": "They saw [[Orle, Tennessee]]."}, TYPES)
    assert mentions_of(rows, "coarse", "entity") == [
        ("Orle", "LOC", "Orle, Tennessee"),
        ("Tennessee", "LOC", None),
    ]
