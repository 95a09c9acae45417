"""Reading, scoring and exporting spans that overlap or have several labels."""

import gzip
import json

import pytest
from helpers.names import write_jsonl
from helpers.wikis import build_rows
from hypothesis import given, settings
from hypothesis import strategies as st

import wikiner_build
from wikiner_build import InputError
from wikiner_build.gold.conll import tagged_spans
from wikiner_build.gold.examples import Spanned, outermost, span_tags
from wikiner_build.gold.spans import read_spans, read_task
from wikiner_build.models.taggers.finetypes import implied_only, in_types_of
from wikiner_build.models.taggers.span_sources import MentionReader, SpanReader
from wikiner_build.models.training.options import DataOptions
from wikiner_build.models.training.scoring import nesting_scores, score_spans, typing_scores
from wikiner_build.tables import Mappings, read_rows

SPANS = st.sets(
    st.tuples(st.integers(0, 5), st.integers(1, 3), st.sampled_from(["org", "place"])).map(
        lambda drawn: (drawn[0], drawn[0] + drawn[1], drawn[2])
    )
)


def conllu(path, *words, head=""):
    """Each word is its number, form, part of speech and MISC, with spaces between them."""
    rows = ("{}\t{}\t_\t{}\t_\t_\t_\t_\t_\t{}\n".format(*word.split()) for word in words)
    path.write_text(head + "".join(rows), encoding="utf-8")
    return path


@settings(derandomize=True, max_examples=40, deadline=None)
@given(SPANS)
def test_brackets_give_back_their_spans(tmp_path_factory, spans):
    def misc(at):
        opening = "".join(
            f"(e{n}-{label}-1" + ")" * (end == at + 1)
            for n, (start, end, label) in enumerate(sorted(spans))
            if start == at
        )
        closing = (f"e{n})" for n, s in enumerate(sorted(spans)) if s[0] < at == s[1] - 1)
        return f"Gloss=x|Entity={''.join(closing)}{opening}|SpaceAfter=No"

    path = tmp_path_factory.getbasetemp() / "drawn.conllu"
    conllu(path, *(f"{at + 1} w X {misc(at)}" for at in range(8)))
    assert sorted(read_spans(path).sentences[0].spans) == sorted(spans)


@settings(derandomize=True, max_examples=40)
@given(SPANS)
def test_tags_hold_the_outermost_spans(spans):
    kept = outermost(spans)
    assert tagged_spans(span_tags("w" * 8, spans)) == kept
    assert all(any(a <= start < b for a, b, _ in kept) for start, _, _ in spans)


def test_conllu_skips_what_is_no_word_and_heeds_the_declared_fields(tmp_path):
    words = ["1-2 du _ _", "1 de ADP _", "2 le DET Entity=(place-7", "2.1 _ _ Entity=(person-8)"]
    head = "# global.Entity = entity-GRP\n"
    path = conllu(tmp_path / "a.conllu", *words, "3 Mans PROPN Entity=7)", head=head)
    packed = tmp_path / "A.CONLLU.gz"
    packed.write_bytes(gzip.compress(path.read_bytes().replace(b"\n", b"\r\n")))
    assert read_spans(packed).sentences == [Spanned(["de", "le", "Mans"], [(1, 3, "place")])]
    assert [s[2] for s in read_task(path, "pos", None, None).sentences[0].spans] == [
        "ADP",
        "DET",
        "PROPN",
    ]
    with pytest.raises(InputError, match="XPOS is empty"):
        read_task(path, "xpos", None, None)


