"""Each format, read back by the tools that it is for."""

import csv
import json
import subprocess
import sys
from collections import Counter

import datasets
import pytest
import spacy
from helpers.wikis import build_rows
from seqeval.metrics import f1_score
from seqeval.scheme import IOB2, IOBES, Entities
from spacy.tokens import DocBin

from wikiner_build import InputError, export
from wikiner_build.cli import main
from wikiner_build.corpus.schema import NER_TAGS
from wikiner_build.corpus.splits import SPLITS
from wikiner_build.exports import FORMATS, huggingface

WHOLE = {"dev": 0, "test": 0, "max_repeats": 0, "quiet": True}


@pytest.fixture(scope="module")
def complete(demo_rows):
    return [row for row in demo_rows if row["complete"]]


@pytest.fixture(scope="module")
def odd_build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd")
    pages = {
        "=1+1": 'The 😀 sign "a\\b" hangs in [[Tromsø]] (naïve).',
        '"@Home", -2': "It left [[Tromsø]] for good.",
        "Tromsø": "It is cold here.",
    }
    build_rows(folder, pages, {"Tromsø": "City"})
    return folder / "out"


def documents(path):
    """The sentences of each article, as lists of the cells of each line."""
    return [
        [[tuple(line.split(" ")) for line in s.split("\n")] for s in document.split("\n\n")[:-1]]
        for document in path.read_text(encoding="utf-8").split("-DOCSTART- -X- O O\n\n")[1:]
    ]


def tags_in(path):
    return [[line[-1] for line in sentence] for d in documents(path) for sentence in d]


def names(row):
    return [m for m in row["mentions"] if m["kind"] == "name" and m["coarse"]]


