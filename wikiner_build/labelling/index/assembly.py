"""Works out the index from the shards' surveys and the knowledge base."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Floats, Ints, is_in, matching
from wikiner_build.base.columnar.keys import Keys, string_keys
from wikiner_build.base.records import NO_ENTITY, Coarse
from wikiner_build.base.titles import follow_redirects
from wikiner_build.config import Config
from wikiner_build.inventories import Inventories, Typing
from wikiner_build.kb import ClassTyper, Store
from wikiner_build.labelling.index.aliases import Aliases, title_aliases
from wikiner_build.labelling.index.building import IndexBuilder, own_keys
from wikiner_build.labelling.index.survey import Survey
from wikiner_build.labelling.index.titles import Titles
from wikiner_build.labelling.learning.self_training import SURE
from wikiner_build.labelling.types import Nouns
from wikiner_build.labelling.types.table import TypeNumbers, TypeTable, read_subtypes
from wikiner_build.labelling.words.casing import Casing
from wikiner_build.labelling.words.naming import Naming
from wikiner_build.tables import Mappings
from wikiner_build.wiki.sites import site_facts

# Given the known class of any titles, it yields pages with their probabilities of each class.
PageClassifier = Callable[[Callable[[Keys], Ints]], Iterable[tuple[Keys, Floats]]]
_CERTAIN = 0.95


class IndexParts(NamedTuple):
    titles: Titles
    entities: dict[str, Any]  # the arrays of `Index`
    names: Aliases
    types: TypeTable
    counts: dict[str, Counter[str]]


def assemble_index(
    store: Store | None,
    surveys: Callable[[], Iterable[Survey]],
    classify: PageClassifier | None,
    language: str,
    config: Config,
) -> IndexParts:
    mappings = config.tables()
    inventories, naming = Inventories(mappings), Naming(language, mappings)
    subtypes = read_subtypes(mappings, inventories)
    numbers = TypeNumbers(subtypes.values())
    builder = IndexBuilder(store, own_keys(surveys(), store), numbers)
    for survey in surveys():
        builder.add(survey)
    if site_facts("", language).variants:
        builder.redirect_variants()
    titles, redirect = builder.titles(), builder.redirects()
    stored = shipped = _stored_types(store, mappings, inventories, numbers)
    if mappings.user_folder:
        shipped = _stored_types(store, Mappings(), inventories, numbers)
    # What the user's own rows have changed is meant, whatever the page says.
    types = builder.types(redirect, stored, stored != shipped, config.types.from_pages)
    counts = (
        {"pages by the classifier": _type_the_rest(classify, titles, types, numbers)}
        if classify
        else {}
    )
    everyone = np.arange(len(redirect), dtype=np.int32)
    loops = np.count_nonzero((builder.step != redirect) & (redirect == everyone))
    is_subtopic = builder.subtopics(redirect, types)
    redirect = follow_redirects(np.where(is_subtopic, everyone, builder.step))
    listed = Nouns(language, mappings, inventories).typings
    nouns = {form: listed[noun] for form, noun in naming.inflected(listed).items()}
    noun_keys = string_keys([noun.replace(" ", "") for noun in nouns])
    order = np.argsort(noun_keys)
    entities = {
        "redirect": redirect,
        "is_subtopic": is_subtopic,
        "tally": builder.tally,
        "type": np.where(types[redirect] == Coarse.UNKNOWN, types, types[redirect]),
        "noun": builder.noun,
        "noun_keys": noun_keys[order],
        "noun_type": numbers.of(nouns.values())[order],
    }
    names = Aliases.merged(title_aliases(titles.own_titles, titles.stored, naming))
    table = TypeTable.of(numbers.typings, len(subtypes), inventories)
    ignored = Counter({"in a loop": int(loops), "to another thing": int(is_subtopic.sum())})
    return IndexParts(titles, entities, names, table, counts | {"redirects ignored": ignored})


def _type_the_rest(
    classify: PageClassifier, titles: Titles, types: Ints, numbers: TypeNumbers
) -> Counter[str]:
    """Fills in `types` where the classifier is sure, and counts those pages."""
    known = np.array([typing.coarse for typing in numbers.typings])[types]
    guesses = numbers.of(Typing(coarse, strength=s) for s in (1, 2) for coarse in Coarse)
    counts = Counter[str]()
    for keys, beliefs in classify(lambda keys: known[titles.find(keys)]):
        pages, chance = titles.find(keys), beliefs.max(axis=1)
        best, untyped = beliefs.argmax(axis=1) * (chance >= SURE), known[pages] == Coarse.UNKNOWN
        rows = np.flatnonzero(untyped & (best > 0))
        types[pages[rows]] = guesses[best[rows] + len(Coarse) * (chance[rows] >= _CERTAIN)]
        counts.update(Coarse(coarse).name.lower() for coarse in best[untyped].tolist())
    return counts


def _stored_types(
    store: Store | None, mappings: Mappings, inventories: Inventories, numbers: TypeNumbers
) -> Ints:
    if not store:
        return np.zeros(0, np.int32)
    sets, typings = ClassTyper(store, mappings, inventories).typings(np.arange(len(store)))
    return numbers.of(typings)[sets] * (store.class_set > 0)  # a redirect may be another thing


def title_casing(titles: Titles, coarse: Ints) -> Casing:
    """Which one-word titles are common nouns, for a language that gives every noun a capital."""
    typed = np.flatnonzero(coarse != Coarse.UNKNOWN)
    texts = titles.texts(typed)
    word = matching(texts, r"^\pL\p{Ll}+$")
    keys = string_keys(pc.utf8_lower(texts.filter(word)))
    return Casing.of_titles(keys, is_in(coarse[typed[word]], NO_ENTITY))
