"""Chooses the sentences that can yield a fact, and tags them."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, count_in, matching, to_numpy
from wikiner_build.relations.openie.grammar import TupleGrammar
from wikiner_build.relations.openie.units import Units

if TYPE_CHECKING:
    from spacy.language import Language

_MOST_BETWEEN = 24  # units between a subject and its object
_MARGIN = 10  # tokens after the last argument: what the patterns look at, and its context
_BATCH = 128


class Tag(NamedTuple):
    pos: str
    morph: str
    lemma: str


class Arguments(NamedTuple):
    """Per unit: linked, typed, and in a sentence that states something."""

    objects: Bools
    subjects: Bools


def find_arguments(units: Units) -> Arguments:
    rows = units.flat.rows
    whole = ~to_numpy(pc.fill_null(pc.equal(rows["doubt"], "lost_text"), False))
    stated = (whole & ~units.holds(units.role("hearsay")))[units.sentence] & ~units.is_doubted
    owner = units.is_possessive | units.before(units.role("clitic"))
    objects = (units.entity >= 0) & units.is_typed & stated & ~owner
    return Arguments(objects, objects & ~units.is_governed)


def tokens_to_tag(units: Units, arguments: Arguments, grammar: TupleGrammar) -> Ints:
    """Per sentence: how many of its first tokens are worth tagging. Mostly none."""
    flat, at = units.flat, np.flatnonzero(arguments.objects)
    # A verb is a word in lower case that is none of the small ones.
    small = units.role("article", "preposition", "conjunction", "possessive", "adverb", "pronoun")
    verbal = units.of_words(matching(flat.vocabulary, r"^\p{Ll}")) & ~small
    apposition = units.spelt([","]) & units.before(units.role("article", "relative"))
    subject = arguments.subjects & units.before(verbal | units.role("adverb") | apposition)
    wanted = np.zeros(len(at), bool)
    for distance in range(1, min(len(at), _MOST_BETWEEN // 2)):
        left, right = at[:-distance], at[distance:]
        near = subject[left] & (units.sentence[left] == units.sentence[right])
        near &= (right - left <= _MOST_BETWEEN) & (units.entity[left] != units.entity[right])
        pairs = np.flatnonzero(near)
        wanted[pairs[count_in(verbal, left[pairs], right[pairs]) > 0] + distance] = True

    lengths, needed = np.diff(flat.offsets), np.zeros(len(flat.rows), np.int64)
    sentence, end = units.sentence[at[wanted]], flat.end[units.mention[at[wanted]]]
    np.maximum.at(needed, sentence, end - flat.offsets[sentence] + _MARGIN)
    cued = _cued(units, grammar) & units.holds(arguments.objects)
    return np.where(cued, lengths, np.minimum(needed, lengths))


def _cued(units: Units, grammar: TupleGrammar) -> Bools:
    """Per sentence: whether an is-a rule may match."""
    rules = [rule for rule in grammar.rules if rule.gives == "is-a"]
    if not all(rule.cues for rule in rules):
        return np.ones(len(units.flat.rows), bool)
    cues = "|".join(re.escape(cue) for rule in rules for cue in rule.cues)
    return matching(units.flat.rows["text"], rf"(?i)(^|\PL)({cues})\PL") & bool(cues)


def tag(units: Units, needed: Ints, nlp: "Language") -> Iterator[tuple[int, list[Tag]]]:
    """The number of each chosen sentence, and the tags of the corpus's own tokens."""
    from spacy.tokens import Doc

    flat, chosen = units.flat, np.flatnonzero(needed).tolist()
    vocabulary, (starts, ends) = flat.vocabulary.to_pylist(), flat.characters
    spaced = np.roll(starts, -1) > ends

    def doc(sentence: int) -> Doc:
        span = slice(flat.offsets[sentence], flat.offsets[sentence] + needed[sentence])
        words = [vocabulary[word] for word in flat.words[span].tolist()]
        return Doc(nlp.vocab, words=words, spaces=spaced[span].tolist())

    for sentence, tagged in zip(chosen, nlp.pipe(map(doc, chosen), batch_size=_BATCH), strict=True):
        yield sentence, [Tag(t.pos_, str(t.morph), t.lemma_ or t.text) for t in tagged]
