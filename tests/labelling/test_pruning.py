import pytest
from helpers.wikis import build_rows, mentions_of

TYPES = {
    "Ada Lund": "MusicalArtist Actor",
    "Bo Orr": "MusicalArtist",
    "Cy Vex": "Actor",
    "Blue Hour": "Album",
    "Oslo": "City",
}
RELATIONS = [("Blue Hour", "artist", "Ada Lund"), ("Ada Lund", "birthPlace", "Oslo")]
PAGES = {
    "Relation": "They liked [[Ada Lund]] for [[Blue Hour]].",
    "Birth": "They saw [[Ada Lund]] in [[Oslo]].",
    "Shared": "They saw [[Ada Lund]] with [[Cy Vex]].",
    "Paragraph": "They saw [[Ada Lund]]. They saw [[Bo Orr]].",
    "Section": "They saw [[Ada Lund]].\n\nThey saw [[Bo Orr]].",
    "Nearest": "They saw [[Bo Orr]]. They saw [[Ada Lund]] with [[Cy Vex]].",
    "Noun": "They saw the novelist [[Ada Lund]] with [[Cy Vex]].",
    "Cue": "They saw [[Ada Lund]], who starred there.",
}
MUSICIAN, ACTOR = {"/person/artist", "/person/musician"}, {"/person/actor"}
PUBLISHED = {"nouns": False, "cues": False, "otherwise": "all", "scope": "section"}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (
            PUBLISHED,
            {
                "Relation": (MUSICIAN, "relation"),
                "Birth": (set(), "relation"),
                "Shared": (ACTOR, "shared_type"),
                "Section": (MUSICIAN, "shared_type"),
                "Nearest": (ACTOR, "shared_type"),
                "Cue": (MUSICIAN | ACTOR, None),
            },
        ),
        (PUBLISHED | {"relation": False}, {"Relation": (MUSICIAN | ACTOR, None)}),
        (PUBLISHED | {"shared_type": False}, {"Shared": (MUSICIAN | ACTOR, None)}),
        (
            PUBLISHED | {"scope": "paragraph"},
            {"Paragraph": (MUSICIAN, "shared_type"), "Section": (MUSICIAN | ACTOR, None)},
        ),
        (PUBLISHED | {"scope": "sentence"}, {"Paragraph": (MUSICIAN | ACTOR, None)}),
        ({}, {"Noun": ({"/person/author"}, "noun"), "Cue": (ACTOR, "cue")}),
    ],
)
def test_rules_and_scopes(tmp_path, settings, expected):
    rows = build_rows(tmp_path, PAGES, TYPES, RELATIONS, settings={"prune": settings})
    for title, (labels, rule) in expected.items():
        found = mentions_of(rows, "figer", "pruned_by", title=title)
        assert ("Ada Lund", sorted({"/person"} | labels), rule) in found, title


def test_every_path_comes_with_its_parents(demo_rows):
    for name in ("figer", "gillick"):
        lists = {tuple(paths) for _, paths in mentions_of(demo_rows, name)}
        assert len(lists) > 15
        assert all(path.rpartition("/")[0] in ("", *paths) for paths in lists for path in paths)
