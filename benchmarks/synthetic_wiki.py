"""What the survey and anchor stages would leave of a wiki as large as English Wikipedia.

A shard's sizes are those of 16 MB of a real dump. Titles, words and names are drawn by a power law,
so that there are hubs and a long tail, and the pages that are linked most have the most links.
"""

import shutil

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import distinct, offsets_of
from wikiner_build.base.columnar.keys import name_keys, string_keys
from wikiner_build.base.files import write_columns, write_json
from wikiner_build.kb import store as stores
from wikiner_build.labelling.index.aliases import Aliases, Origin
from wikiner_build.labelling.index.link_graph import OutLinks
from wikiner_build.labelling.index.survey import Survey
from wikiner_build.labelling.learning.weights import SLOT_BITS
from wikiner_build.labelling.words.casing import Casing

SHARDS, ARTICLES, REDIRECTS, RED_LINKS = 6_000, 7_000_000, 11_000_000, 6_000_000
WORDS, SURNAMES, RELATIONS = 15_000_000, 1_000_000, 50_000_000
LINKS, WORD_USES, NAME_USES, TYPINGS, FEATURES = 48_000, 70_000, 28_000, 300, 39  # of a shard
BATCH = 1_000_000


def ranks(random, count, among, skew):
    """The higher the skew, the more often the first ranks are drawn."""
    return (random.random(count) ** skew * among).astype(np.int64)


def hashed(numbers, salt):
    mixed = (numbers.astype(np.uint64) + np.uint64(salt << 40)) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)


