"""Which sentences are taken, and with which tags."""

from itertools import product

import numpy as np
import pytest
from helpers.wikis import build_rows

from wikiner_build import InputError
from wikiner_build.corpus.splits import SPLITS, split_of
from wikiner_build.exports import SelectedSentences, Selection
from wikiner_build.selection import repeats

TYPES = {"Oslo": "City", "New York": "City", "France": "Country", "Skyways": "Airline"}
TOWNS = ["[[Oslo]] had 12", "[[New York]] had 3,400"]


def select(build, **options):
    return SelectedSentences(build, Selection.of({"dev": 0, "test": 0} | options), quiet=True)


def rows_of(sentences, split="train"):
    tables = sentences.tables(split, ["title", "sentence", "text"])
    return [row for table in tables for row in table.to_pylist()]


def places(rows):
    return [(row["title"], row["sentence"]) for row in rows]


def tagged(sentences):
    """The tags that are not O, by sentence."""
    return {
        row["text"]: [sentences.tags[tag] for tag in row["ner_tags"] if tag]
        for row in rows_of(sentences)
    }


@pytest.fixture(scope="module")
def stubs(tmp_path_factory):
    """Sixty articles in several shards: a template, a shared sentence, and one of their own."""
    folder = tmp_path_factory.mktemp("stubs")
    pages = {
        f"Stub {n}": f"In {1900 + n} {TOWNS[n % 2]} people. "
        f"It is {'a stub' if n % 2 else 'A-stub'}. It goes{' on' * n} to [[Oslo]]."
        for n in range(60)
    }
    build_rows(folder, pages, TYPES, settings={"parse.shard_mb": 0.01})
    assert len(list(folder.glob("out/corpus/*.parquet"))) > 1
    return folder / "out"


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    (folder / "own/inventories").mkdir(parents=True)
    (folder / "own/inventories/travel.tsv").write_text("label\tfiger\n/stop\t/location/city\n")
    pages = {
        "Travel": "It isn't far (by air) from [[New York]]. They fly with [[Skyways]]. "
        "They like [[France|French]] food in [[Oslo]]. They met [[Zork Blim]] in [[Oslo]].",
        "Red meat": "It is food.",
        "Red Meat": "It is drawn.",
        "Nashville, Tennessee": "It is warm. They write 東京 there.",
    }
    settings = {"mappings": str(folder / "own"), "confidence.complete": 0.8}  # Zork is in doubt
    build_rows(folder, pages, TYPES, settings=settings)
    return folder / "out"


def test_splits_have_their_shares_and_never_change():
    shares = np.bincount(split_of(np.arange(50_000), 0.1, 0.2)) / 50_000
    assert np.allclose(shares, [0.7, 0.1, 0.2], atol=0.01)
    assert split_of(np.array([0]), 0.12, 0).tolist() == [1]  # SplitMix64 of 0 is 0.883 of the range


def test_no_article_and_no_wording_is_in_two_splits(stubs):
    sentences = select(stubs, dev=0.3, test=0.3, max_repeats=0, include_incomplete=True)
    rows = {split: rows_of(sentences, split) for split in SPLITS}
    assert {split: len(rows[split]) for split in SPLITS} == sentences.counts
    assert sum(len({row["title"] for row in rows[split]}) for split in SPLITS) == 60
    shared = [sum("stub" in row["text"] for row in rows[split]) for split in SPLITS]
    assert shared[0] and shared[1:] == [0, 0]
    assert sentences.left_out == {"also in another split": 60 - shared[0]}


def test_the_cap_masks_names_and_numbers(stubs):
    texts = [row["text"] for row in rows_of(select(stubs, max_repeats=4))]
    assert sum("people" in text for text in texts) == 4
    assert sum("a stub" in text for text in texts) == 4
    assert sum("goes" in text for text in texts) == 60
    assert sum("people" in text for text in tagged(select(stubs))) == 10


