"""Files as people save and correct them give the clean result, or a message with the cause."""

import csv
import json
import tracemalloc
import unicodedata

import datasets
import pytest
from helpers.tagged import conll, pairs, write
from helpers.wikis import build_rows

import wikiner_build
from wikiner_build import InputError, export
from wikiner_build.exports import jsonl
from wikiner_build.gold.examples import Spanned
from wikiner_build.gold.passages import read_passages
from wikiner_build.gold.spans import read_spans, read_tokens

WHOLE = {"dev": 0, "test": 0, "quiet": True}
QUOTED = Spanned(['"', "Zoë", "Li", '"', ",", "1,5", ";", "Oslo"], [(1, 3, "PER"), (7, 8, "LOC")])
TAGS = ["O", "B-PER", "I-PER", "O", "O", "O", "O", "B-LOC"]


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def write_lines(path, rows):
    return write(path, "".join(json.dumps(row) + "\n" for row in rows))


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger")
    data = write(folder / "train.conll", conll(pairs(60)) + "Zoë B-PER\nleft O\n")
    return wikiner_build.train(data, folder / "model", model="frequent", quiet=True).out


@pytest.fixture(scope="module")
def exported(demo_build, tmp_path_factory):
    out = export(demo_build, tmp_path_factory.mktemp("export"), format="jsonl", **WHOLE).out
    return next(row for row in read_lines(out / "train.jsonl") if len(row["entities"]) > 1)


def test_a_build_without_classes_is_refused_with_the_cause(tmp_path, call):
    text = "It saw [[Xqa]]. It had [[Zvu]]. It got [[Wjo]]. " + " ".join(
        f"The wall is {n} feet high." for n in range(150)
    )
    build_rows(tmp_path, {"Wall": text + " It faces [[Oslo]]."}, {"Oslo": "City"})
    for command in (["export"], ["export", "--sample", 5], ["train"]):
        status, _, said = call(*command, tmp_path / "out", "-o", tmp_path / "new")
        assert (status, "next to no names: 1 in" in said, "--kb" in said) == (2, True, True)
        assert not list(tmp_path.glob("new/*"))
    report = export(tmp_path / "out", tmp_path / "new", with_names=True, **WHOLE)
    assert report.sentences.total() == 1


def test_a_file_with_next_to_no_names_trains_nothing(tmp_path):
    def train(names, others):
        file = write(tmp_path / "data", "Oslo B-LOC\n. O\n\n" * names + "so O\n. O\n\n" * others)
        return wikiner_build.train(file, tmp_path / "m", model="frequent", quiet=True)

    with pytest.raises(InputError, match="next to no names: 2 in 2,004 tokens"):
        train(2, 1000)
    assert train(1, 10).manifest.sentences == 11
    assert train(200, 60_000).manifest.sentences == 60_200


def test_the_errors_of_one_long_sentence_take_linear_memory(model, tmp_path):
    file = write(tmp_path / "test", "".join(f"w{n} B-LOC\nin O\n" for n in range(5_000)))
    tracemalloc.start()
    errors = wikiner_build.evaluate(model, file).errors
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(errors), errors[2000]["line"]) == (5_000, 4_001)
    assert all(error["gold"]["text"] in error["sentence"].split() for error in errors)
    assert peak < 40e6  # a copy of the sentence for each error is 200 MB


@pytest.mark.parametrize("field", ["entities", "mentions", "tags"])
def test_a_corrected_export_is_never_read_from_its_stale_fields(exported, field, tmp_path):
    row = json.loads(json.dumps(exported))
    first, *others = read_spans(write_lines(tmp_path / "a.jsonl", [row])).sentences[0].spans
    if field == "tags":
        row["tags"][first[0] : first[1]] = ["O"] * (first[1] - first[0])
    else:
        row[field].remove(next(name for name in row[field] if name["label"]))
    for read in (read_spans, read_passages):
        with pytest.raises(InputError, match=f"(?s)line 1.*`{field}`.*disagree"):
            read(write_lines(tmp_path / "a.jsonl", [row]))
    alone = {
        k: v for k, v in row.items() if k == field or k not in ("entities", "mentions", "tags")
    }
    file = write_lines(tmp_path / "a.jsonl", [alone])
    assert read_spans(file).sentences[0].spans == others
    found = [(m.start, m.end, m.type) for m in read_passages(file)[0].mentions]
    assert found == [tuple(name.values()) for name in exported["entities"][1:]]


