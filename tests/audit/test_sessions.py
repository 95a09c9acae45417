import csv
import json
import random
import shutil
from collections import Counter

import pytest
from helpers.wikis import build_rows

from wikiner_build import Audit, InputError
from wikiner_build.audit.items import VERDICTS
from wikiner_build.cli import main

PAGES = {
    "Ada Quill": "'''Ada Quill''' is a poet from [[Norvale]]. She met [[Tom Reed]] in [[Eastby]].",
    "=Sum": "@home is what [[Tom Reed]] wrote in [[Norvale]];=1+1 he said.",
}
TYPES = {"Ada Quill": "Person", "Tom Reed": "Person", "Norvale": "City", "Eastby": "City"}


@pytest.fixture
def audit(demo_build, tmp_path):
    return Audit(demo_build, tmp_path / "audit")


def sheet(audit, name="mentions"):
    path = audit.store.sample_folder(audit.current().name) / f"{name}.csv"
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def judge(audit, verdict, name="judge", **options):
    """`verdict` is a function of a mention."""
    sample = audit.current()
    rows = [
        [id_, verdict(item)] for id_, item in zip(sample.by_id(), sample.mentions, strict=False)
    ]
    path = save(audit.store.folder / "judged.csv", [["id", "verdict"], *rows])
    audit.import_sheets(path, name, **options)


def test_a_sample_is_seeded_and_covers_every_claim(demo_build, demo_rows, tmp_path):
    first, again, other = (
        Audit(demo_build, tmp_path / str(n)).sample(200, 20, seed)
        for n, seed in enumerate([0, 0, 1])
    )
    assert first == again
    assert len({m.key for m in first.mentions} & {m.key for m in other.mentions}) < 100
    assert (len(first.mentions), len(first.sentences)) == (200, 20)
    claims = [m for row in demo_rows for m in row["mentions"] if m["coarse"] or m["kind"] != "name"]
    assert sum(first.strata.values()) == len(claims)
    assert {m.stratum for m in first.mentions} == set(first.strata)
    for m in first.mentions:
        assert m.stratum in ("rare", f"{m.source} {m.kind} {m.coarse or '-'}")


def test_a_large_sample_is_the_whole_corpus_in_its_paragraphs(audit, demo_rows):
    sample = audit.sample(100_000, 100_000)
    assert Counter(
        (m.text, m.text[slice(*m.span)].replace(" ", ""), m.entity) for m in sample.mentions
    ) == Counter(
        (row["text"], "".join(row["tokens"][m["start"] : m["end"]]), m["entity"])
        for row in demo_rows
        for m in row["mentions"]
        if m["coarse"] or m["kind"] != "name"
    )
    paragraphs = {}
    for row in demo_rows:
        place = row["title"], row["section"], row["paragraph"]
        paragraphs.setdefault(place, []).append(row["text"])
    shown = {f"{s.before} {s.text} {s.after}".strip() for s in sample.sentences}
    assert shown == {" ".join(texts) for texts in paragraphs.values()}


def test_strata_are_weighted_back_to_the_corpus(audit, demo_rows):
    sample = audit.sample(200)
    smallest = sorted(sample.strata, key=sample.strata.get)[:-3]
    judge(audit, lambda m: "wrong class" if m.stratum in smallest else "right")
    truth = 1 - sum(map(sample.strata.get, smallest)) / sum(sample.strata.values())
    unweighted = sum(m.stratum not in smallest for m in sample.mentions) / 200
    assert abs(truth - unweighted) > 0.03
    assert audit.report().precision["all"].strict.value == pytest.approx(100 * truth, abs=0.01)


def test_which_verdicts_count(audit):
    audit.sample(200)
    judge(audit, lambda m: "unsure" if m.kind == "date" else "wrong entity")
    report = audit.report()
    names = report.precision["names"]
    assert (names.span_and_class.value, names.strict.value) == (100, 0)
    assert report.by["kind"]["pronoun"].span_and_class.value == 0
    assert report.unsure > 0
    assert "date" not in report.by["kind"]
    assert "strata without a verdict" in report.warnings[0]


