import re
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikiner_build.base.records import Mark
from wikiner_build.tables import Mappings
from wikiner_build.wiki.text.alphabets import Alphabets
from wikiner_build.wiki.text.passages import Segmenter
from wikiner_build.wiki.text.rules import load_rules
from wikiner_build.wiki.text.sentences import Flaw

MARKS = str.maketrans(
    {"⟦": Mark.LINK_OPEN, "⟧": Mark.LINK_CLOSE, "⟨": Mark.ITALIC_OPEN, "⟩": Mark.ITALIC_CLOSE}
    | {"∅": Mark.HOLE}
)


@cache
def rules(language="en"):
    return load_rules(language, Mappings())


def segment(*paragraphs, language="en"):
    return Segmenter(rules(language))([paragraph.translate(MARKS) for paragraph in paragraphs])


def tokens_of(passages):
    return passages.vocabulary.take(passages.words).to_pylist()


@pytest.mark.parametrize(
    "text",
    [
        "It rained. | She left! | Why? | Nobody knows.",
        "Dr. Lund met J. R. Ames and Lt. Col. Orr on Mt. Kea.",
        "He moved to the U.S. | He never came back.",
        "The U.S. Army reached No. 5 in Vol. 2, e.g. The Times says so.",
        "She served in World War I. | Later she taught.",
        "They signed with ⟦Acme Bros. The Label⟧ in May.",
        "The song ⟦Help!⟧ Records released was short. | ⟨Why? Because⟩ sold well.",
        'He said "It is late." | Then he left.',
        "It opened (rebuilt 1902. See below) in May. | 1903 was quiet.",
        "It is approx. 3.5 km long... and narrow.",
    ],
)
def test_sentence_boundaries(text):
    expected = [re.sub("[⟦⟧⟨⟩]", "", sentence) for sentence in text.split(" | ")]
    assert segment(text.replace(" | ", " ")).sentence_texts().to_pylist() == expected


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("⟦Oslo⟧-based firms", "Oslo - based firms"),
        ("anti⟦Nazi⟧ ⟦Rome⟧'s", "anti Nazi Rome 's"),
        ("f(x) (see 8) a[1]", "f ( x ) ( see 8 ) a [ 1 ]"),
        ("1990–95 U.S.-led", "1990 – 95 U.S. - led"),
        ("Wed Id isn't", "Wed Id is n't"),
        ("under Henry V.", "under Henry V ."),
    ],
)
def test_tokens(text, tokens):
    assert tokens_of(segment(text)) == tokens.split()


def test_a_hole_spoils_only_the_sentences_beside_it():
    passages = segment("One is fine. It is ∅long. Three is fine.", "∅Four is cut. Five")
    assert list(passages.sentence_flaw) == [0, Flaw.LOST_TEXT, 0, Flaw.LOST_TEXT, Flaw.UNFINISHED]


def test_what_is_no_sentence_is_flagged():
    flaws = segment("12 34.", "x" * 100_000 + "!" * 100_000, "word " * 500 + "end.").sentence_flaw
    assert list(flaws) == [Flaw.NO_WORDS, Flaw.TOO_LONG, Flaw.TOO_LONG]


def test_no_paragraphs():
    assert segment().sentence_texts().to_pylist() == []


def test_each_language_has_its_own_rules():
    assert tokens_of(segment("l'eau", language="fr")) == ["l'", "eau"]
    assert tokens_of(segment("isn't so.", language="zzz")) == ["isn't", "so", "."]