def make_titles(count):
    """Distinct, of about 20 bytes; some have a qualifier or a region."""
    syllables = [a + b for a in "bdfgklmnprstvz" for b in ("a", "en", "ir", "o", "ul", "ey")]
    words = pa.array([(a + b + "ton").title() for a in syllables for b in syllables])
    tails = pa.array([" (film)", " (footballer)", ", Ohio", *[""] * 20])
    parts = []
    for first in range(0, count, BATCH):
        n = np.arange(first, min(first + BATCH, count))
        names = words.take(n % len(words)), " ", words.take(n // len(words))
        parts.append(pc.binary_join_element_wise(*names, tails.take(n % len(tails)), ""))
    return pa.concat_arrays(parts)


class Wiki:
    """Titles are numbered by kind (articles, redirects, red links), and then by rank."""

    def __init__(self, scale):
        self.scale, self.shards = scale, max(round(SHARDS * scale), 1)
        self.articles, self.pages = int(ARTICLES * scale), int((ARTICLES + REDIRECTS) * scale)
        self.titles = make_titles(self.pages + int(RED_LINKS * scale))
        self.keys = string_keys(self.titles)
        self.name_keys = name_keys(self.titles[: self.articles])
        redirected = ranks(np.random.default_rng(0), self.pages - self.articles, self.articles, 2)
        self.target = np.concatenate([np.arange(self.articles), redirected])

    def link_targets(self, random, count):
        """One in ten is a redirect, and one in twenty a red link."""
        redirects, reds = self.pages - self.articles, len(self.keys) - self.pages
        drawn = [
            ranks(random, count - count // 10 - count // 20, self.articles, 4),
            self.articles + ranks(random, count // 10, redirects, 2),
            self.pages + ranks(random, count // 20, reds, 2),
        ]
        return random.permutation(np.concatenate(drawn))

    def words(self, random):
        return distinct(ranks(random, WORD_USES, WORDS * self.scale, 8))

    def names(self, random):
        """Keys and the articles that they name: titles, other anchors, and shared surnames."""
        article, kind = ranks(random, NAME_USES, self.articles, 4), random.random(NAME_USES)
        anchors = hashed(article << 4 | ranks(random, NAME_USES, 16, 2), 1)
        surnames = hashed(ranks(random, NAME_USES, SURNAMES * self.scale, 3), 2)
        keys = np.select([kind < 0.6, kind < 0.92], [self.name_keys[article], anchors], surnames)
        return keys, article

    def write_survey(self, build, shard):
        random = np.random.default_rng(shard)
        articles = np.arange(shard, self.articles, self.shards)
        redirects = np.arange(self.articles + shard, self.pages, self.shards)
        links = distinct(self.link_targets(random, LINKS))
        parts = articles, redirects, self.target[redirects], links
        rows = np.concatenate(parts)
        types = ((rows % 8 == 0) * (rows // 8 % TYPINGS)).astype(np.int32)
        types[: len(articles)] = random.integers(1, TYPINGS, len(articles))
        typings = (f"{n % 4 + 1:x} {1 << n % 100:x} 0 {n // 100 + 1:x}" for n in range(1, TYPINGS))
        survey = Survey(
            self.titles.take(rows),
            self.keys[rows],
            np.cumsum([0, *map(len, parts)]),
            pa.array(["0 0 0 0", *typings]),
            types,
            np.where(rows % 23 == 2, self.keys[rows % 500], np.uint64(0)),
            hashed(articles % 2_000, 3),
            pa.ListArray.from_arrays(np.arange(len(articles) + 1), self.titles.take(articles)),
            redirects % 7 == 0,
            np.array([LINKS, WORD_USES, 0]),
            (links % 9 == 0).astype(np.int64),
            links % 2,
        )
        write_columns(build.file("survey", shard, "titles"), vars(survey), packed=True)
        words = self.words(random)
        words = words[np.argsort(hashed(words, 4))]
        uses, small = 1 + 20_000 // (words + 1), (words % 8 == 0) | (words < 20_000)
        casing = Casing(hashed(words, 4), uses * small, uses * ~small, 0 * uses)
        write_columns(build.file("survey", shard, "casing"), vars(casing), packed=True)

    def write_anchored(self, build, shard, entity):
        """`entity` is the index's number for each title."""
        random = np.random.default_rng(shard)
        pages = np.arange(shard, self.articles, self.shards)
        weight = np.minimum(((pages + 1) / self.articles) ** -0.4, 60)
        owner = np.repeat(np.arange(len(pages)), (weight * LINKS / weight.sum()).astype(int) + 1)
        keys, article = self.names(random)
        examples = -(-build.config.model.examples // self.shards)
        features = hashed(ranks(random, examples * FEATURES, 1 << SLOT_BITS, 8), 5)
        outputs = {
            "out": vars(
                OutLinks.of(entity[pages], owner, entity[self.link_targets(random, len(owner))])
            ),
            "aliases": vars(Aliases.merged([Aliases.of(keys, entity[article], Origin.ANCHOR)])),
            "examples": {
                "features": (features >> np.uint64(64 - SLOT_BITS)).astype(np.int32),
                "subtype": random.integers(1, 5, examples, np.int16),
                "name": keys[np.arange(examples) % len(keys)],
                "prior": np.zeros(0, np.float32),
                "lot": random.integers(0, 1 << 63, examples, np.uint64),
            },
        }
        for kind, columns in outputs.items():
            write_columns(build.file("anchor", shard, kind), columns, packed=True)

    def write_store(self, folder, model):
        """Every page, with the classes of random rows of the store `model`."""
        random, order = np.random.default_rng(0), np.argsort(self.keys[: self.pages])
        row = np.empty(self.pages, np.int32)
        row[order] = np.arange(self.pages)
        is_article, titles = order < self.articles, self.titles.take(order)
        names = name_keys(titles)
        by_name = np.argsort(names)
        degree = random.poisson(RELATIONS / ARTICLES, self.pages) * is_article
        sets = random.choice(model.class_set[model.class_set > 0], self.pages)
        with stores.write_columns(folder) as columns:
            columns.append_strings("titles", titles)
            for name, values in {
                "keys": self.keys[order],
                "redirect": row[self.target[order]],
                "class_set": sets * is_article,
                "gender": np.zeros(self.pages, np.int8),
                "wikidata": order,
                "relation_offsets": offsets_of(degree),
                "relation_targets": row[ranks(random, degree.sum(), self.articles, 2)],
                "relation_ids": random.integers(0, 2, degree.sum(), np.int32),
                "name_keys": names[by_name],
                "name_rows": by_name,
                "name_origins": np.where(is_article[by_name], Origin.TITLE, Origin.REDIRECT),
            }.items():
                columns.append(name, values)
        for name in stores.COLUMN_FILES:
            if name.startswith(("class_names", "set_", "parent_", "relation_names")):
                shutil.copy(model.path / name, folder)
        write_json(folder / stores.MANIFEST, model.manifest | {"sizes": {}})
