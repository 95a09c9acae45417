"""`slots fill`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from wikiner_build.base.errors import InputError, require_extra
from wikiner_build.corpus.origin import is_documents
from wikiner_build.corpus.reader import Corpus
from wikiner_build.relations.origin import url_prefix
from wikiner_build.slots.candidates import Candidates
from wikiner_build.slots.features import pages_of
from wikiner_build.slots.training import CONFIDENCE, SLOT_MODEL


class SlotValue(NamedTuple):
    title: str
    infobox: str  # the kind that the article seems to be of
    slot: str
    value: str  # as the prose writes it
    normalised: str  # a title, a date such as 1901-05-12, or the same
    confidence: float
    text: str
    url: str | None


def fill_slots(
    model: str | Path,
    build: str | Path,
    titles: str | Sequence[str] = (),
    *,
    min_confidence: float = CONFIDENCE,
    quiet: bool = False,
) -> Iterator[SlotValue]:
    """At most one value for each slot of each article, or of those with the `titles`."""
    require_extra("cannot fill slots", "neural", "torch", "safetensors")
    from wikiner_build.slots.filler import Filler

    language, corpus = SLOT_MODEL.read(Path(model)).language, Corpus(build, defer_check=True)
    problem = f"cannot fill slots from {build}"
    wanted = {titles} if isinstance(titles, str) else {*titles}
    if not 0 <= min_confidence <= 1:
        raise InputError(problem, "--min-confidence is a probability", "give 0.7 for 70%")
    if is_documents(corpus.manifest):
        raise InputError(problem, "documents have no subject", "give a build of a wiki")
    if corpus.manifest["language"] != language:
        raise InputError(problem, f"the model is for the language {language!r}", "train another")
    if wanted and (absent := wanted - corpus.articles(wanted).keys()):
        raise InputError(problem, f"it has no article {min(absent)!r}", "give its exact title")
    filler, prefix = Filler.load(Path(model)), url_prefix(corpus)
    corpus.check(files := (wanted and corpus.likely_files(wanted)) or corpus.files)

    def values(found: Candidates) -> Iterator[SlotValue]:
        pages = [page for page in pages_of(found) if not wanted or page.title in wanted]
        for page, fillings in zip(pages, filler.fill(pages, min_confidence), strict=True):
            for kind, slot, candidate, chance in fillings:
                row, rows = found.sentence[at := page.first + candidate], found.flat.rows
                value = found.texts[at], found.values[at], round(chance, 3), str(rows["text"][row])
                url = prefix and f"{prefix}{rows['revision_id'][row]}"
                yield SlotValue(page.title, kind, slot, *value, url)

    shards = tqdm(files, "fill", unit=" shards", disable=quiet)
    return (value for file in shards for value in values(Candidates(file, language)))
