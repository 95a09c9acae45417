# ruff: noqa: E402
import json

import pytest

torch = pytest.importorskip("torch", reason="needs the extra `neural`")

from helpers.names import toy_sentences, write_conll

import wikiner_build
from wikiner_build.models.taggers.span_sources import with_tasks
from wikiner_build.models.training.layers import SharedCell
from wikiner_build.models.training.learning import length_mask
from wikiner_build.models.training.options import DataOptions


def write_treebank(path, sentences):
    def rows(tokens):
        for number, word in enumerate(tokens, 1):
            pos = "PUNCT" if word == "." else "PROPN" if word.istitle() else "X"
            yield f"{number}\t{word}\t_\t{pos}\t_\t_\t_\t_\t_\t_\n"

    path.write_text("\n".join("".join(rows(s.tokens)) for s in sentences))
    return path


@pytest.mark.parametrize("sharing", ["cell", "all", "none"])
def test_it_learns_tasks_from_different_files(call, tmp_path, sharing):
    names = write_conll(tmp_path / "names.conll", toy_sentences(48))
    treebank = write_treebank(tmp_path / "pos.conllu", toy_sentences(48, seed=1))
    chunks = write_conll(tmp_path / "chunks.txt", toy_sentences(48, 2, "NP", "NP"))
    tasks = ["--task", f"pos={treebank}", "--task", f"Chunk={chunks}:1"]
    options = ["--model", "sc-lstm", "--sharing", sharing, "--epochs", 6, "--char-encoder", "none"]
    assert call("train", names, "-o", (out := tmp_path / "model"), *tasks, *options)[0] == 0
    for test in (
        [write_conll(names, toy_sentences(30, seed=3))],
        [write_treebank(treebank, toy_sentences(30, seed=3)), "--task", "POS"],
        [write_conll(chunks, toy_sentences(30, 3, "NP", "NP")), "--task=chunk", "--tag-column=1"],
    ):
        assert json.loads(call("evaluate", out, *test, "--json")[1])["f1"] > 90
    assert call("tag", out, "we saw Lake Como.")[1] == "we saw [Lake Como](LOC).\n"
    assert "[Lake](PROPN) [Como](PROPN)" in call("tag", out, "we saw Lake Como.", "--task=pos")[1]
    assert "the choices are" in call("tag", out, "Ada", "--task", "lemma")[2]


def test_the_shared_cell_is_an_lstm_with_a_gate_for_each_task():
    torch.manual_seed(0)
    cell, values = SharedCell(3, 8, tasks=2), torch.randn(2, 5, 3)
    states = cell(values, length_mask([5, 3], values.device))
    for direction in range(2):
        plain = torch.nn.LSTMCell(3, 4)
        order = torch.arange(16).view(4, 4)[[0, 1, 3, 2]].flatten()  # PyTorch's order of gates
        plain.weight_ih.data = cell.from_input[direction].T[order]
        plain.weight_hh.data = cell.from_state[direction].T[order]
        plain.bias_ih.data, plain.bias_hh.data = cell.bias[direction, 0, order], torch.zeros(16)
        memory, own = None, torch.zeros(4)
        for at in [2, 1, 0] if direction else [0, 1, 2]:
            memory = plain(word := values[1, at], memory)
            gate = word @ cell.from_input[direction, :, 20:] + cell.bias[direction, 0, 20:]
            own = (gate + own @ cell.from_task[direction, 1]).sigmoid() * memory[1].tanh()
            found = states[1][1, at].view(2, 2, 4)[:, direction]
            assert torch.allclose(found, torch.stack([own, memory[0]]), atol=1e-6)


def test_a_sentence_of_several_tasks_is_one_example(tmp_path):
    treebank = write_treebank(tmp_path / "a.conllu", toy_sentences(30))
    data = with_tasks(toy_sentences(20), DataOptions.of({"task": f"pos={treebank}:upos"}))
    assert sorted(len(example.tasks) for example in data) == [1] * 10 + [2] * 20


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"task": "pos"}, "not NAME=FILE"),
        ({"task": "chunk={names}"}, "no column is named"),
        ({"task": "chunk={names}:5"}, "only 2 columns"),
        ({"task": "chunk={treebank}"}, "no such column"),
        ({"task": "pos={treebank}", "model": "crf"}, "add --model sc-lstm"),
        ({"task": "pos={treebank}", "features": "absent"}, "no such folder"),
    ],
)
def test_bad_tasks(tmp_path, options, cause):
    names = write_conll(tmp_path / "a.conll", toy_sentences(5))
    treebank = write_treebank(tmp_path / "a.conllu", toy_sentences(5))
    options = options | {"task": options["task"].format(names=names, treebank=treebank)}
    with pytest.raises(wikiner_build.InputError, match=cause):
        wikiner_build.train(names, tmp_path / "model", **{"model": "sc-lstm"} | options)
