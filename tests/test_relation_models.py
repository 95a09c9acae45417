import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
from miniwiki import build_rows
from toy_relations import NAMES

import wikiner_build as wb
from wikiner_build.relations import mintz
from wikiner_build.relations.bags import read_bags
from wikiner_build.relations.models import read_manifest
from wikiner_build.relations.scoring import rank


@pytest.fixture(scope="module")
def examples(people, tmp_path_factory):
    out = tmp_path_factory.mktemp("examples")
    wb.build_relations(people[0], out, jobs=1, quiet=True)
    return out


@pytest.fixture(scope="module", params=["mintz", "pcnn"])
def model(request, examples, tmp_path_factory):
    if request.param == "pcnn":
        pytest.importorskip("torch")
    out = tmp_path_factory.mktemp("model")
    wb.train_relations(examples, out, model=request.param, epochs=4, quiet=True)
    return out


def test_it_learns_from_bags_with_one_telling_sentence(model, examples):
    found = wb.evaluate_relations(model, examples)
    assert found.by_relation.keys() == set(NAMES.values()) and found.facts > 20
    assert found.auc > 85 and found.f1 > 85  # chance gives 15
    assert found.curve[-1][0] == 100
    assert {file.suffix for file in model.iterdir()} <= {".json", ".npy", ".safetensors"}


def test_it_finds_the_facts_that_the_kb_lacks(model, examples, people, tmp_path):
    hidden = people[1]
    facts = wb.new_facts(model, examples, tmp_path / "facts.jsonl", jobs=1, quiet=True)
    assert {(fact.head, fact.relation, fact.tail) for fact in facts} == hidden
    assert [fact.score for fact in facts] == sorted((fact.score for fact in facts), reverse=True)
    assert wb.new_facts(model, examples, top=3, jobs=1, quiet=True) == facts[:3]
    for line in (tmp_path / "facts.jsonl").read_text(encoding="utf-8").splitlines():
        fact = json.loads(line)
        [sentence] = fact["sentences"]
        assert sentence["text"][slice(*sentence["tail"])] == fact["tail"]
        assert "wrote about" not in sentence["text"] and "never seen" not in sentence["text"]


def test_no_pair_is_scored_by_weights_that_had_it_as_a_negative(model, examples):
    manifest = read_manifest(model)
    bags = read_bags(wb.RelationCorpus(examples), "train", manifest.relations, 1)
    for half in (0, 1):
        negatives = ~bags.related & (bags.half == half)
        assert negatives.any() and not bags.teaches(half)[negatives].any()
        assert bags.teaches(1 - half)[negatives].all()

    def scores(bags):
        learner = mintz.start(bags, manifest.options)
        learner.train_epoch(1, lambda _: None)
        return [learner.scores(bags.instances, np.full(len(bags.instances), n)) for n in (0, 1)]

    labels = bags.labels | (~bags.related & (bags.half == 0))[:, None]
    before, after = scores(bags), scores(replace(bags, labels=labels))
    assert (before[0] == after[0]).all() and (before[1] != after[1]).any()


def test_docred_is_scored_within_sentences(model, tmp_path, call):
    def mention(sentence, start, kind):
        return {"sent_id": sentence, "pos": [start, start + 1], "type": kind}

    sentences = ["Ann was born in Oslo .", "Ann once wrote about Rome .", "Bern is far ."]
    document = {
        "sents": [sentence.split() for sentence in sentences],
        "vertexSet": [
            [mention(0, 0, "PER"), mention(1, 0, "PER")],
            *([mention(*place, "LOC")] for place in ((0, 4), (1, 4), (2, 0))),
        ],
        "labels": [{"r": r, "h": 0, "t": t} for r, t in (("P19", 1), ("P20", 3), ("P999", 2))],
    }
    file = tmp_path / "dev.json.gz"
    file.write_bytes(gzip.compress(json.dumps([document]).encode()))
    found = json.loads(call("relations", "evaluate", model, file, "--json")[1])
    assert (found["pairs"], found["facts"], found["auc"]) == (4, 1, 100)
    document["vertexSet"][1][0]["pos"] = [4, 9]
    for text, message in ((json.dumps([document]), "outside"), ("Ann O", "vertexSet")):
        file.with_suffix("").write_text(text)
        status, _, said = call("relations", "evaluate", model, file.with_suffix(""))
        assert status == 2 and message in said


def test_the_ranking_by_hand():
    scores = np.array([[3.0], [2.0], [-1.0], [-2.0], [-np.inf]])
    found = rank(scores, np.array([[True], [False], [True], [False], [True]]), ["r"])
    assert (found.precision, found.recall, found.f1) == (50, 33.33, 40)
    assert (found.auc, found.best_f1) == (55.56, 66.67)
    assert dict(found.curve)[33] == 100 and found.curve[-1] == (66, 66.67)


def test_the_commands_on_the_demo(demo_build, tmp_path, call):
    rows, model, facts = tmp_path / "rows", tmp_path / "model", tmp_path / "facts.jsonl"
    assert call("relations", "build", demo_build, "-o", rows)[0] == 0
    assert call("relations", "train", rows, "-o", model)[0] == 0
    assert "up to date" in call("relations", "train", rows, "-o", model)[2]
    status, shown, said = call("relations", "evaluate", model, rows, "--facts", facts)
    assert status == 0 and "Precision at N" in shown and "new facts" in said and facts.exists()

    assert (
        "did you mean 'pcnn'" in call("relations", "train", rows, "-o", model, "--model", "cnn")[2]
    )
    assert "relations build" in call("relations", "train", demo_build, "-o", model)[2]
    assert "will not write" in call("relations", "train", rows, "-o", rows)[2]
    manifest = model / "relation-model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 2}))
    assert "later release" in call("relations", "evaluate", model, rows)[2]
    call("relations", "build", demo_build, "-o", rows, "--negatives", 0)
    assert "no negatives" in call("relations", "train", rows, "-o", tmp_path / "other")[2]


def test_shards_without_sentences_or_mentions(tmp_path, call):
    filler = "<!-- " + "x" * 15_000 + " -->"
    pages = {"Ann Lee": "'''Ann Lee''' is a singer. She was born in [[Oslo]] and saw [[Rome]]."}
    pages |= {"Pad": filler, "Blank": filler, "Plain": f"It is all very plain. {filler}"}
    types = {"Ann Lee": "Person", "Oslo": "City", "Rome": "City"}
    born, small = [("Ann Lee", "birthPlace", "Oslo")], {"parse.shard_mb": 0.01}
    build_rows(tmp_path, pages, types, born, settings=small)
    assert 0 in map(len, wb.Corpus(tmp_path / "out").tables())
    rows, model = tmp_path / "rows", tmp_path / "model"
    wb.build_relations(tmp_path / "out", rows, dev=0, test=0, jobs=1, quiet=True)
    assert wb.train_relations(rows, model, quiet=True).bags == 2
    assert wb.evaluate_relations(model, rows, split="train").auc == 100
    assert "has no fact" in call("relations", "evaluate", model, rows)[2]
    assert all(fact.tail == "Rome" for fact in wb.new_facts(model, rows, jobs=1, quiet=True))
    assert len(wb.Audit(rows).sample().pairs) == 2

    moved = (tmp_path / "out").rename(tmp_path / "moved")
    with pytest.raises(wb.InputError, match="--build"):
        wb.new_facts(model, rows)
    wb.new_facts(model, rows, tmp_path / "facts.jsonl", build=moved, jobs=1, quiet=True)
    assert (tmp_path / "facts.jsonl").exists()
