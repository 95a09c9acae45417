import bz2
import json
import random
import shlex
import threading
import time
from email.utils import formatdate
from functools import partial
from glob import glob
from pathlib import Path

import pytest
from filelock import FileLock
from helpers.loopback import only_mirror
from helpers.wikis import write_kb, write_wiki

import wikiner_build
from wikiner_build import InputError
from wikiner_build.cli import main
from wikiner_build.wiki.fetching import client

DATA = random.Random(0).randbytes(300_000)
PARTS = [f"part {n}".encode() for n in range(1, 13)]
TYPES = "/mappings/instance-types/2022.12.01/instance-types_lang={}_specific.ttl.bz2"
STATUS = "/enwiki/20261001/dumpstatus.json"


@pytest.fixture(autouse=True)
def mirror(monkeypatch):
    monkeypatch.setattr(client, "FIRST_WAIT", 0.001)
    monkeypatch.delenv(client.CONTACT_VARIABLE, raising=False)
    with only_mirror(monkeypatch) as mirror:
        yield mirror


@pytest.fixture
def out(tmp_path):
    return tmp_path / "my data"


@pytest.fixture
def fetch(mirror, out):
    mirrors = {"mirror": mirror.url, "dbpedia_mirror": mirror.url}
    return partial(wikiner_build.fetch, names="enwiki", out=out, quiet=True, **mirrors)


@pytest.fixture
def command(mirror, out):
    mirrors = ["--mirror", f"{mirror.url}/", "--dbpedia-mirror", mirror.url]
    return lambda typed: main(["fetch", "-q", "-o", str(out), *mirrors, *typed.split()])


@pytest.fixture
def dump(mirror):
    return mirror.add_classic("20261001", [DATA])[0]


def contents(paths):
    return [path.read_bytes() for path in paths]


def finished(out):
    return list(out.glob("*.bz2"))


@pytest.mark.parametrize("layout", ["classic", "export"])
def test_parts_come_in_order_and_only_once(mirror, fetch, layout):
    paths = {
        "classic": mirror.add_classic("20261001", PARTS),
        "export": mirror.add_export("2026-10-01", PARTS),
    }[layout]
    trial = fetch(parts=2, layout=layout)
    assert (contents(trial.dumps), trial.parts) == (PARTS[:2], 12)
    assert contents(fetch(layout=layout, date="2026-10-01").dumps) == PARTS
    assert fetch(layout=layout).missing == 0
    assert [len(mirror.gets(path)) for path in paths] == [1] * 12


def test_the_default_is_the_latest_finished_dump_of_either_layout(mirror, fetch, out):
    mirror.add_classic("20260901", [b"old"])
    mirror.add_export("2026-10-01", [b"export"])
    mirror.add_classic("20261101", [b"half"], status="in-progress")
    mirror.add_export("2026-11-01", [b"half"], whole=False)
    assert contents(fetch().dumps) == [b"export"]
    mirror.add_classic("20261001", [b"classic"])
    assert contents(fetch(out=out / "b").dumps) == [b"classic"]
    assert contents(fetch(out=out / "c", date="20260901").dumps) == [b"old"]
    with pytest.raises(InputError, match=r"(?s)no finished dump.*20261001"):
        fetch(date="20261101")


def test_another_language_comes_with_what_its_types_need(mirror, fetch, command, out, capsys):
    mirror.add_classic("20261001", [DATA], wiki="rwwiki")
    assert fetch(names="rw").kb == []  # the mirror has no tables
    mirror.add_classic("20260901", [DATA], wiki="rwwiki")
    tables = {"langlinkstable": ("langlinks", b"links"), "pagepropstable": ("page_props", b"props")}
    mirror.add_tables("20260901", "rwwiki", **tables)
    redirects = "/generic/redirects/2022.12.01/redirects_lang=en.ttl.bz2"
    mirror.files |= {TYPES.format("en"): bz2.compress(b"types"), redirects: bz2.compress(b"moves")}
    assert fetch(names="rw", dump_only=True).kb == []
    assert command("rwwiki") == 0
    words = shlex.split(capsys.readouterr().err.partition("Next:")[2])
    assert [Path(path).name for path in words[2:-2:2]] == [
        "rwwiki-20261001-pages-articles-multistream.xml.bz2",
        "rwwiki-20260901-langlinks.sql.gz",
        "rwwiki-20260901-page_props.sql.gz",
        "instance-types_lang=en_specific.ttl.bz2",
        "redirects_lang=en.ttl.bz2",
    ]
    assert (out / "rwwiki-20260901-page_props.sql.gz").read_bytes() == b"props"
    mirror.add_tables("20261001", "rwwiki", **tables)
    assert fetch(names="rw").kb[0].name == "rwwiki-20261001-langlinks.sql.gz"


