"""Finds what a finished build was made from: its knowledge base, and its parsed pages."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import read_sealed
from wikiner_build.corpus.origin import is_documents, revision_prefix, site_of
from wikiner_build.corpus.reader import Corpus
from wikiner_build.kb import import_kb
from wikiner_build.kb.store import Store
from wikiner_build.runner.workspace import Workspace, fingerprint_folders


def open_store(corpus: Corpus, kb: str | Path | None = None) -> Store | None:
    """The store `kb`, or else the one that the build used. None if it used none."""
    if kb is not None:
        store = Store(Path(kb).resolve())
        store.require_wiki(corpus.manifest["wiki"])
        return store
    sources = corpus.manifest["knowledge_bases"]
    if not sources:
        return None
    workspace = _workspace(corpus)
    origin = workspace.origin(corpus.manifest["fingerprint"])
    cause = "the build's `work` folder, which records where it lies, is gone or does not say"
    for path in _places(workspace, origin.get("store_paths", [])):
        cause = f"it is no longer at {path}"
        with suppress(InputError):
            store = Store(path.resolve())
            same = origin.get("store", store.fingerprint) == store.fingerprint
            if same and [source._asdict() for source in store.sources] == sources:
                return store
            cause = f"the store at {path} has changed since the build"
    names = ", ".join(source["name"] for source in sources)
    fix = f"name it with --kb STORE; `wikiner-build kb import` makes it again from {names}"
    raise InputError(f"cannot find the knowledge base of {workspace.out}", cause, fix)


def chosen_store(
    corpus: Corpus, kb: list[Path], work: Path, jobs: int | None, quiet: bool
) -> Store | None:
    if kb and (len(kb) > 1 or not Store.is_store(kb[0])):
        import_kb(kb, work / "kb", wiki=corpus.manifest["wiki"], jobs=jobs, quiet=quiet)
        kb = [work / "kb"]
    store = open_store(corpus, kb[0] if kb else None)
    if store is not None and not len(store.relation_ids):
        raise InputError(
            "cannot build examples of relations",
            f"the knowledge base {store.path} has no relations",
            "name one that has with --kb (in DBpedia they are in mappingbased-objects), "
            "or take the fields of infoboxes with --infoboxes",
        )
    return store


def _places(workspace: Workspace, recorded: list[str]) -> Iterator[Path]:
    if workspace.store.exists():
        yield workspace.store
    yield from (workspace.out / path for path in recorded)
    if not recorded:  # release 0.1.0 left no record, but it took the checksums of the store's files
        for entry in read_sealed(workspace.checksums):
            folder, found, _ = entry.rpartition("relation_ids.bin ")
            if found:
                yield Path(folder)


def parsed_shards(corpus: Corpus, kb_will_do: bool = False) -> list[Path]:
    """For each shard, the file in which the build's first stage left the infoboxes."""
    if is_documents(corpus.manifest):
        cause = "annotated documents have no infoboxes"
        fix = "name a store with --kb, such as OUT/annotator/kb of the build that labelled them"
        problem = f"cannot find facts for {corpus.folder}"
        raise InputError(problem, cause, fix if kb_will_do else "give a build of a wiki")
    workspace = _workspace(corpus)
    parse = workspace.work / "parse"
    names = workspace.origin(corpus.manifest["fingerprint"]).get("parse")
    if not isinstance(names, list):  # earlier releases have one folder for all files of a dump
        names = [names] if names else [folder.name for folder in fingerprint_folders(parse)[:1]]
    files = [file for name in names for file in sorted((parse / name).glob("*.articles"))]
    if len(files) == len(corpus.files) and all(f.with_suffix(".others").is_file() for f in files):
        return files
    raise InputError(
        f"cannot read the infoboxes of {workspace.out}",
        "they lie in its `work` folder, which has been cleaned or belongs to another build",
        "name a knowledge base with --kb, or " * kb_will_do
        + "run the build's command again with --until parse, or build anew in another folder",
    )


def _workspace(corpus: Corpus) -> Workspace:
    return Workspace(corpus.folder.resolve().parent)


def capitalises_titles(corpus: Corpus) -> bool:
    """As every Wikipedia does."""
    return bool(_workspace(corpus).origin(corpus.manifest["fingerprint"]).get("capitals", True))


def url_prefix(corpus: Corpus) -> str | None:
    """With the number of a revision, it makes a sentence's address."""
    site = site_of(corpus.manifest)
    return site and revision_prefix(site)
