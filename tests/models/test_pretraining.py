# ruff: noqa: E402
import io
import json
import shutil
import threading
from itertools import islice, product

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

torch = pytest.importorskip("torch", reason="needs the extra `pretrain`")
gensim = pytest.importorskip("gensim", reason="needs the extra `pretrain`")

import spacy
from helpers.names import toy_sentences, write_conll
from helpers.wikis import build_rows
from tqdm import tqdm

import wikiner_build as api
from wikiner_build.cli import main
from wikiner_build.corpus.schema import NER_TAGS
from wikiner_build.models.features.folder import read_features
from wikiner_build.models.features.ghawi import GhawiEncoder, joint_tags
from wikiner_build.models.features.softlexicon import SoftLexicon
from wikiner_build.models.pretraining.ghawi import Rounds, _cut
from wikiner_build.models.pretraining.ls import TrainingText
from wikiner_build.models.pretraining.source import WHOLE_CORPUS, Tally
from wikiner_build.models.taggers.kinds import bilstm as neural
from wikiner_build.models.taggers.loading import score_model
from wikiner_build.models.training.data import Block, Sentences
from wikiner_build.models.training.options import Options
from wikiner_build.selection.options import Selection
from wikiner_build.selection.sentences import SelectedSentences

KINDS = ("ls", "ghawi", "lexicon")
PEOPLE = ["Curie", "Cohen", "Adenauer", "Peterson", "Feist", "Meitner", "Rutherford", "Mitchell"]
PLACES = ["Paris", "Canada", "Cologne", "Poland", "Warsaw", "Berlin", "Germany", "Montreal"]
TAGGER = {"model": "bilstm-crf", "word_encoder": "cnn", "char_encoder": "none", "device": "cpu"}


@pytest.fixture(scope="module")
def learnt(demo_build, tmp_path_factory):
    """The three kinds of features, each in the folder of its name. Tests only read them."""
    folder = tmp_path_factory.mktemp("features")
    api.pretrain_ls(demo_build, folder / "ls", jobs=1, quiet=True)
    api.pretrain_ghawi(demo_build, folder / "ghawi", ls=folder / "ls", tokens=120_000, quiet=True)
    api.pretrain_lexicon(demo_build, folder / "lexicon", quiet=True)
    return folder


@pytest.fixture(scope="module")
def selected(demo_build):
    return SelectedSentences(demo_build, Selection.of(WHOLE_CORPUS), quiet=True)


def framed(part):
    """Sentences that do not give a name's class away."""
    names = [(name, "B-PER") for name in PEOPLE[part]] + [(name, "B-LOC") for name in PLACES[part]]
    return Sentences.of(
        (["We", verb, name, "."], ["O", "O", tag, "O"])
        for verb, (name, tag) in product(["saw", "left", "know", "like"], names)
    )


KNOWN, NEW = framed(slice(5)), framed(slice(5, None))


def f1_on_new_names(**more):
    learner = neural.start(KNOWN, Options(**TAGGER, epochs=20, batch_size=8, **more))
    for epoch in range(1, learner.epochs + 1):
        learner.train_epoch(epoch, int)
    return score_model(learner, NEW).f1


@pytest.mark.parametrize("kind", KINDS)
def test_features_tell_of_names_that_the_training_data_lacks(learnt, kind):
    assert f1_on_new_names(features=[learnt / kind]) > 80 > 55 > f1_on_new_names()


def test_the_space_serves_as_fasttext_vectors(learnt):
    assert f1_on_new_names(vectors="fasttext", vectors_file=learnt / "ls") > 80


def test_ls_reads_each_sentence_as_written_and_with_types(selected):
    text = TrainingText(selected, seed=0)
    lines = {" ".join(text.types.get(word, word) for word in tokens) for tokens in text}
    rows = selected.corpus.sentences()
    row = next(r for r in rows if r["complete"] and r["ner_tags"][:3] == [1, 2, 0])
    assert " ".join(row["tokens"]).lower() in lines
    opening = f"{row['mentions'][0]['figer'][-1]} {row['tokens'][2].lower()}"
    assert any(line.startswith(opening) for line in lines)


def test_names_lie_near_their_types_even_if_misspelt(learnt):
    space = api.TypeSpace.load(learnt / "ls")
    person, city = (space.types.index(label) for label in ("/person/musician", "/location/city"))
    words = ["Cohen", "Peterson", "Petersonn", "COLOGNE", "Warsaw", "Warsawa"]
    vectors = space.vectors(words)
    assert (space.rows(words) < 0).tolist() == [False, False, True] * 2
    assert (vectors[:, person] > vectors[:, city]).tolist() == [True] * 3 + [False] * 3
    assert np.allclose([vectors.min(1), vectors.max(1)], [[-1], [1]], atol=1e-5)
    assert not space.vectors([""]).any()