@pytest.mark.parametrize(
    ("language", "tokens"),
    [
        ("gan", "南 昌 ， 1927 年 𠊎 用 iPhone 。"),
        ("zh", "南 昌 《 NBA 》 。"),
        ("lo", "ເມື ອ ງ ນີ້"),
        ("km", "ភ្នំ ពេ ញ ។"),
        ("bo", "ལྷ་ ས་ ཡིན །"),
    ],
)
def test_scripts_without_spaces_need_no_segmenter(language, tokens):
    assert tokens_of(segment(tokens.replace(" ", ""), language=language)) == tokens.split()


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("el", "Ποιος ήρθε; | Κανείς δεν ήρθε."),
        ("hy", "Տունը մեծ է։ | Այն նոր է: | Դուռը բաց է։"),
        ("am", "ቤቱ ትልቅ ነው። | በሩ ክፍት ነው።"),
        ("bo", "ལྷ་ས་ཡིན། ། | ཁང་པ་ཡིན།"),
        ("hi", "वहाँ पं. आर. एस. शर्मा रहते थे। | घर बड़ा है।"),
        ("de", "Sie kam am 3. Juni 1950. | Anna blieb bis Tag 12. | Dann ging sie."),
        ("nl", "Hij woont in Amsterdam. | 's-Heerenberg ligt verder."),
    ],
)
def test_sentences_end_as_the_script_ends_them(language, text):
    passages = segment(text.replace(" | ", " "), language=language)
    assert passages.sentence_texts().to_pylist() == text.split(" | ")


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("yo", "ní ilẹ̀.", "ní ilẹ̀ ."),
        ("kk", "Қ.Сәтбаев қазақ.", "Қ. Сәтбаев қазақ ."),
        ("ka", "დიდი ქალაქი.", "დიდი ქალაქი ."),
        ("nl", "('s-Heerenberg)", "( 's-Heerenberg )"),
        ("rw", "Intara y'Amajyepfo Nk'uko", "Intara y'Amajyepfo Nk'uko"),
        ("de", "bis 1950. Anna", "bis 1950 . Anna"),
    ],
)
def test_tokens_of_languages_without_tables(language, text, tokens):
    assert tokens_of(segment(text, language=language)) == tokens.split()


def test_a_stop_that_may_be_an_abbreviations_spoils_both_sides():
    text = "Pada deszcz. Mieszka tu ks. ⟦Jan Nowak⟧ od roku. Potem wyjechał."
    flaws = segment(text, language="pl").sentence_flaw
    assert list(flaws) == [Flaw.NONE, Flaw.UNFINISHED, Flaw.UNFINISHED, Flaw.NONE]


PIECES = ["a", "Mr", "km", "Bros", "Oslo", "NATO", "s", "é", "Ж", "7", "1990", *".,':!?$%&"]
chunks = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(chunks, min_size=1, max_size=8))
def test_shapes_are_cut_as_spacy_cuts_the_words(words):
    text = " end ".join([*words, "end"])
    assert tokens_of(segment(text)) == rules().cut(text)


FOREIGN = ["мыс", "Әлем", "СССР", "км", "руб", "თბილისი", "λόγος", "मराठी", "7", "a", *".,:!"]


@pytest.mark.parametrize("language", ["ru", "kk", "ka", "el", "mr"])
@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.sampled_from(FOREIGN), min_size=1, max_size=4).map("".join))
def test_words_of_other_alphabets_are_cut_as_their_shapes(language, chunk):
    own = rules(language)
    shape = Alphabets(own.special_letter_runs, own.letter_classes).shape(chunk)
    assert [len(p.encode()) for p in own.cut(shape)] == [len(p.encode()) for p in own.cut(chunk)]


def test_words_of_other_alphabets_share_shapes():
    alphabets = Alphabets({"руб"}, {"[а-я]"})
    assert alphabets.shape("«Омск», мыс әлі руб. ак") == "«Ѐааа», ааа ҁаѐ руб. ак"


words = st.text("aA.é7()\"'-–!", min_size=1, max_size=6)
parts = st.tuples(
    st.sampled_from(["", " "]), st.lists(words, min_size=1, max_size=3), st.booleans()
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.lists(parts, min_size=1, max_size=5), min_size=1, max_size=3))
def test_text_and_links_survive(paragraphs):
    marked = [
        "".join(
            gap + ("⟦{}⟧" if link else "{}").format(" ".join(text)) for gap, text, link in p
        ).strip()
        for p in paragraphs
    ]
    passages = segment(*marked)
    assert " ".join(passages.sentence_texts().to_pylist()) == re.sub("[⟦⟧]", "", " ".join(marked))
    anchors = passages.span_texts(passages.link_start, passages.link_end).to_pylist()
    assert anchors == re.findall("⟦(.*?)⟧", " ".join(marked))
    assert all(token and " " not in token for token in tokens_of(passages))
    for start, end in zip(passages.link_start, passages.link_end, strict=True):
        assert not any(start < offset < end for offset in passages.sentence_offsets)
