"""Scores against seqeval, and Viterbi against brute force and against CRFsuite."""

from itertools import pairwise, product

import numpy as np
import pyarrow as pa
import pycrfsuite
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval.metrics import classification_report

from wikiner_build.base.columnar.arrays import offsets_of
from wikiner_build.models.taggers.kinds.chains import best_tags
from wikiner_build.models.taggers.kinds.crf import _chains, _read_weights, _sequences
from wikiner_build.models.taggers.kinds.passive_aggressive import PassiveAggressive
from wikiner_build.models.taggers.sources import TagReader
from wikiner_build.models.training.data import Block, tag_names
from wikiner_build.models.training.options import DataOptions
from wikiner_build.models.training.scoring import as_iob2, score

TAGS = tag_names(["PER", "creative-work"])
tag_pairs = st.tuples(st.sampled_from(TAGS), st.sampled_from(TAGS))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(tag_pairs, min_size=1, max_size=8), max_size=5))
def test_scores_agree_with_seqeval(sentences):
    gold, guessed = ([["B-PER"], *([pair[n] for pair in s] for s in sentences)] for n in (0, 1))
    ours = score(gold, guessed)
    theirs = classification_report(gold, guessed, output_dict=True, zero_division=0)
    assert ours.classes.keys() == {name for name in theirs if not name.endswith(" avg")}
    for name, own in {**ours.classes, "micro avg": ours.overall}.items():
        expected = [100 * theirs[name][key] for key in ("precision", "recall", "f1-score")]
        assert [own.precision, own.recall, own.f1] == pytest.approx(expected)


def test_errors_are_sorted_by_kind():
    gold = "B-PER O B-LOC B-ORG I-ORG O     B-PER"
    ours = "O     O B-ORG B-ORG O     B-LOC B-PER"
    mistakes = score([gold.split()], [ours.split()]).mistakes
    assert [m.kind for m in mistakes] == ["missed", "label", "boundary", "spurious"]


@pytest.mark.parametrize("seed", range(5))
def test_viterbi_finds_the_best_valid_tags(seed):
    random = np.random.default_rng(seed)
    offsets = offsets_of(random.integers(0, 5, 8))
    scores, moves = random.normal(size=(offsets[-1], 5)), random.normal(size=(5, 5))
    best = best_tags(scores, offsets, moves, TAGS)
    for start, end in pairwise(offsets):
        paths = [
            (sum(scores[start + n, t] for n, t in enumerate(p)), p)
            for p in product(range(5), repeat=end - start)
            if as_iob2([TAGS[t] for t in p]) == [TAGS[t] for t in p]
        ]
        totals = [(own + sum(moves[pair] for pair in pairwise(p)), p) for own, p in paths]
        assert tuple(best[start:end]) == max(totals)[1]


def test_the_arrays_predict_what_crfsuite_does(demo_build, tmp_path):
    data, file = TagReader(DataOptions()).read([demo_build], {}, 0, True), str(tmp_path / "model")
    trainer = pycrfsuite.Trainer("lbfgs", {"max_iterations": 30}, verbose=False)
    for sequence in _sequences(_chains(Block.joined(list(data.train.blocks())), None)):
        trainer.append(*sequence)
    trainer.train(file)
    dev, tagger = Block.joined(list(data.dev.blocks())), pycrfsuite.Tagger()
    with tagger.open(file):
        sequences = _sequences(_chains(dev, None))
        expected = [int(tag) for items, _ in sequences for tag in tagger.tag(items)]
    assert any(expected)
    assert _read_weights(file, data.train.tags).best(dev).tolist() == expected


def test_passive_aggressive_learning_takes_the_steps_of_crfsuite(tmp_path):
    """With a single run of tokens, the order of the runs cannot differ."""
    tokens = ["of", "Ada", "Byron", "and", "of", "New", "York", "City", "and", "Ada", "of", "York"]
    tags = np.array([0, 1, 2, 0, 0, 3, 4, 4, 0, 1, 0, 3])
    chains, file = _chains(Block.of(pa.array([tokens]), tags), None), str(tmp_path / "model")
    trainer = pycrfsuite.Trainer("pa", {"c": 0.1, "max_iterations": 4}, verbose=False)
    trainer.append(*next(_sequences(chains)))
    trainer.train(file)
    theirs, ours = _read_weights(file, list("abcde")), PassiveAggressive([chains], 5)
    for _ in range(4):
        ours.learn(np.array([0]))
    weights, moves = ours.averaged()
    assert np.sort(weights[weights != 0]) == pytest.approx(np.sort(theirs.weights), abs=1e-6)
    assert moves.any() and moves == pytest.approx(theirs.moves, abs=1e-6)
