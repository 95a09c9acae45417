"""`train`, `evaluate` and `tag` as a user calls them."""

import gzip
import json
import pickle
import shutil
import subprocess
import sys

import pytest
from helpers.tagged import conll, pairs, write

import wikiner_build
from wikiner_build.builder.build import DEMO
from wikiner_build.models.taggers.labelsets import matching_set


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger")
    data = write(folder / "train.conll", conll(pairs(60)))
    return wikiner_build.train(data, folder / "model", language="EN", quiet=True).out


@pytest.mark.parametrize(("labels", "least"), [("coarse", 70), ("figer", 40)])
def test_the_default_model_learns_the_demo(labels, least, demo_build, tmp_path, call):
    assert call("train", demo_build, "-o", tmp_path / "m", "--labels", labels)[:2] == (0, "")
    wikiner_build.export(demo_build, tmp_path / "x", labels=labels, quiet=True)
    scores = json.loads(call("evaluate", tmp_path / "m", tmp_path / "x/test.conll", "--json")[1])
    assert least < scores["f1"] < 100
    assert all(label.startswith("/") == (labels == "figer") for label in scores["classes"])


def rewritten(scheme):
    for tokens, tags in pairs(20, seed=1):
        closes = [not after.startswith("I") for after in [*tags[1:], "O"]]
        yield tokens, [t if t == "O" else scheme(t, c) for t, c in zip(tags, closes, strict=True)]


LAYOUTS = {
    "io": conll(rewritten(lambda tag, _: "I" + tag[1:])),
    "bare": conll(rewritten(lambda tag, _: tag[2:])),
    "bioes": conll(rewritten(lambda t, end: {"B": "S", "I": "E"}[t[0]] + t[1:] if end else t)),
    "2003": "-DOCSTART- -X- -X- O\n\n" + conll(pairs(20, 1), "{token} NNP I-NP {tag}"),
    "uner": conll(pairs(20, 1), "{number}\t{token}\t{tag}\t-\t-", "# text = some words\n"),
    "tag first": conll(pairs(20, 1), "{tag}\t{token}"),
    "windows": "\ufeff" + conll(pairs(20, 1)).replace("\n", "\r\n"),
    "ontonotes": conll(pairs(20, 1, "PERSON", "GPE")),
    "wnut": conll(pairs(20, 1, "person", "location")),
    "i2b2": conll(pairs(20, 1, "PATIENT", "CITY")),
    "crossner": conll(pairs(20, 1, "musicalartist", "country")),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_and_label_set_scores_alike(layout, model, tmp_path):
    (tmp_path / "test.gz").write_bytes(gzip.compress(LAYOUTS[layout].encode()))
    assert wikiner_build.evaluate(model, tmp_path / "test.gz").scores.overall == (40, 40, 40)


UNER = "{number}\t{token}\t{tag}\t-\t-"


@pytest.mark.parametrize(
    ("line", "other", "left_out"),
    [
        ("{token} {tag}", "B-DATE", ["DATE, which only the file", "MISC, which only the model"]),
        (UNER, "B-OTH", ["OTH, which only the file", "MISC, which only the model"]),
        (UNER, "O", ["MISC, which only the model"]),
        ("{token} {tag}", "O", []),
    ],
)
def test_a_scheme_without_misc_is_scored_on_the_shared_classes(line, other, left_out, tmp_path):
    def sentences(*tags):
        return [(["Ada", "saw", "Hamlet", "on", "Monday"], ["B-PER", "O", tags[0], "O", tags[1]])]

    data = write(tmp_path / "train", conll(sentences("B-MISC", "O") * 30))
    model = wikiner_build.train(data, tmp_path / "m", quiet=True).out
    file = write(tmp_path / "test", conll(sentences("O", other) * 3, line))
    result = wikiner_build.evaluate(model, file)
    assert result.scores.overall == (3, 3 if left_out else 6, 3)
    assert [n for n in result.notes if "left out" in n] == [f"left out {n} has" for n in left_out]
    if other == "B-OTH":
        assert wikiner_build.evaluate(model, file, labelset="conll").scores.overall == (3, 6, 6)


def test_dates_of_ontonotes_are_no_names():
    table = matching_set(["PERSON", "DATE", "NORP"])
    assert [table.tag(tag) for tag in ("B-DATE", "I-NORP", "O")] == ["O", "I-MISC", "O"]


def test_a_model_with_other_labels_meets_a_file_in_the_four_classes(tmp_path):
    own = write(tmp_path / "wnut", LAYOUTS["wnut"])
    model = wikiner_build.train(own, tmp_path / "m", quiet=True).out

    def f1_by_class(file, **options):
        classes = wikiner_build.evaluate(model, file, **options).scores.classes
        return {label: score.f1 for label, score in classes.items()}

    assert f1_by_class(own) == {"location": 100, "person": 100}
    assert f1_by_class(own, labelset="W-NUT") == {"LOC": 100, "PER": 100}
    assert f1_by_class(write(tmp_path / "io", LAYOUTS["io"]), classes="per") == {"PER": 100}


def test_unknown_labels_need_a_table(model, tmp_path, call):
    file = write(tmp_path / "test", conll(pairs(5, 1, "Who", "Where")))
    status, _, message = call("evaluate", model, file)
    assert (status, "--labelset" in message) == (2, True)
    table = write(tmp_path / "own.tsv", "Class\tLabel\r\nper\twho\r\nLOC\tWhere\r\n")
    assert json.loads(call("evaluate", model, file, "--labelset", table, "--json")[1])["f1"] == 100


def test_errors_are_listed_with_their_lines(model, tmp_path, call):
    file = write(tmp_path / "test", "Alan B-PER\nleft O\nOslo B-ORG\n. O\n")
    assert "3\tlabel\t[Oslo](ORG)\t[Oslo](LOC)\n" in call("evaluate", model, file, "--errors")[1]


@pytest.mark.parametrize("line", [b"Oslo", b"Oslo X-LOC", b"Oslo B-LOC extra", b"Os\xf8 B-LOC"])
def test_a_malformed_file_is_reported_by_line(line, tmp_path, call):
    (file := tmp_path / "bad.conll").write_bytes(b"Alan B-PER\nleft O\n\nin O\n%s\n. O\n" % line)
    status, _, message = call("train", file, "-o", tmp_path / "m")
    assert (status, f"{file}, line 5" in message) == (2, True)
    assert not (tmp_path / "m").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "bilstm"], "did you mean 'bilstm-crf'"),
        (["--epochs", "0"], "--epochs 0"),
        (["--batch-size", "8"], "no effect"),
        (["--with-names"], "selects from a build"),
        (["--labelset", "ontonote"], "did you mean 'ontonotes'"),
        (["--dev", "absent.conll"], "absent.conll"),
        (["--init-from", "absent"], "no such folder"),
        (["--doubt-column", "0"], "more than 0 and 1"),
    ],
)
def test_bad_options_are_explained(options, message, model, tmp_path, call):
    status, _, said = call("train", model.parent / "train.conll", "-o", tmp_path / "m", *options)
    assert status == 2
    assert message in said


