# ruff: noqa: E402
import gzip
import shutil
from itertools import product
from random import Random

import pytest

torch = pytest.importorskip("torch", reason="needs the extra `neural`")

from helpers.names import PEOPLE, PLACES, toy_sentences, write_conll

from wikiner_build import InputError
from wikiner_build.cli import main
from wikiner_build.models.features.inputs import Batch
from wikiner_build.models.taggers.kinds import bilstm as neural
from wikiner_build.models.taggers.kinds.vectors import read_text
from wikiner_build.models.taggers.loading import load_model, score_model
from wikiner_build.models.taggers.training import fit
from wikiner_build.models.training.crf import UNKNOWN_TAG, CrfLayer, Softmax
from wikiner_build.models.training.data import Sentence, Sentences
from wikiner_build.models.training.options import Options
from wikiner_build.models.training.scoring import as_iob2

TAGS = ["O", "B-PER", "I-PER"]
DATA = toy_sentences(64)
TOKENS = [sentence.tokens for sentence in DATA]


def options(**more):
    return Options(**{"model": "bilstm-crf", "epochs": 15, "batch_size": 8, "device": "cpu"} | more)


def learnt(data=DATA, **more):
    learner = neural.start(data, options(**more))
    for epoch in range(1, learner.epochs + 1):
        learner.train_epoch(epoch, int)
    return learner


def reloaded(learner, folder):
    folder.mkdir(exist_ok=True)
    learner.save(folder)
    return neural.load(folder, options())


@pytest.mark.parametrize("word_encoder", ["lstm", "cnn"])
@pytest.mark.parametrize("char_encoder", ["none", "lstm", "cnn"])
@pytest.mark.parametrize("crf", [False, True])
def test_each_corner_learns_and_predicts_the_same_when_loaded(
    tmp_path, word_encoder, char_encoder, crf
):
    learner = learnt(word_encoder=word_encoder, char_encoder=char_encoder, crf=crf)
    assert score_model(learner, toy_sentences(40, seed=1)).f1 > 90
    odd = [*TOKENS, ["Ünseen", "日本", "x" * 500, ""], ["Oslo"]]
    assert reloaded(learner, tmp_path).predict(odd) == learner.predict(odd)


@pytest.mark.parametrize("encoder", ["lstm", "cnn"])
def test_scores_do_not_depend_on_the_rest_of_the_batch(tmp_path, encoder):
    learner = learnt(word_encoder=encoder, char_encoder=encoder, epochs=1)
    network = reloaded(learner, tmp_path).eval()
    short, long = ["Ada", "left", "Oslo"], ["Llanfairpwllgwyngyll"] * 9
    assert torch.allclose(network([short])[0], network([long, short])[1, :3], atol=1e-5)


def random_crf(seed):
    torch.manual_seed(seed)
    crf = CrfLayer(TAGS)
    for weight in crf.parameters():
        torch.nn.init.normal_(weight)
    lengths = [4, 1, 3]
    return crf, 3 * torch.randn(3, 4, 3), torch.arange(4) < torch.tensor(lengths)[:, None], lengths


def path_scores(crf, scores, length):
    return {
        path: crf.first[path[0]]
        + crf.last[path[-1]]
        + sum(scores[at, tag] for at, tag in enumerate(path))
        + sum(crf.transitions[path[at], path[at + 1]] for at in range(length - 1))
        for path in product(range(len(TAGS)), repeat=length)
    }


