"""Lets the classifier decide on each candidate."""

import numpy as np

from wikiner_build.base.columnar.arrays import Floats, is_in
from wikiner_build.base.records import NO_ENTITY, Coarse
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.coreference.classifier import CandidateFeatures, Classifier
from wikiner_build.labelling.coreference.context import SubjectContext
from wikiner_build.labelling.coreference.discourse import Discourse
from wikiner_build.labelling.coreference.names import name_evidence
from wikiner_build.labelling.coreference.phrases import phrase_evidence, term_evidence
from wikiner_build.labelling.coreference.pronouns import pronoun_evidence
from wikiner_build.labelling.coreference.repeats import TitleRepeats
from wikiner_build.labelling.coreference.words import ReferenceWords
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.candidates import Candidates
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.subjects import Subjects
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens
from wikiner_build.tables import Mappings

_LEAST_PROBABILITY = 0.65  # a wrong label costs more than a missing one
# For a language with no weights: the title, and a bold name where the article introduces it.
_UNTRAINED = {"name": -3.0, "name: title": 6.0, "name: bold & introduced in bold": 5.0}


class Coreference:
    def __init__(self, language: str, mappings: Mappings) -> None:
        self._grammar = ReferenceWords(language, mappings)
        trained = Classifier.read(language, mappings)
        self._classifier = trained if trained.weights else Classifier(_UNTRAINED)

    def names(
        self,
        text: ShardTokens,
        index: Index,
        subjects: Subjects,
        links: Mentions,
        spans: Candidates,
    ) -> Mentions:
        """The spans that name their article's subject, or are the term for one that has no name.

        They may overlap. A term is no name: it keeps "Tiger barbs" from becoming one.
        """
        shard = SubjectContext(self._grammar, text, index, subjects)
        repeats = TitleRepeats(shard)
        names = self._accepted(shard, name_evidence(shard, repeats, links, spans), MentionKind.NAME)
        names.type[is_in(index.coarse(names.type), NO_ENTITY)] = Coarse.MISC
        terms = self._accepted(shard, term_evidence(shard, repeats), MentionKind.NOMINAL)
        terms.kind[~text.has(terms.start, Is.DETERMINER)] = (
            MentionKind.CONCEPT
        )  # as a link to it would be
        return Mentions.merged([names, terms])

    def common(
        self, text: ShardTokens, index: Index, subjects: Subjects, mentions: Mentions
    ) -> Mentions:
        """The noun phrases and pronouns that stand for the subject, given all other mentions."""
        shard = SubjectContext(self._grammar, text, index, subjects)
        evidence = phrase_evidence(shard, Discourse(shard, mentions))
        phrases = self._accepted(shard, evidence, MentionKind.NOMINAL)
        phrases = phrases[np.lexsort((-phrases.end, phrases.start))]
        phrases = phrases[np.maximum.accumulate(np.insert(phrases.end, 0, 0))[:-1] <= phrases.start]
        discourse = Discourse(shard, Mentions.merged([phrases, mentions]))
        pronouns = [
            self._accepted(shard, evidence, MentionKind.PRONOUN)
            for evidence in pronoun_evidence(shard, discourse)
        ]
        return Mentions.merged([phrases, *pronouns])

    def probability(self, evidence: CandidateFeatures) -> Floats:
        return self._classifier.probability(evidence)

    def _accepted(
        self, shard: SubjectContext, evidence: CandidateFeatures, kind: MentionKind
    ) -> Mentions:
        probability = self.probability(evidence)
        rows = np.flatnonzero(probability > _LEAST_PROBABILITY)
        article = shard.layout.article(evidence.start[rows])
        return Mentions.at(
            evidence.start[rows],
            evidence.end[rows],
            MentionSource.SUBJECT,
            entity=shard.subjects.entity.take(article),
            type=shard.subjects.type.take(article),
            kind=kind,
            confidence=probability[rows],
        )
