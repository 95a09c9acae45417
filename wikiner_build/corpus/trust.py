"""What the build of a self-taught language has learnt and typed, and how far to trust it."""

from collections.abc import Mapping
from enum import Enum
from typing import Any

from wikiner_build.base.reports.tables import percent, ratio
from wikiner_build.corpus.origin import is_documents

# Headings of a build's counts
ARTICLES, LINKS, HIDDEN = "articles by class", "linked names by class", "hidden links"
SOURCES = "names in complete sentences by source"
HEADINGS = (ARTICLES, LINKS, HIDDEN, SOURCES)

_CAVEAT = (
    "This is agreement with the build's own page types, not truth. The build has learnt from those "
    "links, so it says little of guessed classes. Expect lower precision; an audit measures it."
)
_ENOUGH_NAMES = 50  # for a share to mean something


class Fate(Enum):
    """Of a name whose link was hidden. All but the last are in complete sentences."""

    SAME = "same span and class"
    OTHER_CLASS = "another class"
    OTHER_SPAN = "another span"
    MISSED = "tagged O"
    LEFT_OUT = "sentence not complete"


def self_taught_facts(manifest: Mapping[str, Any]) -> dict[str, Any] | None:
    """None unless the build taught itself its language."""
    counts = manifest["counts"]
    if HIDDEN not in counts or is_documents(manifest):
        return None

    def typed(classes: Mapping[str, int]) -> dict[str, int]:
        total = sum(classes.values())
        return {"all": total, "typed": total - classes.get("unknown", 0)}

    read = counts["read"]
    return {
        "learnt_rows": manifest["learnt_rows"],
        "pages_by_classifier": typed(counts.get("pages by the classifier", {}))["typed"],
        "articles": typed(counts[ARTICLES]),
        "linked_names": typed(counts[LINKS]),
        "sentences": {
            "all": read.get("sentences", 0),
            "complete": read.get("complete sentences", 0),
        },
        "names_in_complete": {
            "all": sum(counts[SOURCES].values()),
            "guessed": counts[SOURCES].get("model", 0),
        },
        "hidden_links": {fate.name.lower(): counts[HIDDEN].get(fate.value, 0) for fate in Fate},
    }


def in_words(facts: Mapping[str, Any]) -> dict[str, str]:
    """For the summary, the statistics and an export's notice alike."""
    tables = (f"{name} {rows:,}" for name, rows in sorted(facts["learnt_rows"].items()))
    articles, links, sentences = facts["articles"], facts["linked_names"], facts["sentences"]
    names = facts["names_in_complete"]
    return {
        "rows learnt from the dump": ", ".join(tables) or "none",
        "typed": (
            f"{_part(articles['typed'], articles['all'])} articles and "
            f"{_part(links['typed'], links['all'])} linked names; the classifier typed "
            f"{facts['pages_by_classifier']:,} pages, with or without prose"
        ),
        "complete": (
            f"{_part(sentences['complete'], sentences['all'])} sentences; the name model guessed "
            f"the class of {_part(names['guessed'], names['all'])} names in them"
        ),
        "check by hidden links": _check(facts["hidden_links"]),
    }


def _check(hidden: Mapping[str, int]) -> str:
    kept = {fate.value: hidden[fate.name.lower()] for fate in Fate if fate is not Fate.LEFT_OUT}
    complete = sum(kept.values())
    size = f"{sum(hidden.values()):,} names lost their link; {complete:,} are in complete sentences"
    if complete < _ENOUGH_NAMES:
        return f"{size}, too few to judge by. Audit a sample."
    shares = ", ".join(f"{fate} {percent(count / complete)}" for fate, count in kept.items())
    return f"{size}. Of these: {shares}. {_CAVEAT}"


def _part(part: int, whole: int) -> str:
    return f"{part:,} ({percent(ratio(part, whole))}) of {whole:,}"
