"""What a build cannot do in a language, and what the user can do about it."""

from wikiner_build.tables import Mappings

# The tables that each step cannot do without.
_STEPS = {
    "inline templates": ["templates.tsv"],
    "skipping reference sections": ["sections.tsv"],
    "skipping lists by title": ["skipped_titles.tsv"],
    "fine page types": ["types/nouns.tsv", "types/grammar.tsv"],
    "titles of office and dates": ["labels/words.tsv"],
    "adjectives of nation": ["labels/adjectives.tsv"],
    "short names of the subject": ["labels/coreference.tsv"],
    "pronouns": ["labels/pronouns.tsv", "labels/coreference.tsv"],
    "noun phrases": ["labels/reference_words.tsv", "types/nouns.tsv"],
    "pruning by cues": ["labels/cues.tsv"],
}


def is_self_taught(language: str, mappings: Mappings) -> bool:
    """Whether a build must learn the language. One with a name model has been learnt before."""
    return not mappings.files(f"languages/{language}/labels/names.npz")


def steps_off(language: str, mappings: Mappings) -> list[str]:
    """The steps that have no table, be it shipped, learnt or the user's."""
    return [
        step
        for step, tables in _STEPS.items()
        if not all(mappings.files(f"languages/{language}/{table}") for table in tables)
    ]