@pytest.mark.parametrize(
    "options",
    [
        {"scheme": "io"},
        {"scheme": "bioes", "labels": "figer"},
        {"nested": True, "keep_filtered": 1},
    ],
)
def test_the_fields_of_an_untouched_export_agree(options, demo_build, tmp_path):
    report = export(demo_build, tmp_path, format="jsonl", **options, **WHOLE)
    assert len(read_spans(tmp_path / "train.jsonl").sentences) == report.sentences["train"]


def test_gold_beside_predictions_needs_a_column(tmp_path):
    file = write(tmp_path / "both", "Alan B-PER B-PER\nleft O B-LOC\nOslo B-LOC B-ORG\n. O O\n")
    with pytest.raises(InputError, match="columns 1 and 2"):
        read_spans(file)
    assert read_spans(file, tag_column=1).sentences[0].spans == [(0, 1, "PER"), (2, 3, "LOC")]
    assert read_tokens(file).to_pylist() == [["Alan", "left", "Oslo", "."]]


def test_a_column_of_inner_names_is_no_prediction(tmp_path):
    text = "Alan B-PER O\nsah O O\nden O O\nFC B-ORG O\nAlt I-ORG O\nKöln I-ORG B-LOC\nII I-ORG O\n"
    assert read_spans(write(tmp_path / "de", text)).sentences[0].spans == [
        (0, 1, "PER"),
        (3, 7, "ORG"),
    ]


@pytest.mark.parametrize("delimiter", "\t,; ")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("header", [[], [("Token", "NER_tag")]])
def test_a_spreadsheet_saves_the_same_sentences(delimiter, quoting, header, tmp_path):
    rows = [*zip(QUOTED.tokens, TAGS, strict=True), ("", "")]
    with (tmp_path / "sheet").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(header + rows * 2)
    assert read_spans(tmp_path / "sheet").sentences == [QUOTED, QUOTED]


@pytest.mark.parametrize("tokens", [['"', '""""', '"a,b"'], ['"so"', "it", "is"], ['""', "a", "b"]])
def test_quotation_marks_that_were_typed_stay(tokens, tmp_path):
    file = write(tmp_path / "typed", "".join(f"{token}\tO\n" for token in tokens))
    assert read_spans(file).sentences[0].tokens == tokens


def test_a_header_above_bare_labels_is_no_token(tmp_path):
    body = "1\tAlan\tPER\n1\tleft\tO\n2\tin\tO\n2\tOslo\tLOC\n"
    found = read_spans(write(tmp_path / "a", "sentence id\tword\tlabel\n" + body)).sentences
    assert found == [
        Spanned(["Alan", "left"], [(0, 1, "PER")]),
        Spanned(["in", "Oslo"], [(1, 2, "LOC")]),
    ]
    with pytest.raises(InputError, match="looks like a header"):
        read_spans(write(tmp_path / "b", "phrase\tmot\tclasse\n" + body), token_column=1)


def test_gold_without_names_is_not_passed_over_for_predictions(tmp_path):
    file = write(tmp_path / "a", "Oslo O B-LOC\nis O O\nbig O O\n")
    with pytest.raises(InputError, match="both hold tags"):
        read_spans(file)
    assert read_spans(file, tag_column=1).sentences == [Spanned(["Oslo", "is", "big"], [])]


def test_a_header_above_lowercase_labels_is_no_token(tmp_path):
    body = "Oslo\tloc\nis\tO\nAl\tper\n"
    assert read_spans(write(tmp_path / "a", "Name\tKind\n" + body)).sentences[0].tokens == [
        "Oslo",
        "is",
        "Al",
    ]
    with pytest.raises(InputError, match="looks like a header"):
        read_spans(write(tmp_path / "b", "Wort\tArt\n" + body))


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    "text",
    [
        "doc_id,sent_id,token,tag\n0,0,Oslo,B-LOC\n0,0,is,O\n1,0,He,O\n1,0,ran,O\n",
        "Sentence #,Word,POS,Tag\nSentence: 1,Oslo,NNP,B-LOC\n,is,VBZ,O\n"
        "Sentence: 2,He,PRP,O\n,ran,VBD,O\n",
    ],
)
def test_columns_of_documents_and_sentences_end_sentences(text, separator, tmp_path):
    found = read_spans(write(tmp_path / "a", text.replace(",", separator))).sentences
    assert found == [Spanned(["Oslo", "is"], [(0, 1, "LOC")]), Spanned(["He", "ran"], [])]


