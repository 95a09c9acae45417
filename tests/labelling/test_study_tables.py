"""The sample that a language is studied on, and the tables that a user takes over from it."""

import shutil

import pytest
from helpers.wikis import write_wiki

from wikiner_build.base.records import Page, Site
from wikiner_build.builder.studying import studied
from wikiner_build.config import load_config
from wikiner_build.labelling.study.sample import Sample
from wikiner_build.tables import Mappings
from wikiner_build.wiki.dump import open_dump
from wikiner_build.wiki.text.sentences import Flaw


def test_a_copy_of_every_learnt_table_is_taken_as_the_users_own(tmp_path):
    text = "O [[Ankara]]'da bir ev ve bir bahçe aldı. Sonra Ali ile Ayşe eve geldi. " * 10
    wiki = write_wiki(tmp_path / "wiki.xml", {f"Sayfa {n}": text for n in range(40)}, "tr")
    config = load_config()
    config = studied(config, open_dump([wiki], config.tables()), "dump", tmp_path / "work")
    own = shutil.copytree(config.learnt, tmp_path / "own")
    tables = load_config(overrides={"mappings": own}).tables().files("languages/tr/**/*.tsv")
    assert {"name_odds", "sentence_closers", "suffix_marks"} <= {path.stem for path in tables}


@pytest.mark.parametrize(
    ("language", "text", "flaw"),
    [
        ("th", "เมืองนี้อยู่ใน[[ไทย]]", Flaw.NONE),
        ("th", "เมืองนี้มีดังนี้:", Flaw.LOST_TEXT),
        ("hy", "Տունը մեծ է:", Flaw.NONE),
        ("el", "Ποιος ήρθε;", Flaw.NONE),
        ("nl", "Het land heet ไทย", Flaw.LOST_TEXT),
        ("nl", "Dit zijn de steden:", Flaw.LOST_TEXT),
    ],
)
def test_a_paragraph_is_whole_if_it_ends_as_its_script_ends_one(language, text, flaw):
    site = Site(f"{language}wiki", language, "https://example.org", True, {})
    sample = Sample([Page(1, 1, "A", None, text)], site, Mappings(), 1000)
    assert [f for f in sample.articles.sentence_flaw if f != Flaw.NO_WORDS] == [flaw]
