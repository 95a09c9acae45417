"""The benchmarks' generator of large dumps, with the demo wiki as its source."""

import bz2
import re
import subprocess
import sys
from pathlib import Path

import pytest
from lxml import etree

import wikiner_build as api

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "large_dump.py"
DEMO = Path(api.__file__).parent / "demo"
MEGABYTES = 0.6


def generate(folder, *options):
    command = [sys.executable, SCRIPT, DEMO / "enwiki-demo.xml", "--mb", str(MEGABYTES)]
    subprocess.run([*command, "-o", folder, *options], check=True, capture_output=True)
    [part] = folder.iterdir()
    return part


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("large"), "--jobs", "1")


@pytest.fixture(scope="module")
def pages(dump):
    return etree.fromstring(dump.read_bytes()).findall("{*}page")


def test_the_seed_alone_decides_the_xml(dump, tmp_path):
    same = generate(tmp_path / "same", "--jobs", "2", "--bz2")
    other = generate(tmp_path / "other", "--jobs", "1", "--seed", "1")
    assert dump.read_bytes() == bz2.decompress(same.read_bytes()) != other.read_bytes()
    assert dump.stat().st_size == pytest.approx(MEGABYTES * 1e6, rel=0.2)


def test_a_tenth_of_the_redirects_lead_to_sections(pages):
    texts = [page.findtext("{*}revision/{*}text") for page in pages]
    redirects = [text for text in texts if text.startswith("#REDIRECT")]
    assert sum("#" in text[1:] for text in redirects) / len(redirects) == pytest.approx(0.1, 0.6)


def test_titles_are_new_and_links_stay_inside(pages):
    titles = {page.findtext("{*}title") for page in pages}
    articles = [page for page in pages if page.find("{*}redirect") is None]
    redirects = titles - {page.findtext("{*}title") for page in articles}
    text = "".join(page.findtext("{*}revision/{*}text") for page in articles)
    targets = [name[0].upper() + name[1:] for name in re.findall(r"\[\[([^]|:#]+)[]|]", text)]
    assert len(titles) == len(pages)
    assert len(redirects) / len(articles) == pytest.approx(1.6, abs=0.1)
    assert sum(target in titles for target in targets) > 0.85 * len(targets)
    assert sum(target in redirects for target in targets) > 0.05 * len(targets)


def test_a_build_finds_the_new_subjects_in_their_text(dump, tmp_path):
    api.run(dump, tmp_path, kb=[DEMO / "kb"], jobs=1, quiet=True)
    rows = list(api.Corpus(tmp_path).sentences())
    named = {row["title"] for row in rows for m in row["mentions"] if m["entity"] == row["title"]}
    assert len(named) > 0.7 * len({row["title"] for row in rows}) > 70
