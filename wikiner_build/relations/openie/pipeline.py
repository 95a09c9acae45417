"""The user's spaCy pipeline, cut down to part-of-speech tags and lemmas."""

from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import checksum, fingerprint
from wikiner_build.base.pipelines import how_to_get, load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language

_UNNEEDED = (
    *("parser", "senter", "sentencizer", "ner", "entity_ruler", "entity_linker", "span_ruler"),
    *("spancat", "textcat", "textcat_multilabel"),
)
_SIZES = ("sm", "md", "lg", "trf")  # the fastest first


def installed_pipeline(language: str) -> str:
    """The name of the fastest of spaCy's own pipelines for the language."""
    names = {point.name for point in entry_points(group="spacy_models")}
    for size in _SIZES:
        for genre in ("web", "news"):
            if (name := f"{language}_core_{genre}_{size}") in names:
                return name
    cause = f"they need a spaCy pipeline, and none for the language {language!r} is installed"
    raise InputError("cannot find open tuples", cause, how_to_get(language))


def load_tagger(name: str, language: str) -> "Language":
    return load_pipeline(name, _UNNEEDED, language)


def check_pipeline(name: str, language: str, sentences: list[list[str]]) -> dict[str, str]:
    """Tries it on some of the corpus, and gives what identifies it."""
    from spacy.tokens import Doc

    nlp = load_tagger(name, language)
    docs = list(nlp.pipe(Doc(nlp.vocab, words=words) for words in sentences))
    for attribute, lack in (("POS", "part-of-speech tagger"), ("LEMMA", "lemmatizer")):
        if docs and not any(doc.has_annotation(attribute) for doc in docs):
            problem = f"cannot use the spaCy pipeline {name}"
            raise InputError(problem, f"it has no {lack}", how_to_get(language))
    files = sorted(Path(nlp.path).rglob("*")) if nlp.path else []
    return {
        "name": f"{nlp.lang}_{nlp.meta['name']}",
        "version": nlp.meta["version"],
        "fingerprint": fingerprint([checksum(file) for file in files if file.is_file()]),
    }
