"""Simulated audits of corpora whose error rates are known."""

from collections import Counter

import numpy as np
import pytest

from wikiner_build.audit.items import Design, Mention, SentenceItem
from wikiner_build.audit.report import SCOPES, JudgedMention, JudgedSentence, Weighted, summarise
from wikiner_build.audit.sampling import allocate, draw_sample
from wikiner_build.corpus.reader import Corpus

SIZES = np.array([int(400_000 / rank**1.3) for rank in range(1, 71)])
RANKS = np.arange(len(SIZES))
ERROR_RATES = {
    "even": np.full(len(SIZES), 0.08),
    "small strata are bad": 0.02 + 0.4 * RANKS / len(SIZES),
    "the largest is bad": np.where(RANKS == 0, 0.2, 0.02),
    "nearly perfect": np.full(len(SIZES), 0.005),
}
ROUNDS = 600


def check(estimates, truth, most=0.985):
    values = [found.value for found in estimates]
    coverage = np.mean([found.low <= truth <= found.high for found in estimates])
    print(f"truth {truth:.2f}, bias {np.mean(values) - truth:+.2f}, coverage {coverage:.1%}")
    assert abs(np.mean(values) - truth) < 3.5 * np.std(values) / len(values) ** 0.5
    assert 0.93 <= coverage <= most


@pytest.mark.parametrize(("case", "total"), [*((case, 400) for case in ERROR_RATES), ("even", 50)])
def test_precision_is_unbiased_and_its_interval_covers(case, total):
    rates, dice = ERROR_RATES[case], np.random.default_rng(0)
    pool_of, pools, quotas = allocate({str(n): int(size) for n, size in enumerate(SIZES)}, total)
    assert sum(quotas.values()) == total
    wrong = Counter()
    for name, pool in pool_of.items():
        wrong[pool] += SIZES[int(name)] * rates[int(name)]
    labels = {"span": (0, 1), "kind": "name", "coarse": "PER", "entity": None, "types": []}
    items = [
        Mention(title="", text="", complete=True, source="", stratum=pool, **labels)
        for pool, quota in quotas.items()
        for _ in range(quota)
    ]
    risks = [wrong[item.stratum] / pools[item.stratum] for item in items]

    def audit():
        verdicts = np.where(dice.random(total) < risks, "no entity", "right").tolist()
        judged = [JudgedMention(item, {"j": verdicts[n]}, n) for n, item in enumerate(items)]
        return Weighted(judged, pools).precision(SCOPES["all"]).span_and_class

    check([audit() for _ in range(ROUNDS)], 100 - 100 * np.average(rates, weights=SIZES))


def test_the_recall_interval_allows_for_misses_that_come_together():
    dice = np.random.default_rng(0)
    item = SentenceItem(title="", text="", complete=False, tokens=[], names=[])

    def audit():
        names, bad = dice.poisson(3, 200), dice.random(200) < 0.125
        missed = dice.binomial(names, 0.8 * bad)
        sentences = [
            JudgedSentence(item, {"j": [(0, 1)] * missed[n]}, names[n] - missed[n], n)
            for n in range(200)
        ]
        return summarise("", [], {}, sentences).recall["all"]

    check([audit() for _ in range(ROUNDS)], 90)


def test_the_sampler_favours_no_place_in_a_sentence(demo_build):
    corpus = Corpus(demo_build)

    def is_wrong(mention):
        return mention.span[0] == 0

    def audit(seed):
        sample = draw_sample(corpus, Design(80, 0, seed))
        judged = [
            JudgedMention(m, {"j": "no entity" if is_wrong(m) else "right"}, n)
            for n, m in enumerate(sample.mentions)
        ]
        return Weighted(judged, sample.strata).precision(SCOPES["all"]).strict

    everything = draw_sample(corpus, Design(100_000, 0)).mentions
    truth = 100 * np.mean([not is_wrong(mention) for mention in everything])
    check([audit(seed) for seed in range(150)], truth, most=1)
