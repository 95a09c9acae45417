"""What a language's tables say about the words that refer."""

from collections import defaultdict
from enum import IntFlag, auto
from itertools import compress

import numpy as np
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, places_of, take_or, to_numpy
from wikiner_build.base.columnar.keys import string_keys
from wikiner_build.base.columnar.keysets import KeySet
from wikiner_build.labelling.words.tokens import ShardTokens
from wikiner_build.tables import Mappings


class Role(IntFlag):
    # The columns of labels/pronouns.tsv.
    MALE = auto()
    FEMALE = auto()
    THING = auto()
    PLURAL = auto()
    SUBJECT = auto()
    OBJECT = auto()
    POSSESSIVE = auto()
    REFLEXIVE = auto()
    # The roles of labels/reference_words.tsv, which explains them.
    DEFINITE = auto()
    DEMONSTRATIVE = auto()
    INDEFINITE = auto()
    COMMA = auto()
    QUOTE = auto()
    COPULA = auto()
    EQUATING = auto()
    VERB = auto()
    SAYING = auto()
    ADVERB = auto()
    PREPOSITION = auto()
    OF = auto()
    PLACE = auto()
    AGENT = auto()
    JOINER = auto()
    SUBORDINATOR = auto()
    RELATIVE = auto()
    CLAUSE = auto()
    IMPERSONAL = auto()
    NAMING = auto()
    WEAK_NAMING = auto()
    KNOWN = auto()
    CONTRAST = auto()
    KIN = auto()
    FEMALE_TITLE = auto()
    MALE_TITLE = auto()
    SUFFIX = auto()
    EMPTY = auto()  # it follows a "he" that stands for nobody: "il faut"


PRONOUN = Role.MALE | Role.FEMALE | Role.THING | Role.PLURAL
DETERMINER = Role.DEFINITE | Role.DEMONSTRATIVE
_NAMES = {str(role.name).lower().replace("_", " "): role for role in Role}
_AGREEMENTS, _FORMS, _ROLES = list(_NAMES)[:4], list(_NAMES)[4:8], list(_NAMES)[8:]
_ENDINGS = ["plural ending", "verb ending", "adverb ending", "participle ending"]


class ReferenceWords:
    def __init__(self, language: str, mappings: Mappings) -> None:
        folder = f"languages/{language}/labels"
        roles: dict[str, int] = defaultdict(int)
        for row in mappings.rows(f"{folder}/pronouns.tsv", ["pronoun", "agrees", "form"]):
            agrees, form = row.choice("agrees", _AGREEMENTS), row.choice("form", _FORMS)
            roles[row["pronoun"].lower()] |= _NAMES[agrees] | _NAMES[form]
        self.endings: dict[str, list[str]] = {name: [] for name in _ENDINGS}
        for row in mappings.rows(f"{folder}/reference_words.tsv", ["role", "words"], 2):
            role, words = row.choice("role", _ROLES + _ENDINGS), row["words"].lower().split()
            if role in _ENDINGS:
                self.endings[role] += words
            else:
                roles |= {word: roles[word] | _NAMES[role] for word in words}
        self._words = list(roles)
        self.keys = KeySet(string_keys(list(roles)))
        self.flags = np.array(list(roles.values()), np.int64)
        self.synonyms: dict[str, list[str]] = defaultdict(list)
        for row in mappings.rows(f"{folder}/synonyms.tsv", ["described as", "called"], 2):
            for noun in row["described as"].lower().split():
                self.synonyms[noun] += row["called"].lower().split()

    def having(self, role: Role) -> list[str]:
        return list(compress(self._words, holds(self.flags, role).tolist()))


class TokenRoles:
    """The roles of a shard's tokens."""

    def __init__(self, grammar: ReferenceWords, tokens: ShardTokens) -> None:
        self.grammar, self._tokens = grammar, tokens
        self._roles = take_or(grammar.flags, grammar.keys.find(tokens.lower_keys), 0)
        self.open_words: Bools = ~holds(self._roles, ~(Role.CONTRAST | Role.IMPERSONAL | Role.KIN))
        self._endings: dict[str, Bools] = {}

    def roles(self, at: Ints) -> Ints:
        return self._roles.take(self._tokens.words(at))

    def has(self, at: Ints, roles: Role) -> Bools:
        return holds(self.roles(at), roles)

    def is_open(self, at: Ints) -> Bools:
        """Whether a token may be a noun or an adjective, for all that the tables say."""
        return self.open_words.take(self._tokens.words(at))

    def where(self, roles: Role) -> Ints:
        return places_of(holds(self._roles, roles), self._tokens.articles.words)

    def ends_like(self, at: Ints, ending: str) -> Bools:
        """Whether each token has one of the endings that the table lists under that name."""
        if ending not in self._endings:
            vocabulary = self._tokens.articles.vocabulary
            found = self._endings[ending] = np.zeros(len(vocabulary), bool)
            for letters in self.grammar.endings[f"{ending} ending"]:
                found |= to_numpy(pc.ends_with(vocabulary, letters))
        return self._endings[ending].take(self._tokens.words(at))

    def is_verb(self, at: Ints) -> Bools:
        """Whether a verb, or an adverb before one, seems to stand there."""
        listed = self.has(at, Role.COPULA | Role.VERB | Role.SAYING | Role.ADVERB)
        return listed | self.ends_like(at, "verb") | self.ends_like(at, "adverb")


def holds(roles: Ints, wanted: Role) -> Bools:
    return np.asarray(roles & int(wanted) != 0)
