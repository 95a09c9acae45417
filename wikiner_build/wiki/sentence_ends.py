"""What a language's sentences end in."""

from dataclasses import replace

from wikiner_build.base.sentence_marks import sentence_marks
from wikiner_build.tables import Mappings

# Unicode turns Greek's question mark into a semicolon; Armenian's full stop is typed as a colon.
_ASCII_MARKS = {"Grek": ";", "Armn": ":"}
# Thai has no full stop, so a whole paragraph ends in a letter.
_FINAL_LETTERS = {"Thai": "".join(map(chr, range(ord("ก"), ord("๎") + 1)))}


def is_tuned(language: str, mappings: Mappings) -> bool:
    """Whether the language's abbreviations are shipped, so that any other word is none."""
    shipped = replace(mappings, user_folder=None, learnt_folder=None)
    return bool(shipped.files(f"languages/{language}/abbreviations.tsv"))


def final_marks(language: str, mappings: Mappings) -> frozenset[str]:
    return sentence_marks().union(_ASCII_MARKS.get(_untuned_script(language, mappings), ""))


def final_letters(language: str, mappings: Mappings) -> str:
    """Those that may end a paragraph with no mark."""
    return _FINAL_LETTERS.get(_untuned_script(language, mappings), "")


def _untuned_script(language: str, mappings: Mappings) -> str:
    if is_tuned(language, mappings):
        return ""
    from babel.core import get_global, parse_locale

    return parse_locale(get_global("likely_subtags").get(language, "und"))[2] or ""
