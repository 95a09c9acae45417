"""The tables of the whole wiki, against plain Python."""

import io
from collections import Counter

import numpy as np
import pytest

from wikiner_build.base.columnar import keytables
from wikiner_build.base.columnar.keytables import first_rows, key_order
from wikiner_build.labelling.index.aliases import MAX_NAMESAKES, Aliases, Origin
from wikiner_build.labelling.index.link_graph import MAX_OUT_LINKS, LinkGraph, OutLinks, write_lists
from wikiner_build.labelling.words.casing import Casing


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture(params=[2**64, 2**12], ids=["spread", "bunched"])
def pool(request, random):
    ends = np.array([0, 2**64 - 1], np.uint64)
    return np.concatenate([random.integers(0, request.param, 3_000, np.uint64), ends])


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(keytables, "_WAITING_ROWS", 1_000)
    monkeypatch.setattr(keytables, "_RANGE_ROWS", 150)


@pytest.mark.parametrize("size", [0, 1, 5, 2_000, 50_000])
def test_a_key_is_found_at_its_first_row(pool, random, size):
    keys = random.choice(pool, size)
    assert key_order(keys).tolist() == np.argsort(keys, kind="stable").tolist()
    keys.sort()
    first = {key: row for row, key in reversed(list(enumerate(keys.tolist())))}
    assert first_rows(keys, pool).tolist() == [first.get(key, -1) for key in pool.tolist()]


def test_aliases_are_summed_across_batches(pool, random, small_batches):
    parts = [
        Aliases.of(random.choice(pool, size), random.integers(0, 3, size), origin)
        for size in (0, 700, 1, 2_500, 400)
        for origin in (Origin.ANCHOR, Origin.REDIRECT)
    ]
    expected = {}
    for part in parts:
        for key, entity, origin, links in zip(*vars(part).values(), strict=True):
            lowest, total = expected.get((key, entity), (origin, 0))
            expected[key, entity] = min(lowest, origin), total + links
    rows = list(zip(*vars(Aliases.merged(parts)).values(), strict=True))
    assert rows == sorted((*pair, *rest) for pair, rest in expected.items())


@pytest.mark.parametrize("last", [1, 2, MAX_NAMESAKES + 1])
def test_namesakes_are_followed_up_to_the_limit(last):
    counts = [1, 2, 3, MAX_NAMESAKES - 1, MAX_NAMESAKES, 3 * MAX_NAMESAKES, last]
    keys = np.arange(len(counts), dtype=np.uint64) << np.uint64(60)
    table = Aliases.of(np.repeat(keys, counts), np.arange(sum(counts)), Origin.TITLE)
    name, row = table.find(keys)
    assert np.bincount(name).tolist() == [min(count, MAX_NAMESAKES) for count in counts]
    assert (table.key[row] == keys[name]).all() and len(set(row)) == len(row)


def test_casing_is_summed_and_loses_only_what_tells_nothing(pool, random, small_batches):
    parts = [Casing(random.choice(pool, 600), *random.integers(0, 2, (3, 600))) for _ in range(6)]
    small = Counter()
    for part in parts:
        small.update(np.repeat(part.keys, part.lower).tolist())
    casing = Casing.merged(parts)
    assert +Counter(dict(zip(casing.keys.tolist(), casing.lower, strict=True))) == small
    assert len(casing.telling().keys) < len(casing.keys)
    assert casing.telling().flags(pool).tolist() == casing.flags(pool).tolist()


def test_two_hops(random):
    def out_links(lists):
        owner = np.repeat(np.arange(len(lists)), [len(each) for each in lists.values()])
        targets = np.array([target for each in lists.values() for target in each])
        return OutLinks.of(np.array(list(lists)), owner, targets)

    replaced = {page: [1, 2] for page in range(50)}
    own = {page: random.choice(60, page % 4).tolist() for page in range(40)}
    own |= {1: [2, 3], 2: list(range(MAX_OUT_LINKS + 5)), 5: [0], 6: [3]}
    own[3] = [7 + 2**18]  # shares its place in the sieve with 7
    file = io.BytesIO()
    columns = write_lists(map(out_links, (replaced, own)), 2**19, file)
    graph = LinkGraph(**columns, target=np.frombuffer(file.getvalue(), np.int32))
    lists = {page: sorted(each)[:MAX_OUT_LINKS] for page, each in (replaced | own).items()}
    entities = [*range(60), MAX_OUT_LINKS - 1, MAX_OUT_LINKS, 7 + 2**18]
    asked = [(page, entity) for page in own if page != 7 for entity in entities]
    found = graph.two_hop_paths(out_links(own), *np.array(asked).T) > 0
    assert found.tolist() == [
        any(entity in lists.get(step, ()) for step in own[page]) for page, entity in asked
    ]
