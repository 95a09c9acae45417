# ruff: noqa: E402
"""The typer and the MRC tagger."""

import json

import pytest

torch = pytest.importorskip("torch", reason="needs the extra `encoder`")
pytest.importorskip("transformers", reason="needs the extra `encoder`")

from helpers.names import PEOPLE, toy_sentences, write_conll, write_encoder, write_jsonl

import wikiner_build
from wikiner_build import InputError
from wikiner_build.gold.examples import Examples, Spanned
from wikiner_build.models.taggers.kinds import mrc
from wikiner_build.models.training.options import Options

QUESTIONS = "label\tquestion\nPER\thumans\nLOC\tplaces\ntown\tcities\n"


def typed(count, seed=0):
    def types(word):
        if word in PEOPLE:
            return ["/person", *["/person/author", "/person/artist"] * (word == "Ada")]
        return ["/location", "/location/lake" if word == "Lake" else "/location/city"]

    return [
        (s.tokens, [(a, b, label) for a, b, _ in s.spans for label in types(s.tokens[a])])
        for s in toy_sentences(count, seed)
    ]


def nested(count, seed=0):
    return [
        (s.tokens, s.spans + [(b - 1, b, "town") for a, b, _ in s.spans if b - a == 2])
        for s in toy_sentences(count, seed)
    ]


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    words = {word for s in toy_sentences(96) for word in s.tokens} | {"humans", "places", "cities"}
    tiny = write_encoder(tmp_path_factory.mktemp("tiny"), words, positions=40, heads=8)
    return {"encoder": str(tiny), "learning_rate": 0.01, "device": "cpu", "quiet": True}


@pytest.fixture(scope="module")
def typer(quick, tmp_path_factory):
    folder = tmp_path_factory.mktemp("typer")
    data = write_jsonl(folder / "train.jsonl", typed(96))
    return wikiner_build.train(data, folder / "model", model="typer", epochs=5, **quick).out


