"""The class that a name or a title is likely to have, before anything is learnt of its wiki."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Floats, distinct, matching, to_numpy
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.records import CLASSES, Coarse
from wikiner_build.labelling.learning.gazetteer import gazetteer, gazetteer_key, is_town
from wikiner_build.labelling.learning.spelling import class_by_spelling
from wikiner_build.labelling.words.casing import Casing, is_lowercase, letter_runs
from wikiner_build.labelling.words.name_odds import NAME_DOT
from wikiner_build.wiki.text.rules import CASELESS_LETTER

_LISTED_ODDS, _DOTTED_ODDS, _TOWN_ODDS = 100, 20, 10
_TITLE_CASE = 0.25  # the chance that ordinary words with capitals are still no name
_LEAST_CHANCE = 0.01
_PERSONAL_WORD = 0.3  # a word with this chance of naming a person is no evidence against one
_CODE_ODDS = 4
_HAN_WEIGHT = 0.25  # its characters are romanised by one reading, and with no gap after a surname
_NOUN_SHARE, _PHRASE_WEIGHT = 0.3, 0.6
_CODE = r"\pL\p{Nd}.*\p{Nd}|\p{Lu}{6}"  # such as a grid reference, or a word in capitals


def prior_classes(names: pa.Array, language: str, casing: Casing, unseen: float) -> Floats:
    """A probability for each `Coarse`. `unseen` is the lowercase share of an unknown word."""
    coded = names.dictionary_encode()
    prior = _as_a_whole(coded.dictionary, language, casing, unseen)
    towns = is_town(coded.dictionary)
    prior[towns, Coarse.LOC] = (prior[towns, Coarse.LOC] + _LEAST_CHANCE) * _TOWN_ODDS
    dotted = matching(coded.dictionary, f"({CASELESS_LETTER}|\\p{{Lm}}){NAME_DOT}.")
    prior[dotted, Coarse.PER] *= _DOTTED_ODDS
    # Two strange words look like a person, but not if one is a noun or a place: "North Varland".
    lists = pc.utf8_split_whitespace(coded.dictionary)
    words, name = lists.flatten(), to_numpy(pc.list_parent_indices(lists))
    counted = matching(words, r"^[\p{Lu}\p{Lo}\p{Georgian}]\pL[\pL\pM]")
    counted &= to_numpy(pc.list_value_length(lists))[name] > 1
    personal = np.ones(len(prior))
    each = words.filter(counted).dictionary_encode()
    by_word = _as_a_whole(each.dictionary, language, casing, 0)[to_numpy(each.indices), Coarse.PER]
    np.minimum.at(personal, name[counted], by_word / _PERSONAL_WORD)
    personal[casing.ends_in_noun(coded.dictionary)] = 0
    prior[:, Coarse.PER] *= personal.clip(5 * _LEAST_CHANCE)
    # The letters of the wiki's own nouns mean nothing in English, unless they are loanwords.
    is_noun = casing.lowercase_share(string_keys(pc.utf8_lower(words)), 0) > _NOUN_SHARE
    phrases = distinct(name[is_noun & counted])
    prior[phrases] **= _PHRASE_WEIGHT
    prior[matching(coded.dictionary, _CODE), Coarse.CONCEPT] += _CODE_ODDS
    return np.asarray(prior / prior.sum(axis=1, keepdims=True)).take(to_numpy(coded.indices), 0)


def _as_a_whole(names: pa.Array, language: str, casing: Casing, unseen: float) -> Floats:
    texts, common = names.to_pylist(), _chance_of_common_noun(names, casing, unseen)
    prior = np.zeros((len(texts), len(Coarse)), np.float32)
    spelt = (
        class_by_spelling(texts)
        ** np.where(matching(names, r"^\p{Han}+$"), _HAN_WEIGHT, 1)[:, None]
    )
    prior[:, CLASSES] = spelt / spelt.sum(axis=1, keepdims=True) * (1 - common[:, None])
    prior[:, Coarse.CONCEPT] = common
    places = gazetteer(language)
    listed = np.array([places.get(gazetteer_key(text), 0) for text in texts], np.int64)
    rows = np.flatnonzero(listed)
    prior[rows, listed[rows]] = (prior[rows, listed[rows]] + 5 * _LEAST_CHANCE) * _LISTED_ODDS
    return np.asarray(prior / prior.sum(axis=1, keepdims=True))


def _chance_of_common_noun(names: pa.Array, casing: Casing, unseen: float) -> Floats:
    """One word that the wiki gives a capital makes a name."""
    lists = letter_runs(names)
    words, name = lists.flatten(), to_numpy(pc.list_parent_indices(lists))
    share = casing.lowercase_share(string_keys(pc.utf8_lower(words)), unseen)
    share[is_lowercase(words) | (to_numpy(pc.binary_length(words)) == 0)] = 1
    chance = np.ones(len(names))
    np.minimum.at(chance, name, share)
    chance[matching(names, r"\PL\p{Lu}|\p{Lu}{2}")] *= _TITLE_CASE
    return chance.clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
