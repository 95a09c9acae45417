"""The corpus's codes in plain words. A code that is not here stands for itself."""

KINDS = {
    "name": "name",
    "nominal": "noun phrase",
    "pronoun": "pronoun",
    "date": "date",
    "concept": "concept",
}

SOURCES = {
    "link": "linked by an editor",
    "subject": "refers to the article's subject",
    "anchor": "linked elsewhere in the article",
    "out_link": "names a page that the article links to",
    "two_hop_title": "title of a page two links away",
    "two_hop_alias": "alias of a page two links away",
    "unambiguous": "means one thing across the wiki",
    "adjective": "adjective of a nation, people, faith or party",
    "work": "title in italics or quotes",
    "short_form": "short for a name in the article",
    "model": "typed by the name model",
    "noun_phrase": "describes an entity named just before",
    "date": "reads as a date",
    "unexplained": "looks like a name, but nothing explains it",
    "refine": "typed by a tagger that learnt from the corpus",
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
    "unfinished": "no closing punctuation",
    "caseless_script": "words in a script without capitals",
    "untyped_link": "a linked name has no class",
    "unexplained_name": "a suspected name has no class",
    "doubtful_name": "a name has low confidence",
}
