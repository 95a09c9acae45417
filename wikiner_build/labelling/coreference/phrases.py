"""The evidence that a noun phrase stands for the article's subject."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    is_in,
    places_of,
    run_starts,
    take_or,
    to_numpy,
)
from wikiner_build.base.columnar.keys import Keys, pair_keys, string_keys
from wikiner_build.base.columnar.keysets import KeySet, contains
from wikiner_build.base.records import THINGS, Coarse
from wikiner_build.labelling.coreference.classifier import CandidateFeatures, Features
from wikiner_build.labelling.coreference.context import SubjectContext
from wikiner_build.labelling.coreference.discourse import Discourse
from wikiner_build.labelling.coreference.lookup import (
    last_alike,
    last_before,
    occurrences,
    overlaps,
)
from wikiner_build.labelling.coreference.repeats import TitleRepeats
from wikiner_build.labelling.coreference.words import DETERMINER, Role
from wikiner_build.labelling.words.lexicon import Is

_MOST_MODIFIERS = 4  # tokens: "the 12-mile road"


def phrase_evidence(shard: SubjectContext, discourse: Discourse) -> CandidateFeatures:
    """For "the" or "this" with a noun that fits the subject, such as "the band"."""
    tokens, words, layout = shard.tokens, shard.words, shard.layout
    nouns = _nouns(shard)
    article, keys = map(np.concatenate, zip(*nouns.values(), strict=True))
    is_noun = KeySet(keys).has(tokens.lower_keys)
    fitting = KeySet(pair_keys(article, keys))

    uses = places_of(is_noun, tokens.articles.words)
    uses = uses[fitting.has(shard.lower_word(uses))]
    starts, heads, head = [], [], uses
    for step in range(1, _MOST_MODIFIERS + 2):
        head = head[~tokens.has(head - step + 1, Is.FIRST)]
        opened = words.has(head - step, DETERMINER)
        starts.append(head[opened] - step)
        heads.append(head[opened])
        modifies = tokens.has(head - step, Is.LOWERCASE | Is.NUMBER | Is.HYPHEN)
        head = head[modifies & words.is_open(head - step) & ~tokens.has(head - step, Is.POSSESSIVE)]
    start, head = np.concatenate(starts), np.concatenate(heads)
    free = discourse.is_free(start, head + 1)
    free &= ~_is_predicate(shard, start, head + 1) & ~words.has(head + 1, Role.OF)
    rows = np.flatnonzero(free & ~tokens.goes_on(head + 1, Is.CAPITAL))
    rows = rows[np.argsort(start[rows], kind="stable")]
    start, head = start[rows], head[rows]

    article, noun = layout.article(start), shard.lower_word(head)
    found = {kind: KeySet(pair_keys(*pairs)).has(noun) for kind, pairs in nouns.items()}
    kinds = {"of a person": shard.is_person.take(article)} | found
    times = occurrences(noun)
    features = {
        "topical": found["topical"],
        "demonstrative": words.has(start, Role.DEMONSTRATIVE),
        "modified": head - start > 1,
        "measured": tokens.count(Is.HYPHEN | Is.NUMBER, start, head) > 0,
        "dated": tokens.has(start + 1, Is.YEAR | Is.ORDINAL),
        "contrast": words.has(start + 1, Role.CONTRAST) | words.has(head - 1, Role.CONTRAST),
        "opens the main clause": shard.clause_starts.take(layout.sentence(start)) == start,
        "in quotes": shard.in_quotes(start),
        "capitalised": tokens.has(head, Is.CAPITAL),
        "once in the article": times == 1,
        "often in the article": times >= 5,
    }
    features |= _context(shard, start, head + 1) | _rivals(shard, discourse, start, head, uses)
    features["plural or verb follows"] &= ~features["opens the main clause"]  # there it is the verb
    kinds = {f"noun: {kind}": holds for kind, holds in kinds.items()}
    return CandidateFeatures(start, head + 1, kinds, features)


def term_evidence(shard: SubjectContext, repeats: TitleRepeats) -> CandidateFeatures:
    """For the title and the bold words of a subject that has no name, such as "archery"."""
    tokens, words = shard.tokens, shard.words
    has_term = ~repeats.has_a_name & (shard.coarse != Coarse.DATE)
    fits = has_term[shard.layout.article(repeats.start)]
    start, end = repeats.start[fits], repeats.end[fits]
    before = start - 1
    opened = tokens.follows(start, Is.DETERMINER) & words.has(before, DETERMINER | Role.INDEFINITE)
    modified = tokens.follows(start, Is.LOWERCASE | Is.CAPITAL | Is.HYPHEN | Is.POSSESSIVE)
    features = {
        "bold": overlaps(start, end, tokens.articles.bold_start, tokens.articles.bold_end),
        "one word": end - start == 1,
        "predicate": _is_predicate(shard, start - opened, end),
        "after the": opened & words.has(before, DETERMINER),
        "after a": opened & words.has(before, Role.INDEFINITE),
        "modified": modified & words.is_open(before) & ~words.is_verb(before),
    }
    start = start - opened
    features |= _context(shard, start, end)
    return CandidateFeatures(start, end, {"term": np.ones(len(start), bool)}, features)


def _topical_nouns(shard: SubjectContext) -> tuple[Ints, Keys]:
    """Nouns of the subject's class that open a sentence of the lead, or several sentences."""
    head = shard.clause_starts[shard.words.has(shard.clause_starts, DETERMINER)] + 1
    coarse, article = shard.index.coarse(shard.noun_type(head)), shard.layout.article(head - 1)
    own = shard.coarse.take(article)
    fits = is_in(coarse, (*THINGS, Coarse.CONCEPT)) & ((coarse == own) | (own == 0))
    fits &= shard.words.is_verb(head + 1) | shard.tokens.has(head + 1, Is.POSSESSIVE)
    head = head[fits & shard.tokens.goes_on(head, Is.LOWERCASE)]
    head = head[shard.layout.in_lead(head) | (occurrences(shard.lower_word(head)) > 2)]
    return shard.layout.article(head), shard.tokens.lower_key(head)


