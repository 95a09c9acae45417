"""Typing errors (Malykh and Lyalin): a letter is replaced, or another is put after it."""

from collections import Counter
from random import Random

from wikiner_build.models.training.data import Sentences

_ALPHABET_SHARE = 0.0005  # rarer letters come from foreign words


def noisy(data: Sentences, rate: float, seed: int) -> Sentences:
    """Each letter is hit with probability `rate`. Tags, capitals and other signs stay."""
    if not rate:
        return data
    signs = Counter(sign for sentence in data for sign in "".join(sentence.tokens).lower())
    letters = Counter({sign: count for sign, count in signs.items() if sign.isalpha()})
    least = min(_ALPHABET_SHARE * letters.total(), max(letters.values(), default=0))
    alphabet = sorted(letter for letter, count in letters.items() if count >= least)
    random = Random(f"{seed} {rate} {data.fingerprint}")

    def typed(letter: str) -> str:
        if not letter.isalpha() or random.random() >= rate:
            return letter
        others = [other for other in alphabet if other != letter.lower()]
        if not others or random.random() < 0.5:
            return letter + random.choice(alphabet)
        return random.choice(others).upper() if letter.isupper() else random.choice(others)

    spoilt = Sentences.of(
        sentence._replace(tokens=["".join(map(typed, token)) for token in sentence.tokens])
        for sentence in data
    )
    return Sentences(spoilt.blocks, spoilt.tags, data.language)
