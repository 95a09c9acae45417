"""The evidence that a pronoun stands for the article's subject."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, appended, expand, is_in, take_or
from wikiner_build.base.columnar.keysets import contains
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.mentions import MentionSource
from wikiner_build.labelling.coreference.classifier import CandidateFeatures, Features
from wikiner_build.labelling.coreference.context import SubjectContext
from wikiner_build.labelling.coreference.discourse import Discourse, Topic
from wikiner_build.labelling.coreference.lookup import last_before
from wikiner_build.labelling.coreference.words import PRONOUN, Role, holds
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.types.nouns import FEMALE, MALE
from wikiner_build.labelling.words.lexicon import Is

_PEOPLE = (Topic.SUBJECT, Topic.PERSON, Topic.PERSON_NOUN, Topic.UNTYPED)
_THINGS = (Topic.SUBJECT, Topic.NOUN, Topic.PART, Topic.UNTYPED, Topic.THING, Topic.ECHO)
_GROUPS = (*_THINGS, Topic.PERSON_NOUN)
_TOPIC_NAMES = {
    Topic.SUBJECT: "subject",
    Topic.NOUN: "noun",
    Topic.PART: "part of the subject",
    Topic.PERSON: "other person",
    Topic.PERSON_NOUN: "word for a person",
    Topic.UNTYPED: "untyped name",
    Topic.THING: "other named thing",
    Topic.ECHO: "word of the title",
}
_RIVALRY = ("other person is topic", "acting rival nearer", "rival just before")
_NEAR = 5  # tokens
_IMPERSONAL_REACH = 4
_PLURAL_REACH = 10


def pronoun_evidence(shard: SubjectContext, discourse: Discourse) -> list[CandidateFeatures]:
    """For the pronouns that agree with the subject in gender and number."""
    at = shard.marked(PRONOUN)
    at = at[discourse.is_free(at, at + 1) & ~shard.tokens.has(at, Is.ACRONYM)]
    roles, article = shard.words.roles(at), shard.layout.article(at)
    subjects, coarse = shard.subjects, shard.coarse
    person = (shard.is_person | (subjects.gender > 0)).take(article)
    gender = subjects.gender.take(article)
    male, female = holds(roles, Role.MALE), holds(roles, Role.FEMALE)
    is_ship = shard.index.is_a(subjects.type, "/product/ship").take(article)
    many = subjects.plural | ~shard.is_work & ~np.isin(coarse, (Coarse.PER, Coarse.LOC))
    personal = person & (male & (gender != FEMALE) | female & (gender != MALE)) | female & is_ship
    single = holds(roles, Role.THING) & ~person
    plural = holds(roles, Role.PLURAL) & many.take(article)

    others = discourse.others
    rival = shard.index.coarse(others.type)
    human = (rival == Coarse.PER) | (rival == Coarse.UNKNOWN) & ~discourse.is_set_off
    human &= ~discourse.is_of_other_gender
    # No article links its subject, so a paragraph that a linked person opens is about another.
    floor = shard.layout.paragraph_start(at)
    linked = others.start[(rival == Coarse.PER) & human & (others.source == MentionSource.LINK)]
    personal &= ~contains(linked, floor) | (last_before(discourse.own, at, floor) >= 0)
    families = [
        ("he or she", at[personal], _PEOPLE, others[human], _personal),
        ("it", at[single], _THINGS, others[rival != Coarse.PER], _impersonal),
        ("they", at[plural], _GROUPS, others[rival == Coarse.ORG], _plural),
    ]
    evidence = []
    for family, positions, topics, rivals, more in families:
        forms = {
            f"{family}: possessive": _is_possessive(shard, positions),
            f"{family}: object": _is_object(shard, positions),
            f"{family}: subject": np.ones(len(positions), bool),
        }
        features = _place(shard, positions) | more(shard, positions)
        features |= _topic(shard, discourse, positions, topics)
        features |= _nearest(shard, discourse, positions, rivals)
        if family == "it":  # with nothing else to stand for, it is the subject or nothing
            empty = features["impersonal"] | features["clause follows"]
            features["no topic, yet not empty"] = features["no topic in the paragraph"] & ~empty
        if family == "he or she":  # most of the others around a woman are men
            for name in _RIVALRY:
                features[f"female, {name}"] = features["female"] & features[name]
        evidence.append(CandidateFeatures(positions, positions + 1, forms, features))
    return evidence


def _is_possessive(shard: SubjectContext, at: Ints) -> Bools:
    """Not so in "gave her a" or "with her."."""
    function_word = Role.PREPOSITION | Role.DEFINITE | Role.INDEFINITE | Role.JOINER | Role.COMMA
    return shard.words.has(at, Role.POSSESSIVE) & ~shard.words.has(at + 1, function_word)


def _is_object(shard: SubjectContext, at: Ints) -> Bools:
    words = shard.words
    governed = words.has(at - 1, Role.PREPOSITION) | words.is_verb(at - 1)
    governed &= ~words.is_verb(at + 1) & ~shard.tokens.has(at, Is.FIRST)
    return words.has(at, Role.OBJECT | Role.POSSESSIVE) | words.has(at, Role.THING) & governed


def _place(shard: SubjectContext, at: Ints) -> Features:
    words, layout = shard.words, shard.layout
    clause = shard.clause_starts.take(layout.sentence(at))
    reported = words.has(at - 1, Role.SAYING) | words.has(at - 2, Role.SAYING)
    return {
        "opens the main clause": at == clause,
        "before the main clause": at < clause,
        "in the first sentence of a paragraph": layout.sentence_start(at)
        == layout.paragraph_start(at),
        "in the first sentence": layout.in_first_sentence(at),
        "in the lead": layout.in_lead(at),
        "in quotes": shard.in_quotes(at),
        "reported": reported,
        "reflexive": words.has(at, Role.REFLEXIVE),
        "after and": words.has(at - 1, Role.JOINER),
        "after a subordinator": words.has(at - 1, Role.SUBORDINATOR),
    }


def _topic(
    shard: SubjectContext, discourse: Discourse, at: Ints, fitting: tuple[Topic, ...]
) -> Features:
    """The last sentence's topic that the pronoun could stand for. Pronouns pass a topic on."""
    layout, (topic, start) = shard.layout, discourse.topics
    sentence = layout.sentence(at)
    rows = np.flatnonzero(is_in(topic, fitting))
    # A pronoun before its sentence's topic may point forward: "In his youth, Smith".
    begun = sentence + (at != start.take(sentence))
    row = last_before(rows, begun)
    floor = layout.paragraph_start(at)
    in_paragraph = take_or(start, row, -1) >= floor
    features = {"no topic in the paragraph": ~in_paragraph}
    last = np.where(in_paragraph, take_or(topic, row, -1), -1)
    for kind in fitting:
        name, is_topic = _TOPIC_NAMES[kind], last == kind
        features[f"{name} is topic"] = is_topic
        features[f"{name} is topic of this sentence"] = is_topic & (row == sentence)
    steady = np.flatnonzero(is_in(topic, fitting) & (topic != Topic.PART))
    earlier = last_before(steady, sentence, layout.first_sentence.take(layout.article(at)))
    pronoun_opens = topic.take(layout.sentence(floor)) == Topic.PRONOUN
    topic_opens = layout.sentence_start(take_or(start, row, 0)) == floor
    after_pronoun = (topic.take(sentence) == Topic.PRONOUN) & (begun > sentence)
    return features | {
        "subject was topic before": take_or(topic, earlier, -1) == Topic.SUBJECT,
        "only pronouns are topics": ~in_paragraph & pronoun_opens,
        "topic opens the paragraph": in_paragraph & topic_opens,
        "pronoun is topic of this sentence": after_pronoun,
    }


