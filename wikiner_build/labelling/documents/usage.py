"""Features for the usage model, which reads a name's surroundings where no link tells its class.

The name model learns from links, which are first mentions in full. This one learns from all
mentions: "Okada said". Stored weights hold these slots, so a changed feature needs a new family.
"""

import numpy as np

from wikiner_build.base.columnar.arrays import Ints
from wikiner_build.base.columnar.keys import Keys, pair_keys
from wikiner_build.labelling.learning.weights import slots_of
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.labelling.words.lexicon import Is

_WINDOW, _PREDICATE = 6, 6
_KINDS = (Is.CAPITAL, Is.NUMBER, Is.FUNCTION, Is.VERB, Is.PUNCTUATION, Is.FIRST, Is.PERSON_TITLE)


def usage_features(shard: OpenShard, names: Mentions, usual: Ints) -> list[Ints]:
    """Beside those of the name model. `usual` is the class that links mostly give each text."""
    tokens, index, start, end = shard.tokens, shard.index, names.start, names.end
    sentence, bounds = tokens.articles.token_sentence[start], tokens.articles.sentence_offsets
    first, last = bounds[sentence], bounds[sentence + 1]
    keys = tokens.lower_keys.take(tokens.articles.words)

    def word(at: Ints) -> Keys:
        return np.asarray(keys.take(at, mode="clip") * ((at >= first) & (at < last)))

    before, after = word(start - 1), word(end)
    short = pair_keys(np.minimum(names.length, 2), tokens.has(start, Is.ACRONYM))
    form = pair_keys(short, tokens.has(start, Is.COMMON) + 2 * tokens.opens_clause(start))
    kinds = pair_keys(tokens.facts(start - 1, _KINDS), tokens.facts(end, _KINDS))
    columns = [
        slots_of("step", pair_keys(pair_keys(names.source, names.hints), usual)),
        slots_of("kinds", pair_keys(kinds, form)),
        slots_of("whole name", tokens.keys(start, end)),
    ]
    for name, part in (("form", form), ("usual", usual)):
        columns += [
            slots_of(f"{name} -1", pair_keys(before, part)),
            slots_of(f"{name} +1", pair_keys(after, part)),
            slots_of(f"{name} +2", pair_keys(word(end + 1), part)),
            slots_of(f"{name} -2", pair_keys(word(start - 2), part)),
        ]
    for distance in range(2, _WINDOW + 1):
        for side, at in (("left", start - distance), ("right", end + distance - 1)):
            near, telling = word(at), tokens.has(at.clip(0, tokens.size), Is.LOWERCASE, Is.FUNCTION)
            columns.append(slots_of(side, pair_keys(near, usual), telling & (near != 0)))

    # "X is an American rock band", "X, a rock band": the last noun before a small word.
    noun, goes_on = np.zeros(len(names), np.int64), tokens.goes_on(end + 1, Is.DETERMINER)
    for at in (np.minimum(end + 2 + step, tokens.size) for step in range(_PREDICATE)):
        goes_on &= ~tokens.has(at, Is.LINKER | Is.COMMA | Is.STOP | Is.FIRST)
        rows = np.flatnonzero(goes_on & tokens.has(at, Is.LOWERCASE))
        found = index.subtype(index.noun_types(keys[at[rows]]))
        noun[rows[found > 0]] = found[found > 0]
    return [*columns, slots_of("predicate", pair_keys(after, noun), noun > 0)]
