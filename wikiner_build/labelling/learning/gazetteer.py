"""The names of countries, cities and languages that CLDR has, in any language."""

from functools import cache

from anyascii import anyascii
from babel import Locale, UnknownLocaleError

from wikiner_build.base.records import Coarse

_NO_LANDS = ("001", "ZZ")  # "world" and "unknown region"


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


def cldr_locale(language: str) -> Locale | None:
    """CLDR's aliases count: it has Tagalog under `fil`."""
    try:
        return Locale.parse(language, sep="-")
    except (UnknownLocaleError, ValueError):
        return None
