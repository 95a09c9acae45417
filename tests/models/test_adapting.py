from wikiner_build.models.taggers.adapting import adapted
from wikiner_build.models.training.data import Sentence, Sentences


def sentences(*texts):
    """A word ends in ! if it is a person, and then in ? if it is doubtful."""
    return Sentences.of(
        Sentence(
            [word.rstrip("!?") for word in words],
            ["B-PER" if "!" in word else "O" for word in words],
            [word.endswith("?") for word in words],
        )
        for words in map(str.split, texts)
    )


BUILD = sentences("Ada! set the closing price", "rose! sang")


def test_only_suspects_of_ordinary_words_are_learnt_as_no_name():
    kept = ["Zorblat? Price? fell", "Rose? sang", "Price!? sang", "東京? fell", "a date"]
    documents = sentences("on the Closing? Date? 2?", *kept)
    assert list(adapted(documents, BUILD, 6)) == list(sentences("on the Closing Date 2", *kept))


def test_a_suspect_in_lower_case_does_not_make_its_own_words_ordinary():
    documents = sentences("i love new? york?", "a new price", "თბილისი? დიდია")
    assert list(adapted(documents, BUILD, 3)) == list(documents)


def test_copies_fill_the_size_and_those_with_a_sure_name_lose_their_capitals_in_turn():
    written = ["Bob! met Zorblat?", "It rained", "Eve!? left"]
    copies = adapted(sentences(*written), BUILD, 6)
    assert list(copies) == list(sentences(*written, "bob! met zorblat?", *written[:2]))
