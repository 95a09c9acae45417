import json
import os
import shlex
import shutil
import subprocess
import sys

import lxml.html
import pyarrow as pa
import pytest
from helpers.wikis import build_rows

import wikiner_build
from wikiner_build import InputError
from wikiner_build.cli import main
from wikiner_build.corpus.titleindex import TITLE_INDEX, write_title_index
from wikiner_build.inspection.article import explained

PAGES = {
    "Coast road": "It goes to [[Oslo]] in 1990. It ends at [[Zorblat]].\n\n== Use ==\nIt is old.",
    "Mercury (planet)": "It is hot.",
    "Red Meat": "It is a comic.",
    "Red meat": "It is food.",
    "Łódź & 100% fun?": "It is in Łódź.",
    '"Heroes"': "It is loud.",
    "Empty": "{{stub}}",
    "Markup": "It has &lt;script&gt;alert(1)&lt;/script&gt; and [[Oslo|&lt;img src=x&gt;]] in it. "
    "It has <nowiki>[red]this[/blue]</nowiki> too.",
    **{f"Filler {n}": "It is here only to fill more files. " * 90 for n in range(12)},
}


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("show")
    settings = {"parse.shard_mb": "0.01", "model.enabled": "false"}
    build_rows(folder, PAGES, {"Oslo": "City"}, settings=settings)
    return folder / "out"


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("coast_road", "Coast road"),
        ("  COAST  ROAD ", "Coast road"),
        ("[[Coast road#Use]]", "Coast road"),
        ("https://en.m.wikipedia.org/wiki/Coast_road?useskin=vector#Use", "Coast road"),
        ("en.wikipedia.org/wiki/Mercury_%28planet%29", "Mercury (planet)"),
        ("https://en.wikipedia.org/w/index.php?title=Coast+road&oldid=5", "Coast road"),
        ("red meat", "Red meat"),
        ("Red Meat", "Red Meat"),
        ("łÓDZ\u0301 & 100% fun?", "Łódź & 100% fun?"),
        ("https://en.wikipedia.org/wiki/Łódź_%26_100%25_fun%3F", "Łódź & 100% fun?"),
        ('"heroes"', '"Heroes"'),
        ("filler 11", "Filler 11"),
    ],
)
def test_titles_as_people_type_them(build, typed, title):
    assert wikiner_build.show(build, typed)["title"] == title


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("Caost road", "did you mean: Coast road"),
        ("mercury", "did you mean: Mercury (planet)"),
        ("RED MEAT", "choose one: Red Meat | Red meat"),
        ("Empty", "no prose"),
        ("qqqq\x1b[2J\udcff", "check the title"),
        ("", "check the title"),
    ],
)
def test_a_miss_says_what_to_do(build, capsys, typed, advice):
    assert main(["show", str(build), typed]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert advice in err
    assert "\x1b" not in err


@pytest.fixture
def copied(build, tmp_path):
    """As after a plain copy, every shard is newer than the manifest."""
    folder = shutil.copytree(build / "corpus", tmp_path / "corpus")
    os.utime(folder / "_manifest.json", ns=(0, 0))
    return wikiner_build.Corpus(folder)


def test_other_shards_than_the_articles_are_not_read(copied):
    _, *others, last = copied.files  # the first tells the columns
    assert others
    for file in others:
        file.write_bytes(bytes(file.stat().st_size))
    assert wikiner_build.show(copied.folder, "FILLER 11")["title"] == "Filler 11"
    assert list(copied.articles(["Filler 11"])) == ["Filler 11"]
    last.write_bytes(last.read_bytes().replace(b"format_version", b"format_Version"))
    with pytest.raises(InputError, match=f"{last.name} is missing or has changed"):
        wikiner_build.show(copied.folder, "Filler 11")
    with pytest.raises(InputError, match="missing or has changed"):
        wikiner_build.Audit(copied.folder).sample()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda index: index.unlink(),
        lambda index: index.write_bytes(b""),
        lambda index: index.write_bytes(index.read_bytes()[:-20]),
        lambda index: write_title_index(index.parent, [pa.array(["Filler 11"])]),
    ],
    ids=["missing", "empty", "cut", "of another corpus"],
)
def test_articles_are_found_without_a_sound_title_index(build, copied, spoil):
    spoil(copied.folder / TITLE_INDEX)
    assert wikiner_build.show(copied.folder, "filler 11") == wikiner_build.show(build, "Filler 11")
    assert list(copied.articles(["Filler 11"])) == ["Filler 11"]


