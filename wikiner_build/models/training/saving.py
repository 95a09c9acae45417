"""Writes weights."""

from collections.abc import Mapping
from pathlib import Path

from safetensors.torch import save_file
from torch import Tensor

from wikiner_build.base.files import naming


def save_tensors(tensors: Mapping[str, Tensor], path: Path) -> None:
    # Copies, since on a GPU an LSTM's weights share their memory, which safetensors refuses.
    with naming(path):
        save_file({name: part.cpu() for name, part in tensors.items()}, path)