def test_judges_are_averaged_and_compared(audit):
    sample = audit.sample(40)
    wrong = [m.key for m in sample.mentions]
    judge(audit, lambda m: "n" if m.key in wrong[:10] else "r", "ann")
    with pytest.raises(InputError, match="--replace"):
        judge(audit, lambda m: "r", "Ann")
    judge(audit, lambda m: "n" if m.key in wrong[:20] else "r", "bo")
    (agreement,) = audit.report().agreement
    assert (agreement.judges, agreement.same, agreement.kappa) == (("ann", "bo"), 75, 0.5)
    ann, bo, both = (audit.report(j).precision["all"].strict.value for j in ("ann", "bo", None))
    assert both == pytest.approx((ann + bo) / 2, abs=0.02)
    judge(audit, lambda m: "r", "ann", replace=True)
    assert audit.report("ann").precision["all"].strict.value == 100


def test_missed_names_give_recall(audit, tmp_path):
    sample = audit.sample(10, 30)
    rows = [[row[0], "None"] for row in sheet(audit, "sentences")[1:]]
    first = sample.sentences[0]
    word = next(first.text[slice(*span)] for span in first.tokens if first.is_untagged(span))
    rows[0][1] = "Zanzibar"
    with pytest.raises(InputError, match=r"(?s)line 2.*no 'Zanzibar'"):
        audit.import_sheets(save(tmp_path / "s.csv", [["id", "missed"], *rows]))
    rows[0][1] = f"{word} |"
    audit.import_sheets(save(tmp_path / "s.csv", [["id", "missed"], *rows]))
    tagged, report = sum(len(s.names) for s in sample.sentences), audit.report()
    assert report.recall["all"].value == pytest.approx(100 * tagged / (tagged + 1), abs=0.01)
    assert [e.text[slice(*e.span)] for e in report.missed] == [word]


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (list, {"delimiter": ";", "encoding": "utf-8-sig"}),
        (list, {"delimiter": "\t", "lineterminator": "\r"}),
        (list, {"lineterminator": "\n", "quoting": csv.QUOTE_ALL}),
        (lambda rows: [[f" {cell.upper()} " for cell in row] for row in rows], {}),
        (lambda rows: [rows[0], *reversed(rows[1:])], {}),
        (lambda rows: [row[::-1] for row in rows], {}),
        (lambda rows: [["My audit"], [], *rows[:5], ["", "", ""], *rows[5:]], {}),
    ],
)
def test_a_sheet_gives_the_same_report_however_it_is_saved(demo_build, tmp_path, change, options):
    clean, saved = (Audit(demo_build, tmp_path / name) for name in ("clean", "saved"))
    clean.sample(60), saved.sample(60)
    rows, dice = sheet(clean), random.Random(0)
    for row in rows[1:]:
        row[1] = dice.choice(VERDICTS)
    clean.import_sheets(save(tmp_path / "clean.csv", rows))
    saved.import_sheets(save(tmp_path / "saved.csv", change(rows), **options))
    assert saved.report() == clean.report()
    assert saved.report().judged == 60


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,verdict\n{0}1,r\n{0}2,rihgt", r"(?s)line 3.*did you mean 'right'"),
        ("id,verdict\n{0}1,r\naaa2,r", "no sample of this audit has the id 'aaa2'"),
        ("id,verdict\n{0}1,r\n{0}1,n", "two different verdicts"),
        ('id,verdict,x\n{0}1,r,"open\n{0}2,r,', "quotation mark"),
        ("{0}1,r", "no line has the column names"),
        ("id,verdict\n{0}1,", "no row has a verdict"),
    ],
)
def test_a_bad_sheet_is_refused_whole(audit, tmp_path, text, message):
    (tmp_path / "bad.csv").write_text(text.format(audit.sample(5).name))
    with pytest.raises(InputError, match=message):
        audit.import_sheets(tmp_path / "bad.csv")
    assert not audit.store.verdicts()


def test_the_sheet_gives_names_their_context(audit):
    sample = audit.sample(100, inventory="FIGER")
    pairs = list(zip(sample.mentions, sheet(audit)[1:], strict=True))
    assert any(mention.kind == "name" and mention.before for mention, _ in pairs)
    assert all(row[3][-30:] == mention.before[-30:] for mention, row in pairs)