@pytest.mark.parametrize(
    ("misc", "cause"), [("(e1-org", "not closed"), ("e1)", "not opened"), ("(e1)", "no type")]
)
def test_broken_brackets(tmp_path, misc, cause):
    with pytest.raises(InputError, match=f"line 2\n.*{cause}"):
        read_spans(conllu(tmp_path / "a.conllu", "1 a X _", f"2 b X Entity={misc}"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"tokens": ["a"], "mentions": [{"start": 0, "end": 2, "label": "X"}]}', "no span"),
        ('{"tokens": ["a"], "mentions": [{"start": 0, "end": 1, "type": "X"}]}', "no `label`"),
        ('{"tokens": ["a"], "mentions": [], "doubtful": [true, true]}', "2 values"),
        ('{"tokens": ["a"], "entities": []}', "mentions"),
        ('{"tokens": ', "truncated"),
    ],
)
def test_broken_json_lines(tmp_path, line, cause):
    (tmp_path / "a.jsonl").write_text(f"\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=f"line 2\n.*{cause}"):
        read_spans(tmp_path / "a.jsonl")


def test_a_column_of_bare_labels_has_one_for_each_word(tmp_path):
    (path := tmp_path / "a.txt").write_text("tea NN B-NP\npot NN I-NP\n# # B-NP\n, , O\n")
    assert [read_task(path, "x", None, column).sentences[0].spans for column in (1, 2)] == [
        [(0, 1, "NN"), (1, 2, "NN"), (2, 3, "#"), (3, 4, ",")],
        [(0, 2, "NP"), (2, 3, "NP")],
    ]


def test_the_measures_of_typing():
    gold = [[(0, 1, "/a"), (0, 1, "/a/b"), (2, 3, "/c")], [(0, 1, "/a")]]
    found = [[(0, 1, "/a"), (2, 3, "/c")], [(0, 1, "/c"), (0, 1, "/d")]]
    precision, recall = (1 + 1 + 0) / 3, (0.5 + 1 + 0) / 3
    macro = 200 * precision * recall / (precision + recall)
    expected = {"strict": 100 / 3, "macro_f1": macro, "micro_f1": 50, "mentions": 3}
    assert typing_scores(gold, found) == pytest.approx(expected)


def test_the_measures_of_nesting():
    gold, found = [[(0, 3, "ORG"), (2, 3, "LOC"), (4, 5, "PER")]], [[(0, 3, "ORG"), (2, 3, "PER")]]
    assert nesting_scores(gold, found) == {"outer_recall": 50, "inner_recall": 0, "inner_names": 1}
    assert [m.kind for m in score_spans(gold, found).mistakes] == ["label", "missed"]
    assert nesting_scores([gold[0][1:]], found) == {}


def test_other_fine_types_are_mapped_to_figer_s():
    figer = {row["label"] for row in Mappings().rows("inventories/figer.tsv", ["label"])}
    rows = read_rows(Mappings().files("finesets/1k-wfb.tsv")[0], ["label", "types"])
    assert {label for row in rows for label in row["types"].split()} <= {*figer, "-"}
    assert "/geography" in implied_only("figer") - {"/person"}
    labels = [["/art", "/art/music"], ["/art", "/art/film"], ["/sport"]]
    theirs = Spanned(list("abc"), [(n, n + 1, x) for n, own in enumerate(labels) for x in own])
    (mapped,), notes = in_types_of(figer, [theirs], None)
    assert mapped.spans == [(0, 1, "/music"), (1, 2, "/art"), (1, 2, "/art/film")]
    assert "leaves out 1 mentions" in notes[0]
    assert in_types_of(figer, [mapped], None) == ([mapped], [])


def test_a_flat_tagger_learns_the_outermost_and_is_scored_on_all(tmp_path):
    sentence = ["Bank", "of", "Oslo", "shut"], [(0, 3, "ORG"), (2, 3, "LOC")]
    file = write_jsonl(tmp_path / "a.jsonl", [sentence] * 5)
    wikiner_build.train(file, tmp_path / "model", quiet=True)
    result = wikiner_build.evaluate(tmp_path / "model", file)
    assert result.measures == {"outer_recall": 100, "inner_recall": 0, "inner_names": 5}
    assert [error["line"] for error in result.errors] == [1, 2, 3, 4, 5]


@pytest.fixture(scope="module")
def towns(tmp_path_factory):
    folder = tmp_path_factory.mktemp("towns")
    types = dict.fromkeys(["Oxford", "York", "New York", "Reading"], "City")
    types |= dict.fromkeys(["University of Oxford", "New York Cosmos", "Reading Club"], "Company")
    types |= {"Oxford Smith": "Person"}
    pages = {
        f"Page {title}": f"See [[{title}]]. They{' still' * n} like reading of [[{title}]]."
        for n, title in enumerate(types)
    }
    pages["Trips"] = " ".join(f"They went{' on' * n} to [[Oxford]]." for n in range(40))
    build_rows(folder, pages, types)
    return folder / "out"


def test_an_export_adds_the_inner_names_that_the_corpus_knows(towns, tmp_path):
    wikiner_build.export(towns, tmp_path, format="jsonl", nested=True, dev=0, test=0, quiet=True)
    rows = map(json.loads, (tmp_path / "train.jsonl").read_text(encoding="utf-8").splitlines())
    inner = {
        (row["title"], " ".join(row["tokens"][name["start"] : name["end"]]), name["label"])
        for row in rows
        for name in row["nested"]
    }
    assert inner == {
        ("Page University of Oxford", "Oxford", "LOC"),
        ("Page New York Cosmos", "New York", "LOC"),
    }
    built, _, _ = SpanReader(DataOptions()).read([towns], {}, 0, True)
    exported = [(s.tokens, s.spans) for s in read_spans(tmp_path / "train.jsonl").sentences]
    assert all((s.tokens, sorted(s.spans)) in exported for s in built)
    assert any(len(outermost(s.spans)) < len(s.spans) for s in built)


@pytest.mark.parametrize("options", [{"format": "conll"}, {"format": "jsonl", "labels": "figer"}])
def test_where_inner_names_cannot_go(towns, tmp_path, options):
    with pytest.raises(InputError, match="cannot use --nested with"):
        wikiner_build.export(towns, tmp_path, nested=True, **options)


def test_a_typer_is_shown_no_entity_too_often(towns):
    data, _, _ = MentionReader(DataOptions()).read([towns], {}, 0, True)
    names = [" ".join(s.tokens[start:end]) for s in data for start, end in s.bounds]
    assert (names.count("Oxford"), names.count("University of Oxford")) == (20, 2)
    assert {"/location", "/location/city"} <= {span[2] for s in data for span in s.spans}


def test_an_export_with_fine_labels_gives_a_typer_all_and_a_tagger_one(towns, tmp_path):
    wikiner_build.export(towns, tmp_path, format="jsonl", labels="figer", dev=0, test=0, quiet=True)
    one, several = (read_spans(tmp_path / "train.jsonl", several=s) for s in (False, True))
    assert [span[2] for span in one.sentences[0].spans] == ["/location/city"]
    assert [span[2] for span in several.sentences[0].spans] == ["/location", "/location/city"]