def _nearest(shard: SubjectContext, discourse: Discourse, at: Ints, rivals: Mentions) -> Features:
    """The mentions before the pronoun: the subject's own, and those of rivals that it fits."""
    layout, words = shard.layout, shard.words
    floor, sentence = layout.paragraph_start(at), layout.sentence_start(at)
    own_row, row = np.searchsorted(discourse.own, at), np.searchsorted(rivals.start, at)
    own = take_or(discourse.own, own_row - 1, -1)
    following = appended(discourse.own, shard.tokens.size)[own_row]
    rival = take_or(rivals.end, row - 1, -1) - 1
    nearer, close = (rival > own) & (rival >= floor), (rival > own) & (rival >= sentence)
    governed = words.has(rivals.start - 1, Role.PREPOSITION)
    actor = last_before(rivals.start[words.is_verb(rivals.end) & ~governed], at, floor)
    own_count = own_row - np.searchsorted(discourse.own, floor)
    paired = words.has(at - 1, Role.JOINER | Role.AGENT)
    return {
        "subject in the paragraph": own >= floor,
        "subject in the sentence": own >= sentence,
        "subject just before": (own >= sentence) & (at - own <= _NEAR),
        "subject later in the sentence": (layout.sentence_start(following - 1) == sentence)
        & (own < sentence),
        "no rival in the paragraph": rival < floor,
        "rivals outnumber the subject": row - np.searchsorted(rivals.start, floor) > 2 * own_count,
        "rival nearer": nearer,
        "rival nearer in the sentence": close,
        "rival just before": close & (at - rival <= _NEAR),
        "rival paired with the pronoun": close & paired & (at - rival <= 3),
        "acting rival nearer": actor > own,
        "acting rival nearer in the sentence": (actor > own) & (actor >= sentence),
    }


def _personal(shard: SubjectContext, at: Ints) -> Features:
    article = shard.layout.article(at)
    female = shard.words.has(at, Role.FEMALE)
    same = np.bincount(2 * article + female, minlength=2 * len(shard.coarse))
    rarer = same[2 * article + female] < same[2 * article + ~female]
    return {
        "female": female,
        "empty verb follows": shard.words.has(at + 1, Role.EMPTY)
        | shard.words.has(at + 2, Role.EMPTY),
        "the rarer gender of the article": rarer,
        "subject has no known gender": shard.subjects.gender.take(article) == 0,
    }


def _impersonal(shard: SubjectContext, at: Ints) -> Features:
    words = shard.words
    impersonal, clause = np.zeros((2, len(at)), bool)
    for step in range(1, _IMPERSONAL_REACH + 1):
        then = words.has(at + step + 1, Role.CLAUSE)
        impersonal |= words.has(at + step, Role.IMPERSONAL) & then
        clause |= then & ~words.has(at + step + 1, Role.PREPOSITION)
    bare = words.has(at, Role.SUBJECT)
    return shard.subject_features(shard.layout.article(at)) | {
        "impersonal": impersonal & bare,
        "clause follows": clause & bare,
        "subject is plural": shard.subjects.plural.take(shard.layout.article(at)),
    }


def _plural(shard: SubjectContext, at: Ints) -> Features:
    article, tokens = shard.layout.article(at), shard.tokens
    span, before = expand(np.maximum(shard.layout.sentence_start(at), at - _PLURAL_REACH), at)
    plural = shard.words.ends_like(before, "plural") & tokens.has(before, Is.LOWERCASE)
    plural &= shard.words.roles(before) == 0
    return shard.subject_features(article) | {
        "subject is plural": shard.subjects.plural.take(article),
        "plural noun before": np.bincount(span[plural], minlength=len(at)) > 0,
    }
