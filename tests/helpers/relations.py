"""A wiki of people whose sentences state three relations, and a KB that knows most of the facts."""

import random

import wikiner_build
from helpers.wikis import write_kb, write_wiki

WORDINGS = {
    "birthPlace": ("{} was born in {}.", "{1} is the birthplace of {0}."),
    "deathPlace": ("{} died in {}.", "In {1} the life of {0} ended."),
    "residence": ("{} has long lived in {}.", "{1} became the home of {0}."),
    None: ("{} once wrote about {}.", "{1} was never seen by {0}."),
}
NAMES = {"birthPlace": "place_of_birth", "deathPlace": "place_of_death", "residence": "residence"}
_SYLLABLES = ("ka", "lo", "mi", "nu", "pe", "ra", "so", "ti")
_WORDS = [f"{a}{b}".title() for a in _SYLLABLES for b in _SYLLABLES]
TOWNS = [f"{word}burg" for word in _WORDS]
PEOPLE = [f"{given}n {word}sen" for given in _WORDS[:2] for word in _WORDS]


def build_people(folder):
    """The build, and the facts that its KB lacks. Only one sentence of a bag states its fact."""
    chance, pages, known, hidden = random.Random(0), {}, [], set()
    for number, person in enumerate(PEOPLE):
        sentences, towns = [], chance.sample(TOWNS, 7)
        for relation, town in zip([*NAMES, *[None] * 4], towns, strict=True):
            for stated in {relation: None, None: None}:
                sentences.append(chance.choice(WORDINGS[stated]).format(person, f"[[{town}]]"))
            if relation and number % 16:
                known.append((person, relation, town))
            elif relation:
                hidden.add((person, NAMES[relation], town))
        chance.shuffle(sentences)
        pages[person] = f"'''{person}''' is a writer. {' '.join(sentences)}"
    types = dict.fromkeys(PEOPLE, "Person") | dict.fromkeys(TOWNS, "City")
    wikiner_build.run(
        write_wiki(folder / "wiki.xml", pages),
        folder / "out",
        kb=write_kb(folder / "kb.ttl", types, known),
        settings={"parse.shard_mb": 0.025},
        jobs=1,
        quiet=True,
    )
    return folder / "out", hidden