def _nouns(shard: SubjectContext) -> dict[str, tuple[Ints, Keys]]:
    """The nouns that may stand for each subject, with their articles."""
    described = shard.subjects.nouns
    article = to_numpy(pc.list_parent_indices(described))
    heads = pc.replace_substring_regex(described.flatten(), ".*[ -]", "")
    synonyms = shard.words.grammar.synonyms
    others = pa.array([synonyms.get(noun, []) for noun in heads.to_pylist()], pa.list_(pa.string()))
    synonym_article = article[to_numpy(pc.list_parent_indices(others))]
    titled, title_keys = shard.title_keys
    is_noun = shard.index.noun_types(title_keys) > 0
    stops = KeySet(string_keys(shard.words.grammar.having(Role.PREPOSITION))).has(title_keys)
    # The head is the word before the first preposition, or else the last.
    ends = np.flatnonzero(np.roll(run_starts(titled) | stops, -1) & ~stops)
    is_head = np.zeros(len(titled), bool)
    is_head[ends[run_starts(titled[ends])]] = True
    is_head &= ~shard.is_person.take(titled) & (is_noun | ~shard.is_work.take(titled))
    keys, first = string_keys(heads), run_starts(article)
    return {
        "first": (article[first], keys[first]),
        "own": (article, keys),
        "synonym": (synonym_article, string_keys(others.flatten())),
        "of the title": (titled[is_head], title_keys[is_head]),
        "topical": _topical_nouns(shard),
    }


