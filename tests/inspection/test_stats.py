import json
from collections import Counter

import lxml.html
import pytest
from helpers.wikis import build_rows

import wikiner_build
from wikiner_build.base.reports.plots import grouped_bars, intervals
from wikiner_build.base.reports.tables import Table
from wikiner_build.base.reports.terminal import print_tables
from wikiner_build.cli import main
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.inspection import wording
from wikiner_build.labelling.labels.pruning import PruningRule
from wikiner_build.labelling.labels.verdicts import Doubt


@pytest.fixture(scope="module")
def stats(demo_build):
    return wikiner_build.stats(demo_build)


@pytest.fixture(scope="module")
def mentions(demo_rows):
    return [{**m, "complete": row["complete"]} for row in demo_rows for m in row["mentions"]]


def test_totals_agree_with_the_rows(stats, demo_rows, mentions):
    articles = len({row["title"] for row in demo_rows})
    tokens = sum(len(row["tokens"]) for row in demo_rows)
    assert (stats["articles"], stats["sentences"]) == (articles, len(demo_rows))
    assert (stats["tokens"], stats["mentions"]) == (tokens, len(mentions))
    assert stats["complete_sentences"] == sum(row["complete"] for row in demo_rows)
    assert stats["incomplete"] == Counter(row["doubt"] for row in demo_rows if row["doubt"])
    for kind, found in stats["kinds"].items():
        lengths = [m["end"] - m["start"] for m in mentions if m["kind"] == kind]
        assert found["per_article"] == len(lengths) / articles
        assert found["tokens_covered"] == sum(lengths) / tokens
    linked = [m for m in mentions if m["entity"] and m["kind"] not in ("date", "concept")]
    assert stats["linked_entity_mentions"]["mentions"] == len(linked)


def test_sources_and_classes_agree_with_the_rows(stats, mentions):
    for source in {m["source"] for m in mentions}:
        own, found = [m for m in mentions if m["source"] == source], stats["sources"][source]
        assert found["mentions"] == len(own)
        assert found["with_entity"] == sum(m["entity"] is not None for m in own)
        assert found["in_complete"] == sum(m["complete"] for m in own)
        assert found["confidence"] == pytest.approx(sum(m["confidence"] for m in own) / len(own))
    for coarse, found in stats["classes"].items():
        own = [m for m in mentions if m["kind"] == "name" and (m["coarse"] or "none") == coarse]
        assert found == {"all": len(own), "complete": sum(m["complete"] for m in own)}


@pytest.mark.parametrize("name", ["figer", "gillick"])
def test_labels_agree_with_the_rows(stats, mentions, name):
    found, labels = stats["inventories"][name], [path for m in mentions for path in m[name]]
    assert found["labels"] == Counter(labels)
    assert +Counter(found["kinds"]) == Counter(m["kind"] for m in mentions if m[name])
    levels = Counter(str(path.count("/")) for path in labels)
    assert {level: n["labels"] for level, n in found["levels"].items()} == levels
    leaves = [set(m[name]) - {path.rpartition("/")[0] for path in m[name]} for m in mentions]
    assert found["with_several_types"] == sum(len(paths) > 1 for paths in leaves) > 0


def test_ambiguity_agrees_with_the_rows(stats, mentions):
    rules = Counter(m["pruned_by"] or "none" for m in mentions if m["ambiguous"])
    typed = [m for m in mentions if m["figer"] or m["gillick"] or m["ambiguous"]]
    assert stats["ambiguity"]["pruned_by"] == rules
    assert stats["ambiguity"]["share"] == rules.total() / len(typed) > 0


def test_bias_shows_which_sentences_are_left_out(tmp_path):
    text = "It is small. The long road goes on from [[Oslo]] and then it ends at [[Zorblat]]."
    build_rows(tmp_path, {"Road": text}, {"Oslo": "City"}, settings={"model.enabled": "false"})
    bias = wikiner_build.stats(tmp_path / "out")["bias"]
    assert bias["by_tokens"]["1-10"] == bias["by_names"]["0"] == {"all": 1, "complete": 1}
    assert bias["by_tokens"]["11-20"] == bias["by_names"]["2"] == {"all": 1, "complete": 0}
    assert bias["mean_tokens"] == {"all": 9, "complete": 4}
    assert bias["mean_names"] == {"all": 1, "complete": 0}