@pytest.mark.parametrize("seed", range(5))
def test_the_crf_agrees_with_a_list_of_all_paths(seed):
    crf, scores, mask, lengths = random_crf(seed)
    gold = torch.randint(3, (3, 4)).masked_fill(~mask | (torch.rand(3, 4) < 0.3), UNKNOWN_TAG)
    loss, best = 0, []
    for row, known, length in zip(scores, gold.tolist(), lengths, strict=True):
        paths = path_scores(crf, row, length)
        fitting = [
            score
            for path, score in paths.items()
            if all(want in (tag, UNKNOWN_TAG) for tag, want in zip(path, known, strict=False))
        ]
        loss += torch.stack([*paths.values()]).logsumexp(0) - torch.stack(fitting).logsumexp(0)
        ranked = ([TAGS[tag] for tag in path] for path in sorted(paths, key=paths.get)[::-1])
        best.append(next(tags for tags in ranked if as_iob2(tags) == tags))
    assert crf.loss(scores, mask, gold).item() == pytest.approx(loss.item(), abs=1e-4)
    assert crf.decode(scores, mask) == best


def test_no_name_opens_with_an_inside_tag():
    scores = torch.tensor([[[0.0, 1, 5], [9, 0, 0], [0, 1, 5]]])
    assert Softmax(TAGS).decode(scores, torch.ones(1, 3).bool()) == [["B-PER", "O", "B-PER"]]


@pytest.mark.parametrize("crf", [False, True])
def test_doubtful_tokens_teach_nothing(crf):
    def hidden(doubt):
        return Sentences.of(
            Sentence(s.tokens, ["O"] * len(s.tags), [doubt and tag != "O" for tag in s.tags])
            if number % 4
            else s
            for number, s in enumerate(toy_sentences(128))
        )

    masked, wrong = (learnt(hidden(doubt), word_encoder="cnn", crf=crf) for doubt in (True, False))
    assert score_model(masked, DATA).f1 > 90 > 30 > score_model(wrong, DATA).f1


def test_a_resumed_training_equals_an_unbroken_one(tmp_path):
    first, second = (neural.start(DATA, options(epochs=3)) for _ in range(2))
    first.train_epoch(1, int)
    first.save_state(tmp_path)
    second.load_state(tmp_path)
    assert first.train_epoch(2, int) == second.train_epoch(2, int)
    assert neural.start(DATA, options(epochs=3, seed=1)).train_epoch(1, int) != neural.start(
        DATA, options(epochs=3)
    ).train_epoch(1, int)


def vector_lines():
    """People lie on one side and places on the other, also those that the data lacks."""
    random = Random(0)
    words = dict.fromkeys([*(w for tokens in TOKENS for w in tokens), "Zora", "Quito"])
    sides = dict.fromkeys([*PEOPLE, "Zora"], 2) | dict.fromkeys([*PLACES, "Quito"], -2)
    for word in words:
        numbers = [sides[word]] * 12 if word in sides else [random.gauss(0, 1) for _ in range(12)]
        yield " ".join([word.lower(), *map(str, numbers)])


@pytest.mark.parametrize("vectors", ["pretrained", "trained"])
def test_vectors_tell_of_words_that_the_data_lacks(tmp_path, vectors):
    (file := tmp_path / "glove.txt").write_text("\n".join(vector_lines()))
    learner = learnt(vectors=vectors, vectors_file=file, char_encoder="none")
    file.unlink()
    model = reloaded(learner, tmp_path / "model")
    tags = model.predict([["we", "saw", name, "."] for name in ("Zora", "Quito")])
    assert [row[2] for row in tags] == ["B-PER", "B-LOC"]


def test_random_vectors_stay_as_they_are(tmp_path):
    before = reloaded(neural.start(DATA, options(vectors="random")), tmp_path / "before")
    after = reloaded(learnt(vectors="random"), tmp_path / "after")
    assert torch.equal(before.inputs["words"].table, after.inputs["words"].table)
    assert score_model(after, DATA).f1 > 90


