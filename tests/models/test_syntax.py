import json
import random

import pytest
from helpers.names import PEOPLE, PLACES
from helpers.wikis import build_rows

import wikiner_build
from wikiner_build import InputError
from wikiner_build.gold.trees import nodes, of_dependencies, read_trees

pytest.importorskip("torch", reason="needs the extra `neural`")


def write_roles(path, count, seed):
    """Who visited what, in the active and in the passive."""
    chance, lines = random.Random(seed), []
    for _ in range(count):
        who, what = f"{chance.choice(PEOPLE)} PROPN", f"{chance.choice(PLACES)} PROPN"
        active = [f"{who} 2 _ ARG0", "visited VERB 0 visit.01 V", f"{what} 2 _ ARG1"]
        passive = [
            f"{what} 3 _ ARG1",
            "was AUX 3 _ _",
            active[1],
            "by ADP 5 _ _",
            f"{who} 3 _ ARG0",
        ]
        for number, row in enumerate(chance.choice([active, passive]), 1):
            word, pos, head, frame, role = row.split()
            lines.append(
                f"{number} {word} _ {pos} _ _ {head} dep _ _ {frame} {role}".replace(" ", "\t")
            )
        lines.append("")
    path.write_text("\n".join(lines))
    return path


@pytest.mark.parametrize("model", ["srl", "lisa"])
def test_roles_are_learnt_scored_and_printed(model, tmp_path, call, demo_build):
    train, test = (
        write_roles(tmp_path / "a.conllu", 64, 0),
        write_roles(tmp_path / "b.conllu", 20, 1),
    )
    wikiner_build.train(train, out := tmp_path / "model", model=model, epochs=30, quiet=True)
    scores = json.loads(call("evaluate", out, test, "--json")[1])
    assert (scores["f1"], scores["gold"], scores["unaided_f1"]) == (100, 40, 100)
    assert "visited: ARG1 Oslo; ARG0 Ada" in call("tag", out, "Oslo was visited by Ada")[1]
    build_rows(tmp_path, {"Trip": "[[Ada Lund|Ada]] visited [[Oslo]]"}, {"Ada Lund": "Person"})
    assert "visited: ARG0 Ada [Ada Lund]; ARG1 Oslo [Oslo]" in call("tag", out, tmp_path / "out")[1]
    status, printed, message = call("evaluate", out, test, "--trees", test, "--json")
    assert json.loads(printed)["heads"] == 100 if model == "lisa" else "no parse" in message
    status, _, message = call("train", demo_build, "--model", model, "-o", tmp_path / "other")
    assert status == 2 and "Universal Propositions" in message


def test_names_are_found_among_the_nodes(tmp_path, call):
    pairs = [(person, place) for person in PEOPLE for place in PLACES] * 4
    labels, trees, out = tmp_path / "a.conll", tmp_path / "a.ptb", tmp_path / "model"
    labels.write_text(
        "".join(f"Dr O\n{a} B-PER\nLund I-PER\nleft O\n{b} B-LOC\n\n" for a, b in pairs)
    )
    tree = "(S (NP (NN Dr) (NNP {}) (NNP Lund))\n (VP (VBD left) (NP (NNP {}))))\n"
    trees.write_text("".join(tree.format(*pair) for pair in pairs))
    assert "--trees FILE" in call("train", labels, "--model", "brnn", "-o", out)[2]
    for options, recall in (({}, 100), ({"binarise": False, "pyramid": False}, 50)):
        wikiner_build.train(labels, out, model="brnn", trees=trees, epochs=8, quiet=True, **options)
        assert wikiner_build.evaluate(out, labels, trees=trees).scores.overall.recall == recall
    assert "--spacy" in call("tag", out, "Ada left.")[2]


@pytest.mark.parametrize("seed", range(30))
def test_the_nodes_of_any_dependency_tree_are_made_of_their_children(seed):
    chance = random.Random(seed)
    order = chance.sample(range(size := chance.randint(1, 25)), size)
    heads = {word: chance.choice(order[: max(n, 1)]) for n, word in enumerate(order)}
    tree = of_dependencies(
        [heads[at] for at in range(size)], chance.choices(["flat", "obj"], k=size)
    )
    seen = set()
    for (start, end), children in nodes(size, tree, True, True).items():
        assert seen.issuperset(children)
        assert end - start == 1 or {at for c in children for at in range(*c)} == set(
            range(start, end)
        )
        seen.add((start, end))
    assert (0, size) in seen


def test_brackets_lose_their_traces_and_faults_name_their_line(tmp_path):
    (path := tmp_path / "a.ptb").write_text("( (S (NP (-NONE- *)) (-LRB- -LRB-) (VB go)) )\n")
    assert [words for words, _ in read_trees(path)] == [["(", "go"]]
    path.write_text("(S (VB go))\n(S (VB go)))\n")
    with pytest.raises(InputError, match="line 2"):
        list(read_trees(path))
