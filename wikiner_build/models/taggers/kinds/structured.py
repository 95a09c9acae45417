"""What the models of roles and of trees share: the grid's inputs, and how they are saved."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self, cast

import msgspec
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from wikiner_build.base.errors import InputError, require_extra
from wikiner_build.gold.examples import Examples, Spanned, span_labels
from wikiner_build.models.features.inputs import Batch, Input
from wikiner_build.models.taggers.kinds.bilstm import network_for
from wikiner_build.models.taggers.kinds.network import NetworkLayout, make_inputs
from wikiner_build.models.training.data import tag_names
from wikiner_build.models.training.learning import Learnable, Schedule, TorchLearner, choose_device
from wikiner_build.models.training.options import Options
from wikiner_build.models.training.saving import save_tensors

MOST_WORDS = 1_000  # of a sentence; time and memory grow with their square
_PLAN, _WEIGHTS = "plan.json", "weights.safetensors"


class Plan(msgspec.Struct, frozen=True):
    inputs: NetworkLayout
    labels: list[str]  # the first is O
    tags: list[str]  # as in `Syntax`
    has_encoder: bool


class Structured(Learnable[Spanned]):
    schedule: ClassVar[Schedule]  # for 2,000 sentences; more need fewer epochs

    def __init__(self, plan: Plan, inputs: nn.ModuleDict, options: Options) -> None:
        super().__init__()
        self.plan, self.inputs, self.options = plan, inputs, options
        self.input_width = sum(cast(Input, part).width for part in inputs.values())
        self.label_numbers = {label: number for number, label in enumerate(plan.labels)}

    @property
    def tags(self) -> list[str]:
        return tag_names(self.plan.labels[1:])

    def length(self, example: Spanned) -> int:
        if (size := len(example.tokens)) > MOST_WORDS:
            cause = f"it has {size:,} words, and the limit is {MOST_WORDS:,}"
            problem = f"cannot read the sentence {' '.join(example.tokens[:5])[:80]!r}"
            raise InputError(problem, cause, "cut the text into sentences")
        return size

    def words(self, rows: Sequence[Spanned]) -> tuple[Tensor, Tensor]:
        """The inputs as (sentence, token, width), and where there is a token."""
        tokens = [row.tokens for row in rows]
        batch = Batch.of(tokens, self.mask(tokens))
        return torch.cat([part(batch) for part in self.inputs.values()], 2), batch.mask

    def numbers(self, values: object) -> Tensor:
        return torch.tensor(values, dtype=torch.long, device=self.device)

    def save(self, folder: Path) -> None:
        (folder / _PLAN).write_bytes(msgspec.json.encode(self.plan))
        save_tensors(self.state_dict(), folder / _WEIGHTS)
        if self.plan.has_encoder:
            cast(Any, self.inputs["encoder"]).save(folder)

    @classmethod
    def start(cls, data: Examples[Spanned], options: Options) -> TorchLearner:
        torch.manual_seed(options.seed)
        grid = network_for((row.tokens for row in data), data.language, options)
        tags = sorted({tag for row in data for tag in row.syntax.tags})
        plan = Plan(grid.layout, ["O", *span_labels(data)], tags, bool(options.encoder))
        inputs = _with_encoder(grid.inputs, options.encoder, options)
        epochs, batch_size, rate = cls.schedule
        schedule = Schedule(
            options.epochs or max(round(epochs * min(2_000 / len(data), 1) ** 0.5), 3),
            options.batch_size or batch_size,
            options.learning_rate or rate,
        )
        return TorchLearner(cls(plan, inputs, options), data, options, schedule)

    @classmethod
    def load(cls, folder: Path, options: Options) -> Self:
        plan = msgspec.json.decode((folder / _PLAN).read_bytes(), type=Plan)
        inputs = nn.ModuleDict(make_inputs(plan.inputs))
        encoder = folder if plan.has_encoder else None
        network = cls(plan, _with_encoder(inputs, encoder, options), options)
        network.load_state_dict(load_file(folder / _WEIGHTS))
        return network.to(choose_device(options.device))


def _with_encoder(
    inputs: nn.ModuleDict, source: str | Path | None, options: Options
) -> nn.ModuleDict:
    if source:
        require_extra("cannot use an encoder", "encoder", "transformers")
        from wikiner_build.models.taggers.kinds.contextual import EncoderStates

        inputs["encoder"] = EncoderStates(source, options.device)
    return inputs
