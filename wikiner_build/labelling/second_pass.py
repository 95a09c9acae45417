"""Finds a shard's other mentions, with what the whole wiki has taught."""

from collections.abc import Callable
from functools import partial

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Floats, is_in
from wikiner_build.base.records import Coarse
from wikiner_build.config import Config
from wikiner_build.corpus.mentions import BACKED_BY_ARTICLE, MentionKind, MentionSource
from wikiner_build.labelling.choosing.deciding import classify, likeliest
from wikiner_build.labelling.choosing.evidence import describe
from wikiner_build.labelling.choosing.network import Evidence
from wikiner_build.labelling.choosing.rivals import rivals_of
from wikiner_build.labelling.coreference.aliases import noun_phrase_aliases
from wikiner_build.labelling.coreference.resolver import Coreference
from wikiner_build.labelling.mentions.capitals import doubtful_words
from wikiner_build.labelling.mentions.columns import Hint, Mentions
from wikiner_build.labelling.mentions.forms import mark_forms, number_mentions
from wikiner_build.labelling.mentions.matching import Matcher
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.mentions.short_forms import resolve_short_forms
from wikiner_build.labelling.namemodel.guessing import guess
from wikiner_build.labelling.namemodel.model import NameModel
from wikiner_build.labelling.types.table import has_class

_DOUBTFUL_SPAN = 0.15  # a proposal that is less likely to be cut wrongly gets no rivals
# Gives candidates their probabilities: a chooser, or one who takes notes to train it.
Judge = Callable[[Mentions, Evidence], Floats]
Readings = list[tuple[Mentions, Floats]]  # the proposals and then the rivals, with their chances
Revision = Callable[[OpenShard, Readings], None]


def settle_names(
    shard: OpenShard,
    mentions: Mentions,
    match: Matcher,
    model: NameModel,
    chooser: Judge,
    revise: Revision | None,
    config: Config,
) -> Mentions:
    """The steps have proposed `mentions`. The chooser decides which are names, and how surely."""
    tokens, index = shard.tokens, shard.index
    capitalised = (mentions.kind == MentionKind.CONCEPT) & tokens.name_like[mentions.start]
    judged = (mentions.kind == MentionKind.NAME) | capitalised
    if not judged.any():
        return mentions
    proposed, others = mentions[judged], mentions[~judged]
    guesses = guess(shard, model, match, proposed, ~_have_sure_types(shard, proposed), mentions)
    if config.restore.short_forms:
        resolve_short_forms(tokens, index, proposed, guesses.beliefs() * config.model.enabled)
    chances = chooser(proposed, describe(shard, proposed, proposed, guesses))
    # Without the model, the chooser only weighs what the other steps have typed.
    guesses.asked &= config.model.enabled
    doubted = (chances[:, Coarse.UNKNOWN] > _DOUBTFUL_SPAN) & config.model.enabled
    rivals = rivals_of(shard, match, proposed, doubted, others)
    parts = [(proposed, guesses, chances)]
    if len(rivals):
        guesses = guess(shard, model, match, rivals, np.ones(len(rivals), bool), mentions)
        parts.append((rivals, guesses, chooser(rivals, describe(shard, rivals, proposed, guesses))))
    if revise:
        revise(shard, [(names, chances) for names, _, chances in parts])
    for part in parts:
        classify(index, *part, config.confidence.label)
    names = likeliest(tokens, proposed, rivals)
    no_name = (names.kind == MentionKind.CONCEPT) & (names.source == MentionSource.UNEXPLAINED)
    return Mentions.merged([others, names[~no_name]])


def _have_sure_types(shard: OpenShard, names: Mentions) -> Bools:
    """These keep the class that a knowledge base, their page or a table gives them."""
    tokens, index = shard.tokens, shard.index
    linked = is_in(names.source, BACKED_BY_ARTICLE) & ~names.has(Hint.UNRELATED | Hint.VAGUE)
    linked &= not shard.documents  # no editor vouches for what a document names
    linked &= (index.types.strength[names.type] > 1) & has_class(index.coarse(names.type))
    # A redirect may lead from a person to the firm that he founded.
    rows = np.flatnonzero(linked & (names.length > 1) & (names.source != MentionSource.SUBJECT))
    moved = rows[index.is_redirect(tokens.keys(names.start[rows], names.end[rows]))]
    linked[moved], names.hints[moved] = False, Hint.UNRELATED
    listed = (names.source == MentionSource.ADJECTIVE) | (names.kind == MentionKind.CONCEPT)
    return np.asarray(linked | listed)


def with_further_sources(
    shard: OpenShard, mentions: Mentions, coreference: Coreference, config: Config
) -> Mentions:
    """Each source is given the shard and the mentions so far, and returns new ones.

    These replace the mentions that they cover, and must cut none.
    """
    sources: list[tuple[Callable[[OpenShard, Mentions], Mentions], bool]] = [
        (coreference.common, config.restore.subject),
        (noun_phrase_aliases, config.restore.noun_phrases),
        (partial(number_mentions, config.tables()), True),
        (doubtful_words, True),
    ]
    for find, enabled in sources:
        if enabled:
            new = find(shard, mentions)
            replaced = new.tokens(shard.tokens.size)[mentions.start]
            mentions = Mentions.merged([mentions[~replaced], new])
    mark_forms(shard, mentions)
    return mentions