def test_fasttext_gives_a_misspelt_word_the_library_s_vector(tmp_path):
    fasttext = pytest.importorskip("gensim.models.fasttext", reason="needs the extra `fasttext`")
    theirs = fasttext.FastText(TOKENS, vector_size=24, min_count=1, bucket=500, workers=1)
    fasttext.save_facebook_model(theirs, str(file := tmp_path / "words.bin"))
    network = reloaded(learnt(vectors="fasttext", vectors_file=file), tmp_path / "model")
    words = ["Oslo", "Osloo", "Zürich"]
    ours = network.inputs["words"](Batch.of([words], network.mask([words])))[0]
    assert torch.cosine_similarity(ours, torch.tensor(theirs.wv[words])).min() > 0.9999
    assert score_model(network, DATA).f1 > 90
    with pytest.raises(InputError, match="--vectors fasttext"):
        read_text(file)
    file.write_bytes(file.read_bytes()[:5000])
    with pytest.raises(InputError, match="cut short"):
        learnt(vectors="fasttext", vectors_file=file)


@pytest.mark.parametrize(
    "content",
    [
        b"a 1 2\nb c 3 4\n",
        b"2 2\na 1 2 \nb c 3 4 ",
        b"\xef\xbb\xbf2 2\r\n\r\na\t1.0\t2e0\r\nb c\t3\t4\r\na 5 6\r\n",
        gzip.compress(b"a 1 2\nb c 3 4\n", mtime=0),
    ],
)
def test_vector_files_as_they_are_found(tmp_path, content):
    (tmp_path / "v").write_bytes(content)
    vectors = read_text(tmp_path / "v")
    assert (vectors.words, vectors.table.tolist()) == (["a", "b c"], [[1, 2], [3, 4]])


@pytest.mark.parametrize("line", ["c 5", "c 5 x", "c 5 nan", "c 0.5 6 7"])
def test_a_bad_vector_is_reported_by_line(tmp_path, line):
    (tmp_path / "v").write_text(f"a 1 2\nb 3 4\n{line}\n")
    with pytest.raises(InputError, match=r"line 3\b"):
        read_text(tmp_path / "v")


def test_fine_tuning_keeps_what_was_learnt_and_adds_labels(tmp_path):
    fit(DATA, tmp_path / "base", options(word_encoder="cnn"), quiet=True)
    firms = Sentences.of([(["we", "saw", "Ĳco", "."], ["O", "O", "B-ORG", "O"])] * 16)
    more = Sentences.mixed([DATA, firms])
    untouched = neural.start(more, options(init_from=tmp_path / "base"))
    assert score_model(untouched, DATA).f1 > 90
    fit(more, tmp_path / "tuned", options(init_from=tmp_path / "base"), quiet=True)
    with pytest.raises(InputError, match="cannot change --char-encoder"):
        neural.start(more, options(init_from=tmp_path / "base", char_encoder="cnn"))
    shutil.rmtree(tmp_path / "base")
    assert score_model(load_model(tmp_path / "tuned")[0], more).classes["ORG"].f1 == 100


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"vectors": "pretrained"}, "--vectors-file"),
        ({"vectors": "random", "vectors_file": __file__}, "no effect"),
        ({"vectors": "fasttext", "vectors_file": __file__}, "no fastText model"),
        ({"vectors_file": "nowhere.txt"}, "nowhere.txt"),
        ({"device": "cuda:99"}, "--device cuda:99"),
        ({"learning_rate": 1e6}, "--learning-rate"),
    ],
)
def test_options_that_cannot_work(more, message):
    with pytest.raises(InputError, match=message):
        learnt(**more)


def test_the_command_saves_weights_that_run_no_code(tmp_path, capsys):
    file, out = str(write_conll(tmp_path / "toy.conll", DATA)), tmp_path / "model"
    flags = "--model bilstm-crf --no-crf --word-encoder CNN --epochs 12 -q"
    assert main(["train", file, "-o", str(out), "--dev", file, *flags.split()]) == 0
    assert {path.suffix for path in out.iterdir()} == {".json", ".md", ".safetensors"}
    assert main(["tag", str(out), "we saw Oslo .", "--tokenized"]) == 0
    assert "[Oslo](LOC)" in capsys.readouterr().out
