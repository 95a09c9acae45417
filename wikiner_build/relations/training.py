"""`relations train`."""

import time
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from wikiner_build.base.columnar.arrays import owners
from wikiner_build.base.errors import InputError
from wikiner_build.base.files import fingerprint
from wikiner_build.base.outputs import Output
from wikiner_build.base.version import __version__
from wikiner_build.corpus.reader import read_shard
from wikiner_build.models.training.epochs import run_epochs
from wikiner_build.models.training.folder import (
    model_output,
    publish,
    training_folder,
)
from wikiner_build.relations.bags import HALVES, Bags, read_bags
from wikiner_build.relations.folder import COMMAND, RelationCorpus
from wikiner_build.relations.models import (
    MANIFEST,
    RELATION_MODEL,
    RelationManifest,
    RelationOptions,
    model_module,
)
from wikiner_build.relations.names import NO_RELATION
from wikiner_build.relations.scoring import bag_scores, rank
from wikiner_build.runner.stage import commonest_first

_WITHOUT_TYPES = 0.25  # of the bags, so that a model also reads text that has only classes


@dataclass(frozen=True)
class RelationTrainingReport:
    out: Path
    model: str
    relations: list[str]
    bags: int
    history: list[dict[str, Any]]  # of each epoch: number, loss, and best F1 on the dev split
    best_epoch: int
    epochs_run: int  # by this call
    seconds: float


def train_relations(
    examples: str | Path,
    out: str | Path,
    *,
    model: str = "mintz",
    epochs: int | None = None,
    relations: int = 80,
    max_bags: int = 300_000,
    seed: int = 0,
    device: str = "auto",
    quiet: bool = False,
) -> RelationTrainingReport:
    """Learns the `relations` that have most bags, from the output of `build_relations`.

    The same call again resumes. With more than `max_bags`, it learns from a sample.
    """
    started, out = time.perf_counter(), Path(out)
    sizes = {"epochs": epochs, "relations": relations, "max_bags": max_bags}
    options = RelationOptions.of({"model": model, "seed": seed, "device": device, **sizes})
    model_module(options.model)
    corpus, ran = RelationCorpus(examples, COMMAND), 0
    output = model_output(out, "relations train", MANIFEST, corpus.folder)
    output.check()
    settings = options.model_dump(exclude={"device"})
    digest = fingerprint(corpus.manifest["fingerprint"], settings, __version__)
    if not (manifest := RELATION_MODEL.finished(out, digest)):
        manifest, ran = _train(corpus, output, options, digest, quiet)
    learnt = manifest.relations, manifest.bags, manifest.history, manifest.best_epoch
    return RelationTrainingReport(out, options.model, *learnt, ran, time.perf_counter() - started)


def _train(
    corpus: RelationCorpus, output: Output, options: RelationOptions, digest: str, quiet: bool
) -> tuple[RelationManifest, int]:
    names = _commonest_relations(corpus, options.relations)
    share = options.max_bags / corpus.manifest["bags"]
    bags, dev = (read_bags(corpus, split, names, share) for split in ("train", "dev"))
    _check_learnable(corpus, bags)
    plain = np.random.default_rng(options.seed).random(len(bags)) < _WITHOUT_TYPES
    bags = replace(bags, instances=bags.instances.without_types(plain[owners(bags.offsets)]))
    learner = model_module(options.model).start(bags, options)

    def dev_f1() -> float:
        return rank(bag_scores(learner, dev), dev.labels, names).best_f1

    size = sum(int(bags.teaches(half).sum()) for half in range(HALVES))
    with training_folder(output, digest) as work:
        judge = dev_f1 if dev.labels.any() else None
        run = run_epochs(learner, work, size, judge, unit="bags", quiet=quiet)
        spellings = corpus.manifest["spellings"]
        manifest = RelationManifest(
            fingerprint=digest,
            options=options,
            language=corpus.manifest["language"],
            relations=names,
            spellings={name: spellings.get(name, [name]) for name in names},
            negative_rates=corpus.manifest["negative_rates"],
            splitting=corpus.splitting,
            bags=len(bags),
            history=run.history,
            best_epoch=run.best_epoch,
        )
        publish(output, manifest, run.files)
    return manifest, run.epochs_run


def _commonest_relations(corpus: RelationCorpus, most: int) -> list[str]:
    """By their bags, as each shard counts them."""
    counts = Counter[str]()
    for file in corpus.files:
        table = read_shard(file, ["split", "relation", "bag"])
        groups = table.group_by(["split", "relation"]).aggregate([("bag", "count_distinct")])
        for row in groups.to_pylist():
            if row["split"] == "train" and row["relation"] != NO_RELATION:
                counts[row["relation"]] += row["bag_count_distinct"]
    return list(commonest_first(counts, most))


def _check_learnable(corpus: RelationCorpus, bags: Bags) -> None:
    problem, filled = f"cannot learn from {corpus.folder}", np.diff(bags.offsets) > 0
    if not bags.labels[filled].any():
        fix = "build from more articles, with smaller --dev and --test, or raise --max-bags"
        raise InputError(problem, "the split `train` has no example of a relation", fix)
    if bags.related[filled].all():
        fix = "run `relations build` with --negatives 2, or on more articles"
        raise InputError(problem, "the split `train` has no negatives", fix)
