"""An estimate that the wiki teaches stands in for capitals where they show nothing."""

import random

import pyarrow as pa
import pytest
from helpers.made_up import SCRIPTS, build_made_up
from helpers.wikis import mentions_of, write_wiki

import wikiner_build
from wikiner_build.base.errors import InputError
from wikiner_build.labelling.learning.gazetteer import is_town
from wikiner_build.labelling.words.name_odds import NameOdds
from wikiner_build.tables import Mappings


def names_of(row):
    found = mentions_of([row], "kind", "coarse")
    return [(text.replace(" ", ""), coarse) for text, kind, coarse in found if kind == "name"]


@pytest.mark.parametrize(("language", "stranger"), [("he", "גזטצקףזט"), ("gan", "贛鄱弋饒")])
def test_unlinked_names_are_found_without_capitals(tmp_path, language, stranger):
    space = SCRIPTS[language][2]

    def page(name, words):
        middles = (name, words(1), stranger)
        stop = "." if space else "。"
        return "\n\n".join(space.join([words(3), each, words(3)]) + stop for each in middles)

    name, (known, plain, unknown) = build_made_up(tmp_path, language, page)
    assert names_of(known) == [(name, "PER")]
    assert (names_of(plain), plain["complete"]) == ([], True)
    assert [text for text, _ in names_of(unknown)] == [stranger]


@pytest.mark.parametrize("unknown", ["周訪", "《好多》"])
def test_strange_or_quoted_characters_leave_a_sentence_incomplete(tmp_path, unknown):
    _, (row,) = build_made_up(
        tmp_path, "gan", lambda name, words: f"{words(3)}{unknown}{words(3)}。"
    )
    assert (row["complete"], row["doubt"]) == (False, "caseless_script")


def test_a_tagger_learns_from_doubtful_sentences_where_few_are_complete(tmp_path):
    def page(name, words):
        return "".join(f"{words(3)}周{chr(0x5000 + n)}{words(3)}。" for n in range(2000))

    build_made_up(tmp_path, "gan", page)
    corpus = wikiner_build.Corpus(tmp_path / "out")
    complete = sum(row["complete"] for row in corpus.sentences())
    trained = wikiner_build.train(
        tmp_path / "out", tmp_path / "crf", epochs=2, sample=0, quiet=True
    )
    assert trained.manifest.sentences > complete + 1000


def test_contexts_tell_names_from_nouns_that_are_linked_as_often(tmp_path):
    draw = random.Random(0)
    spelt = list(dict.fromkeys("".join(draw.choices("אבגדהוזחטיכל", k=6)) for _ in range(240)))
    people, nouns, (name, noun) = spelt[:100], spelt[100:-2], spelt[-2:]

    def uses(word, before, after, linked):
        return f"זה היה {before} {f'[[{word}]]' if linked else word} {after} שם עד מאד. "

    pages = {
        person: f"'''{person}''' (1900–1970) היה שם. "
        + "".join(uses(each, "מר", "אמר", True) for each in draw.sample(people, 6))
        + "".join(uses(each, "כל", "טוב", draw.random() < 0.07) for each in draw.sample(nouns, 20))
        + (uses(name, "מר", "אמר", n % 8 == 0) + uses(noun, "כל", "טוב", n % 8 == 0)) * (n % 4 == 0)
        for n, person in enumerate(people)
    }
    wikiner_build.run(write_wiki(tmp_path / "wiki.xml", pages, "he"), tmp_path / "out", quiet=True)
    (learnt,) = (tmp_path / "out/work/study").iterdir()
    odds = NameOdds("he", Mappings(None, learnt)).of_words(pa.array([name, noun]))
    assert odds[0] > 2 > -2 > odds[1]


def test_towns_are_known_in_scripts_without_capitals():
    names = pa.array(["मुंबई", "ქუთაისი", "横浜", "القاهرة", "पुस्तक", "Paris"])
    assert is_town(names).tolist() == [True, True, True, True, False, False]


def test_a_first_word_that_the_wiki_has_nowhere_else_goes_by_its_letters(tmp_path):
    def page(name, words):
        return f"Banalalemo {words(4)}.\n\nZorvekzukrix {words(4)}."

    _, (plain, named) = build_made_up(tmp_path, "tn", page)
    assert (names_of(plain), plain["complete"]) == ([], True)
    assert [text for text, _ in names_of(named)] == ["Zorvekzukrix"]


def odds_from(folder, *rows):
    table = folder / "languages/he/labels/name_odds.tsv"
    table.parent.mkdir(parents=True)
    table.write_text("\n".join(["place\tletters\tweight", *rows]), "utf-8")
    return NameOdds("he", Mappings(folder))


def test_a_row_for_a_word_overrules_its_letters(tmp_path):
    odds = odds_from(tmp_path, "part\t^\t-1", "part\t^גז\t3", "Word\tגזר\t-4,5")
    assert odds.of_words(pa.array(["גזית", "גזר", "של"])).tolist() == [2, -4.5, -1]


@pytest.mark.parametrize("weight", ["high", "nan", ""])
def test_a_weight_that_is_no_number_is_refused(tmp_path, weight):
    with pytest.raises(InputError, match="line 2"):
        odds_from(tmp_path, f"word\tגזר\t{weight}").of_words(pa.array(["גזר"]))