def test_a_wiki_with_no_finished_dump(mirror, fetch):
    mirror.add_classic("20261001", [b"half"], status="failed")
    with pytest.raises(InputError, match="is finished"):
        fetch()


def test_a_later_run_resumes_although_a_newer_dump_is_out(mirror, fetch, dump, out):
    mirror.faults[dump] = [{"cut": 200_000}] + [{"status": 503}] * client.ATTEMPTS
    with pytest.raises(InputError, match="status 503"):
        fetch()
    assert not finished(out)
    mirror.add_classic("20261101", [b"newer"])
    assert fetch(date="latest", dry_run=True).dates == {"enwiki": "20261101"}
    report = fetch()
    assert (contents(report.dumps), report.missing) == ([DATA], 100_000)
    assert mirror.gets(dump)[-1].range == "bytes=200000-"


def test_a_trial_takes_the_small_parts_of_an_older_classic_dump(mirror, fetch, out, capsys):
    mirror.add_export("2026-11-01", [b"large", b"rest"])
    assert contents(fetch(parts=1, out=out / "b", quiet=False).dumps) == [b"large"]
    assert "parts are larger" in capsys.readouterr().err
    mirror.add_classic("20261001", PARTS)
    assert contents(fetch(parts=1).dumps) == PARTS[:1]
    assert contents(fetch().dumps) == PARTS


def test_a_folder_never_gets_a_second_dump(mirror, fetch, dump, out):
    first = fetch().dumps
    mirror.add_classic("20261101", [b"newer"])
    mirror.add_export("2026-10-01", [b"export"])
    assert fetch().dumps == first
    for wish in ({"date": "latest"}, {"date": "20261101"}, {"layout": "export"}):
        with pytest.raises(InputError, match=f"{first[0].name} there is of another dump"):
            fetch(**wish)
    del mirror.files[STATUS]
    with pytest.raises(InputError, match="another folder"):
        fetch()
    assert (finished(out), contents(first)) == (first, [DATA])
    first[0].unlink()
    assert contents(fetch().dumps) == [b"newer"]


def add_wikidata(mirror, root="/wikidatawiki/entities", folder="20260921", date="20260922"):
    files = {f"wikidata-{date}-all.json.bz2": DATA}
    return mirror.add_summed(f"{root}/{folder}", files, "sha1", f"wikidata-{date}-sha1sums.txt")[0]


@pytest.mark.parametrize("date", [None, "20260921", "20260922"])
def test_wikidata_may_be_dated_after_its_folder(mirror, fetch, date):
    path = add_wikidata(mirror)
    for day in ("20260921", "20260923"):
        files, listing = {f"wikidata-{day}-all.ttl.bz2": b"no"}, f"wikidata-{day}-sha1sums.txt"
        mirror.add_summed("/wikidatawiki/entities/20260921", files, "sha1", listing)
    mirror.faults[path] = [{"cut": 1000}, {"status": 403}]
    with pytest.raises(InputError, match="403"):
        fetch(names="wikidata", date=date)
    add_wikidata(mirror, folder="20260928", date="20260928")
    report = fetch(names="wikidata", date=date)
    assert (report.dates, contents(report.kb)) == ({"wikidata": "20260922"}, [DATA])
    assert mirror.gets(path)[-1].range == "bytes=1000-"


@pytest.mark.parametrize(("wikis", "typed"), [("", ""), ("/dumps", "/dumps/"), ("/dumps", "")])
def test_the_folders_of_mirrors(mirror, fetch, out, dump, wikis, typed):
    mirror.files = {f"{wikis}{path}": data for path, data in mirror.files.items()}
    mirror.add_export("2026-09-01", [b"export"])
    add_wikidata(mirror, "/other/wikibase/wikidatawiki")
    report = fetch(names="enwiki wikidata", mirror=mirror.url + typed)
    assert contents(report.dumps + report.kb) == [DATA, DATA]
    report = fetch(mirror=mirror.url + typed, layout="export", out=out / "b")
    assert contents(report.dumps) == [b"export"]


@pytest.mark.parametrize("length", [True, False])
def test_any_number_of_drops_is_survived_while_bytes_arrive(mirror, fetch, dump, length):
    mirror.faults[dump] = [{"cut": 20_000, "length": length}] * 14
    mirror.faults[STATUS] = [{"cut": 10}]
    assert contents(fetch().dumps) == [DATA]
    ranges = [seen.range for seen in mirror.gets(dump)]
    assert ranges == [None] + [f"bytes={20_000 * n}-" for n in range(1, 15)]


