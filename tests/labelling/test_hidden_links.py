"""The check of a self-taught build, and what the summary, statistics and exports say of it."""

from itertools import product

import pytest
from helpers.wikis import write_wiki

import wikiner_build
from wikiner_build.cli import main
from wikiner_build.corpus.trust import in_words

TOWNS = ["".join(parts) for parts in product(["Bel", "Nov", "Grand", "Alt"], "aeiou", ["burgo"])]
SENTENCES = 6
PAGES = 160


def write_inputs(folder):
    def text(page):
        towns = (TOWNS[(page + n) % len(TOWNS)] for n in range(SENTENCES))
        return " ".join(f"La vojo iras al [[{town}]] kaj la lago de la monto." for town in towns)

    dump = write_wiki(folder / "wiki.xml", {f"Vojo {n}": text(n) for n in range(PAGES)}, "eo")
    triple = (
        "<http://eo.dbpedia.org/resource/{}> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> "
        "<http://dbpedia.org/ontology/City> .\n"
    )
    (folder / "types.ttl").write_text("".join(map(triple.format, TOWNS)))
    return ["run", str(dump), "--kb", str(folder / "types.ttl"), "-qj1"]


def facts_of(out):
    return wikiner_build.stats(out, quiet=True)["self_taught"]


def test_hidden_names_come_back_and_every_report_says_so(tmp_path, capsys):
    run, out = write_inputs(tmp_path), tmp_path / "out"
    assert main([*run, "-o", str(out)]) == 0
    summary, facts = capsys.readouterr().err, facts_of(out)
    assert facts["linked_names"] == {"all": PAGES * SENTENCES, "typed": PAGES * SENTENCES}
    assert facts["articles"]["all"] == PAGES
    assert facts["names_in_complete"] == {"all": PAGES * SENTENCES, "guessed": 0}
    hidden = facts["hidden_links"]
    assert hidden["same"] == sum(hidden.values()) == pytest.approx(PAGES * SENTENCES / 8, rel=0.4)
    assert "same span and class 100.0%" in summary

    wikiner_build.export(out, tmp_path / "x", format="huggingface", quiet=True)
    card = (tmp_path / "x/README.md").read_text()
    for words in in_words(facts).values():
        assert words in summary
        assert words in card
    assert main(["stats", str(out)]) == 0
    assert "Check by hidden links" in capsys.readouterr().out

    assert main([*run, "-o", str(tmp_path / "cut"), "--set", "parse.shard_mb=0.02"]) == 0
    assert len(wikiner_build.Corpus(tmp_path / "cut").files) > 1
    assert facts_of(tmp_path / "cut") == facts


def test_names_that_only_a_link_finds_are_counted_as_lost(tmp_path):
    off = [f"restore.{step}=false" for step in ("out_links", "two_hops", "unambiguous")]
    settings = [word for setting in [*off, "model.enabled=false"] for word in ("--set", setting)]
    assert main([*write_inputs(tmp_path), "-o", str(tmp_path / "out"), *settings]) == 0
    facts = facts_of(tmp_path / "out")
    assert facts["hidden_links"]["left_out"] == sum(facts["hidden_links"].values()) > 0
    assert facts["sentences"]["complete"] == PAGES * SENTENCES
    assert "too few to judge by" in in_words(facts)["check by hidden links"]


def test_english_has_no_check(demo_build):
    assert facts_of(demo_build) is None
