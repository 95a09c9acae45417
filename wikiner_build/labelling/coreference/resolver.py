"""Lets the classifier decide on each candidate."""

import numpy as np

from wikiner_build.base.columnar.arrays import Floats, is_in
from wikiner_build.base.records import NO_ENTITY, Coarse
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.coreference.classifier import CandidateFeatures, Classifier
from wikiner_build.labelling.coreference.context import SubjectContext
from wikiner_build.labelling.coreference.discourse import Discourse
from wikiner_build.labelling.coreference.names import NameCandidates
from wikiner_build.labelling.coreference.phrases import phrase_evidence, term_evidence
from wikiner_build.labelling.coreference.pronouns import pronoun_evidence
from wikiner_build.labelling.coreference.repeats import TitleRepeats
from wikiner_build.labelling.coreference.words import ReferenceWords
from wikiner_build.labelling.mentions.candidates import Candidates
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.tables import Mappings

_LEAST_PROBABILITY = 0.65  # a wrong label costs more than a missing one
# For a language with no weights: the title, and a bold name where the article introduces it.
_UNTRAINED = {"name": -3.0, "name: title": 6.0, "name: bold & introduced in bold": 5.0}


class Coreference:
    def __init__(self, language: str, mappings: Mappings) -> None:
        self._grammar = ReferenceWords(language, mappings)
        trained = Classifier.read(language, mappings)
        self._classifier = trained if trained.weights else Classifier(_UNTRAINED)

    def names(self, shard: OpenShard, links: Mentions, spans: Candidates) -> Mentions:
        """The spans that name their article's subject, or are the term for one that has no name.

        They may overlap. A term is no name: it keeps "Tiger barbs" from becoming one.
        """
        context = SubjectContext(self._grammar, shard)
        repeats = TitleRepeats(context)
        evidence = NameCandidates(context, repeats, links, spans).evidence()
        names = self._accepted(context, evidence, MentionKind.NAME)
        names.type[is_in(shard.index.coarse(names.type), NO_ENTITY)] = Coarse.MISC
        terms = self._accepted(context, term_evidence(context, repeats), MentionKind.NOMINAL)
        is_bare = ~shard.tokens.has(terms.start, Is.DETERMINER)
        terms.kind[is_bare] = MentionKind.CONCEPT  # as a link to it would be
        return Mentions.merged([names, terms])

    def common(self, shard: OpenShard, mentions: Mentions) -> Mentions:
        """The noun phrases and pronouns that stand for the subject, given all other mentions."""
        context = SubjectContext(self._grammar, shard)
        evidence = phrase_evidence(context, Discourse(context, mentions))
        phrases = self._accepted(context, evidence, MentionKind.NOMINAL)
        phrases = phrases[np.lexsort((-phrases.end, phrases.start))]
        phrases = phrases[np.maximum.accumulate(np.insert(phrases.end, 0, 0))[:-1] <= phrases.start]
        discourse = Discourse(context, Mentions.merged([phrases, mentions]))
        pronouns = [
            self._accepted(context, evidence, MentionKind.PRONOUN)
            for evidence in pronoun_evidence(context, discourse)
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
