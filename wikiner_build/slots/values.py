"""The names, dates and amounts in an infobox's field, in forms that prose can be compared with."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError

from wikiner_build.wiki.wikitext.characters import decode_entities

_WORD = re.compile(r"\w+")
YEAR = re.compile(r"(?<![\d,])\d{3,4}(?![\da-z]|[,.]\d)")
_DAY_AND_MONTH = re.compile(r"(?<!\d)(?P<day>\d\d?)[.|](?P<month>\d\d?)[.|]$")
_MONTH_AND_DAY = re.compile(r"\s?[-|年년]\s?(?P<month>\d\d?)(?:\D{1,3}(?P<day>\d\d?))?(?!\d)")
_DAY = re.compile(r"(?<!\d)\d\d?(?!\d)")
_NUMBER, _IN_AMOUNT = re.compile(r"\d+(?:[,.]\d+)?"), re.compile(r"[\s|{}]|[,.](?=\d{3}(?!\d))")
_LINK = re.compile(r"\[\[([^\[\]|]{1,255})(?:\|([^\[\]]{0,500}))?\]\]")
_NO_VALUE = re.compile(r"\{\{[^|{}]*|\|[^|={}\x00]{1,30}=(?!\s*\d)[^|{}\x00]*")  # names and options
_ARGUMENT = re.compile(r"(?<=\|)[^|={}\x00]{1,30}=")
_BETWEEN = re.compile(r"<[^<>]{0,200}>|''|[|*•·;,#(){}\n]")
_QUALIFIER = re.compile(r"(?: \(|, [A-Z]).*")
_LEAST_DIGITS = 4  # fewer match by chance, unless the unit is the same too


def spelling(text: str) -> str:
    return "".join(_WORD.findall(text.casefold()))


def spellings(*names: str) -> set[str]:
    """ "Lima, Ohio" and "Lima (band)" are also called "Lima"."""
    return {spelling(form) for name in names for form in (name, _QUALIFIER.sub("", name))} - {""}


def amount(text: str) -> str:
    """ "1,200 m" is "1200". A short number keeps its unit, and is nothing without one."""
    plain = _IN_AMOUNT.sub("", text.casefold())
    if not (number := _NUMBER.search(plain)):
        return ""
    if len(number[0]) >= _LEAST_DIGITS:
        return number[0]
    return "" if plain == number[0] else plain


@lru_cache
def calendar(language: str) -> tuple[dict[str, int], str]:
    """The months in lower case, in full and cut short; and a pattern for "BC"."""
    with suppress(UnknownLocaleError, ValueError):
        styles = (locale := Locale.parse(language, sep="-")).months
        lists = (styles[use][width] for use in styles for width in ("wide", "abbreviated"))
        names = {spelling(name): n for own in lists for n, name in own.items() if name[0].isalpha()}
        return names, r"\b" + r"\W*".join(spelling(locale.eras["abbreviated"][0])) + r"E?\b"
    return {}, "(?!)"


def first_date(text: str, language: str) -> str:
    """Such as "1901-05-12", "1901-05", "1901" or "0394 BC". Empty if there is no year."""
    if not (year := YEAR.search(text)):
        return ""
    before, (months, era) = text[: year.start()][-40:], calendar(language)
    parts = [months[word] for word in _WORD.findall(before.casefold()) if word in months][:1]
    if parts:
        parts += map(int, _DAY.findall(before)[:1])
    elif found := _DAY_AND_MONTH.search(before) or _MONTH_AND_DAY.match(text, year.end()):
        parts = [int(n) for n in found.group("month", "day") if n and int(found["month"]) <= 12]
    date = "-".join([year[0].zfill(4), *(f"{part:02}" for part in parts)])
    return date + " BC" * bool(re.search(era, text[year.end() :][:30], re.IGNORECASE))


class Field(NamedTuple):
    names: dict[str, int]  # each spelling, with the place of its item in the field
    date: str  # the first, wherever it stands
    figure: dict[str, str]  # by kind of mention, if the field starts with a date or an amount

    @staticmethod
    def of(wikitext: str, language: str) -> "Field":
        links = iter(_LINK.findall(wikitext := decode_entities(wikitext).replace("\x00", "")))
        text = _NO_VALUE.sub("", _LINK.sub("\x00", wikitext))
        items: list[tuple[str, ...]] = []
        for piece in _BETWEEN.split(text):
            own = [next(links) for _ in range(piece.count("\x00"))]
            items += own or [(piece,)] * bool(spelling(piece))
        places = reversed(list(enumerate(items)))
        names = {name: at for at, item in places for name in spellings(*item)}
        plain = _NO_VALUE.sub("", _LINK.sub(lambda link: link[2] or link[1], wikitext))
        plain = _ARGUMENT.sub("", plain)
        date, opening = first_date(plain, language), "".join(_WORD.findall(plain.casefold())[:1])
        figure = {}
        if opening[:1].isdigit() or opening in calendar(language)[0]:
            number = "" if "-" in date else amount(re.split(r"[<(\n]", plain.strip())[0])
            figure = {"date": date, "number": number}
        return Field(names, date, figure)