def test_a_pipe_gets_marks_and_reasons_without_colour(build, capsys):
    assert main(["show", str(build), "coast", "road"]) == 0
    out = capsys.readouterr().out
    assert "goes to [Oslo]LOC in [1990]date.\n" in out
    assert "[Zorblat]?.  (! incomplete: a linked name has no class)" in out
    assert "    Oslo -> Oslo: linked by an editor; confidence " in out
    assert "; figer /location/city; gillick /location/city\n" in out
    assert "== Section 1 ==" in out
    assert "\x1b" not in out
    assert main(["show", str(build), "Coast road", "--brief"]) == 0
    assert "confidence" not in capsys.readouterr().out


def test_a_terminal_gets_colour_and_obeys_no_text(build, capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    article = wikiner_build.show(build, "Markup")
    article["title"] = article["sentences"][0]["mentions"][-1]["entity"] = "\x1b[2J[bold]"
    wikiner_build.print_article(article)
    out = capsys.readouterr().out
    assert "\x1b[0m" in out
    assert "[red]this[/blue]" in out
    assert out.count("\ufffd[2J[bold]") == 2


def test_a_pipe_gets_utf8_whatever_the_code_page(build):
    command = [sys.executable, "-m", "wikiner_build", "show", str(build), "Łódź & 100% fun?"]
    out = subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert "Łódź & 100% fun?" in out.decode("utf-8")


def test_the_page_keeps_text_as_text(build, tmp_path, capsys):
    assert main(["show", str(build), "Markup", "--json", "--html", str(tmp_path / "a.html")]) == 0
    article = json.loads(capsys.readouterr().out)
    page = lxml.html.parse(tmp_path / "a.html").getroot()
    assert not page.xpath("//script | //link | //*[@src]")
    assert "https://en.wikipedia.org/wiki/Oslo" in page.xpath("//article//a/@href")
    for added in page.xpath("//small | //*[@class='why card']"):
        added.drop_tree()
    text = " ".join(sentence["text"] for sentence in article["sentences"])
    assert "<script>alert(1)</script> and <img src=x>" in text
    assert page.xpath("//article/p")[0].text_content().split() == text.split()


def test_the_pruning_rule_is_named(demo_build, demo_rows, capsys):
    row = next(r for r in demo_rows if any(m["pruned_by"] == "relation" for m in r["mentions"]))
    article = wikiner_build.show(demo_build, row["title"])
    wikiner_build.print_article(article)
    assert "types chosen by a relation" in capsys.readouterr().out
    assert "a relation to an entity nearby" in wikiner_build.article_html(article)


def test_mentions_lie_at_their_tokens(demo_rows):
    for row in explained(demo_rows):
        for mention in row["mentions"]:
            tokens = row["tokens"][mention["start"] : mention["end"]]
            assert "".join(mention["text"].split()) == "".join(tokens)


def test_only_real_revisions_are_linked(build, demo_build):
    page = wikiner_build.article_html(wikiner_build.show(build, "Coast road"))
    assert "https://en.wikipedia.org/w/index.php?oldid=1001" in page
    assert "oldid" not in wikiner_build.article_html(wikiner_build.show(demo_build, "Paris"))


def test_articles_are_the_rows_of_their_titles(build):
    corpus = wikiner_build.Corpus(build)
    rows, titles = list(corpus.sentences()), set(PAGES) - {"Empty"}
    assert len(corpus.files) > 2
    assert corpus.articles([*PAGES, "Absent"]) == {
        title: [row for row in rows if row["title"] == title] for title in titles
    }


@pytest.mark.parametrize(
    ("name", "meant"),
    [("token", "tokens"), ("mentions.list.element.knd", "mentions.list.element.kind")],
)
def test_an_unknown_column_is_refused(build, name, meant):
    with pytest.raises(InputError, match=f"did you mean '{meant}'"):
        next(wikiner_build.Corpus(build).tables([name]))


def test_the_demo_names_commands_that_work(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["demo", "-o", "out", "-q"]) == 0
    advice = capsys.readouterr().err.partition("Next:\n")[2]
    steps = [shlex.split(line)[1:] for line in advice.splitlines()[:4]]
    assert [step[0] for step in steps] == ["show", "stats", "audit", "export"]
    assert [main(step) for step in steps] == [0, 0, 0, 0]
