"""Makes the files that let a small dump be labelled with what a large one has taught."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from wikiner_build.base.errors import InputError
from wikiner_build.base.files import Paths, read_arrays
from wikiner_build.base.outputs import Output, check_outside
from wikiner_build.builder.build import run_until
from wikiner_build.builder.stages.anchor import language_tools
from wikiner_build.builder.stages.index import open_index, own_casing
from wikiner_build.builder.stages.learn import read_examples
from wikiner_build.labelling.learning.weights import Weights
from wikiner_build.labelling.namemodel.model import LEAST_EXAMPLES
from wikiner_build.labelling.namemodel.titles import title_examples
from wikiner_build.labelling.types.table import read_subtypes
from wikiner_build.wiki.text.passages import Segmenter
from wikiner_build.wiki.text.rules import load_rules

_NAMES, _CASING = "labels/names.npz", "types/casing.npz"
_EXAMPLES = 2_000_000
_LEAST_WEIGHT = 0.15  # smaller rows cost more bytes than they are worth


def learn_names(
    dumps: Paths,
    out: str | Path,
    *,
    kb: Paths | None = None,
    jobs: int | None = None,
    settings: Mapping[str, object] | None = None,
    quiet: bool = False,
) -> list[Path]:
    """Writes the name model and the words' letter case into `out`, a folder of mapping tables."""
    check_outside(Path(out))
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        build = run_until(
            "anchor",
            dumps,
            scratch,
            kb=kb,
            jobs=jobs,
            settings={"model.examples": _EXAMPLES, **(settings or {})},
            quiet=quiet,
        )
        index, mappings = open_index(build), build.config.tables()
        links = read_examples(build).typed()
        if (count := len(links.subtype)) < LEAST_EXAMPLES:
            cause = f"the dump has {count:,} typed links, and {LEAST_EXAMPLES:,} are needed"
            raise InputError("too little to learn names from", cause, "give a larger dump, or --kb")
        segment = Segmenter(load_rules(build.site.language, mappings))
        parts = [(links.features, links.subtype)]
        for features, subtypes in title_examples(index, language_tools(build)[0], segment):
            missing = links.features.shape[1] - features.shape[1]
            parts.append((np.pad(features, ((0, 0), (0, missing))), subtypes))
        names = list(read_subtypes(mappings, index.inventories))
        features, subtypes = (np.concatenate(column) for column in zip(*parts, strict=True))
        weights = Weights.blank(len(names)).trained(
            features, subtypes, epochs=3, rate=0.6, least_count=3
        )
        folder = Path(out, "languages", build.site.language)
        weights = weights.trained(links.features, links.subtype, epochs=1, rate=0.1, least_count=3)
        with Output(
            folder, "learn names", ".wikiner-learning", lambda: _learnt(folder)
        ).written() as staging:
            weights.save(staging / _NAMES, names, _LEAST_WEIGHT)
            own_casing(build).save(staging / _CASING)
    return [folder / _NAMES, folder / _CASING]


def _learnt(folder: Path) -> Iterator[str]:
    for name, array in ((_NAMES, "steps"), (_CASING, "counts")):
        with suppress(FileNotFoundError, InputError):
            if array in read_arrays(folder / name):
                yield name