def objects(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def articles(folder):
    with (folder / "articles.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def contents(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def run_spacy(*arguments):
    command = [sys.executable, "-X", "utf8", "-m", "spacy", *arguments]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def load_dataset(folder, cache):
    datasets.config.HF_HUB_OFFLINE = True  # or it reports each load to the Hub
    return datasets.load_dataset(str(folder), cache_dir=str(cache))


def test_conll_holds_the_complete_sentences_of_each_article(demo_build, complete, tmp_path):
    export(demo_build, tmp_path, quiet=True)
    expected = {}
    for row in complete:
        tagged = list(zip(row["tokens"], (NER_TAGS[t] for t in row["ner_tags"]), strict=True))
        expected.setdefault(row["title"], []).append(tagged)
    splits = [documents(tmp_path / f"{split}.conll") for split in SPLITS]
    assert all(splits)
    assert sorted(document for split in splits for document in split) == sorted(expected.values())
    listed = {a["title"]: int(a["sentences"]) for a in articles(tmp_path)}
    assert listed == {title: len(sentences) for title, sentences in expected.items()}


@pytest.mark.parametrize(("name", "scheme"), [("iob2", IOB2), ("bioes", IOBES)])
def test_strict_seqeval_finds_every_name(demo_build, complete, tmp_path, name, scheme):
    export(demo_build, tmp_path, scheme=name, **WHOLE)
    tags = tags_in(tmp_path / "train.conll")
    found = [[(e.start, e.end, e.tag) for e in row] for row in Entities(tags, scheme).entities]
    assert found == [[(m["start"], m["end"], m["coarse"]) for m in names(r)] for r in complete]
    assert f1_score(tags, tags, mode="strict", scheme=scheme) == 1


def test_io_has_one_prefix(demo_build, complete, tmp_path):
    export(demo_build, tmp_path, scheme="IO", **WHOLE)
    expected = [[NER_TAGS[t].replace("B-", "I-") for t in row["ner_tags"]] for row in complete]
    assert tags_in(tmp_path / "train.conll") == expected


def test_entity_and_coreference_columns(demo_build, complete, tmp_path):
    export(demo_build, tmp_path, columns="entity,coreference", **WHOLE)
    rows = iter(complete)
    for document in documents(tmp_path / "train.conll"):
        chains = {}
        for lines in document:
            row = next(rows)
            entities, marks = ["_"] * len(lines), ["-"] * len(lines)
            for m in filter(lambda m: m["entity"], row["mentions"]):
                first, last = m["start"], m["end"] - 1
                entities[first : last + 1] = [m["entity"].replace(" ", "_")] * (last + 1 - first)
                if m["kind"] in ("name", "nominal", "pronoun"):
                    n = chains.setdefault(m["entity"], len(chains))
                    marks[first], marks[last] = f"({n}", f"({n})" if first == last else f"{n})"
            tags = [NER_TAGS[tag] for tag in row["ner_tags"]]
            assert lines == list(zip(row["tokens"], entities, marks, tags, strict=True))
    assert next(rows, None) is None


def test_spacy_converts_conll(demo_build, complete, tmp_path):
    export(demo_build, tmp_path, columns=["entity"], **WHOLE)
    run_spacy("convert", "-c", "ner", tmp_path / "train.conll", tmp_path)
    docs = DocBin().from_disk(tmp_path / "train.spacy").get_docs(spacy.blank("en").vocab)
    labels = [entity.label_ for doc in docs for entity in doc.ents]
    assert labels == [m["coarse"] for row in complete for m in names(row)]


def test_spacy_debug_data_accepts_the_docbins(demo_build, tmp_path):
    export(demo_build, tmp_path, format="spacy", include_incomplete=True, quiet=True)
    config = spacy.blank("en")
    config.add_pipe("ner")
    config.config.to_disk(tmp_path / "config.cfg")
    paths = ["--paths.train", tmp_path / "train", "--paths.dev", tmp_path / "dev"]
    report = run_spacy("debug", "data", tmp_path / "config.cfg", *paths)
    assert "4 label(s)" in report
    assert "No overlap between training and evaluation data" in report
    assert "No entities crossing sentence boundaries" in report


def test_docbins_keep_text_sentences_names_and_doubts(demo_build, demo_rows, tmp_path):
    export(demo_build, tmp_path, format="spacy", include_incomplete=True, **WHOLE)
    (file,) = (tmp_path / "train").iterdir()
    docs = DocBin().from_disk(file).get_docs(spacy.blank("en").vocab)
    sentences = [sentence for doc in docs for sentence in doc.sents]
    assert [s.text for s in sentences] == [row["text"] for row in demo_rows]
    unknown = 0
    for sentence, row in zip(sentences, demo_rows, strict=True):
        if row["complete"]:
            found = [(e.end - sentence.start, e.label_, e.kb_id_) for e in sentence.ents]
            assert found == [(m["end"], m["coarse"], m["entity"] or "") for m in names(row)]
            assert all(token.ent_iob_ for token in sentence)
        for m in row["mentions"]:
            if m["kind"] == "name" and not m["coarse"]:
                assert sentence[m["start"]].ent_iob_ == ""
                unknown += 1
    assert unknown


def test_jsonl_keeps_every_column(demo_build, complete, tmp_path):
    export(demo_build, tmp_path, format="jsonl", **WHOLE)
    for read, row in zip(objects(tmp_path / "train.jsonl"), complete, strict=True):
        assert read["tags"] == [NER_TAGS[tag] for tag in row["ner_tags"]]
        assert all(read[key] == row[key] for key in row.keys() - {"ner_tags", "mentions", "doubt"})
        assert [e["label"] for e in read["entities"]] == [m["coarse"] for m in names(row)]
        for ours, mention in zip(read["mentions"], row["mentions"], strict=True):
            text = read["text"][ours["char_start"] : ours["char_end"]]
            assert text.replace(" ", "") == "".join(row["tokens"][ours["start"] : ours["end"]])
            confidence = round(mention["confidence"], 2)
            assert ours | mention | {"confidence": confidence} == ours


def test_jsonl_counts_characters_and_escapes(odd_build, tmp_path):
    export(odd_build, tmp_path, format="jsonl", include_incomplete=True, **WHOLE)
    first = objects(tmp_path / "train.jsonl")[0]
    assert first["text"] == 'The 😀 sign "a\\b" hangs in Tromsø (naïve).'
    assert [first["text"][e["start"] : e["end"]] for e in first["entities"]] == ["Tromsø"]


def test_datasets_loads_the_folder(demo_build, tmp_path):
    options = {"labels": "gillick", "scheme": "bioes", "include_incomplete": True, "quiet": True}
    export(demo_build, tmp_path / "hf", format="huggingface", **options)
    export(demo_build, tmp_path / "conll", **options)
    loaded = load_dataset(tmp_path / "hf", tmp_path / "cache")
    assert list(loaded) == ["train", "validation", "test"]
    for split, rows in zip(SPLITS, loaded.values(), strict=True):
        tags = list(map(rows.features["ner_tags"].feature.int2str, rows["ner_tags"]))
        assert tags == tags_in(tmp_path / "conll" / f"{split}.conll")
        assert rows.features["tokens"].feature.dtype == "string"


def test_datasets_loads_several_files_and_no_empty_split(tmp_path, monkeypatch):
    pages = {f"Page {n}": f"It is word{'s' * n} of [[Oslo]]. " * 400 for n in range(6)}
    rows = build_rows(tmp_path, pages, {"Oslo": "City"}, settings={"parse.shard_mb": 0.02})
    monkeypatch.setattr(huggingface, "ROWS_PER_FILE", 500)
    export(tmp_path / "out", tmp_path / "hf", format="hf", **WHOLE)
    assert len(list((tmp_path / "hf/data").iterdir())) > 1
    for folder in ("hf", "out/corpus"):
        loaded = load_dataset(tmp_path / folder, tmp_path / "cache")
        assert list(loaded) == ["train"]
        assert list(loaded["train"]["tokens"]) == [row["tokens"] for row in rows]


def test_datasets_loads_the_corpus_itself(demo_build, demo_rows, tmp_path):
    rows = load_dataset(demo_build / "corpus", tmp_path)["train"]
    assert rows.features["ner_tags"].feature.names == list(NER_TAGS)
    assert rows.to_list() == demo_rows


def test_the_winer_layout_round_trips(demo_build, complete, tmp_path):
    export(demo_build, tmp_path, format="winer", max_repeats=0, quiet=True)

    def lines(name):
        return (tmp_path / name).read_text(encoding="utf-8").splitlines()

    def by_article(folder):
        for file in sorted((tmp_path / folder).iterdir(), key=lambda path: int(path.name)):
            for line in lines(file):
                if line.startswith("ID "):
                    article = int(line[3:])
                else:
                    yield article, line

    def words(name, ids):
        return [] if ids == "-" else [vocab[name][int(n)][0] for n in ids.split(" ")]

    vocab = {p.stem: [line.split(" ") for line in lines(p)] for p in tmp_path.glob("*.vocab")}
    read = {}
    for article, line in by_article("Documents"):
        read.setdefault(article, []).append((words("document", line), [], []))
    for article, line in by_article("CoarseNE"):
        sentence, start, end, label = map(int, line.split("\t"))
        read[article][sentence][1].append((start, end, ["PER", "LOC", "ORG", "MISC"][label]))
    for article, line in by_article("FineEntity"):
        *numbers, figer, gillick = line.split("\t")
        sentence, start, end, kind = map(int, numbers)
        types = words("figer", figer), words("gillick", gillick)
        read[article][sentence][2].append(
            (start, end, ["name", "nominal", "pronoun"][kind], *types)
        )

    expected = {}
    for row in complete:
        typed = [m for m in row["mentions"] if m["coarse"]]
        coarse = [(m["start"], m["end"], m["coarse"]) for m in names(row)]
        fine = [(m["start"], m["end"], m["kind"], m["figer"], m["gillick"]) for m in typed]
        expected.setdefault(row["article_id"], []).append((row["tokens"], coarse, fine))
    assert read == expected
    counts = Counter(token for row in complete for token in row["tokens"])
    assert {word: int(count) for word, count in vocab["document"]} == counts


def test_the_notice_credits_wikipedia_and_titles_stay_text(odd_build, tmp_path):
    export(odd_build, tmp_path, include_incomplete=True, quiet=True)
    notice = (tmp_path / "NOTICE.md").read_text(encoding="utf-8")
    assert all(fact in notice for fact in ["CC BY-SA 4.0", "DBpedia", "wiki.xml", '"max_repeats"'])
    assert str(odd_build.parent) not in notice
    listed = articles(tmp_path)
    assert [a["title"] for a in listed] == ["'=1+1", "'\"@Home\",' -2", "Tromsø"]
    assert listed[0]["url"] == "https://en.wikipedia.org/w/index.php?oldid=1001"


def test_the_list_of_articles_is_a_list_of_titles(odd_build, tmp_path):
    export(odd_build, tmp_path / "a", include_incomplete=True, quiet=True)
    titles = tmp_path / "a/articles.tsv"
    export(odd_build, tmp_path / "b", include_incomplete=True, titles=titles, quiet=True)
    assert articles(tmp_path / "a") == articles(tmp_path / "b")


def test_the_demo_is_not_credited_to_wikipedia(demo_build, tmp_path):
    export(demo_build, tmp_path, format="huggingface", quiet=True)
    assert not any(article["url"] for article in articles(tmp_path))
    card = (tmp_path / "README.md").read_text(encoding="utf-8")
    assert "license: mit" in card
    assert "CC BY" not in card


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_is_repeatable_and_leaves_nothing_stale(demo_build, tmp_path, format):
    export(demo_build, tmp_path / "fresh", format=format, sample=30, jobs=1, quiet=True)
    for earlier in ("winer", "huggingface", "conll"):
        export(demo_build, tmp_path / "used", format=earlier, quiet=True)
    export(demo_build, tmp_path / "used", format=format, sample=30, jobs=3, quiet=True)
    assert contents(tmp_path / "used") == contents(tmp_path / "fresh")


@pytest.mark.parametrize(
    ("format", "name"),
    [
        ("conll", "dev.conll"),
        ("conll", "NOTICE.md"),
        ("huggingface", "README.md"),
        ("huggingface", "data/train-00007.parquet"),
        ("huggingface", "data"),
        ("winer", "Documents/0"),
    ],
)
def test_a_foreign_file_is_never_overwritten(demo_build, tmp_path, format, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=r"will not overwrite|cannot write into"):
        export(demo_build, tmp_path, format=format, quiet=True)
    assert contents(tmp_path) == {name: b"mine"}


def test_an_edited_file_is_neither_replaced_nor_removed(demo_build, tmp_path):
    export(demo_build, tmp_path, format="winer", quiet=True)
    (tmp_path / "CoarseNE/0").write_text("corrected by me")
    with pytest.raises(InputError, match="will not overwrite"):
        export(demo_build, tmp_path, format="winer", quiet=True)
    export(demo_build, tmp_path, quiet=True)
    assert (tmp_path / "CoarseNE/0").read_text() == "corrected by me"
    assert not (tmp_path / "Documents").exists()


def test_a_damaged_record_protects_the_files(demo_build, tmp_path):
    export(demo_build, tmp_path, quiet=True)
    (tmp_path / ".wikiner-export.json").write_text("{")
    with pytest.raises(InputError, match="will not overwrite"):
        export(demo_build, tmp_path, quiet=True)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--format connl", "did you mean 'conll'"),
        ("--labels figr", "did you mean 'figer'"),
        ("--scheme bilou", "bioes"),
        ("--classes PER,LOCC", "did you mean 'loc'"),
        ("--sources links", "did you mean 'link'"),
        ("--columns entities", "did you mean 'entity'"),
        ("--dev 10%", "0.1 for 10%"),
        ("--dev nan", "0.1 for 10%"),
        ("--dev 0.6 --test 0.6", "more than 1"),
        ("--min-confidence 90", "such as 0.9"),
        ("--sample 20k", "such as 20000"),
        ("--max-repeats -1", "0 for no cap"),
        ("--format winer --labels figer", "leave --labels out"),
        ("--titles nowhere.txt", "nowhere.txt"),
        ("--exclude nowhere.conll", "nowhere.conll"),
        ("--sources date --with-names", "all are left out"),
    ],
)
def test_wrong_options_are_explained(demo_build, tmp_path, capsys, options, said):
    assert main(["export", str(demo_build), "-q", "-o", str(tmp_path), *options.split()]) == 2
    message = capsys.readouterr().err
    assert all(part in message for part in (said, "cause:", "fix:"))
    assert not contents(tmp_path)
