"""Keeps, of the fine types that an entity has, those that hold where it is mentioned."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    distinct,
    find,
    is_in,
    offsets_of,
    owners,
    run_starts,
)
from wikiner_build.base.columnar.keys import pair_keys
from wikiner_build.base.columnar.keysets import contains
from wikiner_build.base.records import CLASSES, Coarse
from wikiner_build.config import PruneSettings
from wikiner_build.inventories import Inventories
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.labels.context import (
    Cues,
    CueWords,
    LabelSets,
    LabelSupport,
    Relations,
    SharedTypes,
    describing_nouns,
)
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.types.derived import DerivedLabels
from wikiner_build.labelling.types.table import TypeTable
from wikiner_build.labelling.words.tokens import ShardTokens
from wikiner_build.wiki.text.articles import Articles


class PruningRule(IntEnum):
    NONE = 0
    NOUN = 1
    RELATION = 2
    SHARED_TYPE = 3
    CUE = 4
    CHIEF = 5


@dataclass
class FineTypes:
    mention: Ints  # sorted; one entry per label that a mention keeps
    label: Ints
    ambiguous: Bools  # per mention
    rule: Ints  # per mention


class _Labels:
    """Every label of every mention, and how far the choice among them has come."""

    def __init__(self, types: TypeTable, mentions: Mentions, parent: Ints) -> None:
        self.mention, at = types.labels_of(mentions.type)
        self.label = types.label[at].astype(np.int64)
        self.primary = types.is_primary[at]
        self.is_root = parent[self.label] < 0
        self.keep = np.ones(len(at), bool)
        self.person = types.coarse[mentions.type] == Coarse.PER  # from here on, per mention
        self.undecided = np.zeros(len(mentions), bool)
        self.rule = np.zeros(len(mentions), np.int8)

    def count(self, labels: Bools) -> Ints:
        return np.bincount(self.mention[labels], minlength=len(self.person))

    def open(self, mentions: Bools) -> None:
        self.undecided = mentions
        self.keep = ~mentions[self.mention] | self.is_root & self.person[self.mention]

    def decide(self, labels: Ints, rule: PruningRule) -> None:
        self.keep[labels] = True
        mentions = self.mention[labels]
        self.rule[mentions[self.undecided[mentions]]] = rule
        self.undecided[mentions] = False


class Pruner:
    def __init__(
        self, index: Index, settings: PruneSettings, cues: Cues, implied: LabelSets
    ) -> None:
        self._index, self._settings, self._cues, self._implied = index, settings, cues, implied
        self._parent = _parents(index.inventories)
        self._derived = DerivedLabels(index.types, index.inventories)
        self._types = self._derived.underived
        self._ambiguous = self._ambiguous_types()

    def _ambiguous_types(self) -> Bools:
        """Those with two or more most specific labels in one inventory."""
        types, inventories = self._types, self._index.inventories
        owner, count = owners(types.label_offsets), len(inventories.names)
        leaf = ~contains(pair_keys(owner, self._parent[types.label]), pair_keys(owner, types.label))
        inventory = np.array([inventories.names.index(name) for name, _ in inventories.labels])
        leaves = np.bincount(
            (owner * count + inventory[types.label])[leaf], minlength=len(types.coarse) * count
        )
        return np.asarray(leaves.reshape(-1, count).max(axis=1) > 1)

    def __call__(self, tokens: ShardTokens, mentions: Mentions) -> FineTypes:
        settings, ambiguous = self._settings, self._ambiguous[mentions.type]
        labels = _Labels(self._types, mentions, self._parent)
        # With cues to go by, a person's only trade needs support too.
        has_trade = labels.person & (labels.count(~labels.is_root) > 0) & settings.cues
        labels.open(ambiguous | has_trade)
        none: Ints = np.zeros(0, np.int64)
        described, nouns = (
            describing_nouns(tokens, self._index, mentions) if settings.nouns else (none, none)
        )
        added, telling = self._by_nouns(described, nouns, mentions, labels)
        self._by_surroundings(tokens, mentions, labels)
        rest = labels.undecided[labels.mention] & (labels.primary | (settings.otherwise == "all"))
        labels.decide(np.flatnonzero(rest), PruningRule.CHIEF)

        kept: Ints = labels.mention[labels.keep] << 16 | labels.label[labels.keep]
        kept = self._with_parents(np.concatenate([kept, added]))
        kept = self._with_derived(kept, np.arange(len(mentions)), mentions.type)
        kept = self._with_derived(kept, described[telling], nouns[telling])
        had = np.diff(self._index.types.label_offsets)[mentions.type]
        unchanged = np.bincount(kept >> 16, minlength=len(mentions)) == had
        labels.rule[unchanged & (labels.rule != PruningRule.NOUN)] = PruningRule.NONE
        return FineTypes(kept >> 16, kept & 0xFFFF, ambiguous, labels.rule)

    def _by_nouns(
        self, described: Ints, nouns: Ints, mentions: Mentions, labels: _Labels
    ) -> tuple[Ints, Ints]:
        """A noun tells a person's trade, and the subtype of a thing that has no fine type yet.

        Gives the added labels, and the places of the nouns that told any.
        """
        owner, at = self._types.labels_of(nouns)
        described, named = described[owner], self._types.label[at]
        bare = is_in(mentions.type[described], (Coarse.UNKNOWN, *CLASSES))
        telling = bare | labels.person[described] & (self._parent[named] >= 0)
        labels.rule[described[telling]] = PruningRule.NOUN
        labels.undecided[described[telling]] = False
        return described[telling] << 16 | named[telling], distinct(owner[telling])

    def _by_surroundings(self, tokens: ShardTokens, mentions: Mentions, labels: _Labels) -> None:
        mention, rules = labels.mention, self._rules(tokens, mentions, labels)
        prefers_primary = self._settings.otherwise == "chief"
        only_person = [np.zeros(0, np.int64)]
        for width, scope in enumerate(_scopes(tokens.articles, self._settings.scope)):
            # A side career needs support in the sentence itself.
            eligible = labels.primary | (width == 0 or not prefers_primary)
            asked = np.flatnonzero(labels.undecided[mention] & eligible)
            for rule, evidence in rules.items():
                found = asked[evidence.supports(scope, mention[asked], labels.label[asked])]
                person = labels.person[mention[found]]
                vague = person & labels.is_root[found]
                only_person += [found[vague]] if rule == PruningRule.RELATION else []
                found = found[~vague & (person | (rule != PruningRule.CUE))]
                if rule == PruningRule.SHARED_TYPE and prefers_primary:
                    # Two singers who have both acted are named together as singers.
                    primary = labels.primary[found]
                    found = found[primary | ~contains(mention[found[primary]], mention[found])]
                labels.decide(found, rule)
        # "Born in Oslo" shows only a person, but any finer evidence goes first.
        found = np.concatenate(only_person)
        labels.decide(found[labels.undecided[mention[found]]], PruningRule.RELATION)

    def _rules(
        self, tokens: ShardTokens, mentions: Mentions, labels: _Labels
    ) -> dict[PruningRule, LabelSupport]:
        rules: dict[PruningRule, LabelSupport] = {}
        store, settings = self._index.titles.store, self._settings
        sentence = tokens.articles.token_sentence[mentions.start]
        if settings.relation and store:
            asking = np.flatnonzero(labels.undecided)
            rules[PruningRule.RELATION] = Relations(store, self._implied, tokens, mentions, asking)
        if settings.shared_type:
            fine = labels.mention[~labels.is_root], labels.label[~labels.is_root]
            rules[PruningRule.SHARED_TYPE] = SharedTypes(mentions.entity, sentence, *fine)
        if settings.cues:
            rules[PruningRule.CUE] = CueWords(tokens, self._cues, sentence)
        return rules

    def _with_derived(self, pairs: Ints, mentions: Ints, types: Ints) -> Ints:
        """Adds the derived labels of each mention's type whose cause the mention has kept."""
        owner, cause, effect = self._derived.of(types)
        mention = mentions[owner].astype(np.int64) << 16
        derived = (mention | effect)[find(pairs, mention | cause) >= 0]
        return distinct(np.concatenate([pairs, derived])) if len(derived) else pairs

    def _with_parents(self, pairs: Ints) -> Ints:
        parts = [pairs]
        while len(pairs):
            parent = self._parent[pairs & 0xFFFF]
            parts.append(pairs := (pairs >> 16 << 16 | parent)[parent >= 0])
        return distinct(np.concatenate(parts))


def _parents(inventories: Inventories) -> Ints:
    number = {label: n for n, label in enumerate(inventories.labels)}
    return np.array([number.get((name, path.rpartition("/")[0]), -1) for name, path in number])


def _scopes(articles: Articles, widest: str) -> list[Ints]:
    """The number of each sentence, of its paragraph and of its section, up to the widest."""
    paragraph = articles.sentence_paragraph
    new_section = run_starts(articles.sentence_article) | run_starts(
        articles.paragraph_section[paragraph]
    )
    scopes = {
        "sentence": np.arange(len(paragraph)),
        "paragraph": paragraph,
        "section": offsets_of(new_section)[1:],
    }
    return list(scopes.values())[: list(scopes).index(widest) + 1]
