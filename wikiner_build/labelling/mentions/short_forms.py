"""Short forms of the names in an article: "Lidell" after "Jamie Lidell", and acronyms."""

import numpy as np
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, expand, is_in, offsets_of, to_numpy
from wikiner_build.base.columnar.keys import JoinedKeys, Keys, pair_keys, string_keys
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.mentions import UNSETTLED, MentionKind, MentionSource
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.matching import nearest
from wikiner_build.labelling.types.table import has_class
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens

_NEAR_TOKENS, _FAR_TOKENS = 40, 400


def resolve_short_forms(text: ShardTokens, index: Index, mentions: Mentions) -> None:
    """Gives each unsettled name the entity and type of the nearest full name that it shortens."""
    coarse, names = index.coarse(mentions.type), mentions.kind == MentionKind.NAME
    full = np.flatnonzero(
        names
        & has_class(coarse)
        & (mentions.end - mentions.start > 1)
        & (mentions.source != MentionSource.ADJECTIVE)
    )
    # A firm's short name may be the surname of its founder, named just before.
    of_thing = (
        (mentions.source == MentionSource.SUBJECT)
        & (coarse != Coarse.PER)
        & (mentions.end - mentions.start == 1)
    )
    short = np.flatnonzero(
        names
        & (is_in(mentions.source, UNSETTLED) | of_thing)
        & (mentions.end - mentions.start <= 3)
    )
    article = text.articles.article_at(mentions.start)
    asked = pair_keys(article[short], text.keys(mentions.start[short], mentions.end[short]))
    unlinked = mentions.entity[short] < 0
    guess, guess_confidence = coarse[short], mentions.confidence[short].copy()
    people, things = full[coarse[full] == Coarse.PER], full[coarse[full] != Coarse.PER]

    # From the weakest sort of short form to the strongest, which overwrites.
    for (rows, keys), share, is_personal in (
        (_edges(text, mentions, things, coarse), 0.88, False),
        (_first_names(text, mentions, people), 0.93, True),
        (_surnames(text, mentions, people), 0.98, True),
        (_acronyms(text, mentions, things), 0.97, None),
    ):
        order = np.argsort(rows, kind="stable")
        rows, keys = rows[order], keys[order]
        match = nearest(
            pair_keys(article[rows], keys), mentions.start[rows], asked, mentions.start[short]
        )
        hits = np.flatnonzero(match >= 0)
        long = rows[match[hits]]
        distance = mentions.start[short[hits]] - mentions.start[long]
        agrees = guess[hits] == coarse[long]
        unsure = unlinked[hits] & (guess_confidence[hits] < 0.9)
        if is_personal:
            fits = (
                agrees
                | unlinked[hits]
                | (distance > 0)
                & (distance < _FAR_TOKENS)
                & ~text.follows(mentions.start[short[hits]], Is.LOCATIVE)
            )
        elif is_personal is None:
            fits = np.ones(len(hits), bool)
        else:
            fits = unlinked[hits] & agrees | unsure & (distance > 0)
        just_after = (
            (distance > 0)
            & (distance < _NEAR_TOKENS)
            & (mentions.source[long] != MentionSource.SUBJECT)
        )
        fits &= ~of_thing[short[hits]] | just_after & bool(is_personal)
        target, long = short[hits[fits]], long[fits]
        mentions.entity[target], mentions.type[target] = mentions.entity[long], mentions.type[long]
        own = np.where(agrees[fits], guess_confidence[hits[fits]], 0)
        mentions.confidence[target] = np.maximum(
            mentions.confidence[long] * share * np.where(agrees[fits], 1, 0.92), own
        )
        mentions.source[target] = MentionSource.SHORT_FORM


def _surnames(text: ShardTokens, mentions: Mentions, rows: Ints) -> tuple[Ints, Keys]:
    start, end = mentions.start[rows], mentions.end[rows]
    end = end - text.has(end - 1, Is.NAME_SUFFIX | Is.NUMERAL)
    end = end - text.has(end - 1, Is.COMMA)
    # "Catherine of Aragon" has no surname.
    plain = (text.count(Is.LINKER, start, end) == 0) & (end > start)
    rows, start, end = rows[plain], start[plain], end[plain]
    owner, at = expand(np.maximum(start + (end - start > 1), end - 3), end)
    return rows[owner], text.keys(at, end[owner])


def _first_names(text: ShardTokens, mentions: Mentions, rows: Ints) -> tuple[Ints, Keys]:
    rows = rows[~text.has(mentions.start[rows], Is.PERSON_TITLE | Is.INITIAL | Is.FUNCTION)]
    return rows, text.keys(mentions.start[rows], mentions.start[rows] + 1)


def _edges(text: ShardTokens, mentions: Mentions, rows: Ints, coarse: Ints) -> tuple[Ints, Keys]:
    """The first words of a name, and the last of an organisation's: "Warner", "the Cubs"."""
    rows = rows[mentions.source[rows] != MentionSource.SUBJECT]  # coreference has judged those
    start, end = mentions.start[rows], mentions.end[rows]
    owner, at = expand(start + 1, np.minimum(end, start + 4))
    telling = ~text.has(start[owner], Is.COMMON) | (at - start[owner] > 1)
    bodies = np.flatnonzero(
        (coarse[rows] == Coarse.ORG)
        & ~text.has(end - 1, Is.COMMON)
        & (text.count(Is.LINKER, start, end) == 0)
    )
    keys = text.keys(start[owner], at)[telling], text.keys(end[bodies] - 1, end[bodies])
    return np.concatenate([rows[owner[telling]], rows[bodies]]), np.concatenate(keys)


def _acronyms(text: ShardTokens, mentions: Mentions, rows: Ints) -> tuple[Ints, Keys]:
    """The initials of a name, and the acronym that follows it in brackets."""
    start, end = mentions.start[rows], mentions.end[rows]
    owner, at = expand(start, end)
    capital = text.has(at, Is.CAPITAL) & ~text.has(at, Is.ARTICLE)
    letters = pc.utf8_slice_codeunits(text.articles.vocabulary.take(text.words(at[capital])), 0, 1)
    offsets = offsets_of(np.bincount(owner[capital], minlength=len(rows)))
    initials = JoinedKeys(string_keys(letters), to_numpy(pc.binary_length(letters)))
    long = np.flatnonzero(np.diff(offsets) > 2)
    defined = np.flatnonzero(
        text.has(end, Is.OPEN)
        & text.has(end + 1, Is.ACRONYM)
        & text.has(end + 2, Is.CLOSE | Is.COMMA)
    )
    keys = (
        initials.of(offsets[long], offsets[long + 1]),
        text.keys(end[defined] + 1, end[defined] + 2),
    )
    return np.concatenate([rows[long], rows[defined]]), np.concatenate(keys)
