"""Discounts a seed whose sentence is better explained by another relation of the same pair."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Floats, to_numpy
from wikiner_build.base.columnar.keysets import KeySet

_PRIOR_PAIRS = 20  # a rate among fewer pairs than this says little


def seed_weights(rows: pa.Table, facts: pa.Table, own: int) -> Floats:
    """From 0 to 1, for each of the distinct `pattern` and `pair` of `rows`.

    `facts` has the `pair` and `label` of each fact in the corpus; `own` is the label sought.
    Many are born and die in one town, but "died in" is far commoner among those who only died
    there than among those who were only born there. The weight is the ratio of those two rates.
    """
    label, pair = to_numpy(facts["label"]), to_numpy(facts["pair"])
    owned = KeySet(pair[label == own])
    shared = np.bincount(label, owned.has(pair))
    only_own, only_rival = len(owned.keys) - shared, np.bincount(label) - shared

    number = to_numpy(pc.index_in(rows["pattern"], pc.unique(rows["pattern"]))).astype(np.int64)
    is_own = owned.has(to_numpy(rows["pair"]))
    met = pa.table({"row": np.arange(len(rows)), "pair": rows["pair"]})
    met = met.join(facts.filter(label != own), "pair", join_type="inner")
    row, rival = to_numpy(met["row"]), to_numpy(met["label"])
    _, case = np.unique(number[row] * len(shared) + rival, return_inverse=True)
    both = np.bincount(case, is_own[row])[case]
    support = np.bincount(number, is_own)[number[row]]
    usual = support / len(owned.keys)
    own_rate = (support - both + _PRIOR_PAIRS * usual) / (only_own[rival] + _PRIOR_PAIRS)
    rival_rate = (np.bincount(case)[case] - both) / (only_rival[rival] + _PRIOR_PAIRS)
    weights, beaten = np.ones(len(rows)), rival_rate > own_rate
    np.minimum.at(weights, row[beaten], own_rate[beaten] / rival_rate[beaten])
    return weights
