"""Two optional stages: a tagger learns from the labelled corpus, which is then labelled again."""

from collections import Counter
from functools import lru_cache
from typing import TYPE_CHECKING

from wikiner_build.base.errors import InputError
from wikiner_build.builder.stages import label
from wikiner_build.corpus.manifest import corpus_folder, write_manifest
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.shard import OpenShard
from wikiner_build.runner.marks import written_files
from wikiner_build.runner.stage import Build, Outcome, Stage, Task

# The tagger is imported only where it is used, since most builds never need it.
if TYPE_CHECKING:
    from wikiner_build.models.taggers.kinds.crf import Crf

_PASSES = 5


def _teach(build: Build, task: Task) -> Outcome:
    from wikiner_build.exports import SelectedSentences, Selection
    from wikiner_build.models.taggers.kinds.crf import learn
    from wikiner_build.models.taggers.sources import split_sentences
    from wikiner_build.models.training.options import Options

    labelled, folder = corpus_folder(build.folder("label")), build.folder("teach")
    crcs = {name: file["crc"] for name, file in written_files(label.STAGE, build).items()}
    write_manifest(labelled, build.shard_count, build.provenance | {"counts": {"read": {}}}, crcs)
    selection = Selection.of(
        {"dev": 0, "test": 0, "with_names": True, "sample": build.config.refine.sentences}
    )
    try:
        [data] = split_sentences(SelectedSentences(labelled, selection, quiet=True), "train")
    except InputError as error:
        fix = "build from more articles, or with --set refine.enabled=false"
        raise InputError("no sentence can teach a tagger to refine", error.cause, fix) from None
    learn(data, Options.of({"algorithm": "pa", "epochs": _PASSES}))[0].save(folder)
    return Outcome(list(folder.glob("*.npz")))


@lru_cache(maxsize=1)
def _tagger(build: Build) -> "Crf":
    from wikiner_build.models.taggers.kinds.crf import load

    return load(build.folder("teach"))


def _refine(build: Build, task: Task) -> Outcome:
    from wikiner_build.builder.refining import refine_names

    changes: Counter[str] = Counter()

    def revise(shard: OpenShard, mentions: Mentions) -> None:
        articles, coarse = shard.tokens.articles, shard.index.coarse(mentions.type)
        counts = refine_names(_tagger(build), articles, mentions, coarse, build.config)
        changes["given a class"], changes["doubted"] = counts

    outcome = label.label_shard(build, task, "refine", revise)
    outcome.counts["names refined"] = changes
    return outcome


STAGES = (
    Stage("teach", _teach, settings=["refine.sentences"], parts=1),
    Stage("refine", _refine, settings=["refine"]),
)
