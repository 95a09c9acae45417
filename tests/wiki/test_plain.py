import random
import re
import textwrap
import unicodedata

import numpy as np
import pytest

from wikiner_build.tables import Mappings
from wikiner_build.wiki.text.passages import Segmenter
from wikiner_build.wiki.text.plain import cut_documents
from wikiner_build.wiki.text.rules import load_rules

PIECES = [
    *("Ada", "Mr.", "it's", "U.S.", "(", ")", ".", ",", "“", "”", "¶", "1,200.5", "😀", "東京"),
    *("e\u0301te\u0301", "[[a|b]]", "http://example.org/a?b", "\u00ad", "\u200d"),
    *(" ", " ", " ", "  ", "\t", "\n", "\r\n", "\n\n", "\xa0", "\u200b", "\ufeff", "\x00", "\x03"),
]


def cut(*texts, language="en"):
    return cut_documents(texts, Segmenter(load_rules(language, Mappings())))


def sentences(text, language="en"):
    articles = cut(text, language=language).articles
    return articles.sentence_texts().filter(articles.sentence_kept).to_pylist()


def test_each_token_is_found_at_its_offsets():
    draw = random.Random(1)
    texts = ["".join(draw.choices(PIECES, k=draw.randrange(40))) for _ in range(400)]
    found = cut(*texts)
    articles = found.articles
    kept = np.flatnonzero(articles.sentence_kept[articles.token_sentence])
    words = articles.vocabulary.take(articles.words[kept]).to_pylist()
    letters = [""] * len(texts)
    for token, word, document in zip(kept, words, articles.article_at(kept), strict=True):
        written = texts[document][found.starts[token] : found.ends[token]]
        assert unicodedata.normalize("NFC", re.sub("[\u00ad\u200b]", "", written)) == word
        letters[document] += "".join(filter(str.isalnum, written))
    assert letters == ["".join(filter(str.isalnum, text)) for text in texts]


@pytest.mark.parametrize(
    "written", ["Shef\xadfield", "Shef\u200bfield", "Shef\u2060field", "Shef\ufb01eld"]
)
def test_a_word_is_spelt_as_a_reader_sees_it(written):
    text = f"In \u200e{written}\u200f it rains."
    found = cut(text)
    assert sentences(text) == ["In Sheffield it rains."]
    assert text[found.starts[1] : found.ends[1]] == written


def test_a_name_right_after_an_emoji_is_a_word_of_its_own():
    found = cut("\u2764\ufe0fParis")
    assert (found.starts[1], found.ends[1]) == (2, 7)


def test_wrapped_text_without_capitals_is_joined_but_a_sentence_on_each_line_is_not():
    sentence = "महाराष्ट्र हे भारताच्या पश्चिम भागातील एक मोठे राज्य आहे."
    text = " ".join([sentence] * 9)
    assert sentences(textwrap.fill(text, 45), "mr") == sentences(text, "mr")
    lines = cut("\n".join([sentence] * 9), language="mr").articles
    assert len(set(lines.sentence_paragraph[lines.sentence_kept])) == 9


def test_wrapped_text_gives_the_sentences_of_unwrapped_text():
    text = " ".join(["The council of New York met on Monday and spoke of the long winter."] * 9)
    assert sentences(textwrap.fill(text, 60)) == sentences(text)


@pytest.mark.parametrize(
    "line", ["http://example.org/" + "a" * 150, "Sent " + "on " * 24 + "time.", "Row 1 | " * 13]
)
@pytest.mark.parametrize("repeats", [2, 9])
def test_one_long_line_does_not_stop_the_joining(line, repeats):
    text = " ".join(["The council of New York met on Monday and spoke of the winter."] * repeats)
    assert sentences(f"{textwrap.fill(text, 60)}\n\n{line}") == sentences(f"{text}\n\n{line}")


def test_lowercase_posts_of_all_lengths_stay_apart():
    posts = [" ".join(["so very good"] * (1 + 7 * n % 12)) for n in range(24)]
    assert sentences("\n".join(posts)) == posts


def test_the_lines_of_a_list_stay_apart():
    assert sentences("Ada Lund\nOslo\nbread and milk") == ["Ada Lund", "Oslo", "bread and milk"]


def test_a_sentence_without_an_end_is_cut_in_pieces():
    assert [len(piece.split()) for piece in sentences("word " * 900)] == [400, 400, 100]