def test_the_vectors_commands(learnt, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    folder, space = str(learnt / "ls"), api.TypeSpace.load(learnt / "ls")
    assert main(["vectors", "nearest", folder, "Warsawa", "-n", "3"]) == 0
    printed = capsys.readouterr().out
    assert space.nearest("Warsawa")[0][0] in printed and "not seen" in printed
    (tmp_path / "words").write_text("\ufeffWarsawa\r\n\r\nParis Paris\r\n", encoding="utf-8")
    assert main(["vectors", "export", folder, "-o", "some.vec", "--words", "words"]) == 0
    read = gensim.models.KeyedVectors.load_word2vec_format("some.vec")
    assert read.index_to_key == ["Warsawa", "Paris"]
    assert np.allclose(read.vectors, space.vectors(read.index_to_key), atol=1e-4)
    assert main(["vectors", "export", folder, "-o", "all.vec.gz", "--fasttext"]) == 0
    read = gensim.models.KeyedVectors.load_word2vec_format("all.vec.gz")
    assert (read.index_to_key, read.vector_size) == (space.words, 100)
    pytest.importorskip("sklearn", reason="needs the extra `pretrain`")
    assert main(["vectors", "plot", folder, "-o", "types.svg"]) == 0
    assert "/location/city" in (tmp_path / "types.svg").read_text(encoding="utf-8")


def test_ghawi_tags_and_types_names(learnt):
    encoder = GhawiEncoder.of(read_features(learnt / "ghawi")[1])
    sentence = "Leonard Cohen was born in Montreal .".split()  # noqa: SIM905
    (alone,) = encoder.features([sentence])
    long, padded = encoder.features([sentence * 100, sentence])
    tags, types = np.split(alone[:, encoder.shape.width :], [len(NER_TAGS)], 1)
    assert " ".join(NER_TAGS[tag] for tag in tags.argmax(1)) == "B-PER I-PER O O O B-LOC O"
    assert encoder.shape.types[types[5].argmax()] == "/location/city"
    assert len(long) == 700
    assert np.allclose(alone, padded, atol=1e-4)


def test_ghawi_is_never_taught_that_a_name_is_none(learnt, selected):
    (rows,) = selected.tables("train")
    encoder = GhawiEncoder.of(read_features(learnt / "ghawi")[1])
    passages = list(Sentences(lambda: [_cut(rows, 1, 0)], joint_tags(encoder.shape.types)))
    names = [m for row in rows["mentions"].to_pylist() for m in row if m["kind"] == "name"]
    assert any(name["coarse"] is None for name in names)
    marked = sum(t != "O" or d for p in passages for t, d in zip(p.tags, p.doubtful, strict=True))
    assert marked == sum(name["end"] - name["start"] for name in names)
    assert 100 < max(len(passage.tokens) for passage in passages) <= 512
    assert encoder.loss([passages[0]._replace(doubtful=[True] * len(passages[0].tags))]) == 0


def test_rounds_go_on_where_the_last_one_ended():
    passages = toy_sentences(50)
    unbroken = Rounds(passages, 20)
    rounds = [list(unbroken.shuffled(7, number)) for number in range(1, 5)]
    assert sorted(islice((s for part in rounds for s in part), 50)) == sorted(passages)
    assert list(Rounds(passages, 20).shuffled(7, 4)) == rounds[3]


class CtrlC(io.StringIO):
    def write(self, text):
        if "epoch 3/" in text:
            raise KeyboardInterrupt
        return super().write(text)


def test_ghawi_resumes_with_the_vectors_that_it_learnt(tmp_path, monkeypatch, capsys):
    pages = {f"Road {n}": f"It goes to [[Oslo]], and {'far ' * n}beyond." for n in range(20)}
    build_rows(tmp_path, pages, {"Oslo": "City"})
    command = ["pretrain", "ghawi", str(tmp_path / "out"), "-j", "1", "--device", "cpu"]
    command += ["--tokens", "1200", "--checkpoint-every", "300", "-o"]
    with monkeypatch.context() as patch:
        patch.setattr("sys.stderr", CtrlC())
        patch.setattr(tqdm, "_lock", threading.RLock(), raising=False)  # it will stay locked
        assert main([*command, str(tmp_path / "broken")]) == 130
    with pytest.raises(api.InputError, match="has not finished"):
        read_features(tmp_path / "broken")
    assert main([*command, str(tmp_path / "broken")]) == 0
    shown = capsys.readouterr().err
    assert "epoch 3/4" in shown and "epoch 2/4" not in shown and "count" not in shown
    assert main([*command, str(tmp_path / "whole")]) == 0
    assert read_features(tmp_path / "broken") == read_features(tmp_path / "whole")


@pytest.fixture(scope="module")
def small_lexicon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lexicon")
    pages = {
        "A": "He left [[New York City]] for [[York]]. She met [[Jean-Paul Roux]] in [[York]].",
        "B": "They read [[It]] twice. It is long. It is red. It was sold. He kept it.",
        "C": "We went to [[Secret Town]] by train.",
    }
    types = dict.fromkeys(["New York City", "York", "Secret Town"], "City")
    build_rows(folder, pages, types | {"Jean-Paul Roux": "Person", "It": "Book"})
    (folder / "test.conll").write_text("we O\nwent O\nto O\nSecret-Town B-LOC\nby O\ntrain O\n")
    api.pretrain_lexicon(folder / "out", folder / "lexicon", exclude=folder / "test.conll")
    return folder / "lexicon"


def test_the_lexicon_counts_names_and_their_other_uses(small_lexicon):
    rows = pq.read_table(small_lexicon / "names.parquet").to_pylist()
    columns = ("class", "figer", "count", "other_uses", "other_uses_in_any_case")
    assert {row["name"]: tuple(map(row.get, columns)) for row in rows} == {
        "York": ("LOC", "/location/city", 2, 0, 0),
        "New York City": ("LOC", "/location/city", 1, 0, 0),
        "Jean-Paul Roux": ("PER", "/person", 1, 0, 0),
        "It": ("MISC", "/written_work", 1, 3, 4),
    }


def test_spacy_loads_the_gazetteer(small_lexicon):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").from_disk(small_lexicon / "gazetteer.jsonl")
    found = [(e.text, e.label_, e.id_) for e in nlp("It is Jean-Paul Roux of New York City.").ents]
    assert found == [
        ("Jean-Paul Roux", "PER", "/person"),
        ("New York City", "LOC", "/location/city"),
    ]


def test_softlexicon_sets(small_lexicon):
    sentences = [["New", "York", "City"], ["New", "York"], ["City"], ["jean-paul", "roux"]]
    features = SoftLexicon(read_features(small_lexicon)[1]).features(Block.of_lists(sentences))
    exact, any_case = features.reshape(8, 2, 4, 5).swapaxes(0, 1)

    def sets(view):
        return ["".join(np.array(list("BMES"))[token[:, -1] > 0]) for token in view]

    assert sets(exact) == ["B", "MS", "E", "", "S", "", "", ""]
    assert sets(any_case)[-2:] == ["B", "E"]
    assert exact[1, 3, :4].tolist() == pytest.approx([0, 0, 2 / 3, 0])


def test_a_tally_keeps_what_is_frequent_in_bounded_memory():
    tally = Tally(["word"], most=10)
    for shard in range(50):
        words = [*(f"rare {shard} {n}" for n in range(8)), "common"]
        tally.add(pa.table({"word": words, "count": [1] * 9}))
    assert len(tally.total()) == 10
    assert tally.total().to_pylist()[0] == {"word": "common", "count": 50}


def test_a_model_carries_its_features_through_fine_tuning(learnt, tmp_path):
    copies = [shutil.copytree(learnt / kind, tmp_path / "gone" / kind) for kind in KINDS]
    file, base = write_conll(tmp_path / "known.conll", KNOWN), tmp_path / "base"
    flags = [word for copy in copies for word in ("--features", str(copy))]
    flags += ["--model", "bilstm-crf", "--word-encoder", "cnn", "--epochs", "12", "-q"]
    assert main(["train", str(file), "-o", str(base), *flags]) == 0
    shutil.rmtree(tmp_path / "gone")
    api.train(file, tmp_path / "tuned", init_from=base, epochs=2, quiet=True)
    with pytest.raises(api.InputError, match="cannot change --features"):
        api.train(file, tmp_path / "other", init_from=base, features=learnt / "ls", quiet=True)
    shutil.rmtree(base)
    assert api.evaluate(tmp_path / "tuned", write_conll(tmp_path / "new", NEW)).scores.f1 > 80
    for path in [*learnt.glob("*/*"), *(tmp_path / "tuned").iterdir()]:
        assert path.suffix in (".json", ".jsonl", ".md", ".parquet", ".safetensors")
        assert tmp_path.parent.name.encode() not in path.read_bytes()


def test_an_experiment_compares_features(learnt, tmp_path):
    write_conll(tmp_path / "known", KNOWN)
    write_conll(tmp_path / "new", NEW)
    shutil.copytree(learnt / "lexicon", tmp_path / "lexicon")
    (tmp_path / "toy.toml").write_text(
        'kind = "grid"\nseeds = [1]\ndata.toy = {train = "known", test = "new"}\n'
        'options = {model = "bilstm-crf", word_encoder = "cnn", char_encoder = "none"}\n'
        'vary.features = [[], ["lexicon"]]\n'
    )
    (table,) = api.experiment(tmp_path / "toy.toml", tmp_path / "out", quiet=True).summaries
    assert table.mean("lexicon", "toy") > 80 > table.mean("no features", "toy")


def test_the_same_command_again_does_nothing(demo_build, tmp_path):
    def was_done(**options):
        return api.pretrain_lexicon(demo_build, tmp_path, quiet=True, **options).was_done

    assert [was_done(), was_done(), was_done(names=5)] == [False, True, False]
    (tmp_path / "names.parquet").unlink()
    assert not was_done(names=5)
    assert len(pq.read_table(tmp_path / "names.parquet")) == 5


def test_an_edited_gazetteer_is_kept(demo_build, tmp_path):
    api.pretrain_lexicon(demo_build, tmp_path, quiet=True)
    (tmp_path / "gazetteer.jsonl").write_text("mine")
    with pytest.raises(api.InputError, match="has been edited"):
        api.pretrain_lexicon(demo_build, tmp_path, names=5, quiet=True)


def test_data_that_seems_foreign_gets_a_warning(learnt, caplog):
    french = Sentences.of([(["le", "port", "de", "Nice"], ["O", "O", "O", "B-LOC"])] * 600)
    english = Sentences.of([(["the", "port", "of", "Nice"], ["O", "O", "O", "B-LOC"])] * 600)
    for data, warnings in ((english, 0), (french, 1)):
        neural.start(data, Options(**TAGGER, features=learnt / "lexicon"))
        assert caplog.text.count("seems to be in another") == warnings


TRAIN = "train toy.conll -o model --model bilstm-crf --features"


@pytest.mark.parametrize(
    ("command", "named"),
    [
        *((f"pretrain {kind} notes -o new", "no build is there") for kind in KINDS),
        ("pretrain ls toy.conll -o new", "no build is there"),
        ("pretrain ls {build} -o notes", "it is there already"),
        ("pretrain ls {build} -o lexicon", "the output of `pretrain lexicon`"),
        ("pretrain ls {build} -o new --epochs 0", "--epochs"),
        ("pretrain ghawi {build} -o new --size huge", "'small' or 'large'"),
        ("pretrain ghawi {build} -o new --ls lexicon", "`pretrain lexicon` wrote it"),
        ("pretrain lexicon {build} -o new --exclude nowhere", "nowhere"),
        ("vectors nearest lexicon Oslo", "`pretrain lexicon` wrote it"),
        ("vectors export {ls} -o toy.conll", "will not overwrite"),
        ("vectors plot {ls} -o new.png --types /location/sity", "did you mean '/location/city'"),
        (f"{TRAIN} notes", "it has no features.json"),
        (f"{TRAIN} {{build}}", "it has no features.json"),
        (f"{TRAIN} lexicon --language fr", "for the language en, and the data is fr"),
        (f"{TRAIN} damaged", "names.parquet is missing or has changed"),
        (f"{TRAIN} later", "a later release"),
        (f"{TRAIN} lexicon --model crf", "add --model bilstm-crf"),
    ],
)
def test_bad_input_exits_with_2(demo_build, learnt, tmp_path, monkeypatch, capsys, command, named):
    monkeypatch.chdir(tmp_path)
    write_conll(tmp_path / "toy.conll", KNOWN)
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "mine.txt").write_text("mine")
    for name in ("lexicon", "damaged", "later"):
        shutil.copytree(learnt / "lexicon", name)
    (tmp_path / "damaged" / "names.parquet").write_bytes(b"PAR1")
    (tmp_path / "later" / "features.json").write_text(json.dumps({"format_version": 99}))
    assert main([word.format(build=demo_build, ls=learnt / "ls") for word in command.split()]) == 2
    assert named in capsys.readouterr().err
    assert not list(tmp_path.glob("new*"))


def test_a_build_without_typed_names_is_refused(tmp_path):
    build_rows(tmp_path, {"Road": "It is long, and it is wet."})
    with pytest.raises(api.InputError, match="no name in it has a type"):
        api.pretrain_ls(tmp_path / "out", tmp_path / "ls", quiet=True)