def test_the_choice_does_not_depend_on_the_number_of_buckets(stubs, monkeypatch):
    expected = places(rows_of(select(stubs, dev=0.3)))
    monkeypatch.setattr(repeats, "ROWS_PER_BUCKET", 7)
    assert places(rows_of(select(stubs, dev=0.3))) == expected


@pytest.mark.parametrize("seed", range(4))
def test_a_sample_empties_no_split(stubs, seed):
    def sample(size):
        sentences = select(stubs, sample=size, seed=seed, dev=0.1, test=0.1)
        return [set(places(rows_of(sentences, split))) for split in SPLITS]

    assert list(map(len, sample(3))) == [1, 1, 1]
    assert sum(map(len, sample(8))) == 8
    assert all(a <= b <= c for a, b, c in zip(sample(3), sample(8), sample(None), strict=True))


def test_samples_are_exact_seeded_and_nested(stubs):
    def sample(size, **options):
        return rows_of(select(stubs, sample=size, **options))

    everything = places(rows_of(select(stubs)))
    assert [len(sample(n)) for n in (1, 30, len(everything) - 1)] == [1, 30, len(everything) - 1]
    assert set(places(sample(10))) < set(places(sample(30))) < set(everything)
    assert places(sample(10**6)) == everything
    assert sample(10, seed=1) == sample(10, seed=1) != sample(10)
    assert [any(row["ner_tags"]) for row in sample(65, with_names=True)] == [True] * 65


@pytest.mark.parametrize(
    ("options", "passes"),
    [
        ({"classes": "per, org"}, lambda m: m["coarse"] in ("PER", "ORG")),
        ({"sources": ["link"]}, lambda m: m["source"] == "link"),
        ({"min_confidence": 0.95}, lambda m: round(m["confidence"], 2) >= 0.95),
        ({"labels": "FIGER"}, lambda m: bool(m["figer"])),
    ],
)
def test_a_filter_leaves_the_sentence_out_or_counts_the_name(
    demo_build, demo_rows, options, passes
):
    complete = [row for row in demo_rows if row["complete"]]
    failed = [[m for m in r["mentions"] if m["kind"] == "name" and not passes(m)] for r in complete]
    kept = [row for row, names in zip(complete, failed, strict=True) if not names]
    assert 0 < len(kept) < len(complete)

    sentences = select(demo_build, **options)
    assert places(rows_of(sentences)) == places(kept)
    for ours, row in zip(rows_of(sentences), kept, strict=True):
        assert list(map(bool, ours["ner_tags"])) == list(map(bool, row["ner_tags"]))
    assert sentences.left_out.total() == len(demo_rows) - len(kept)

    sentences = select(demo_build, keep_filtered=True, **options)
    assert sentences.untagged_names == sum(map(len, failed))
    for row, names in zip(rows_of(sentences), failed, strict=True):
        tokens = [at for m in names for at in range(m["start"], m["end"])]
        assert np.flatnonzero(row["doubtful"]).tolist() == tokens
        assert not any(row["ner_tags"][at] for at in tokens)


def test_a_name_gets_its_most_telling_fine_label(demo_build):
    sentences = select(demo_build, labels="figer")
    mentions = [m for row in rows_of(sentences) for m in row["mentions"] if m["label"]]
    for m in mentions:
        assert m["label"] in m["figer"]
        assert not any(path.startswith(m["label"] + "/") for path in m["figer"])
    assert any(len(m["figer"]) > 1 for m in mentions)


def test_an_adjective_without_a_fine_label_may_keep_its_class(small):
    text = "They like French food in Oslo."
    assert text not in tagged(select(small, labels="figer"))
    tags = tagged(select(small, labels="figer", coarse_fallback=True))
    assert tags[text] == ["B-MISC", "B-/location/city"]
    assert tags["They fly with Skyways."] == ["B-/organization/airline"]


