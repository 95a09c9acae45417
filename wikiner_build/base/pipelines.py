"""Loads a spaCy pipeline that the user names."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wikiner_build.base.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language


def load_pipeline(name: str, exclude: Sequence[str], language: str | None = None) -> "Language":
    import spacy

    problem, fix = f"cannot use the spaCy pipeline {name}", how_to_get(language or "en")
    inner = [*Path(name).glob("*/config.cfg")]  # an unpacked package holds its pipeline in a folder
    try:
        nlp = spacy.load(inner[0].parent if len(inner) == 1 else name, exclude=exclude)
    except Exception as error:  # spaCy and a pipeline's own code raise errors of many kinds
        absent = "[E050]" in str(error)
        cause = "no package or folder has that name" if absent else f"it does not load: {error}"
        raise InputError(problem, cause, fix) from None
    if language and nlp.lang != language:
        cause = f"it is for the language {nlp.lang!r}, and the corpus is in {language!r}"
        raise InputError(problem, cause, fix)
    return nlp


def how_to_get(language: str) -> str:
    name = f"{language}_core_{'web' if language in ('en', 'zh') else 'news'}_sm"
    return (
        f"run `python -m spacy download {name}` (with conda: `conda install -c conda-forge "
        f"spacy-model-{name}`), or pass a pipeline's name or folder to --spacy"
    )
