"""`slots train`."""

from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path

import numpy as np
from pydantic import Field

from wikiner_build.base.errors import InputError, require_extra
from wikiner_build.base.files import fingerprint, write_file
from wikiner_build.base.version import __version__
from wikiner_build.corpus.reader import Corpus, read_shard
from wikiner_build.gold.examples import Examples
from wikiner_build.models.training import folder as saved
from wikiner_build.models.training.epochs import run_epochs
from wikiner_build.models.training.options import ModelOptions
from wikiner_build.models.training.scoring import Score
from wikiner_build.relations.folder import RelationCorpus
from wikiner_build.relations.instances import commonest_keys
from wikiner_build.relations.notice import notice
from wikiner_build.selection.notice import NOTICE
from wikiner_build.slots.building import COMMAND
from wikiner_build.slots.candidates import Candidates
from wikiner_build.slots.features import Page, pages_of

CONFIDENCE = 0.6
_FORMAT_VERSION, _MANIFEST = 1, "slot-model.json"
_MOST_FEATURES, _MOST_ARTICLES = 100_000, 30_000


class SlotOptions(ModelOptions):
    min_articles: int = Field(ge=1, description="that a slot must be found in")
    epochs: int | None = Field(None, ge=1, description="the passes over the articles")
    seed: int = Field(ge=0, lt=2**32, description="of the order and the weights")
    device: str = "cpu"


class SlotManifest(saved.ModelManifest):
    format_version: int = _FORMAT_VERSION
    options: SlotOptions
    kinds: dict[str, list[str]]  # the slots of each infobox


SLOT_MODEL = saved.FolderFormat(SlotManifest, _MANIFEST, _FORMAT_VERSION, "slots train")


def train_slots(
    examples: str | Path,
    out: str | Path,
    *,
    build: str | Path | None = None,
    min_articles: int = 20,
    epochs: int | None = None,
    seed: int = 0,
    quiet: bool = False,
) -> SlotManifest:
    """Learns from the output of `build_slots`, and from its `build`, which it can find."""
    require_extra("cannot train a slot filler", "neural", "torch", "safetensors")
    from wikiner_build.models.training.learning import Schedule, TorchLearner
    from wikiner_build.slots.filler import Filler

    options = SlotOptions.of({"min_articles": min_articles, "epochs": epochs, "seed": seed})
    found = RelationCorpus(examples, COMMAND)
    output = saved.model_output(Path(out), "slots train", _MANIFEST, found.folder)
    output.check()
    digest = fingerprint(found.manifest["fingerprint"], options.model_dump(), __version__)
    if finished := SLOT_MODEL.finished(output.folder, digest):
        return finished
    pages = _labelled_pages(found, found.build(build), options.seed)
    kinds = _learnable(pages["train"], found.folder, options.min_articles)
    train, dev = ([_within(page, kinds) for page in pages[split]] for split in ("train", "dev"))
    keys = np.concatenate([rows.ravel() for page in train for rows in page[:2]])
    filler = Filler(kinds, commonest_keys(keys, _MOST_FEATURES, 3), options.seed)
    schedule = Schedule(options.epochs or min(max(50_000 // len(train), 4), 30), 16, 0.002)
    learner = TorchLearner(filler, Examples(train), options, schedule)

    def dev_f1() -> float:
        filled = zip(dev, filler.fill(dev, CONFIDENCE), strict=True)
        right = [(p.values[f.candidate], f.slot) in p.right for p, own in filled for f in own]
        return Score(sum(right), len(right), sum(len({s for _, s in p.right}) for p in dev)).f1

    with saved.training_folder(output, digest) as work:
        judge = dev_f1 if dev else None
        run = run_epochs(learner, work, len(train), judge, unit="articles", quiet=quiet)
        record = {"fingerprint": digest, "language": found.manifest["language"], "kinds": kinds}
        record |= {"options": options, "history": run.history, "best_epoch": run.best_epoch}
        write_file(output.staging / NOTICE, notice(found.manifest))
        saved.publish(output, SlotManifest(**record), run.files)
    return SLOT_MODEL.read(output.folder)


def _labelled_pages(examples: RelationCorpus, corpus: Corpus, seed: int) -> dict[str, list[Page]]:
    """By split, from as many shards as are needed."""
    pages: dict[str, list[Page]] = defaultdict(list)
    for shard in np.random.default_rng(seed).permutation(len(corpus.files)):
        table = read_shard(examples.files[shard], ["title", "split", "infobox", "slot", "tail"])
        rows = {t: list(own) for t, own in groupby(table.to_pylist(), lambda row: row["title"])}
        found = Candidates(corpus.files[shard], corpus.manifest["language"])
        for page in pages_of(found):
            if own := rows.get(page.title):
                values = found.values[page.first : page.first + len(page.values)]
                right = [(values.index(r["tail"]), r["slot"]) for r in own if r["tail"] in values]
                pages[own[0]["split"]].append(page._replace(kind=own[0]["infobox"], right=right))
        if len(pages["train"]) >= _MOST_ARTICLES:
            break
    return pages


def _learnable(pages: list[Page], folder: Path, least: int) -> dict[str, list[str]]:
    counts = Counter((page.kind, slot) for page in pages for slot in {s for _, s in page.right})
    if not (kept := sorted(pair for pair, count in counts.items() if count >= least)):
        cause = f"no slot is found in over {max(counts.values(), default=0)} articles of one kind"
        fix = f"build from more articles, or lower --min-articles from {least}"
        raise InputError(f"cannot learn from {folder}", cause, fix)
    return {kind: [slot for _, slot in own] for kind, own in groupby(kept, lambda pair: pair[0])}


def _within(page: Page, kinds: dict[str, list[str]]) -> Page:
    right = [(value, slot) for value, slot in page.right if slot in kinds.get(page.kind, ())]
    return page._replace(kind=page.kind * (page.kind in kinds), right=right)