def test_names_that_are_all_doubtful_teach_nothing(tmp_path, call):
    file = write(tmp_path / "data", "Alan 1 B-PER\nleft 0 O\n")
    assert "has no name" in call("train", file, "-o", tmp_path / "m", "--doubt-column", "1")[2]


def test_mixing_label_sets_is_pointed_out(model, tmp_path, caplog):
    file = write(tmp_path / "other", "Alan B-person\nleft O\n")
    wikiner_build.train([model.parent / "train.conll", file], tmp_path / "m", quiet=True)
    assert "share no label" in caplog.text


def test_another_language_makes_another_model(model, tmp_path):
    for language in ("en", "fr"):
        report = wikiner_build.train(model.parent / "train.conll", tmp_path, language=language)
        assert report.manifest.language == language


def test_a_model_copied_over_a_fine_tuned_one_is_itself(model, tmp_path, call):
    file, out = write(tmp_path / "other", "Alan B-person\nleft O\n"), tmp_path / "m"
    wikiner_build.train(file, out, init_from=model, quiet=True)
    shutil.copytree(model, out, dirs_exist_ok=True)
    assert call("tag", out, "Alan left Oslo.")[1] == "[Alan](PER) left [Oslo](LOC).\n"


def test_a_pickle_in_the_place_of_weights_is_refused(model, tmp_path, call):
    report = wikiner_build.train(model.parent / "train.conll", tmp_path, model="frequent")
    (tmp_path / "counts.json").write_bytes(pickle.dumps({}))
    write(tmp_path / "tagger.json", report.manifest.model_dump_json(exclude={"files"}))
    assert "no frequent model" in call("tag", tmp_path, "Alan left.")[2]


def test_a_column_of_entities_is_refused_as_tags(tmp_path, call):
    file = write(tmp_path / "links", "".join(f"word B-Q{n}\n" for n in range(1001)))
    assert "1,001 different tags" in call("train", file, "-o", tmp_path / "m")[2]


def test_tag_takes_text_and_files(model, tmp_path, call):
    text = "Ada Byron went to New Delhi. Alan left Oslo."
    marked = "[Ada Byron](PER) went to [New Delhi](LOC).\n[Alan](PER) left [Oslo](LOC).\n"
    assert call("tag", model, text)[1] == marked
    file = write(tmp_path / "my text", "\ufeff\r\n" + text.replace(" ", " \x01\t") + "\r\n")
    assert call("tag", model, file)[1] == marked
    first = json.loads(call("tag", model, file, "--format", "jsonl")[1].splitlines()[0])
    name = {"text": "New Delhi", "label": "LOC", "start": 18, "end": 27}
    assert first["names"][1] == name | {"char_start": 28, "char_end": 37 + len("\x01\t")}
    assert call("tag", model, "absent.txt")[0] == 2
    file.write_bytes(b"Troms\xf8")
    assert "not UTF-8" in call("tag", model, file)[2]


def test_tag_reads_standard_input(model):
    command = [sys.executable, "-m", "wikiner_build", "tag", model, "--tokenized", "--format=conll"]
    done = subprocess.run(command, input="Alan left Oslo\n", capture_output=True, text=True)
    assert done.stdout == "Alan B-PER\nleft O\nOslo B-LOC\n\n"


def test_one_command_goes_from_dump_to_tagger(tmp_path, call):
    command = ["run", DEMO / "enwiki-demo.xml", "--kb", DEMO / "kb", "-o", tmp_path, "-j", "1"]
    command += ["--pipeline", "dump-to-tagger"]
    assert "did you mean 'epochs'" in call(*command, "--set", "train.epoch=3")[2]
    assert "absent.conll" in call(*command, "--set", "train.dev=absent.conll")[2]
    assert "the data is a build" in call(*command, "--set", "train.labelset=auto")[2]
    assert not any(tmp_path.iterdir())
    assert call(*command, "--set", "train.epochs=20")[0] == 0
    assert (
        wikiner_build.evaluate(tmp_path / "tagger", tmp_path / "export/test.conll").scores.f1 > 70
    )
    assert "nothing to do; the model" in call(*command, "--set", "train.epochs=20")[2]