@pytest.mark.parametrize("fault", [{"ranges": False}, {"start": 1000}])
def test_a_server_that_ignores_the_range(mirror, fetch, dump, fault):
    mirror.faults[dump] = [{"cut": 100_000}, fault | {"cut": 50_000}, fault]
    assert contents(fetch().dumps) == [DATA]
    assert len(mirror.gets(dump)) == 3


def test_a_wrong_checksum_costs_one_more_download_and_never_gets_the_name(mirror, fetch, dump, out):
    mirror.faults[dump] = [{"body": DATA[::-1]}] * 3
    with pytest.raises(InputError, match="sha1 checksum"):
        fetch()
    assert not finished(out)
    assert contents(fetch().dumps) == [DATA]


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ({"body": b"<html>Log in</html>", "ranges": False}, "offers 19 bytes"),
        ({"body": DATA + b"more", "ranges": False, "length": False}, "sends more"),
        ({"start": 200_000}, "another range"),
        ({"status": 403}, "--contact"),
        ({"status": 404}, "does not have it"),
        ({"status": 429, "headers": {"Retry-After": 7200}}, "pause of 120 minutes"),
    ],
)
def test_a_bad_answer_is_explained_and_loses_nothing(mirror, fetch, dump, out, fault, said):
    mirror.faults[dump] = [{"cut": 100_000}, fault]
    with pytest.raises(InputError, match=said):
        fetch()
    assert not finished(out)
    report = fetch()
    assert contents(report.dumps) == [DATA]
    assert report.missing <= 200_000


@pytest.mark.parametrize(("status", "as_date"), [(429, False), (503, True)])
def test_it_waits_as_long_as_the_server_asks(mirror, fetch, dump, status, as_date):
    wait = formatdate(time.time() + 2, usegmt=True) if as_date else 1
    mirror.faults[dump] = [{"status": status, "headers": {"Retry-After": w}} for w in (wait, "?")]
    assert contents(fetch().dumps) == [DATA]
    first, second, _ = mirror.gets(dump)
    assert second.at - first.at > (0.3 if as_date else 0.99)


def test_redirects_keep_the_range_and_loops_end(mirror, fetch, dump):
    mirror.files["/moved"] = DATA
    mirror.faults[dump] = [{"cut": 1000}, {"status": 302, "headers": {"Location": "/moved"}}]
    assert contents(fetch().dumps) == [DATA]
    assert mirror.gets("/moved")[0].range == "bytes=1000-"
    mirror.faults[STATUS] = [{"status": 302, "headers": {"Location": STATUS}}] * 50
    with pytest.raises(InputError, match="redirects"):
        fetch()


def test_no_more_connections_than_asked_for(mirror, fetch):
    waiting, most, together = [], [], threading.Barrier(3)

    def hold():
        waiting.append(1)
        together.wait(10)
        time.sleep(0.02)  # a fourth would come now
        most.append(len(waiting))
        waiting.pop()

    for path in mirror.add_classic("20261001", PARTS):
        mirror.faults[path] = [{"first": hold}]
    assert contents(fetch(connections=3).dumps) == PARTS
    assert max(most) == 3


def test_every_request_names_the_client_and_the_contact(mirror, fetch, dump, monkeypatch):
    monkeypatch.setenv(client.CONTACT_VARIABLE, "ada@example.org")
    fetch()
    (agent,) = {seen.agent for seen in mirror.requests}
    assert agent.startswith(
        f"wikiner-build/{wikiner_build.__version__} (ada@example.org) requests/"
    )
    with pytest.raises(InputError, match="--contact"):
        client.user_agent(" ", required=True)


def test_too_little_disk_is_found_before_any_download(mirror, command, dump, out, capsys):
    mirror.files[STATUS] = mirror.files[STATUS].replace(b": 300000", b": 900000000000000000")
    assert command("enwiki --dry-run") == 0
    assert "too little" in capsys.readouterr().err
    assert command("enwiki") == 2
    assert "900PB are still to come" in capsys.readouterr().err
    assert not mirror.gets(dump) and not out.exists()


def test_a_dry_run_lists_sizes_and_writes_nothing(mirror, command, out, capsys):
    paths = mirror.add_export("2026-10-01", [DATA, DATA[:2000]])
    assert command("EN --dry-run") == 0
    lines = [line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines()]
    files = [str(out / Path(path).name) for path in paths]
    assert lines == [["300kB", files[0]], ["2.00kB", files[1]]]
    assert not out.exists() and not mirror.gets(paths[0])


