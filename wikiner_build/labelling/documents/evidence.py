"""What a document shows of its names, which in an article the links would show."""

import numpy as np

from wikiner_build.base.columnar.arrays import (
    Bools,
    Floats,
    Ints,
    count_in,
    expand,
    group_sums,
    take_or,
)
from wikiner_build.base.columnar.keys import Keys, pair_keys
from wikiner_build.base.columnar.keysets import KeySet, contains, grouped
from wikiner_build.labelling.documents.usage import usage_features
from wikiner_build.labelling.index.name_words import word_counts
from wikiner_build.labelling.learning.weights import softmax
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.shard import Documents, OpenShard, Recased, Written
from wikiner_build.labelling.namemodel.guessing import Guesses
from wikiner_build.labelling.words.lexicon import Is


def document_facts(
    shard: OpenShard, written: Written, names: Mentions, proposed: Mentions
) -> dict[str, Bools]:
    """`names` are the `proposed` ones, or rivals of those."""
    tokens, start, end = shard.tokens, names.start, names.end
    articles = tokens.articles

    def in_document(at: Ints, keys: Keys) -> Keys:
        return pair_keys(articles.article_at(at), keys)

    uses = in_document(proposed.start, tokens.keys(proposed.start, proposed.end))
    first, group = grouped(uses)
    own = take_or(group, KeySet(uses).find(in_document(start, tokens.keys(start, end))), -1)

    def count(holds: Bools | None = None) -> Ints:
        return take_or(np.bincount(group, holds, len(first)), own, 0)

    total, determined = count(), count(tokens.follows(proposed.start, Is.DETERMINER))
    lower = tokens.where(Is.LOWERCASE)
    is_wanted = np.zeros(len(articles.vocabulary), bool)
    is_wanted[contains(tokens.lower_key(start), tokens.lower_keys)] = True
    lower = lower[is_wanted[articles.words[lower]]]
    long = proposed[proposed.length > 1]
    inner = expand(long.start, long.end)[1]
    words = in_document(start, tokens.lower_key(start))
    facts = {
        "careless": written.is_careless[articles.article_at(start)],
        "sentence in doubt": written.in_doubt[articles.token_sentence[start]],
        "used twice": total > 1,
        "used often": total > 4,
        "ever determined": determined > 0,
        "mostly determined": 2 * determined > total,
        "ever inside a clause": count(~tokens.opens_clause(proposed.start)) > 0,
        "ever after a title": count(tokens.follows(proposed.start, Is.PERSON_TITLE)) > 0,
        "ever locative": count(tokens.follows(proposed.start, Is.LOCATIVE)) > 0,
        "ever quoted": count(tokens.is_set_off(proposed.start, proposed.end)) > 0,
        "also lowercase": contains(in_document(lower, tokens.lower_key(lower)), words),
        "part of a name": contains(in_document(inner, tokens.lower_key(inner)), words)
        & (names.length == 1),
        "all ordinary": tokens.count(Is.COMMON, start, end) == names.length,
    }
    for how in list(Recased)[1:]:
        recased = count_in(written.recased == how, start, end)
        facts |= {f"some {how.name}": recased > 0, f"all {how.name}": recased == names.length}
    return facts


def document_numbers(
    shard: OpenShard, documents: Documents, names: Mentions, guesses: Guesses
) -> dict[str, Floats]:
    """A row for each name."""
    tokens, several = shard.tokens, (names.length > 1)[:, None]
    first, last = (
        np.log1p(word_counts(documents.name_words, tokens.word_keys[tokens.words(at)])) / 4
        for at in (names.start, names.end - 1)
    )
    words = {"only": first * ~several, "first": first * several, "last": last * several}
    numbers = {f"{name} word in titles": np.minimum(counts, 2) for name, counts in words.items()}
    if documents.usage:
        asked, group = guesses.asked, guesses.group[guesses.asked]
        usual = guesses.by_links[group, :-1].argmax(axis=1)
        own = usage_features(shard, names[asked], usual)
        scores = documents.usage(names[asked], np.column_stack([guesses.features, *own]))
        uses = np.bincount(group)[group, None]
        pooled = group_sums(scores, group, len(guesses.by_links)).take(group, axis=0) / uses
        for name, each in (("here", scores), ("in document", pooled * np.minimum(uses, 8) ** 0.15)):
            chances = np.zeros((len(names), scores.shape[1]), np.float32)
            chances[asked] = softmax(np.asfortranarray(each))
            numbers |= {f"usage {name}": chances, f"log usage {name}": np.log1p(1000 * chances) / 3}
    return numbers
