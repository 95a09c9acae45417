"""What `relations build` costs beside the build, and on a wiki made of hubs and lists.

python benchmarks/relation_speed.py STORE DUMP... [--jobs N]
"""

import argparse
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import measure

_RESOURCE = "<http://dbpedia.org/resource/{}>"
_NAMES_PER_SENTENCE, _HUB_FACTS = 150, 200_000


def write_hubs(folder, sentences):
    """Each sentence lists the hub and 150 of the towns that the KB puts in it."""
    chance, pages = random.Random(0), []
    for number in range(1, sentences + 1):
        towns = chance.sample(range(_HUB_FACTS), _NAMES_PER_SENTENCE)
        text = f"In [[Hub]] lie {', '.join(f'[[Town{town}]]' for town in towns)}."
        pages.append(
            f"<page><title>Page {number}</title><ns>0</ns><id>{number}</id>"
            f"<revision><id>{number}</id><text>{text}</text></revision></page>\n"
        )
    (folder / "wiki.xml").write_text(
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en">\n'
        f"<siteinfo><dbname>enwiki</dbname></siteinfo>\n{''.join(pages)}</mediawiki>\n"
    )
    fact = f"{_RESOURCE} <http://dbpedia.org/ontology/country> {_RESOURCE.format('Hub')} .\n"
    (folder / "kb.ttl").write_text("".join(fact.format(f"Town{n}") for n in range(_HUB_FACTS)))
    return [folder / "wiki.xml"], folder / "kb.ttl"


def compare(name, dumps, kb, folder, jobs):
    def cost(*words):
        return measure([sys.executable, "-m", "wikiner_build", *words, "--jobs", jobs, "-q"])

    build = cost("run", *dumps, "--kb", kb, "-o", folder / "out")
    print(f"{name}: the build takes {build.seconds:.1f} s and {build.peak_megabytes:.0f} MB")
    for flags in ([], ["--infoboxes"]) if name == "dumps" else ([],):
        own = cost("relations", "build", folder / "out", "-o", folder / "relations", *flags)
        share = own.seconds / build.seconds
        print(f"  {own.seconds:.1f} s ({share:.0%}), {own.peak_megabytes:.0f} MB:", end=" ")
        print(own.output.splitlines()[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("store", type=Path)
    parser.add_argument("dumps", type=Path, nargs="+")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        compare("dumps", args.dumps, args.store, Path(scratch), args.jobs)
    for sentences in (1000, 2000):
        with TemporaryDirectory() as scratch:
            inputs = write_hubs(Path(scratch), sentences)
            compare(f"{sentences} lists", *inputs, Path(scratch), args.jobs)


if __name__ == "__main__":
    main()
