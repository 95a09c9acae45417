"""A spaCy pipeline of rules, which knows the few words that the tests use."""

import spacy

FINITE, PARTICIPLE = "VerbForm=Fin", "VerbForm=Part"
# Part of speech and morphology, and the words, each with its lemma if that differs.
WORDS = [
    ("AUX", FINITE, "is:be was:be were:be has:have had:have would may"),
    ("VERB", FINITE, "married:marry moved:move died:die joined:join visited:visit gave:give"),
    ("VERB", FINITE, "said:say studied:study planned:plan met:meet praised:praise"),
    ("VERB", PARTICIPLE, "born:bear directed:direct"),
    ("VERB", "VerbForm=Inf", "join marry"),
    ("ADP", "", "in to of by at on as with from"),
    ("DET", "", "a an the"),
    ("CCONJ", "", "and or"),
    ("ADV", "", "later also never"),
    ("ADJ", "", "such other small former large"),
    ("NOUN", "Number=Sing", "city film mayor painter army book member capital port"),
    ("NOUN", "Number=Plur", "cities:city painters:painter companies:company"),
]


def write_pipeline(folder, language="en", tagger=True):
    nlp = spacy.blank(language)
    if tagger:
        ruler = nlp.add_pipe("attribute_ruler")
        ruler.add([[{}]], {"POS": "X"})
        for pos, morph, words in WORDS:
            for word, _, lemma in (entry.partition(":") for entry in words.split()):
                ruler.add([[{"LOWER": word}]], {"POS": pos, "MORPH": morph, "LEMMA": lemma or word})
    nlp.to_disk(folder)
    return folder