def test_an_own_inventory(small):
    sentences = select(small, labels="travel", with_names=True)
    assert sentences.tags == ["O", "B-/stop", "I-/stop"]
    assert tagged(sentences) == {"It isn't far (by air) from New York.": ["B-/stop", "I-/stop"]}


def test_incomplete_sentences_come_with_their_doubtful_tokens(small):
    rows = rows_of(select(small, include_incomplete=True))
    doubts = [t for r in rows for t, d in zip(r["tokens"], r["doubtful"], strict=True) if d]
    assert doubts == ["Zork", "Blim", "東京"]


@pytest.mark.parametrize(
    ("sentences", "removed"),
    [
        (["it isn ' t far -LRB- by air -RRB- from NewYork"], 1),
        (["It isn’t far ( by air )", "from New York ."], 1),
        (["It isn't far (by air) from New York ; they fly with Skyways ."], 2),
        (["It is far ."], 0),
    ],
)
def test_a_test_file_is_left_out_whatever_its_tokens(small, tmp_path, sentences, removed):
    file = tmp_path / "test.conll"
    text = "\n".join("".join(f"{word} O\n" for word in s.split()) for s in sentences)
    file.write_text(text, encoding="utf-8")
    assert list(tagged(select(small, exclude=file))) == list(tagged(select(small)))[removed:]


@pytest.mark.parametrize(
    "text",
    [
        "Red Meat\nNashville, Tennessee\n",
        "\ufeff# mine\r\n\r\n Red_Meat \r\nNASHVILLE, TENNESSEE",
        'Title\n"Red Meat"\n"Nashville, Tennessee"\n',
        'Red Meat,,\n,,\n"Nashville, Tennessee",,\n',
        "My list\nrank;title\n1;Red Meat\n2;Nashville, Tennessee\n",
        "Red Meat\t3\nhttps://en.wikipedia.org/wiki/Nashville%2C_Tennessee#History\n",
    ],
)
def test_a_list_of_titles_as_people_save_it(small, tmp_path, text):
    (tmp_path / "titles.txt").write_bytes(text.encode())
    sentences = select(small, titles=tmp_path / "titles.txt")
    assert list(tagged(sentences)) == ["It is drawn.", "It is warm."]
    assert not sentences.unknown_titles


def test_excluded_and_unknown_titles(small, tmp_path):
    (tmp_path / "titles.txt").write_text("travel\nTitle\nRed meat\n")
    sentences = select(small, exclude_titles=tmp_path / "titles.txt")
    assert list(tagged(sentences)) == ["It is drawn.", "It is warm."]
    assert sentences.unknown_titles == ["Title"]
    (tmp_path / "titles.txt").write_text("Atlantis\n")
    with pytest.raises(InputError, match="check the titles"):
        select(small, titles=tmp_path / "titles.txt")


def test_only_as_much_of_a_large_corpus_is_read_as_gives_enough(tmp_path, monkeypatch):
    words = ["".join(letters) for letters in product("abcdefgh", repeat=4)]
    pages = {
        f"Road {n}": " ".join(f"It is {word} in [[Oslo]]." for word in words[n::40])
        for n in range(40)
    }
    build_rows(tmp_path, pages, {"Oslo": "City"}, settings={"parse.shard_mb": 0.01})
    monkeypatch.setattr("wikiner_build.selection.sentences._SMALLEST_POOL", 1)

    def some(enough, **options):
        selection = Selection.of({"dev": 0, "test": 0, **options})
        return SelectedSentences(tmp_path / "out", selection, enough=enough, quiet=True)

    whole, part = some(None), some(50)
    assert len(part.corpus.files) < len(whole.corpus.files) / 2
    assert 50 < part.counts["train"] == sum(map(len, part.tables("train")))
    (tmp_path / "most.txt").write_text("\n".join(list(pages)[1:]))
    assert some(50, exclude_titles=tmp_path / "most.txt").counts["train"] == len(words[::40])
