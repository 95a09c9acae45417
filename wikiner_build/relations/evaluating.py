"""`relations evaluate`: held-out scores, and the facts that the knowledge base lacks."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from wikiner_build.base.errors import InputError, suggestion
from wikiner_build.base.files import write_file
from wikiner_build.base.outputs import output_file
from wikiner_build.base.workers import worker_count
from wikiner_build.corpus.splits import SPLITS
from wikiner_build.relations.bags import read_bags
from wikiner_build.relations.docred import read_docred
from wikiner_build.relations.extraction import NewFact, Search, find_facts
from wikiner_build.relations.folder import COMMAND, RelationCorpus
from wikiner_build.relations.models import RelationManifest, load_classifier, read_manifest
from wikiner_build.relations.scoring import Ranking, bag_scores, rank
from wikiner_build.relations.sources import source_of

_MOST_BAGS = 500_000  # past this, a sample of the split is scored


@dataclass(frozen=True)
class RelationEvaluation(Ranking):
    model: str
    data: str
    natural: Ranking | None  # estimated for all unrelated pairs, if the negatives are a sample


def evaluate_relations(
    model: str | Path, data: str | Path, *, split: str = "test", device: str = "auto"
) -> RelationEvaluation:
    """`data` is the output of `build_relations`, or a file in DocRED's layout."""
    manifest, data = read_manifest(Path(model)), Path(data)
    if split not in SPLITS:
        problem = f"cannot score the split {split!r}"
        raise InputError(problem, "there is none", suggestion(split, list(SPLITS)))
    if data.is_file():
        bags, subject = read_docred(data, manifest.spellings), data.name
        columns = np.flatnonzero(bags.labels.any(0))  # the file says nothing of other relations
    else:
        corpus, subject = _examples(data, manifest), f"the split {split}"
        _check_held_out(corpus, manifest)
        counts = corpus.manifest["splits"]
        size = corpus.manifest["bags"] * counts[split] / sum(counts.values())
        bags = read_bags(corpus, split, manifest.relations, _MOST_BAGS / max(size, 1))
        columns = np.arange(len(manifest.relations))
        if not bags.labels.any():
            cause = f"{subject} has no fact of a relation that the model knows"
            fix = "choose another with --split, or give it a larger share in `relations build`"
            raise InputError(f"nothing to score in {data}", cause, fix)
    scores = bag_scores(load_classifier(Path(model), manifest.options.model, device), bags)
    names = [manifest.relations[column] for column in columns]
    scores, labels = scores.take(columns, 1), bags.labels.take(columns, 1)
    natural = None if bags.weights is None else rank(scores, labels, names, bags.weights)
    ranking, kind = vars(rank(scores, labels, names)), manifest.options.model
    return RelationEvaluation(**ranking, model=kind, data=subject, natural=natural)


def _check_held_out(corpus: RelationCorpus, manifest: RelationManifest) -> None:
    if corpus.splitting != manifest.splitting:
        now, then = (
            " ".join(f"--{name} {value}" for name, value in options.items())
            for options in (corpus.splitting, manifest.splitting)
        )
        raise InputError(
            f"cannot score the model on {corpus.folder}",
            f"its pairs were split with {now}, so the model may have learnt the held-out ones",
            f"run `relations build` with {then}, or train a model on these examples",
        )


def new_facts(
    model: str | Path,
    examples: str | Path,
    out: str | Path | None = None,
    *,
    top: int = 1000,
    build: str | Path | None = None,
    kb: str | Path | None = None,
    jobs: int | None = None,
    device: str = "auto",
    quiet: bool = False,
) -> list[NewFact]:
    """The `top` facts between entities that the source of `examples` does not relate at all.

    `out` is a JSONL file to write them to. `build` and `kb` say where the corpus and the store
    lie, if they have moved.
    """
    if top < 1:
        raise InputError(f"cannot find the top {top} facts", "that is too few", "give 1 or more")
    if out is not None and (Path(out).is_dir() or Path(out).suffix.lower() != ".jsonl"):
        cause = "they are written as JSON lines, to a file"
        raise InputError(f"cannot write facts to {out}", cause, "give a name that ends in .jsonl")
    manifest = read_manifest(Path(model))
    source = _examples(Path(examples), manifest)
    with ExitStack() as stack:
        file = out and stack.enter_context(
            output_file(Path(out), "relations evaluate", _holds_facts, source.folder)
        )
        corpus = source.build(build)
        search = Search(Path(model).resolve(), manifest, device, top, source_of(source, corpus, kb))
        processes = worker_count(jobs) if len(corpus.files) > 1 else 1
        facts = find_facts(search, source, corpus, processes, quiet)
        if file:
            write_file(Path(file), msgspec.json.Encoder().encode_lines(facts))
    return facts


def _holds_facts(file: Path) -> bool:
    """Byte for byte as they are written here: with a verdict added, say, the file is the user's."""
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        facts = msgspec.json.Decoder(NewFact).decode_lines(content := file.read_bytes())
        return msgspec.json.Encoder().encode_lines(facts) == content
    return False


def _examples(path: Path, manifest: RelationManifest) -> RelationCorpus:
    corpus = RelationCorpus(path, COMMAND)
    if (language := corpus.manifest["language"]) != manifest.language:
        cause = f"the model has learnt {manifest.language!r}, and the examples are in {language!r}"
        raise InputError(f"cannot use the model on {path}", cause, "train a model on them")
    return corpus
