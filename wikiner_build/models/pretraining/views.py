"""LS vectors as a word2vec file, and the space of words and types as a picture."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import AbstractContextManager
from importlib import import_module
from pathlib import Path

import numpy as np

from wikiner_build.base.errors import InputError, require_extra
from wikiner_build.base.options import choice
from wikiner_build.base.outputs import output_file
from wikiner_build.models.features.space import TypeSpace, unit

_PLOTTED_TYPES, _WORDS_OF_A_TYPE, _NAMED_WORDS = 10, 60, 3
_PICTURES = (".png", ".svg", ".pdf")


def export_vectors(
    folder: str | Path,
    out: str | Path,
    *,
    words: Iterable[str] | None = None,
    fasttext: bool = False,
) -> int:
    """Writes word2vec text, and returns the number of words. By default they are all known ones.

    With `fasttext`, the rows are fastText's vectors and not the LS vectors.
    """
    space = TypeSpace.load(folder)
    listed = space.words if words is None else list(dict.fromkeys(" ".join(words).split()))
    if not listed:
        raise InputError("cannot export vectors", "no word is listed", "leave --words out")
    with _new_file(Path(out)) as path:
        vectors = space.fasttext_vectors(listed) if fasttext else space.vectors(listed)
        table = import_module("gensim.models").KeyedVectors(vectors.shape[1])
        table.add_vectors(listed, vectors.round(4))
        table.allocate_vecattrs(["count"], [int])  # the library writes in order of count
        table.expandos["count"][:] = np.arange(len(listed), 0, -1)
        table.save_word2vec_format(str(path))
    return len(listed)


def plot_types(folder: str | Path, out: str | Path, *, types: Iterable[str] = ()) -> None:
    """t-SNE of names of one word around their types: by default the ten with the most names."""
    require_extra("cannot run `vectors plot`", "pretrain", "gensim", "matplotlib", "sklearn")
    from matplotlib.figure import Figure

    if Path(out).suffix.lower() not in _PICTURES:
        fix = f"let the name end in {', '.join(_PICTURES)}"
        raise InputError(f"cannot write {out}", "its ending is that of no picture", fix)
    space = TypeSpace.load(folder)
    names = _names_of_types(space, list(types))
    words = [word for group in names.values() for word in group]
    if len(words) < 2:
        cause = "too few names are a single word"
        raise InputError("cannot plot the types", cause, "choose others, or a larger build")
    # Types are nearer to each other than to any word, so each of the two is centred by itself.
    centres = space.type_vectors[[space.types.index(label) for label in names]]
    members = unit(space.fasttext_vectors(words))
    origin = (centres if len(names) > 1 else space.type_vectors).mean(0)
    vectors = np.concatenate([centres - origin, members - members.mean(0)])
    with _new_file(Path(out)) as path:
        tsne = import_module("sklearn.manifold").TSNE(
            perplexity=min(30, len(words) / 3), metric="cosine", random_state=0
        )
        points = tsne.fit_transform(vectors)
        figure = Figure((10, 7), layout="constrained")
        panel, first = figure.add_subplot(), len(names)
        panel.set_axis_off()
        for number, (label, group) in enumerate(names.items()):
            own, colour = points[first : (first := first + len(group))], f"C{number}"
            panel.scatter(own[:, 0], own[:, 1], 14, colour, alpha=0.6, linewidths=0, label=label)
            x, y = points[number]
            panel.scatter(x, y, 260, colour, marker="*", ec="black", zorder=3)
            for word, point in zip(group[:_NAMED_WORDS], own, strict=False):
                panel.text(point[0], point[1], word, fontsize="small", parse_math=False, zorder=4)
        figure.legend(loc="outside right center", frameon=False, markerscale=2, title="★ the type")
        figure.savefig(path, dpi=100)


def _names_of_types(space: TypeSpace, wanted: list[str]) -> dict[str, list[str]]:
    """The most frequent. They are chosen by their labels in the corpus, never by their vectors."""
    names = defaultdict[str, list[str]](list)
    for word, label in zip(space.words, space.known.table["type"].to_pylist(), strict=True):
        names[label].append(word)
    fine = [label for label in space.types if label.startswith("/") and names[label]]
    fine.sort(key=lambda label: -len(names[label]))
    chosen = [choice("types", label, space.types) for label in wanted] or fine[:_PLOTTED_TYPES]
    return {label: names[label][:_WORDS_OF_A_TYPE] for label in chosen}


def _new_file(out: Path) -> AbstractContextManager[Path]:
    """Nothing tells these files from those of other programs, so none is replaced."""
    return output_file(out.absolute(), "vectors", lambda _: False)
