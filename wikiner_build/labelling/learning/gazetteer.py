"""The names of countries, cities and languages that CLDR has, in any language."""

from functools import cache

from anyascii import anyascii
from babel import Locale, localedata

from wikiner_build.base.records import Coarse


def gazetteer_key(name: str) -> str:
    return anyascii(name).lower()


@cache
def gazetteer(language: str) -> dict[str, Coarse]:
    """By `gazetteer_key`. English names count too, since small wikis borrow them."""
    classes: dict[str, Coarse] = {}
    for code in ("en", language.replace("-", "_")):
        if localedata.exists(code):
            locale = Locale.parse(code)
            zones = locale.time_zones.values()
            places = [*locale.territories.values(), *(z["city"] for z in zones if "city" in z)]
            classes |= dict.fromkeys(map(gazetteer_key, locale.languages.values()), Coarse.MISC)
            classes |= dict.fromkeys(map(gazetteer_key, places), Coarse.LOC)
    return classes