def test_shards_and_threads_change_nothing(tmp_path):
    pages = {f"Road {n}": f"It goes to [[Oslo]] in {1900 + n}. " * (n + 20) for n in range(30)}
    found = []
    for size in ("16", "0.01"):
        (folder := tmp_path / size).mkdir()
        build_rows(folder, pages, {"Oslo": "City"}, settings={"parse.shard_mb": size})
        found += [wikiner_build.stats(folder / "out", jobs=jobs) for jobs in (1, 3)]
    assert len(wikiner_build.Corpus(folder / "out").files) > 1
    assert all(stats == found[0] for stats in found)


def test_own_inventory_is_counted_and_its_labels_stay_text(tmp_path):
    (tmp_path / "own/inventories").mkdir(parents=True)
    (tmp_path / "own/inventories/maps.tsv").write_text("label\tfiger\n/<script>\t/location/city\n")
    pages, settings = {"Road": "It goes to [[Oslo]]."}, {"mappings": str(tmp_path / "own")}
    build_rows(tmp_path, pages, {"Oslo": "City"}, settings=settings)
    stats = wikiner_build.stats(tmp_path / "out")
    assert stats["inventories"]["maps"]["labels"] == {"/<script>": 1}
    page = lxml.html.fromstring(wikiner_build.stats_html(stats))
    assert "/<script>" in page.xpath("//td/text()")
    assert not page.xpath("//script")


@pytest.mark.parametrize(("text", "sentences"), [("{{stub}}", 0), ("it is small.", 1)])
def test_a_corpus_without_mentions_has_reports(tmp_path, capsys, text, sentences):
    build_rows(tmp_path, {"Road": text})
    stats = wikiner_build.stats(tmp_path / "out")
    assert (stats["sentences"], stats["mentions"]) == (sentences, 0)
    assert stats["ambiguity"]["share"] is None
    wikiner_build.print_stats(stats)
    assert "Mentions by kind" in capsys.readouterr().out
    assert "Mentions by kind" in wikiner_build.stats_html(stats)


def test_the_command_prints_tables_json_and_a_page(demo_build, stats, tmp_path, capsys):
    assert main(["stats", str(demo_build)]) == 0
    assert "57.0" in capsys.readouterr().out
    assert main(["stats", str(demo_build), "--json", "--html", str(tmp_path / "s.html")]) == 0
    assert json.loads(capsys.readouterr().out) == stats
    page = lxml.html.parse(tmp_path / "s.html")
    assert page.xpath("//svg/rect")
    assert not page.xpath("//script | //link | //*[@src]")


def test_a_page_replaces_only_a_page(demo_build, tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("mine")
    for path in (tmp_path, tmp_path / "notes.txt"):
        assert main(["stats", str(demo_build), "--html", str(path)]) == 2
        assert "fix:" in capsys.readouterr().err
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_every_code_has_plain_words():
    tables = wording.KINDS, wording.SOURCES, wording.RULES, wording.DOUBTS
    for words, codes in zip(tables, (MentionKind, MentionSource, PruningRule, Doubt), strict=True):
        assert set(words) == {code.name.lower() for code in codes} - {"none"}


def test_tables_print_markup_and_control_characters_as_text(capsys):
    print_tables([Table("[red]t", ["\x1b[2J", "n"], [["[/x] :smile:", 1200]])])
    out = capsys.readouterr().out
    assert all(part in out for part in ("[red]t", "[/x] :smile:", "1,200"))
    assert "\x1b" not in out


def test_plots_are_to_scale():
    rows = grouped_bars("", {"a": {"x": 4, "y": 1}, "b": {"x": 2}}).rows
    assert [[mark.at for mark in marks] for _, marks in rows] == [[100, 50], [25, 0]]
    plot = intervals("", [("x", 0.75, 0.625, 1.0)], target=0.875)
    assert (plot.ticks[0].text, plot.ticks[-1].text, plot.target.at) == ("50%", "100%", 75)
    assert (plot.rows[0][1][0].at, plot.rows[0][1][0].interval) == (50, (25, 100))