@pytest.fixture(scope="module")
def reader(quick, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    (folder / "questions.tsv").write_text(QUESTIONS)
    data, questions = write_jsonl(folder / "train.jsonl", nested(96)), folder / "questions.tsv"
    options = {"model": "mrc", "epochs": 20, "batch_size": 8, "questions": questions, **quick}
    return wikiner_build.train(data, folder / "model", **options).out


def test_the_typer_learns(call, typer, tmp_path):
    status, out, _ = call(
        "evaluate", typer, write_jsonl(tmp_path / "a.jsonl", typed(40, 1)), "--json"
    )
    scores = json.loads(out)
    assert status == 0
    assert min(scores["strict"], scores["macro_f1"], scores["micro_f1"]) > 90
    assert scores["f1"] == scores["micro_f1"]
    assert "macro F1" in call("evaluate", typer, tmp_path / "a.jsonl")[1]


def test_a_typer_types_what_a_tagger_finds(call, typer, reader):
    text = "Ada was far from Oslo ."
    assert call("tag", reader, "--typer", typer, text, "--tokenized")[1] == (
        "[Ada](PER /person /person/artist /person/author) was far from "
        "[Oslo](LOC /location /location/city) .\n"
    )
    out = call("tag", reader, "--typer", typer, text, "we saw .", "--format", "jsonl")[1]
    first, second = map(json.loads, out.splitlines())
    assert (first["names"][1]["types"], second["names"]) == (["/location", "/location/city"], [])


def test_dates_are_scored_as_the_published_figer_has_them(quick, tmp_path):
    def file(label):
        rows = [(["last", "year", "Ada"], [(0, 2, label), (2, 3, "/person")])] * 32
        return write_jsonl(tmp_path / "a.jsonl", rows)

    model = wikiner_build.train(file("/date"), tmp_path / "m", model="typer", **quick).out
    for label in ("/date", "/time"):
        result = wikiner_build.evaluate(model, file(label))
        assert (result.scores.f1, bool(result.notes)) == (100, label == "/time")
    dev = file("/time").rename(tmp_path / "dev.jsonl")
    again = {"init_from": model, "dev": dev, "epochs": 1, "quiet": True}
    assert wikiner_build.train(file("/date"), tmp_path / "n", **again).dev_f1 == 100


def test_a_tagged_sentence_unpacks_into_three(reader):
    text, tokens, tags = next(wikiner_build.tag(reader, "Ada left", tokenized=True))
    assert (text, tokens, len(tags)) == ("Ada left", ["Ada", "left"], 2)


def test_a_jsonl_test_set_can_be_excluded(demo_build, tmp_path):
    wikiner_build.export(demo_build, tmp_path / "a", format="jsonl", quiet=True)
    test = tmp_path / "a/train.jsonl"
    wikiner_build.export(demo_build, tmp_path / "b", format="jsonl", exclude=[test], quiet=True)
    assert test.stat().st_size > 0 == (tmp_path / "b/train.jsonl").stat().st_size


def test_a_typer_is_no_tagger(call, typer, reader, tmp_path):
    conll = write_conll(tmp_path / "a.conll", toy_sentences(5))
    for arguments, cause in [
        (["tag", typer, "Ada"], "add --typer"),
        (["tag", reader, "--typer", reader, "Ada"], "no typer"),
        (["tag", reader, "--typer", typer, "Ada", "--format", "conll"], "one tag for each"),
        (["evaluate", typer, conll], "no mention with one of the model's types"),
        (["evaluate", reader, conll, "--task", "pos"], "one task"),
    ]:
        status, _, errors = call(*arguments)
        assert (status, cause in errors) == (2, True)


def test_fine_tuning_a_typer_keeps_what_it_knows(typer, tmp_path):
    data = write_jsonl(tmp_path / "a.jsonl", [*typed(30), (["we"], [(0, 1, "/a")])])
    options = {"init_from": typer, "epochs": 1, "learning_rate": 1e-9, "quiet": True}
    assert wikiner_build.train(data, tmp_path / "tuned", dev=data, **options).dev_f1 > 80


@pytest.mark.parametrize(
    ("options", "tag"),
    [({"model": "typer", "labels": "gillick"}, "B-/other"), ({"model": "mrc"}, "B-LOC")],
)
def test_they_train_on_a_build(demo_build, quick, tmp_path, options, tag):
    if options["model"] == "mrc":
        (tmp_path / "q.tsv").write_text(QUESTIONS + "org\tcities\nmisc\twhat\n")
        options = options | {"questions": tmp_path / "q.tsv"}
    report = wikiner_build.train(
        demo_build, tmp_path / "m", sample=40, epochs=1, **options, **quick
    )
    assert (report.manifest.sentences, tag in report.manifest.tags) == (40, True)


def test_the_reader_learns_nested_names(call, reader, tmp_path):
    result = wikiner_build.evaluate(reader, write_jsonl(tmp_path / "a.jsonl", nested(40, 1)))
    assert min(result.scores.f1, result.measures["inner_recall"]) > 90
    assert call("tag", reader, "we saw Lake Como.")[1] == "we saw [Lake [Como](town)](LOC).\n"
    (tagged,) = wikiner_build.tag(reader, "we saw Lake Como.")
    assert tagged.tags == ["O", "O", "B-LOC", "I-LOC", "O"]


def test_the_reader_reads_past_its_window(reader):
    (tagged,) = wikiner_build.tag(reader, "we saw Turin . " * 30, tokenized=True)
    assert tagged.spans[-1] == (118, 119, "LOC")


def test_doubtful_tokens_teach_the_reader_nothing(quick):
    def loss(spans, doubt):
        data = Examples([Spanned(["Ada", "saw", "Boris"], spans, [False, False, doubt])] * 8)
        options = Options(model="mrc", encoder=quick["encoder"], device="cpu")
        return mrc.start(data, options).train_epoch(1, int)

    one, both = [(0, 1, "PER")], [(0, 1, "PER"), (2, 3, "PER")]
    assert loss(one, doubt=True) == loss(both, doubt=True)
    assert loss(one, doubt=False) != loss(both, doubt=False)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("PER\thumans\n", "no question for LOC, town"),
        (QUESTIONS + "PER\t" + "humans " * 30, "limit"),
    ],
)
def test_bad_questions(quick, tmp_path, table, cause):
    (tmp_path / "q.tsv").write_text("label\tquestion\n" + table)
    data = write_jsonl(tmp_path / "a.jsonl", nested(20))
    with pytest.raises(InputError, match=cause):
        wikiner_build.train(
            data, tmp_path / "m", model="mrc", questions=tmp_path / "q.tsv", **quick
        )


def test_english_questions_are_for_english_alone(caplog):
    assert "people" in mrc.questions_for(["per"], None, "en", {})["per"]
    assert mrc.questions_for(["PER", "/art/film"], None, "fr", {}) == {
        "PER": "PER",
        "/art/film": "art film",
    }
    assert "no question for PER" in caplog.text


def test_the_reader_resumes_exactly(quick, tmp_path):
    data = Examples(Spanned(*row) for row in nested(16))
    options = Options(model="mrc", encoder=quick["encoder"], device="cpu")
    first, second = (mrc.start(data, options) for _ in range(2))
    first.train_epoch(1, int)
    first.save_state(tmp_path)
    second.load_state(tmp_path)
    assert first.train_epoch(2, int) == second.train_epoch(2, int)
