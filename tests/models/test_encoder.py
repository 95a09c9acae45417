# ruff: noqa: E402
import json
import shutil

import pytest

torch = pytest.importorskip("torch", reason="needs the extra `encoder`")
transformers = pytest.importorskip("transformers", reason="needs the extra `encoder`")

from helpers.names import toy_sentences, write_encoder

from wikiner_build import InputError
from wikiner_build.models.taggers.kinds import encoder
from wikiner_build.models.taggers.loading import load_model, score_model
from wikiner_build.models.taggers.training import fit
from wikiner_build.models.training.data import Sentences
from wikiner_build.models.training.options import Options

DATA = toy_sentences(96)
TOKENS = [sentence.tokens for sentence in DATA]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """It reads 22 pieces at a time."""
    words = {word for tokens in TOKENS for word in tokens}
    return write_encoder(tmp_path_factory.mktemp("tiny"), words)


def joined(sentences):
    return [t for s in sentences for t in s.tokens], [t for s in sentences for t in s.tags]


def options(**more):
    usual = {"model": "encoder", "epochs": 6, "learning_rate": 0.02, "device": "cpu"}
    return Options(**usual | more)


@pytest.fixture(scope="module")
def trained(tiny, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained") / "model"
    rows = list(DATA)
    long = Sentences.of(joined(rows[at : at + 6]) for at in range(len(rows)))
    fit(Sentences.mixed([DATA, long]), out, options(encoder=str(tiny)), quiet=True)
    return out


def test_it_learns(trained):
    assert score_model(load_model(trained)[0], toy_sentences(40, seed=1)).f1 > 90
    assert {path.suffix for path in trained.iterdir()} == {".json", ".safetensors"}


def test_it_resumes_exactly_and_predicts_the_same_when_loaded(tiny, tmp_path):
    first, second = (encoder.start(DATA, options(encoder=str(tiny))) for _ in range(2))
    first.train_epoch(1, int)
    first.save_state(tmp_path)
    second.load_state(tmp_path)
    assert first.train_epoch(2, int) == second.train_epoch(2, int)
    first.save(tmp_path / "model")
    assert encoder.load(tmp_path / "model", options()).predict(TOKENS) == first.predict(TOKENS)


def test_transformers_runs_the_saved_model(trained):
    tagger = transformers.pipeline("ner", str(trained), aggregation_strategy="first", device="cpu")
    names = [
        (name["word"], name["entity_group"]) for name in tagger("Boris was far from Lake Como.")
    ]
    assert names == [("Boris", "PER"), ("Lake Como", "LOC")]


def test_a_sentence_longer_than_the_window_is_tagged_to_its_end(trained):
    long, pieceless = ["we", "saw", "Turin", "."] * 30, ["\u200b", "saw", "Boris", "\u200b"]
    tags = load_model(trained)[0].predict([long, pieceless, ["\u200b"]])
    assert tags == [["O", "O", "B-LOC", "O"] * 30, ["O", "O", "B-PER", "O"], ["O"]]


def test_doubtful_tokens_teach_nothing(tiny):
    def losses(tag):
        rows = [s._replace(tags=[*s.tags[:-1], tag]) for s in DATA]
        data = Sentences.of(s._replace(doubtful=[*s.doubtful[:-1], True]) for s in rows)
        return encoder.start(data, options(encoder=str(tiny))).train_epoch(1, int)

    assert losses("O") == losses("B-PER")


def test_fine_tuning_keeps_the_rows_of_shared_labels(trained, tmp_path):
    other = toy_sentences(96, person="HUMAN")
    untouched = encoder.start(other, options(init_from=trained))
    untouched.save(tmp_path / "untouched")
    old, new = (encoder.Encoder(folder) for folder in (trained, tmp_path / "untouched"))
    rows = [net.model.classifier.weight[net.tags.index("I-LOC")] for net in (old, new)]
    assert torch.equal(*rows)
    assert old.tags.index("I-LOC") != new.tags.index("I-LOC")
    fit(other, tmp_path / "tuned", options(init_from=trained), quiet=True)
    assert score_model(load_model(tmp_path / "tuned")[0], other).f1 > 90


def test_pickled_weights_are_refused(tiny, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "pickled")
    torch.save({}, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(InputError, match="safetensors"):
        encoder.start(DATA, options(encoder=str(folder)))


def test_an_encoder_s_own_code_is_not_run(tiny, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "coded")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="custom code"):
        encoder.start(DATA, options(encoder=str(folder)))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("lost", ["config.json", "tokenizer*"])
def test_a_folder_that_lacks_a_part(tiny, tmp_path, lost):
    folder = shutil.copytree(tiny, tmp_path / "part", ignore=shutil.ignore_patterns(lost))
    with pytest.raises(InputError, match="cannot load the encoder"):
        encoder.start(DATA, options(encoder=str(folder)))
