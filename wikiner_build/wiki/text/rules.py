"""spaCy's rules for a language, adjusted for encyclopedic text."""

import re
import runpy
from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from wikiner_build.base.importing import unimported
from wikiner_build.tables import Mappings
from wikiner_build.wiki.sentence_ends import final_letters, final_marks, is_tuned
from wikiner_build.wiki.text.alphabets import CHARACTER_CLASS, FOREIGN_WORD
from wikiner_build.wiki.text.segmenters import installed_segmenter, segmenter_of
from wikiner_build.wiki.text.untuned import Cutter, mended

_BY_RULES = "spacy.Tokenizer.v1"
_EMOTICON = re.compile(r"[()\[\]{}:;=<>_^@*]|^\d-?[A-Z]$|^[xX]D+$|^[oO0vV]\.[oO0vV]$")
_BEFORE_GEORGIAN_STOP = re.compile(r"(?<=[ა-ჿ]{3})(?=\.$)")  # spaCy does not know these letters
# Georgian has capitals in Unicode, but does not use them for names.
CASELESS_LETTER = r"[^\P{Lo}ªº]|\p{Georgian}"
# A word or number that could be an abbreviation or an ordinal, if a full stop follows.
SHORT_WORD = r"^(\pL\pM*([\p{Ll}\p{Lo}]\pM*){0,2}|\d{1,3})$"


@dataclass(frozen=True)
class TextRules:
    cut: Cutter  # for text without spaces
    spaces_between_words: bool  # if not, the tokenizer is a segmenter that must see real text
    cuts_characters: bool  # in the scripts without spaces
    special_letter_runs: frozenset[str]  # the words that some rule names
    letter_classes: frozenset[str]  # the character classes of the rules' patterns
    sentence_marks: frozenset[str]
    final_letters: str  # those that end a paragraph with no mark
    never_final: frozenset[str]  # abbreviations that end no sentence
    openers: frozenset[str]
    closers: frozenset[str] | None  # the short words that are no abbreviations; None if all
    # Each shape that has been cut, with the byte lengths of its pieces. `Tokenizer` adds to it.
    known_cuts: dict[str, list[int]] = field(default_factory=dict)


def load_rules(language: str, mappings: Mappings) -> TextRules:
    from spacy.tokenizer import Tokenizer

    def listed(table: str, column: str) -> frozenset[str]:
        return frozenset(row[column] for row in mappings.rows(f"{folder}/{table}.tsv", [column]))

    def cut(text: str) -> list[str]:
        parts = _BEFORE_GEORGIAN_STOP.split(text) if tuned else [text]
        return [token.text for part in parts for token in tokenizer(part)]

    nlp, tuned = blank_pipeline(language), is_tuned(language, mappings)
    folder = f"languages/{language}"
    abbreviations = mappings.rows(
        f"{folder}/abbreviations.tsv", ["abbreviation", "can_end_sentence"]
    )
    openers = listed("sentence_openers", "word")
    if not tuned:
        openers |= {word.capitalize() for word in nlp.Defaults.stop_words if word.islower()}
    tokenizer, patterns, rules = nlp.tokenizer, "", {}
    if isinstance(tokenizer, Tokenizer):
        # Rules for chat would cut "Wed" and "Id" in two, and read "8)" as a face.
        rules = {
            text: pieces
            for text, pieces in tokenizer.rules.items()
            if not text.isalpha() and not _EMOTICON.search(text)
        }
        rules |= {row["abbreviation"]: [{"ORTH": row["abbreviation"]}] for row in abbreviations}
        tokenizer.rules = rules
        nlp.vocab.lex_attr_getters = {}  # they take longer than the cutting, and are not read
        searches = ("prefix_search", "suffix_search", "infix_finditer", "token_match")
        compiled = (getattr(getattr(tokenizer, name), "__self__", None) for name in searches)
        patterns = " ".join(each.pattern for each in compiled if each)
    named = " ".join([*rules, patterns])
    return TextRules(
        cut=cut if tuned else mended(cut, rules, listed("suffix_marks", "mark")),
        spaces_between_words=isinstance(tokenizer, Tokenizer),
        cuts_characters=isinstance(tokenizer, Tokenizer)
        and (nlp.lang == "xx" or segmenter_of(nlp.lang) is not None),
        special_letter_runs=frozenset(re.findall("[A-Za-z]+", named) + FOREIGN_WORD.findall(named)),
        letter_classes=frozenset(CHARACTER_CLASS.findall(patterns)),
        sentence_marks=final_marks(language, mappings),
        final_letters=final_letters(language, mappings),
        never_final=frozenset(
            row["abbreviation"]
            for row in abbreviations
            if row.choice("can_end_sentence", ["yes", "no"]) == "no"
        ),
        openers=openers,
        closers=None if tuned else listed("sentence_closers", "word"),
    )


def stop_words(language: str) -> list[str]:
    """spaCy's; none for a language that it lacks."""
    module = Path(str(distribution("spacy").locate_file(f"spacy/lang/{language}/stop_words.py")))
    if module.is_file():  # importing spaCy takes half a second
        return sorted(runpy.run_path(str(module))["STOP_WORDS"])
    with unimported("torch", "cupy"):
        return sorted(_spacy_language(language).Defaults.stop_words)


def blank_pipeline(language: str) -> Any:
    import spacy

    code = _spacy_language(language).lang
    if segmenter_of(code) and not installed_segmenter(code):
        return spacy.blank(code, config={"nlp": {"tokenizer": {"@tokenizers": _BY_RULES}}})
    return spacy.blank(code)


def _spacy_language(language: str) -> Any:
    import spacy

    try:
        return spacy.util.get_lang_class(language)
    except ImportError:
        return spacy.util.get_lang_class("xx")
