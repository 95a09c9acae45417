"""spaCy's rules for a language, adjusted for encyclopedic text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from wikiner_build.base.workers import unimported
from wikiner_build.tables import Mappings
from wikiner_build.wiki.text.segmenters import is_installed, segmenter_of

_BY_RULES = "spacy.Tokenizer.v1"
_EMOTICON = re.compile(r"[()\[\]{}:;=<>_^@*]|^\d-?[A-Z]$|^[xX]D+$|^[oO0vV]\.[oO0vV]$")
# Georgian has capitals in Unicode, but does not use them for names.
CASELESS_LETTER = r"[^\P{Lo}ªº]|\p{Georgian}"


@dataclass(frozen=True)
class TextRules:
    tokenizer: Callable[[str], Any]
    spaces_between_words: bool  # if not, the tokenizer is a segmenter that must see real text
    cuts_characters: bool  # in the scripts without spaces
    special_letter_runs: frozenset[str]  # the ASCII words that some rule names
    sentence_marks: frozenset[str]
    never_final: frozenset[str]  # abbreviations that end no sentence
    openers: frozenset[str]


def load_rules(language: str, mappings: Mappings) -> TextRules:
    from spacy.pipeline import Sentencizer
    from spacy.tokenizer import Tokenizer

    nlp = blank_pipeline(language)
    folder = f"languages/{language}"
    abbreviations = mappings.rows(
        f"{folder}/abbreviations.tsv", ["abbreviation", "can_end_sentence"]
    )
    openers = {row["word"] for row in mappings.rows(f"{folder}/sentence_openers.tsv", ["word"])}
    tokenizer, named = nlp.tokenizer, []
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
        patterns = (getattr(getattr(tokenizer, name), "__self__", None) for name in searches)
        named = [*rules, *(pattern.pattern for pattern in patterns if pattern)]
    return TextRules(
        tokenizer=tokenizer,
        spaces_between_words=isinstance(tokenizer, Tokenizer),
        cuts_characters=isinstance(tokenizer, Tokenizer)
        and (nlp.lang == "xx" or segmenter_of(nlp.lang) is not None),
        special_letter_runs=frozenset(re.findall("[A-Za-z]+", " ".join(named))),
        sentence_marks=frozenset(Sentencizer.default_punct_chars),
        never_final=frozenset(
            row["abbreviation"]
            for row in abbreviations
            if row.choice("can_end_sentence", ["yes", "no"]) == "no"
        ),
        openers=frozenset(openers or (word.capitalize() for word in nlp.Defaults.stop_words)),
    )


def stop_words(language: str) -> list[str]:
    """spaCy's; none for a language that it lacks."""
    with unimported("torch", "cupy"):
        return sorted(_spacy_language(language).Defaults.stop_words)


def blank_pipeline(language: str) -> Any:
    import spacy

    code = _spacy_language(language).lang
    if (segmenter := segmenter_of(code)) and not is_installed(segmenter):
        return spacy.blank(code, config={"nlp": {"tokenizer": {"@tokenizers": _BY_RULES}}})
    return spacy.blank(code)


def _spacy_language(language: str) -> Any:
    import spacy

    try:
        return spacy.util.get_lang_class(language)
    except ImportError:
        return spacy.util.get_lang_class("xx")
