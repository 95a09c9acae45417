"""`pretrain ls` against gensim alone on the same text, with the same settings.

    ls_speed.py BUILD [--epochs N] [--jobs N]

gensim reads a ready file with `corpus_file`, its fastest way, and saves its vectors. Writing that
file is not timed. `pretrain ls` starts from the build's shards.
"""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import measure

from wikiner_build.models.features.folder import read_manifest
from wikiner_build.models.pretraining.ls import TrainingText
from wikiner_build.models.pretraining.source import WHOLE_CORPUS
from wikiner_build.selection.options import Selection
from wikiner_build.selection.sentences import SelectedSentences

BARE = """
import json, sys
from gensim.models import FastText
FastText(corpus_file=sys.argv[1], **json.loads(sys.argv[2])).wv.save(sys.argv[3])
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        out, text = Path(name, "ls"), Path(name, "text.txt")
        command = [sys.executable, "-m", "wikiner_build", "pretrain", "ls", args.build, "-o", out]
        ours = measure([*command, "--epochs", args.epochs, "--jobs", args.jobs])
        selected = SelectedSentences(args.build, Selection.of(WHOLE_CORPUS), quiet=True)
        with text.open("w", encoding="utf-8") as file:
            file.writelines(" ".join(tokens) + "\n" for tokens in TrainingText(selected, 0))
        manifest = read_manifest(out)
        settings = json.dumps(manifest.settings | {"workers": args.jobs})
        bare = measure([sys.executable, "-c", BARE, text, settings, Path(name, "bare")])
    print(f"{manifest.counts['tokens']:,} tokens, {args.epochs} epochs, {args.jobs} workers")
    print("\tseconds\tCPU seconds\tpeak MB")
    for label, cost in (("pretrain ls", ours), ("gensim", bare)):
        print(f"{label}\t{cost.seconds:.1f}\t{cost.cpu_seconds:.1f}\t{cost.peak_megabytes:.0f}")
    print(f"ratio\t{ours.seconds / bare.seconds:.2f}\t{ours.cpu_seconds / bare.cpu_seconds:.2f}")


if __name__ == "__main__":
    main()
