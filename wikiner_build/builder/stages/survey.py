"""Each shard's pages are typed from their own text, and its words and anchors counted."""

from collections import Counter
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import matching
from wikiner_build.base.files import read_columns, write_columns
from wikiner_build.builder.stages.parse import read_article_pages, read_articles, read_other_pages
from wikiner_build.inventories import Inventories
from wikiner_build.labelling.index.page_classifier import PageFeatures, page_features
from wikiner_build.labelling.index.survey import Survey, survey_titles
from wikiner_build.labelling.types import Nouns, PageTyper
from wikiner_build.labelling.words.casing import Casing
from wikiner_build.labelling.words.name_odds import NameOdds
from wikiner_build.labelling.words.naming import Naming
from wikiner_build.runner.stage import Build, Outcome, Stage, Task
from wikiner_build.wiki.languages import is_self_taught


def read_survey(build: Build, shard: int) -> Survey:
    return Survey(**read_columns(build.file("survey", shard, "titles")))


def read_page_facts(build: Build, shard: int) -> dict[str, Any]:
    """Title, gender, number and nouns of each article."""
    return read_columns(build.file("survey", shard, "pages"))


def read_page_features(build: Build, shard: int) -> PageFeatures:
    return PageFeatures(**read_columns(build.file("survey", shard, "features")))


def read_casing(build: Build, shard: int) -> Casing:
    return Casing(**read_columns(build.file("survey", shard, "casing")))


@lru_cache(maxsize=1)
def _tools(build: Build) -> tuple[PageTyper, Nouns, Naming, NameOdds]:
    tables = build.site.language, build.config.tables(), Inventories(build.config.tables())
    return PageTyper(*tables), Nouns(*tables), Naming(*tables[:2]), NameOdds(*tables[:2])


def _survey(build: Build, task: Task) -> Outcome:
    typer, nouns, naming, name_odds = _tools(build)
    articles, pages = read_articles(build, task.number), read_article_pages(build, task.number)
    others = read_other_pages(build, task.number)
    redirects = others.filter(matching(others["target"], "."))
    page_types = typer.type_articles(pages, articles)
    files = [build.file("survey", task.number, kind) for kind in ("titles", "casing", "pages")]
    titles = survey_titles(articles, pages, redirects, page_types, typer, nouns, naming)
    write_columns(files[0], vars(titles), packed=True)
    determiners = naming.grammar["indefinite"] if naming.nouns_have_capitals else []
    casing = Casing.count(articles, determiners)
    facts = {
        "title": pages["title"].combine_chunks(),
        "gender": np.array([page.gender for page in page_types], np.int8),
        "plural": np.array([page.plural for page in page_types], bool),
        "nouns": pa.array([page.nouns for page in page_types], pa.list_(pa.string())),
    }
    write_columns(files[2], facts)
    if is_self_taught(build.site.language, build.config.tables()):
        files.append(build.file("survey", task.number, "features"))
        write_columns(files[-1], vars(page_features(articles, pages)), packed=True)
        if name_odds:
            casing = Casing.merged([casing, Casing.estimated(articles, facts["title"], name_odds)])
    write_columns(files[1], vars(casing), packed=True)
    classes = Counter(page.typing.coarse.name.lower() for page in page_types)
    return Outcome(files, {"pages by their own text": classes})


STAGE = Stage(
    "survey",
    _survey,
    tables=[
        "inventories/*",
        "languages/{language}/types/*",
        "languages/{language}/labels/names.npz",
        "languages/{language}/labels/name_odds.tsv",
    ],
    by_file=True,
)
