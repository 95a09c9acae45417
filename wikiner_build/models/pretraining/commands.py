"""`pretrain ls`, `pretrain ghawi` and `pretrain lexicon`, for the command line and for Python."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from wikiner_build.base.errors import InputError, require_extra
from wikiner_build.base.files import checksum, fingerprint
from wikiner_build.base.version import __version__
from wikiner_build.corpus.reader import Corpus
from wikiner_build.models.features.folder import (
    GAZETTEER,
    MANIFEST,
    FeaturesManifest,
    Kind,
    check_language,
    is_whole,
    read_features,
    read_manifest,
)
from wikiner_build.models.pretraining.lexicon import learn_lexicon
from wikiner_build.models.pretraining.ls import learn_ls
from wikiner_build.models.pretraining.options import (
    SELECTING,
    GhawiOptions,
    LexiconOptions,
    LsOptions,
    Pretraining,
)
from wikiner_build.models.pretraining.source import WHOLE_CORPUS, Job, Learnt, TrustedNames
from wikiner_build.models.training.folder import model_output, publish, training_folder
from wikiner_build.selection.notice import licence_id
from wikiner_build.selection.options import Selection
from wikiner_build.selection.sentences import SelectedSentences

Folder = str | Path
Own = TypeVar("Own", bound=Pretraining)
_SENTENCES_FOR_VECTORS = 4_000_000  # if GhAWi has to learn its own


@dataclass(frozen=True)
class PretrainingReport:
    out: Path
    manifest: FeaturesManifest
    was_done: bool  # before this call


class _Request(NamedTuple, Generic[Own]):
    options: Own
    selection: Selection
    jobs: int | None
    quiet: bool


def pretrain_ls(build: Folder, out: Folder, **values: Any) -> PretrainingReport:
    """fastText over words and FIGER types. `values` are the command's options."""
    request = _request(LsOptions, values)
    require_extra("cannot run `pretrain ls`", "pretrain", "gensim")
    return _pretrain("ls", learn_ls, Path(build), Path(out), request)


def pretrain_lexicon(build: Folder, out: Folder, **values: Any) -> PretrainingReport:
    """The typed names with their frequencies. `values` are the command's options."""
    request = _request(LexiconOptions, values)
    return _pretrain("lexicon", learn_lexicon, Path(build), Path(out), request)


def pretrain_ghawi(build: Folder, out: Folder, **values: Any) -> PretrainingReport:
    """An encoder that types names, some of them masked. The same call again resumes."""
    options, selection, jobs, quiet = request = _request(GhawiOptions, values)
    if selection.sample:
        raise InputError("cannot use --sample", "it would tear passages apart", "use --tokens")
    require_extra("cannot run `pretrain ghawi`", "pretrain", "gensim", "torch", "safetensors")
    from wikiner_build.models.pretraining.ghawi import learn_ghawi
    from wikiner_build.models.training.learning import choose_device

    choose_device(options.device)
    if options.ls:
        language = Corpus(build, defer_check=True).manifest["language"]
        check_language(options.ls, read_features(options.ls, ["ls"])[0], language)

    def learn(job: Job, options: GhawiOptions) -> Learnt:
        vectors = options.ls or job.work / "ls"
        if not options.ls:
            chosen = selection.model_dump(include={*SELECTING, "seed"})
            chosen["sample"] = _SENTENCES_FOR_VECTORS
            pretrain_ls(build, vectors, jobs=jobs, quiet=quiet, **chosen)
        return learn_ghawi(job, options, read_features(vectors)[1])

    return _pretrain("ghawi", learn, Path(build), Path(out), request)


def _request(own: type[Own], values: dict[str, Any]) -> _Request[Own]:
    jobs, quiet = values.pop("jobs", None), values.pop("quiet", False)
    chosen = {name: values.pop(name) for name in SELECTING if name in values}
    options = own.of(values)
    selection = Selection.of({**WHOLE_CORPUS, **chosen, "seed": options.seed})
    return _Request(options, selection, jobs, quiet)


def _pretrain(
    kind: Kind, learn: Callable[[Job, Own], Learnt], build: Path, out: Path, request: _Request[Own]
) -> PretrainingReport:
    options, selection, jobs, quiet = request
    origin = Corpus(build, defer_check=True).manifest  # the selection checks it
    output = model_output(out, f"pretrain {kind}", MANIFEST)
    output.check()
    typed = options.model_dump(exclude={"device"}), selection.model_dump()
    digest = fingerprint(__version__, kind, origin.get("crc32", origin), *map(_contents, typed))
    if finished := _finished(out, kind, digest):
        return PretrainingReport(out, finished, True)
    selected = SelectedSentences(build, selection, jobs=jobs, quiet=quiet)
    first = next((shard for shard in selected.map(TrustedNames) if len(shard.start)), None)
    if not first:
        fix = "build with a knowledge base: --kb"
        raise InputError(f"cannot pretrain on {build}", "no name in it has a type", fix)
    lost = {f"left out: {why}": n for why, n in selected.left_out.items() if selected.of_documents}
    common_words = first.common_words()
    with training_folder(output, digest, kind) as work:
        learnt = learn(Job(selected, work, output.staging, jobs, quiet), options)
        manifest = FeaturesManifest(
            kind=kind,
            fingerprint=digest,
            language=origin["language"],
            licence=licence_id(origin),
            common_words=common_words,
            settings=learnt.settings,
            counts={"sentences": selected.counts.total(), **learnt.counts, **lost},
            losses=list(learnt.losses),
        )
        publish(output, manifest)
    return PretrainingReport(out, read_manifest(out), False)


def _contents(value: Any) -> Any:
    """With what the files hold in place of their paths."""
    if isinstance(value, dict):
        return {name: _contents(part) for name, part in value.items()}
    if isinstance(value, tuple):
        return list(map(_contents, value))
    if isinstance(value, Path):
        file = value / MANIFEST if value.is_dir() else value
        return checksum(file) if file.is_file() else None  # its reader will say what is wrong
    return value


def _finished(out: Path, kind: Kind, digest: str) -> FeaturesManifest | None:
    try:
        old = read_manifest(out)
    except InputError:
        return None
    if old.kind != kind:
        cause = f"it holds the output of `pretrain {old.kind}`"
        raise InputError(f"will not write to {out}", cause, "choose another folder")
    if old.fingerprint == digest and is_whole(out, old):
        return old
    if (file := out / GAZETTEER).is_file() and old.files.get(GAZETTEER) not in ("", checksum(file)):
        fix = "move it away, or choose another folder"
        raise InputError(f"will not overwrite {file}", "it has been edited", fix)
    return None
