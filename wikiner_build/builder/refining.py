"""A second opinion on a build's names, from a tagger that has learnt from the build."""

import numpy as np

from wikiner_build.base.columnar.arrays import (
    Floats,
    Ints,
    appended,
    distinct,
    expand,
    is_in,
    offsets_of,
)
from wikiner_build.config import Config
from wikiner_build.corpus.mentions import GUESSED, MentionKind, MentionSource
from wikiner_build.corpus.schema import CLASSES
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.types.table import has_class
from wikiner_build.models.taggers.kinds.chains import best_tags
from wikiner_build.models.taggers.kinds.crf import Crf
from wikiner_build.models.training.data import Block
from wikiner_build.wiki.text.articles import Articles


def refine_names(
    model: Crf, articles: Articles, mentions: Mentions, coarse: Ints, config: Config
) -> tuple[int, int]:
    """Changes the mentions in place. Returns how many got a class, and how many are now doubted."""
    least, names = config.confidence.complete, mentions.kind == MentionKind.NAME
    trusted = has_class(coarse) & (mentions.confidence.round(2) >= np.float32(least))
    fillable = names & ~has_class(coarse) & config.refine.fill
    doubtable = names & trusted & is_in(mentions.source, GUESSED) & config.refine.doubt
    rows = np.flatnonzero(fillable | doubtable)
    opinion, margin = _opinions(model, articles, mentions[rows])

    sure = fillable[rows] & (opinion > 0) & (margin > config.refine.margin)
    filled, doubted = rows[sure], rows[doubtable[rows] & (opinion != coarse[rows])]
    mentions.type[filled], mentions.confidence[filled] = opinion[sure], least
    mentions.source[filled[mentions.source[filled] != MentionSource.LINK]] = MentionSource.REFINE
    mentions.confidence[doubted] = max(least - 0.01, 0)
    return len(filled), len(doubted)


def _opinions(model: Crf, articles: Articles, names: Mentions) -> tuple[Ints, Floats]:
    """The class that the tagger gives to exactly each span, or 0, and its lead over the next."""
    if not len(names):
        return np.zeros(0, np.int16), np.zeros(0)
    sentence, nothing = articles.token_sentence[names.start], np.zeros(len(articles.words), bool)
    wanted, offsets = distinct(sentence), articles.sentence_offsets
    whole = Block(articles.vocabulary, articles.words, offsets, nothing.view(np.int8), nothing)
    block = whole.take(wanted)
    start = names.start - offsets[sentence] + block.offsets[np.searchsorted(wanted, sentence)]
    length = names.end - names.start
    scores = model.scores(block)
    best = appended(best_tags(scores, block.offsets, model.moves, model.tags), 0)

    # Tag 2c - 1 begins a name of class c, and tag 2c continues it.
    owner, at = expand(start, start + length)
    firsts, opening = offsets_of(length)[:-1], best[start]
    continued = np.add.reduceat(best[at] == (opening + 1)[owner], firsts, dtype=np.int32)
    exact = (opening % 2 == 1) & (continued == length - 1) & (best[start + length] != opening + 1)
    opinion = np.where(exact, (opening + 1) // 2, 0)

    classes = np.arange(len(CLASSES) + 1)
    inside, begin = 2 * classes, np.maximum(2 * classes - 1, 0)
    tags = np.where((at == start[owner])[:, None], begin, inside)
    steps = scores[at[:, None], tags]
    later = np.flatnonzero(at != start[owner])
    steps[later] += model.moves[tags[later - 1], tags[later]]
    totals, rows = np.add.reduceat(steps, firsts), np.arange(len(names))
    own = totals[rows, opinion]
    totals[rows, opinion] = -np.inf
    return opinion, own - totals.max(1)
