"""The names of countries and languages that CLDR has, and of GeoNames' towns, in any language."""

from functools import cache, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii
from babel import Locale, UnknownLocaleError

from wikiner_build.base.columnar.arrays import Bools, find
from wikiner_build.base.columnar.keys import Keys, scrambled, string_keys
from wikiner_build.base.files import read_arrays
from wikiner_build.base.records import Coarse
from wikiner_build.tables import shipped

TOWNS = shipped("mappings") / "towns.npz"  # made by scripts/towns.py
_NO_LANDS = ("001", "ZZ")  # "world" and "unknown region"


@lru_cache(1 << 17)  # several steps ask for the same names
def gazetteer_key(name: str) -> str:
    return anyascii(name).lower()


@cache
def gazetteer(language: str) -> dict[str, Coarse]:
    """By `gazetteer_key`. English names count too, since small wikis borrow them."""
    classes: dict[str, Coarse] = {}
    for code in ("en", language):
        if locale := cldr_locale(code):
            classes |= dict.fromkeys(map(gazetteer_key, locale.languages.values()), Coarse.MISC)
        classes |= dict.fromkeys(map(gazetteer_key, place_names(code)), Coarse.LOC)
    return classes


def place_names(language: str) -> list[str]:
    if not (locale := cldr_locale(language)):
        return []
    zones = locale.time_zones.values()
    lands = (name for code, name in locale.territories.items() if code not in _NO_LANDS)
    return [*lands, *(zone["city"] for zone in zones if "city" in zone)]


def town_keys(names: pa.Array) -> Keys:
    return scrambled(string_keys(pc.utf8_lower(names))) >> np.uint64(32)


def is_town(names: pa.Array) -> Bools:
    """In some language without capitals, so many a match is by chance."""
    return find(_towns(), town_keys(names)) >= 0


@cache
def _towns() -> Keys:
    return np.cumsum(read_arrays(TOWNS)["gaps"], dtype=np.uint64)


def cldr_locale(language: str) -> Locale | None:
    """CLDR's aliases count: it has Tagalog under `fil`."""
    try:
        return Locale.parse(language, sep="-")
    except (UnknownLocaleError, ValueError):
        return None