def test_no_cell_is_a_formula(tmp_path):
    build_rows(tmp_path, PAGES, TYPES)
    audit = Audit(tmp_path / "out")
    audit.sample()
    cells = [
        cell for name in ("mentions", "sentences") for row in sheet(audit, name) for cell in row
    ]
    assert "'=Sum" in cells
    assert not [part for c in cells for part in c.split(";") if part.startswith(tuple("=+-@"))]


def test_verdicts_outlive_a_rebuild_and_the_report_admits_bias(tmp_path):
    build_rows(tmp_path, PAGES, TYPES | {"Eastby": "Company"})
    audit = Audit(tmp_path / "out")
    old = audit.sample()
    judge(audit, lambda m: "wrong class" if m.entity == "Eastby" else "right")
    before = audit.report().precision["all"]

    build_rows(tmp_path, PAGES, TYPES)
    audit = Audit(tmp_path / "out")
    report = audit.report()
    assert report.carried_over == report.judged == len(old.mentions) - 1
    assert report.precision["all"].strict.value == 100
    assert "biased" in report.warnings[-1]
    assert not report.reaches(50)

    judge(audit, lambda m: "right")
    report = audit.report()
    assert report.reaches(100)
    assert not report.warnings
    assert [(s.name, s.precision) for s in report.other_samples] == [(old.name, before)]


def test_a_new_sample_keeps_verdicts_and_edited_sheets(audit):
    path = audit.store.sample_folder(audit.sample(20).name) / "mentions.csv"
    judge(audit, lambda m: "r")
    path.write_text("my work")
    assert audit.sample(20, seed=1).name != audit.sample(20).name
    assert (path.read_text(), audit.report().judged) == ("my work", 20)


def test_a_log_survives_a_torn_line_but_not_damage_or_a_later_format(audit):
    log = audit.store.log("ann")
    log.add({"a": "right"}, "build")
    whole = log.path.read_bytes()
    log.path.write_bytes(whole + whole[:20])
    log.add({"b": "right"}, "build")
    log.add({"b": "unsure"}, "build")
    assert log.undo({"a", "b"}, "build") == "b"
    assert {key: e.verdict for key, e in log.entries().items()} == {"a": "right", "b": "right"}
    for data, message in [(b"?\n" + whole, "line 1"), (whole.replace(b":1", b":9"), "later")]:
        log.path.write_bytes(data)
        with pytest.raises(InputError, match=message):
            log.entries()
    with pytest.raises(InputError, match="cannot call a judge"):
        audit.store.log("../ann")


def test_the_commands(demo_build, tmp_path, capsys):
    shutil.copytree(demo_build / "corpus", tmp_path / "corpus")

    def run(step, *options):
        return main(["audit", step, str(tmp_path), *map(str, options)]), *capsys.readouterr()

    assert "audit sample" in run("report")[2]
    assert "did you mean 'figer'" in run("sample", "--types", "figr")[2]
    status, paths, _ = run("sample", "-n", 100)
    assert (status, paths.count(".csv")) == (0, 2)
    assert "audit import" in run("report")[2]
    rows = sheet(Audit(tmp_path))
    for number, row in enumerate(rows[1:]):
        row[1] = "r" if number % 5 else "s"
    assert run("import", save(tmp_path / "judged.csv", rows))[0] == 0
    status, output, _ = run("report", "--json", "--min-precision", "0.6")
    assert (status, json.loads(output)["judged"]) == (0, 100)
    status, output, errors = run("report", "--min-precision", "95%", "--html", tmp_path / "r.html")
    assert (status, "wrong span" in output, "below 95%" in errors) == (1, True, True)
    assert "<svg" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_a_corpus_without_mentions_still_gives_sentences(tmp_path):
    build_rows(tmp_path, {"Rain": "it rained all day."})
    audit = Audit(tmp_path / "out")
    sample = audit.sample()
    assert (sample.mentions, len(sample.sentences)) == ([], 1)
    audit.import_sheets(save(tmp_path / "s.csv", [["id", "missed"], [f"{sample.name}1", "day"]]))
    assert (audit.report().precision, audit.report().recall["all"].value) == ({}, 0)
