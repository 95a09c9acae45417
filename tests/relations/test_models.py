import gzip
import json
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers.relations import NAMES, PEOPLE, TOWNS
from helpers.wikis import build_rows, write_kb

import wikiner_build as wb
from wikiner_build.relations import mintz, scoring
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


def test_a_weight_counts_as_that_many_bags(monkeypatch):
    monkeypatch.setattr(scoring, "_CELLS", 100)
    chance = np.random.default_rng(0)
    labels = chance.random((300, 3)) < 0.1
    scores = chance.normal(labels * 1.0)
    weights = np.where(labels.any(1), 1, chance.integers(1, 6, 300))
    repeated = rank(scores.repeat(weights, 0), labels.repeat(weights, 0), "abc")
    assert rank(scores, labels, "abc", weights * 1.0) == repeated != rank(scores, labels, "abc")

    scores = scores.round()  # ties go by place
    right = labels.ravel()[np.argsort(-scores.ravel(), kind="stable")]
    precision = right.cumsum() / np.arange(1, 901)
    assert rank(scores, labels, "abc").auc == pytest.approx(100 * precision[right].mean(), abs=0.01)


def test_ranking_needs_less_memory_than_the_scores(monkeypatch):
    monkeypatch.setattr(scoring, "_CELLS", 5000)
    scores = np.random.default_rng(0).standard_normal((20_000, 50), np.float32)
    labels = scores > 3
    tracemalloc.start()
    found = rank(scores, labels, list(map(str, range(50))))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.auc == 100 and peak < scores.nbytes


def test_the_natural_rate_stands_for_all_negatives(model, people, tmp_path):
    def scored(negatives):
        wb.build_relations(people[0], tmp_path, negatives=negatives, jobs=1, quiet=True)
        return wb.evaluate_relations(model, tmp_path, split="train")

    whole, sample = scored(100), scored(0.4)
    assert whole.natural.pairs == whole.pairs > 1.4 * sample.pairs
    assert sample.natural.pairs == pytest.approx(whole.pairs, rel=0.12)
    assert sample.natural.facts == whole.facts and sample.natural.auc <= sample.auc


@pytest.mark.parametrize("option", [{"seed": 1}, {"dev": 0.2}, {"test": 0.3}])
def test_examples_that_were_split_otherwise_are_refused(model, people, tmp_path, call, option):
    wb.build_relations(people[0], tmp_path, jobs=1, quiet=True, **option)
    status, _, said = call("relations", "evaluate", model, tmp_path)
    assert status == 2 and "--seed 0 --dev 0.1 --test 0.1" in " ".join(said.split())


def test_a_fact_under_another_title_is_not_new(model, people, tmp_path, call):
    build, hidden = people
    (person, _, town), (stranger, *_) = min(hidden), max(hidden)
    known = [(PEOPLE[1], "birthPlace", place) for place in TOWNS]
    known.append((f"{person} (writer)", "birthPlace", town))
    listed = [name for name in PEOPLE if name not in (person, stranger)]
    types = dict.fromkeys(listed, "Person") | dict.fromkeys(TOWNS, "City")
    store, rows = tmp_path / "store", tmp_path / "rows"
    wb.import_kb(write_kb(tmp_path / "kb.ttl", types, known), store, jobs=1, quiet=True)
    wb.build_relations(build, rows, kb=store, jobs=1, quiet=True)
    facts = wb.new_facts(model, rows, jobs=1, quiet=True)
    assert {(f.head, f.relation, f.tail) for f in facts} & hidden == hidden - {min(hidden)}
    assert {fact.head for fact in facts if not fact.head_known} == {person, stranger}
    assert all(fact.tail_known for fact in facts)

    moved = store.rename(tmp_path / "moved")
    with pytest.raises(wb.InputError, match="--kb"):
        wb.new_facts(model, rows)
    assert wb.new_facts(model, rows, kb=moved, jobs=1, quiet=True) == facts
    assert "outside" in call("relations", "evaluate", model, rows, "--facts", rows / "x.jsonl")[2]


def test_new_facts_beside_infoboxes(model, tmp_path):
    text = "'''Ann Lee''' is a writer. Ann Lee was born in [[Oslo]]. Ann Lee died in [[Rome]]."
    pages = {"Ann Lee": "{{Infobox person\n| birth_place = [[Oslo]]}}\n" + text}
    build_rows(tmp_path, pages, {"Ann Lee": "Person", "Oslo": "City", "Rome": "City"})
    rows = tmp_path / "rows"
    wb.build_relations(tmp_path / "out", rows, infoboxes=True, jobs=1, quiet=True)
    [fact] = wb.new_facts(model, rows, jobs=1, quiet=True)
    assert (fact.tail, fact.head_known, fact.tail_known) == ("Rome", True, False)
    (rows / "_infoboxes.arrow").unlink()
    with pytest.raises(wb.InputError, match="is gone"):
        wb.new_facts(model, rows)
    wb.build_relations(tmp_path / "out", rows, infoboxes=True, jobs=1, quiet=True)
    assert wb.new_facts(model, rows, jobs=1, quiet=True) == [fact]


def test_verdicts_count_only_for_the_facts_that_were_judged(tmp_path):
    script = Path(__file__).parents[2] / "benchmarks/relation_facts.py"
    fact = {"head": "Ann Lee", "relation": "residence", "tail": "Oslo"}
    facts, verdicts = tmp_path / "facts.jsonl", tmp_path / "verdicts.json"
    verdicts.write_text(json.dumps({"verdicts": [fact | {"rank": 1, "right": True}]}))
    for tail, status, message in (("Oslo", 0, "residence\t1\t1\t1"), ("Rome", 2, "other facts")):
        facts.write_text(json.dumps(fact | {"tail": tail}))
        command = [sys.executable, script, facts, "--verdicts", verdicts]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status and message in done.stdout + done.stderr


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
