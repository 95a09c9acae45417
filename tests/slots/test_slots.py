import json
import random

import pyarrow.parquet as pq
import pytest
from helpers.relations import PEOPLE, TOWNS
from helpers.wikis import write_kb, write_wiki

import wikiner_build
from wikiner_build.slots.values import Field, amount, first_date

UNBOXED = PEOPLE[::16]


@pytest.fixture(scope="module")
def lives(tmp_path_factory):
    """A build in which some articles lack their infobox, and the facts of all."""
    folder, chance, pages, facts = tmp_path_factory.mktemp("lives"), random.Random(0), {}, {}
    for person in PEOPLE:
        (home, visited), year, day = (
            chance.sample(TOWNS, 2),
            chance.randrange(1700, 1900),
            chance.randint(1, 28),
        )
        box = (
            f"{{{{Infobox writer\n| birth_date = {{{{birth date|df=y|{year}|5|{day}}}}}\n"
            f"| birth_place = [[{home}]]\n| death_date = {year + 70}\n"
            f"| income = $1,{year % 1000}\n}}}}\n"
        )
        sentences = [
            f"She was born in [[{home}]] on {day} May {year}.",
            f"She visited [[{visited}]] in {year + 20}.",
            f"In {year + 70} she died in a hospital.",
            f"She earned $1,{year % 1000} from it.",
        ]
        chance.shuffle(sentences)
        pages[person] = (
            f"{box * (person not in UNBOXED)}'''{person}''' was a writer. {' '.join(sentences)}"
        )
        facts[person] = {
            "birth_date": f"{day} May {year}",
            "birth_place": home,
            "death_date": str(year + 70),
            "income": f"$1,{year % 1000}",
        }
    kb = write_kb(folder / "kb.ttl", dict.fromkeys(PEOPLE, "Person") | dict.fromkeys(TOWNS, "City"))
    dump, settings = write_wiki(folder / "wiki.xml", pages), {"parse.shard_mb": 0.025}
    wikiner_build.run(dump, folder / "out", kb=kb, settings=settings, jobs=1, quiet=True)
    return folder / "out", facts


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("October 13, 1960", "1960-10-13"),
        ("13 Oct. 1960 – 2 May 1999", "1960-10-13"),
        ("|2004|11|3|1968|11|15", "2004-11-03"),
        ("1996–97", "1996"),
        ("1960年10月13日", "1960-10-13"),
        ("the 1990s", ""),
        ("12,500", ""),
        ("12.05.1901", "1901-05-12"),
        ("2 August 216 B.C.", "0216-08-02 BC"),
    ],
)
def test_dates_are_read_however_they_are_written(text, date):
    assert first_date(text, "en") == date


def test_amounts_keep_their_point_and_short_ones_their_unit():
    assert amount("1,200 m") == amount("1200") and not amount("150") and not amount("several")
    assert len({amount(text) for text in ("1.25 km", "125 km", "$125 million")}) == 3


def test_a_field_lists_its_names_and_is_no_date_for_holding_one():
    field = Field.of("{{ubl|{{marriage|[[Bo Ek|Bo]]|1990|end=div}}|Cy Holm}}", "en")
    assert {"boek", "bo", "cyholm"} <= field.names.keys() and "div" not in field.names
    assert (field.date, field.figure) == ("1990", {})


def test_values_are_found_learnt_and_proposed(lives, tmp_path, call):
    pytest.importorskip("torch", reason="needs the extra `neural`")
    (build, facts), slots, model = lives, tmp_path / "slots", tmp_path / "model"
    assert call("slots", "build", build, "-o", slots, "-j", 1)[0] == 0
    rows = pq.read_table(slots).to_pylist()
    assert all(row["value"] in row["text"] for row in rows)
    assert {(row["title"], row["slot"], row["value"]) for row in rows} == {
        (title, *fact) for title in facts.keys() - UNBOXED for fact in facts[title].items()
    }
    assert len(wikiner_build.Audit(slots).sample(20).pairs) == 20
    assert call("slots", "train", slots, "-o", model)[0] == 0
    values = map(json.loads, call("slots", "fill", model, build, *UNBOXED)[1].splitlines())
    assert {(v["title"], v["slot"], v["value"]) for v in values} == {
        (title, *fact) for title in UNBOXED for fact in facts[title].items()
    }
    assert "no article 'Nobody'" in call("slots", "fill", model, build, "Nobody")[2]
    for command in (
        ("events", "build", build, "-o", slots),
        ("relations", "train", slots, "-o", tmp_path / "r"),
    ):
        assert "`slots build` made it" in call(*command)[2]


def test_triggers_are_learnt_and_exported_for_taggers(lives, tmp_path):
    (build, facts), events, conll = lives, tmp_path / "events", tmp_path / "conll"
    wikiner_build.build_events(build, events, jobs=1, quiet=True)
    rows = [row for row in pq.read_table(events).to_pylist() if row["trigger"]]
    assert {(row["relation"], row["trigger"]) for row in rows} == {
        ("birth", "born"),
        ("death", "died"),
    }
    deaths = {row["head"]: row["tail"] for row in rows if row["relation"] == "death"}
    assert deaths == {title: facts[title]["death_date"] for title in facts.keys() - UNBOXED}
    wikiner_build.export_events(events, conll)
    assert "visited O" in (conll / "train.conll").read_text()
    wikiner_build.train(conll / "train.conll", tmp_path / "crf", quiet=True)
    assert wikiner_build.evaluate(tmp_path / "crf", conll / "test.conll").scores.f1 == 100


def test_the_demo_has_slots_and_says_what_training_needs(demo_build, tmp_path, call):
    pytest.importorskip("torch", reason="needs the extra `neural`")
    assert call("slots", "build", demo_build, "-o", tmp_path / "slots")[0] == 0
    status, _, message = call("slots", "train", tmp_path / "slots", "-o", tmp_path / "model")
    assert status == 2 and "--min-articles" in message
