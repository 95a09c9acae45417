"""The user's spaCy pipeline, cut down to part-of-speech tags and lemmas."""

from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import checksum, fingerprint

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
    raise InputError("cannot find open tuples", cause, _how_to_get(language))


def load_pipeline(name: str, language: str) -> "Language":
    import spacy

    problem = f"cannot use the spaCy pipeline {name}"
    inner = [*Path(name).glob("*/config.cfg")]  # an unpacked package holds its pipeline in a folder
    try:
        nlp = spacy.load(inner[0].parent if len(inner) == 1 else name, exclude=_UNNEEDED)
    except Exception as error:  # spaCy and a pipeline's own code raise errors of many kinds
        absent = "[E050]" in str(error)
        cause = "no package or folder has that name" if absent else f"it does not load: {error}"
        raise InputError(problem, cause, _how_to_get(language)) from None
    if nlp.lang != language:
        cause = f"it is for the language {nlp.lang!r}, and the corpus is in {language!r}"
        raise InputError(problem, cause, _how_to_get(language))
    return nlp


def check_pipeline(name: str, language: str, sentences: list[list[str]]) -> dict[str, str]:
    """Tries it on some of the corpus, and gives what identifies it."""
    from spacy.tokens import Doc

    nlp = load_pipeline(name, language)
    docs = list(nlp.pipe(Doc(nlp.vocab, words=words) for words in sentences))
    for attribute, lack in (("POS", "part-of-speech tagger"), ("LEMMA", "lemmatizer")):
        if docs and not any(doc.has_annotation(attribute) for doc in docs):
            problem = f"cannot use the spaCy pipeline {name}"
            raise InputError(problem, f"it has no {lack}", _how_to_get(language))
    files = sorted(Path(nlp.path).rglob("*")) if nlp.path else []
    return {
        "name": f"{nlp.lang}_{nlp.meta['name']}",
        "version": nlp.meta["version"],
        "fingerprint": fingerprint([checksum(file) for file in files if file.is_file()]),
    }


def _how_to_get(language: str) -> str:
    name = f"{language}_core_{'web' if language in ('en', 'zh') else 'news'}_sm"
    return (
        f"run `python -m spacy download {name}` (with conda: `conda install -c conda-forge "
        f"spacy-model-{name}`), or pass a pipeline's name or folder to --spacy"
    )