def _what_follows(shard: SubjectContext, end: Ints) -> Features:
    tokens, words = shard.tokens, shard.words
    verb = words.is_verb(end)
    open_word = tokens.goes_on(end, Is.LOWERCASE) & words.is_open(end) & ~verb
    quoted = tokens.goes_on(end, Is.QUOTE) & tokens.has(end, Is.SPACED)
    return {
        "name follows": quoted | tokens.goes_on(end, Is.CAPITAL | Is.NUMBER) | tokens.italic[end],
        "comma and a name follow": tokens.goes_on(end, Is.COMMA)
        & (tokens.italic[end + 1] | tokens.has(end + 1, Is.QUOTE)),
        "noun follows": open_word & (shard.noun_type(end) > 0),
        "unknown word follows": open_word & ~words.ends_like(end, "plural"),
        "plural or verb follows": open_word & words.ends_like(end, "plural"),
        "hyphenated": tokens.attached(end, Is.HYPHEN),
        "verb follows": verb,
        "possessive follows": tokens.goes_on(end, Is.POSSESSIVE),
        "relative clause follows": words.has(end, Role.RELATIVE | Role.CLAUSE)
        & ~words.has(end, Role.PREPOSITION),
    }


def _is_predicate(shard: SubjectContext, start: Ints, end: Ints) -> Bools:
    """A predicate, as in "was the first album", describes a thing and does not refer to one."""
    verb = start - 1 - shard.words.has(start - 1, Role.ADVERB)
    linked = shard.words.has(verb, Role.COPULA | Role.EQUATING) & ~shard.tokens.has(start, Is.FIRST)
    return linked & ~shard.tokens.goes_on(end, Is.POSSESSIVE)


def _context(shard: SubjectContext, start: Ints, end: Ints) -> Features:
    tokens, words, layout = shard.tokens, shard.words, shard.layout
    features = {
        "after a preposition": words.has(start - 1, Role.PREPOSITION),
        "opens a sentence": tokens.has(start, Is.FIRST),
        "in the first sentence": layout.in_first_sentence(start),
        "in the lead": layout.in_lead(start),
    }
    return features | _what_follows(shard, end) | shard.subject_features(layout.article(start))


def _rivals(
    shard: SubjectContext, discourse: Discourse, start: Ints, head: Ints, uses: Ints
) -> Features:
    """Other things that the noun may stand for."""
    tokens, layout, index, others = shard.tokens, shard.layout, shard.index, discourse.others
    floor, own = layout.paragraph_start(start), last_before(discourse.own, start)
    sentence = layout.sentence_start(start)
    owner, article = layout.article(others.start), layout.article(start)

    # "A song" or "their first album", outside the sentence that describes the subject.
    uses = uses[~contains(head, uses)]
    uses = uses[~layout.in_first_sentence(uses) & ~shard.tokens.name_like[uses]]
    last_use = last_alike(shard.lower_word(uses), uses, shard.lower_word(head), start)
    used = take_or(uses, last_use, -1)

    alike = index.subtype(others.type) == index.subtype(shard.subjects.type).take(owner)
    peer = last_before(others.start[alike & (others.type >= len(Coarse))], start, floor)
    described = pair_keys(owner, take_or(index.noun, others.entity, 0))
    keys = np.append(described, pair_keys(owner, tokens.lower_key(others.end - 1)))
    at = np.tile(others.start, 2)
    named = take_or(at, last_alike(keys, at, pair_keys(article, tokens.lower_key(head)), start), -1)
    styled = discourse.is_set_off
    work = last_before(others.start[styled], start, floor)
    return {
        "noun used otherwise in the paragraph": used >= floor,
        "noun used otherwise since the subject": (used >= floor) & (used > own),
        "peer in the paragraph": peer >= 0,
        "peer nearer": peer > np.maximum(own, 0),
        "peer in the sentence": peer >= sentence,
        "other bearer of the noun nearer": (named >= floor) & (named > own),
        "other work nearer": (work > np.maximum(own, 0)) & shard.is_work.take(article),
        "subject in the paragraph": own >= floor,
    }
