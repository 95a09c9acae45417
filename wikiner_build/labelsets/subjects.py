"""Labels entities out of context, by what they are known for: subjects, and names to train on."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Ints, first_of_run, to_numpy
from wikiner_build.base.columnar.keys import mixed, pair_keys, string_keys
from wikiner_build.base.errors import InputError
from wikiner_build.corpus.flat import places_in
from wikiner_build.corpus.origin import is_documents
from wikiner_build.corpus.reader import Corpus
from wikiner_build.corpus.schema import CLASSES
from wikiner_build.labelsets.file import Label
from wikiner_build.labelsets.labeller import Labeller, spelt_labels
from wikiner_build.labelsets.profiles import Profiler
from wikiner_build.labelsets.types import Catalogue
from wikiner_build.labelsets.verdicts import Evidence, Judge, types_of

_RARE_SHARE = 0.05  # of the mentions of a class
_MOST_NAMES = 2_000  # of a rare label


def _labelled(
    corpus: Corpus, profiler: Profiler, labels: Sequence[Label]
) -> Iterator[tuple[pa.Table, Ints]]:
    judge = cache(Judge(labels, profiler.meaning))
    for rows, profile in profiler.scan(corpus, ["mentions", "wikidata"]):
        verdicts = [judge(Evidence(e.coarse, e.known_for, e))[0] for e in profiler.profiles]
        yield rows, np.array(verdicts)[profile]


def articles_about(corpus: Corpus, types: Sequence[str]) -> Ints:
    """The ids of those whose subject has one of the types."""
    if is_documents(corpus.manifest):
        cause = "it chooses articles by their subject, and annotated documents have none"
        raise InputError("cannot use --about", cause, "list the documents' ids with --titles FILE")
    catalogue, wanted = Catalogue(corpus), Label("", tuple((name,) for name in types))
    labels = spelt_labels([wanted], catalogue, "cannot use --about")
    parts = _labelled(corpus, Profiler(catalogue, types_of(labels), Path()), labels)
    ids = (to_numpy(rows["article_id"].filter(label == 0).drop_null()) for rows, label in parts)
    return np.concatenate([np.zeros(0, np.int64), *ids])


def rare_names(corpus: Corpus, labeller: Labeller) -> pa.Table:
    """Entities with a label that few of their class's mentions have, sorted by class and label.

    People are left out, since nothing but the context tells their labels apart.
    """
    counts, parts = np.zeros((len(CLASSES), len(labeller.labels))), []
    for rows, label in _labelled(corpus, labeller.profiler, labeller.rules):
        coarse = places_in(rows["coarse"].combine_chunks(), CLASSES)
        named = (coarse > CLASSES.index("PER")) & (label >= 0)
        np.add.at(counts, (coarse[named], label[named]), to_numpy(rows["mentions"])[named])
        own = {"title": rows["title"], "wikidata": rows["wikidata"].cast(pa.string())}
        parts.append(_drawn(pa.table(own | {"coarse": coarse, "label": label}).filter(named)))
    names = _drawn(pa.concat_tables(parts))
    is_rare = counts < _RARE_SHARE * counts.sum(axis=1, keepdims=True)
    is_rare &= counts == counts.max(axis=0)  # a label's own class, and not its few errors
    return names.filter(is_rare[to_numpy(names["coarse"]), to_numpy(names["label"])])


def _drawn(names: pa.Table) -> pa.Table:
    coarse, label = to_numpy(names["coarse"]), to_numpy(names["label"])
    order = np.lexsort((mixed(string_keys(names["title"])), label, coarse))
    place = np.arange(len(order)) - first_of_run(pair_keys(coarse, label)[order])
    return names.take(order[place < _MOST_NAMES])
