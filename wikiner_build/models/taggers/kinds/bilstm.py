"""The neural grid (Lu, 2019): a word encoder, a character encoder, and a CRF or none."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace

from wikiner_build.base.errors import InputError
from wikiner_build.base.options import flag
from wikiner_build.models.features.folder import check_language, read_manifest
from wikiner_build.models.features.inputs import SPREAD, FixedWords
from wikiner_build.models.taggers.kinds.network import GridNetwork, NetworkLayout
from wikiner_build.models.taggers.kinds.pretrained import Pretrained, read_folder
from wikiner_build.models.taggers.kinds.vectors import Vectors, read_fasttext, read_text
from wikiner_build.models.training.data import Sentences
from wikiner_build.models.training.learning import Schedule, TorchLearner, carry_tags, choose_device
from wikiner_build.models.training.options import Options

_SWITCHES = ("word_encoder", "char_encoder", "crf", "vectors")
_MOST_WORDS = 100_000  # of the data; rarer ones are known by their letters


def start(data: Sentences, options: Options) -> TorchLearner:
    torch.manual_seed(options.seed)
    base = options.init_from
    network = _continued(data, options, base) if base else new_network(data, options)
    return TorchLearner(network, data, options, Schedule.from_scratch(len(data), options))


def load(folder: Path, options: Options) -> GridNetwork:
    return GridNetwork.load(folder).to(choose_device(options.device))


def new_network(data: Sentences, options: Options) -> GridNetwork:
    counts = _count_words(data)
    features = [read_folder(folder, data.language, counts) for folder in options.features]
    layout = _grown(NetworkLayout(**options.model_dump(include=set(_SWITCHES))), data, counts)
    layout = replace(layout, features=[carried for carried, _ in features])
    if (folder := options.vectors_file) and options.vectors == "fasttext" and folder.is_dir():
        check_language(folder, read_manifest(folder), data.language)
    if vectors := _fixed_vectors(options, list(counts), layout.word_width):
        words, table, subwords = vectors
        width = table.shape[1]
        layout = replace(layout, fixed_words=list(words), word_width=width, subwords=subwords)
    network = GridNetwork(layout)
    if vectors:
        fixed = next(part for part in network.modules() if isinstance(part, FixedWords))
        fixed.table[1:] = torch.from_numpy(table)
        fixed.table.mul_(SPREAD / (float(table[: len(words)].std()) or 1))
    carriers = (part for part in network.modules() if isinstance(part, Pretrained))
    for carrier, (_, files) in zip(carriers, features, strict=True):
        carrier.fill(files)
    return network


def network_for(sentences: Iterable[list[str]], language: str, options: Options) -> GridNetwork:
    """For a model that takes only the inputs and the layout."""
    words = Sentences.of((tokens, ["O"] * len(tokens)) for tokens in sentences)
    words.language = language
    return new_network(words, options)


def _fixed_vectors(options: Options, words: list[str], width: int) -> Vectors | None:
    kind, path = options.vectors, options.vectors_file
    if kind == "random":
        if path:
            problem = "cannot use --vectors-file with --vectors random"
            raise InputError(problem, "it would have no effect", "use --vectors pretrained")
        return Vectors(words, torch.randn(len(words), width).numpy())
    if path:
        return read_fasttext(path) if kind == "fasttext" else read_text(path)
    if kind != "trained":
        fix = "add --vectors-file FILE"
        raise InputError(f"cannot use --vectors {kind}", "no file of vectors is named", fix)
    return None


@torch.no_grad()
def _continued(data: Sentences, options: Options, folder: Path) -> GridNetwork:
    """The saved network, with rows for the new words and letters, and with the data's tags."""
    base = GridNetwork.load(folder)
    for name in options.model_fields_set & {*_SWITCHES, "vectors_file"}:
        if getattr(options, name) != getattr(base.layout, name, None):
            problem = f"cannot change {flag(name)} of {folder}"
            raise InputError(problem, "fine-tuning keeps the network", "leave the option out")
    given = [read_folder(path, data.language, {})[0] for path in options.features]
    if given and given != base.layout.features:
        problem = f"cannot change --features of {folder}"
        raise InputError(problem, "fine-tuning keeps the network", "leave the option out")
    network = GridNetwork(_grown(base.layout, data, _count_words(data)))
    old_weights = base.state_dict()
    for name, new in network.state_dict().items():
        old = old_weights[name]
        if name == "last_layer.transitions":
            rows = old.new_zeros(len(new), len(old))
            carry_tags(rows, network.tags, old, base.tags)
            carry_tags(new.T, network.tags, rows.T, base.tags)
        elif name.startswith(("scores.", "last_layer.")):
            carry_tags(new, network.tags, old, base.tags)
        else:  # a new word starts as the unknown word that it was
            new[: len(old)], new[len(old) :] = old, old[0]
    return network


def _grown(layout: NetworkLayout, data: Sentences, counts: dict[str, int]) -> NetworkLayout:
    """Words and letters that the layout has keep their rows."""
    learnt = Counter(layout.learnt_words) + Counter(counts) if layout.vectors == "trained" else {}
    letters = dict.fromkeys([*layout.letters, *"".join(counts)])
    return replace(layout, learnt_words=dict(learnt), letters=list(letters), tags=data.tags)


def _count_words(data: Sentences) -> dict[str, int]:
    counts = Counter[str]()
    for block in data.blocks():
        uses = np.bincount(block.words, minlength=len(block.vocabulary)).tolist()
        for word, count in zip(block.vocabulary.to_pylist(), uses, strict=True):
            counts[word] += count
        if len(counts) > 20 * _MOST_WORDS:  # a whole Wikipedia has tens of millions
            counts = Counter(dict(counts.most_common(10 * _MOST_WORDS)))
    return dict((+counts).most_common(_MOST_WORDS))
