"""Finds an article by its title, as people type or paste it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from heapq import nlargest
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from rapidfuzz import fuzz, process

from wikiner_build.base.errors import InputError
from wikiner_build.corpus.origin import is_documents
from wikiner_build.corpus.reader import Corpus, read_articles, read_titles

_ADDRESS = re.compile(r"(?i)(?:https?://[^/]+|[\w.-]+\.org)/(?:wiki/([^?]+)|.*[?&]title=([^&]+)).*")
_NO_ARTICLES = " (redirects, lists and disambiguation pages are not in it)"
_SUGGESTIONS = 5
_LEAST_LIKENESS = 75  # of 100; a title that holds all that was typed has at least this


def find_article(corpus: Corpus, typed: str) -> tuple[Path, list[dict[str, Any]]]:
    """The article's file and rows. A title as it is stored wins over one in other letter case."""
    text = typed.encode(errors="replace").decode()
    if is_documents(corpus.manifest):  # every sign of an id counts
        noun, key, lacking = "document", "id", ""
        exact = spellings = [
            text,
            *(unicodedata.normalize(f, text.strip()) for f in ("NFD", "NFC")),
        ]
    else:
        noun, key, lacking = "article", "title", _NO_ARTICLES
        spellings = _spellings(text)
        exact = [*spellings, *(title[:1].upper() + title[1:] for title in spellings)]
    folded = {title.casefold() for title in spellings}
    alike: dict[str, Path] = {}
    near: list[tuple[float, str]] = []
    for files in (corpus.likely_files(spellings), corpus.files):
        for file, titles, keys in _titles(files):
            if not folded.isdisjoint(keys):
                alike |= {t: file for t, k in zip(titles, keys, strict=True) if k in folded}
                if exact[0] in alike:
                    break
            elif not alike:
                misses = _near_misses(titles, keys, spellings[-1].casefold())
                near = nlargest(_SUGGESTIONS, {*near, *misses})
        if alike:
            break
    matches = [title for title in exact if title in alike][:1] or list(alike)

    problem = f"cannot show {typed!r}"
    if len(matches) > 1:
        cause = f"several {key}s differ from it only in letter case"
        raise InputError(problem, cause, f"choose one: {' | '.join(matches)}")
    if matches:
        corpus.check([alike[matches[0]]])
        if rows := read_articles(alike[matches[0]], matches):
            return alike[matches[0]], rows[matches[0]]
        raise InputError(problem, "the build found no prose in it", f"choose another {noun}")
    cause = f"the corpus has no such {noun}{lacking}"
    nearest = " | ".join(title for _, title in near)
    raise InputError(problem, cause, f"did you mean: {nearest}" if nearest else f"check the {key}")


def _spellings(typed: str) -> list[str]:
    """The most literal first: a title may itself hold quotes or a percent sign."""
    text = unicodedata.normalize("NFC", typed).strip()
    bare = text.strip("[]<>\"'“”")
    if address := _ADDRESS.fullmatch(bare):
        text = bare = unquote(address[1] or address[2].replace("+", " "))
    spellings = text, bare, unquote(bare).replace("’", "'")
    return [" ".join(title.partition("#")[0].replace("_", " ").split()) for title in spellings]


def _titles(files: Iterable[Path]) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Each file, its titles, and the same without letter case."""
    for file in files:
        titles = read_titles(file).to_pylist()
        yield file, titles, list(map(str.casefold, titles))


def _near_misses(titles: list[str], keys: list[str], wanted: str) -> list[tuple[float, str]]:
    """The titles that are like the wanted one, each after its likeness."""
    if not wanted:
        return []
    misspelt = process.extract(wanted, keys, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
    likeness = {at: score for _, score, at in misspelt}
    for at in [at for at, key in enumerate(keys) if wanted in key]:
        if f" {wanted}" in f" {keys[at]}":
            held = _LEAST_LIKENESS + (100 - _LEAST_LIKENESS) * len(wanted) / len(keys[at])
            likeness[at] = max(held, likeness.get(at, 0))
    return [(score, titles[at]) for at, score in likeness.items()]
