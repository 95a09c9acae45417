"""A Bayesian network over a concept and the relations that tell most about it."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from pgmpy.base import DAG
from pgmpy.causal_discovery import HillClimbSearch
from pgmpy.models import DiscreteBayesianNetwork
from pgmpy.parameter_estimator import DiscreteBayesianEstimator
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

from wikiner_build.base.columnar.arrays import Bools, Floats, Ints
from wikiner_build.base.reports.printing import printable

_RELATIONS, _HELD_OUT = 40, 0.25
_MOST_ENTITIES, _MOST_LISTED = 5_000, 1_000


class Concept(NamedTuple):
    name: str
    entities: int  # that the KB has in it
    relations: list[str]  # its neighbours in the network, the most typical first
    edges: list[tuple[str, str]]
    f1: dict[str, float]  # on held-out entities, half of which belong to it
    missing: list[tuple[str, float]]  # titles that the KB lacks in it, with their probability


def study(
    name: str, matrix: Any, titles: list[str], phrases: list[str], groups: Sequence[Ints], seed: int
) -> Concept:
    """`groups` are the entities in the concept, those outside it, and those that may be in it."""
    inside, outside, unknown = groups
    random, size = np.random.default_rng(seed), min(len(inside), len(outside), _MOST_ENTITIES)
    pairs = np.column_stack([random.permutation(side)[:size] for side in (inside, outside)])
    test, train = (part.ravel() for part in np.split(pairs, [int(_HELD_OUT * size)]))
    belongs = np.isin(train, inside)
    weights, others = (matrix[train[side]].sum(0) for side in (belongs, ~belongs))
    # TF-IDF, where the rarity of a relation is that outside the concept.
    best = np.argsort(-weights * np.log((weights + 1) / (others + 1)), kind="stable")[:_RELATIONS]
    best = best[weights[best] > others[best]]
    best = best[matrix[train][:, best].sum(0) % len(train) > 0]
    nodes = [phrases[at] for at in best]

    def table(rows: Ints) -> pd.DataFrame:
        return pd.DataFrame(matrix[rows][:, best].toarray().astype(np.int8), columns=nodes)

    network = _learnt(table(train), name, belongs)
    near = [node for node in nodes if network.has_edge(name, node) or network.has_edge(node, name)]

    def score(guesses: Bools) -> float:
        return 100 * float(f1_score(np.isin(test, inside), guesses, zero_division=0))

    def svm(columns: Ints) -> float:
        given = matrix[:, columns].astype(float)
        given.indices, given.indptr = given.indices.astype(np.int32), given.indptr.astype(np.int32)
        model = LinearSVC(random_state=seed).fit(given[train], belongs) if len(columns) else None
        return score(model.predict(given[test])) if model else 0.0

    f1 = {
        "network": score(_log_odds(network, name, table(test)) > 0),
        "svm": svm(np.arange(len(phrases))),
        "svm_on_network": svm(best[np.isin(nodes, near)]),
    }
    # It has learnt from even odds, but most entities are something else.
    odds = np.exp(_log_odds(network, name, table(unknown))) * len(inside) / len(outside)
    likely = [at for at in np.argsort(-odds, kind="stable")[:_MOST_LISTED] if odds[at] > 1]
    missing = [(titles[unknown[at]], round(odds[at] / (1 + odds[at]), 3)) for at in likely]
    return Concept(name, len(inside), near, sorted(network.edges), f1, missing)


def _learnt(table: pd.DataFrame, name: str, belongs: Bools) -> Any:
    """The search starts from naive Bayes."""
    start, table = DAG([(name, node) for node in table]), table.assign(**{name: belongs * 1})
    start.add_node(name)
    search = HillClimbSearch("aic-d", start, max_indegree=3, return_type="dag", show_progress=False)
    network = DiscreteBayesianNetwork(search.fit(table).causal_graph_.edges())
    network.add_node(name)
    return network.fit(table[list(network)], DiscreteBayesianEstimator(equivalent_sample_size=2))


def _log_odds(network: Any, name: str, table: pd.DataFrame) -> Floats:
    """All other nodes are observed, so only the tables that hold the concept matter."""
    odds = np.zeros(len(table))
    for chances in network.get_cpds():
        for state, sign in ((1, 1), (0, -1)) if name in chances.variables else ():
            states = tuple(state if n == name else table[n].to_numpy() for n in chances.variables)
            odds += sign * np.log(chances.values[states])
    return odds


def draw(concept: Concept, path: Path) -> None:
    graph = nx.DiGraph([tuple(map(printable, edge)) for edge in concept.edges])
    graph.add_node(centre := printable(concept.name))
    others = [node for node in graph if node != centre]
    rows = zip(others, np.linspace(1, -1, len(others)), cycle([-1, 1]))  # two arcs of labels
    places = {node: (side * (1.4 - y * y / 2), y) for node, y, side in rows} | {centre: (0, 0)}
    with matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none"}):
        axes = (figure := Figure((13, 11), layout="constrained")).subplots()
        colours = ["#b3541e" if centre in edge else "#c5ccd3" for edge in graph.edges]
        box = {"boxstyle": "round", "facecolor": "white", "edgecolor": "#55606b"}
        nx.draw_networkx_edges(graph, places, ax=axes, edge_color=colours, node_size=700)
        nx.draw_networkx_labels(graph, places, ax=axes, font_size=9, bbox=box, clip_on=False)
        axes.set_axis_off()
        figure.savefig(path, metadata={"Date": None})
