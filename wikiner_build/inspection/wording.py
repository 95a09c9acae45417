"""The corpus's codes in plain words. A code that is not here stands for itself."""

from wikiner_build.corpus.mentions import MentionSource

KINDS = {
    "name": "name",
    "nominal": "noun phrase",
    "pronoun": "pronoun",
    "date": "date",
    "concept": "concept",
    "number": "number",
}

SOURCES = {source.name.lower(): source.meaning for source in MentionSource}
DOCUMENT_SOURCES = {name: text.replace("article", "document") for name, text in SOURCES.items()} | {
    "anchor": "repeats a name that is sure",
    "out_link": "an entity that the document surely names",
    "two_hop_title": "title of a page related to a sure entity",
    "two_hop_alias": "alias of a page related to a sure entity",
}

RULES = {
    "noun": "a noun beside the name",
    "relation": "a relation to an entity nearby",
    "shared_type": "a type shared with an entity nearby",
    "cue": "words nearby",
    "chief": "what the entity is chiefly known for",
}

COMPLETE = (
    "a sentence with no text missing and no name in doubt; by default, only these are exported"
)

DOUBTS = {
    "lost_text": "text is missing or markup is left",
    "unfinished": "no sure end",
    "caseless_script": "a word without capitals that may be a name",
    "odd_case": "capitals do not show its names",
    "other_script": "not in the wiki's script",
    "untyped_link": "a linked name has no class",
    "unexplained_name": "a suspected name has no class",
    "doubtful_name": "a name has low confidence",
}

# Why a sentence is not usable under a label set.
FAULTS = DOUBTS | {
    "label_in_doubt": "a mention's label is in doubt",
    "stray_term": "a term that may deserve a label is in no mention",
}
