"""What the surroundings of a mention say about its fine types."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    distinct,
    expand,
    find,
    offsets_of,
    places_of,
    take_or,
    to_numpy,
)
from wikiner_build.base.columnar.keys import pair_keys
from wikiner_build.base.columnar.keysets import KeySet, contains
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.mentions import MentionKind
from wikiner_build.inventories import Inventories
from wikiner_build.kb import Store
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.types.table import bit_matrix
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens
from wikiner_build.tables import Mappings

_MAX_RELATIONS = 2_000  # of one entity; a hub's relations say little about one mention of it
_MAX_RELATED = 16  # entities of one article that are tried for a mention
_APPOSITION_TOKENS = 8


class LabelSupport(Protocol):
    def supports(self, scope: Ints, mention: Ints, label: Ints) -> Bools:
        """Whether each mention's label has support nearby. `scope` numbers each sentence's."""


@dataclass
class LabelSets:
    """A numbered list of sets of labels."""

    offsets: Ints
    label: Ints

    @staticmethod
    def of(bits: list[int], inventories: Inventories) -> "LabelSets":
        matrix = bit_matrix(bits, len(inventories.labels))
        return LabelSets(offsets_of(matrix.sum(axis=1)), matrix.nonzero()[1])

    def expand(self, sets: Ints) -> tuple[Ints, Ints]:
        """All labels of the sets, as (place in `sets`, label)."""
        owner, at = expand(self.offsets[sets], self.offsets[sets + 1])
        return owner, self.label[at]


@dataclass
class Cues:
    words: pa.Array
    labels: LabelSets

    @staticmethod
    def read(language: str, mappings: Mappings, inventories: Inventories) -> "Cues":
        rows = mappings.rows(f"languages/{language}/labels/cues.tsv", ["word"])
        labels = LabelSets.of([inventories.of_row(row) for row in rows], inventories)
        return Cues(pa.array([row["word"] for row in rows], pa.string()), labels)


class CueWords:
    """Words such as "album" support the musician among a person's types."""

    def __init__(self, tokens: ShardTokens, cues: Cues, mention_sentence: Ints) -> None:
        self._mention_sentence = mention_sentence
        cue = to_numpy(pc.index_in(tokens.articles.vocabulary, cues.words).fill_null(-1))
        at = places_of(cue >= 0, tokens.articles.words)
        owner, self._label = cues.labels.expand(cue[tokens.words(at)])
        self._sentence = tokens.articles.token_sentence[at[owner]]

    def supports(self, scope: Ints, mention: Ints, label: Ints) -> Bools:
        sentence = self._mention_sentence[mention]
        return contains(
            pair_keys(scope[self._sentence], self._label), pair_keys(scope[sentence], label)
        )


class SharedTypes:
    """Another entity nearby has the label too."""

    def __init__(self, entity: Ints, sentence: Ints, mention: Ints, label: Ints) -> None:
        """`entity` and `sentence` are per mention; `mention` and `label` list all their labels."""
        self._entity, self._sentence, self._mention, self._label = entity, sentence, mention, label

    def supports(self, scope: Ints, mention: Ints, label: Ints) -> Bools:
        sentence, entity = self._sentence[mention], self._entity[mention]
        groups = KeySet(pair_keys(scope.take(self._sentence).take(self._mention), self._label))
        entities = self._entity.take(self._mention)
        varied = np.zeros(len(entities), bool)
        varied[groups.first.compress(entities != entities.take(groups.first))] = True
        first = groups.find(pair_keys(scope[sentence], label))
        return np.asarray(
            take_or(varied, first, False) | (first >= 0) & (take_or(entities, first, 0) != entity)
        )


class Relations:
    """The knowledge base relates the entity to another one nearby."""

    def __init__(
        self,
        store: Store,
        implied: LabelSets,
        tokens: ShardTokens,
        mentions: Mentions,
        asking: Ints,
    ) -> None:
        """Finds, for the mentions `asking`, the related entities of the same article."""
        articles = tokens.articles
        self._sentence = articles.token_sentence[mentions.start]
        article = articles.sentence_article[self._sentence].astype(np.int64)
        asking = asking[(mentions.entity[asking] >= 0) & (mentions.entity[asking] < len(store))]
        in_article = article << 32 | mentions.entity
        pairs = distinct(in_article[asking])
        first = store.relation_offsets[pairs & 0xFFFFFFFF]
        last = np.minimum(store.relation_offsets[(pairs & 0xFFFFFFFF) + 1], first + _MAX_RELATIONS)
        pair, fact = expand(first, last)
        present = contains(in_article, pairs[pair] >> 32 << 32 | store.relation_targets[fact])
        present &= store.relation_targets[fact] != pairs[pair] & 0xFFFFFFFF
        present &= np.diff(implied.offsets)[store.relation_ids[fact]] > 0
        pair, fact = pair[present], fact[present]
        own = find(pairs, in_article[asking])
        first = np.searchsorted(pair, own)
        asker, at = expand(
            first, np.minimum(np.searchsorted(pair, own, "right"), first + _MAX_RELATED)
        )
        self._mention, self._other = asking[asker], store.relation_targets[fact[at]]
        self._relation, self._implied = store.relation_ids[fact[at]], implied
        named = contains(article[self._mention] << 32 | self._other, in_article)
        self._named, self._named_sentence = mentions.entity[named], self._sentence[named]

    def supports(self, scope: Ints, mention: Ints, label: Ints) -> Bools:
        near = contains(
            pair_keys(scope.take(self._named_sentence), self._named),
            pair_keys(scope.take(self._sentence.take(self._mention)), self._other),
        )
        owner, labels = self._implied.expand(self._relation[near])
        return contains(pair_keys(self._mention[near][owner], labels), pair_keys(mention, label))


def describing_nouns(tokens: ShardTokens, index: Index, mentions: Mentions) -> tuple[Ints, Ints]:
    """The nouns in "the singer X", "X, a singer" and "X River", as (mention, type)."""
    names = np.flatnonzero(mentions.kind == MentionKind.NAME)
    start, end = mentions.start[names], mentions.end[names]
    coarse, noun = index.coarse(mentions.type[names]), index.noun_types(tokens.lower_keys)
    rows = np.arange(len(names))
    before = start - 1 - tokens.has(start - 1, Is.QUOTE | Is.COMMA)
    places = [(rows[~tokens.has(start, Is.FIRST)], before[~tokens.has(start, Is.FIRST)])]
    joined = tokens.has(before - 1, Is.CONJUNCTION | Is.HYPHEN) & (noun[tokens.words(before)] > 0)
    places.append((rows[joined], before[joined] - 2))
    headed = (end - start > 1) & (coarse != Coarse.PER)
    head = np.where(tokens.has(start + 1, Is.OF), start, end - 1)
    places.append((rows[headed], head[headed]))

    rows = rows[tokens.goes_on(end, Is.COMMA) & tokens.has(end + 1, Is.DETERMINER)]
    at = end[rows] + 2
    for _ in range(_APPOSITION_TOKENS):
        going = tokens.goes_on(at, Is.LOWERCASE | Is.CAPITAL | Is.HYPHEN)
        going &= ~tokens.has(at, Is.LINKER) | tokens.has(at, Is.CONJUNCTION)
        rows, at = rows[going], at[going] + 1
        lowercase = tokens.has(at - 1, Is.LOWERCASE)
        places.append((rows[lowercase], at[lowercase] - 1))
    rows, at = (np.concatenate(column) for column in zip(*places, strict=True))
    types = noun[tokens.words(at)]
    fits = (types > 0) & (index.coarse(types) == coarse[rows])
    return names[rows[fits]], types[fits]