@pytest.mark.parametrize(
    "name", ["../x", "{tmp}/x", "..\\x", "C:x", ".x", "enwiki-2026-10-01-p1/../../x", "\x1b[2Jx"]
)
def test_names_from_the_server_stay_in_the_folder(mirror, fetch, tmp_path, name):
    folder = "/other/mediawiki_content_current/enwiki/2026-10-01/xml/bzip2"
    files = {f"{name.format(tmp=tmp_path)}.xml.bz2": b"x"}
    mirror.add_summed(folder, files, "sha256", "SHA256SUMS")
    with pytest.raises(InputError, match="no file name of that dump"):
        fetch()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("body", [b"<html>", b"[]", json.dumps({"jobs": 1}).encode()])
def test_a_status_file_that_is_none(mirror, fetch, body):
    mirror.files[STATUS] = body
    with pytest.raises(InputError, match="no list of files"):
        fetch()


def test_another_file_of_the_name_is_left_alone(fetch, dump):
    (path,) = fetch().dumps
    path.write_bytes(DATA[::-1])
    with pytest.raises(InputError, match="in the way"):
        fetch()
    assert path.read_bytes() == DATA[::-1]


def test_two_fetches_do_not_share_a_folder(fetch, dump, out):
    (out / ".partial").mkdir(parents=True)
    with FileLock(out / ".partial" / "lock"), pytest.raises(InputError, match="another fetch"):
        fetch()


def test_wikidata_comes_from_the_latest_date_that_has_the_json_dump(mirror, fetch, dump):
    for date, ending in [("20261005", "all.json.bz2"), ("20261012", "all.json.gz")]:
        files = {f"wikidata-{date}-{ending}": DATA, f"wikidata-{date}-lexemes.json.bz2": b"no"}
        listing = f"wikidata-{date}-sha1sums.txt"
        mirror.add_summed(f"/wikidatawiki/entities/{date}", files, "sha1", listing)
    report = fetch(names=["enwiki", "Wikidata"], date="20261001")
    assert report.dates == {"enwiki": "20261001", "wikidata": "20261005"}
    assert contents(report.kb) == [DATA]


def test_dbpedia_is_checked_by_unpacking_it(mirror, fetch, out):
    path, packed = TYPES.format("fr"), bz2.compress(DATA)
    mirror.files[path] = packed
    mirror.faults[path] = [{"body": packed[:900] + b"xx" + packed[902:]}, {"body": packed[::-1]}]
    with pytest.raises(InputError, match="no sound bzip2"):
        fetch(names="dbpedia-fr")
    assert not finished(out)
    mirror.add_classic("20261001", [b"dump"], wiki="frwiki")
    assert contents(fetch(names="fr.wikipedia.org, dbpedia").kb) == [packed]


def test_the_mirror_serves_dbpedia_if_nothing_else_is_named(mirror, fetch):
    mirror.files[TYPES.format("en")] = packed = bz2.compress(b"types")
    assert contents(fetch(names="dbpedia", dbpedia_mirror=None).kb) == [packed]


def test_the_next_command_builds_a_corpus(mirror, command, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pages = [{"Road": "The road goes to [[Oslo]]."}, {"Rail": "The line ends in [[Oslo]]."}]
    wikis = [write_wiki(tmp_path / "wiki.xml", each).read_bytes() for each in pages]
    wikis[1] = wikis[1].replace(b"<id>1<", b"<id>2<")
    mirror.add_classic("20261001", list(map(bz2.compress, wikis)))
    triples = write_kb(tmp_path / "kb.nt", {"Oslo": "City"}).read_bytes()
    mirror.files[TYPES.format("en")] = bz2.compress(triples)
    assert command("enwiki dbpedia") == 0
    printed = capsys.readouterr()
    _, run, wildcard, *rest = shlex.split(printed.err.splitlines()[-1])
    dumps = sorted(glob(wildcard))  # noqa: PTH207, as a shell does
    assert printed.out.splitlines()[: len(dumps)] == dumps
    assert main([run, *dumps, *rest, "-q", "-j", "1"]) == 0
    rows = list(wikiner_build.Corpus("out").sentences())
    assert [row["mentions"][-1]["coarse"] for row in rows] == ["LOC", "LOC"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("xxwiki", "no dump is listed"),
        ("../enwiki", "no wiki"),
        ("dbpdia", "dbpedia"),
        ("enwiki frwiki", "one wiki"),
        ("enwiki dbpedia", "fetch wikidata instead"),
        ("enwiki --date 2026-13-01", "no date"),
        ("enwiki --layout clasic", "did you mean 'classic'"),
        ("enwiki --connections 4", "allows one address 3"),
        ("enwiki --contact Łukasz", "ASCII"),
        ("enwiki --mirror 127.0.0.1", "https://"),
        ("wikidata --parts 1", "name a wiki"),
        ("dbpedia --date 20261001", "2022.12.01"),
    ],
)
def test_wrong_options_are_explained(command, dump, out, capsys, typed, said):
    assert command(typed) == 2
    assert said in capsys.readouterr().err
    assert not out.exists()