def test_letter_case_makes_no_new_label(tmp_path):
    def file(name, *labels):
        mentions = [[{"start": 0, "end": 1, "label": label}] for label in labels]
        return write_lines(tmp_path / name, [{"tokens": ["Zinc"], "mentions": m} for m in mentions])

    files = [file("a.jsonl", "drug", "DRUG"), file("b.jsonl", "Drug")]
    report = wikiner_build.train(files, tmp_path / "m", model="frequent", quiet=True)
    assert report.manifest.tags == ["O", "B-DRUG", "I-DRUG"]
    assert [wikiner_build.evaluate(report.out, f).scores.f1 for f in files] == [100, 100]


@pytest.mark.parametrize("typed", ["my notes.txt", "NOTES.TXT", "./my notes", "C:\\my notes"])
def test_a_missing_file_is_not_tagged(typed, model, call):
    status, printed, said = call("tag", model, typed)
    assert (status, printed, "no such file" in said) == (2, "", True)
    assert call("tag", model, "--text", typed)[:2] == (0, typed + "\n")


@pytest.mark.parametrize(
    "text", ["this and/or that", "we like example.com", "It is so.", "He left and wrote README.md"]
)
def test_text_with_slashes_and_dots_is_text(text, model, call):
    assert call("tag", model, text)[:2] == (0, text + "\n")


def test_decomposed_accents_change_nothing(model, tmp_path, call):
    assert call("tag", model, decomposed("Zoë left"))[1] == "[Zoë](PER) left\n"
    text = decomposed("é Zoë")
    line = {"title": "", "text": text, "tokens": text.split()}
    named = write_lines(
        tmp_path / "a.jsonl", [line | {"entities": [{"start": 3, "end": 7, "label": "PER"}]}]
    )
    for file in (named, write(tmp_path / "a", decomposed("é O\nZoë B-PER\n"))):
        assert read_spans(file).sentences[0][:2] == (["é", "Zoë"], [(1, 2, "PER")])
    [passage] = read_passages(named)
    assert [passage.text[m.start : m.end] for m in passage.mentions] == ["Zoë"]


@pytest.mark.parametrize("row", ["Cty\t\tORG", "Hamlet2\tCty\tLOC"])
def test_a_mistyped_class_is_refused(row, tmp_path):
    (tmp_path / "own/kb").mkdir(parents=True)
    write(tmp_path / "own/kb/dbpedia.tsv", f"class\tparents\tcoarse\n{row}\n")
    pages, types = {"Wall": "It faces [[Oslo]]."}, {"Oslo": "Hamlet2"}
    with pytest.raises(InputError, match=r"(?s)line 2.*did you mean 'City'"):
        build_rows(tmp_path, pages, types, settings={"mappings": str(tmp_path / "own")})


def test_a_class_that_another_store_may_have_is_pointed_out(tmp_path, caplog):
    (tmp_path / "own/kb").mkdir(parents=True)
    write(tmp_path / "own/kb/wikidata.tsv", "class\tcoarse\tpriority\nQ987654321\tLOC\t70.0\n")
    settings = {"mappings": str(tmp_path / "own")}
    build_rows(tmp_path, {"Wall": "It faces [[Oslo]]."}, {"Oslo": "City"}, settings=settings)
    assert "wikidata.tsv, line 2 has no effect" in caplog.text


@pytest.mark.parametrize(
    ("options", "typed_bytes"),
    [
        ({"sample": 30, "seed": 10}, 10 << 20),
        ({"sample": 12, "nested": True, "dev": 0.45, "test": 0.45}, 10 << 20),
        ({"labels": "figer"}, 100),
    ],
)
def test_datasets_loads_a_jsonl_export(options, typed_bytes, demo_build, tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)  # or it reports each load
    monkeypatch.setattr(jsonl, "_TYPED_BYTES", typed_bytes)
    report = export(demo_build, tmp_path / "x", format="jsonl", quiet=True, **options)
    files = {split: tmp_path / f"x/{split}.jsonl" for split in +report.sentences}
    loaded = datasets.load_dataset(
        "json",
        data_files={split: str(file) for split, file in files.items()},
        cache_dir=tmp_path / "cache",
        chunksize=typed_bytes,
    )
    for split, file in files.items():
        assert loaded[split].to_list() == read_lines(file)
        assert len(read_spans(file).sentences) == report.sentences[split]
