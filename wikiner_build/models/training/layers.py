"""The encoders, for letters and for words. Padding has no effect on what they give."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

DROPOUT = 0.5


def drop(values: Tensor, training: bool, share: float = DROPOUT) -> Tensor:
    """Dropout. On a CPU, drawing uniform numbers is several times faster than `nn.Dropout`."""
    if not training:
        return values
    return values * (torch.rand(values.shape, device=values.device) >= share) / (1 - share)


class BiLstm(nn.Module):
    """Two plain LSTMs a layer, because packed sequences miss PyTorch's fast CPU kernels."""

    def __init__(self, inputs: int, width: int, layers: int = 1) -> None:
        super().__init__()
        sizes = [inputs] + [width] * (layers - 1)
        self.ahead = nn.ModuleList(nn.LSTM(size, width // 2, batch_first=True) for size in sizes)
        self.back = nn.ModuleList(nn.LSTM(size, width // 2, batch_first=True) for size in sizes)

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        reverse = reversal(mask)
        for layer, (ahead, back) in enumerate(zip(self.ahead, self.back, strict=True)):
            values = drop(values, self.training and layer > 0)
            values = torch.cat([ahead(values)[0], reverse(back(reverse(values))[0])], 2)
        return values

    def summary(self, values: Tensor, mask: Tensor) -> Tensor:
        """The last state of each direction."""
        ahead, back = self(values, mask).chunk(2, 2)
        rows = torch.arange(len(mask), device=mask.device)
        return torch.cat([ahead[rows, mask.sum(1) - 1], back[:, 0]], 1)


class Convolutions(nn.Module):
    """Kernels of 3. Each layer after the first adds to what the one before it gave."""

    def __init__(self, inputs: int, width: int, layers: int = 1) -> None:
        super().__init__()
        sizes = [inputs] + [width] * (layers - 1)
        self.kernels = nn.ModuleList(nn.Linear(3 * size, width) for size in sizes)

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        for layer, kernel in enumerate(self.kernels):
            # A matrix product, since a convolution is compiled anew for each shape of batch.
            wide = nn.functional.pad(values * mask[:, :, None], (0, 0, 1, 1))
            found = kernel(torch.cat([wide[:, :-2], wide[:, 1:-1], wide[:, 2:]], 2)).relu()
            values = values + drop(found, self.training) if layer else found
        return values

    def summary(self, values: Tensor, mask: Tensor) -> Tensor:
        """The greatest value of each channel."""
        return (self.forward(values, mask) * mask[:, :, None]).max(1).values


class SharedCell(nn.Module):
    """SC-LSTM (Lu et al., 2019): one LSTM, whose cell each task reads through a gate of its own.

    PyTorch's LSTM does not give the cell of each step, so the steps are taken here.
    """

    def __init__(self, inputs: int, width: int, tasks: int) -> None:
        super().__init__()
        self._size = size = width // 2

        def weights(*shape: int) -> nn.Parameter:
            return nn.Parameter(torch.empty(shape).uniform_(-(size**-0.5), size**-0.5))

        # The first dimension is the direction. The LSTM's four gates come before the tasks'.
        self.from_input = weights(2, inputs, (4 + tasks) * size)
        self.bias = weights(2, 1, (4 + tasks) * size)
        self.from_state = weights(2, size, 4 * size)
        self.from_task = weights(2, tasks, size, size)

    def forward(self, values: Tensor, mask: Tensor) -> list[Tensor]:
        """For each task its own states beside the shared ones: (sentence, token, 2 * width)."""
        reverse, size = reversal(mask), self._size
        both = torch.stack([values, reverse(values)]).flatten(1, 2)
        given = torch.baddbmm(self.bias, both, self.from_input).view(2, *mask.shape, -1)
        shared, gated = given[..., : 4 * size], given[..., 4 * size :]
        gated = torch.stack(torch.split(gated, size, 3), 1)  # direction, task, sentence, token
        state = cell = values.new_zeros(2, len(mask), size)
        own, states, owns = torch.zeros_like(gated[:, :, :, 0]), [], []
        for gates, task_gates in zip(shared.unbind(2), gated.unbind(3), strict=True):
            gates, new = torch.split(torch.baddbmm(gates, state, self.from_state), 3 * size, 2)
            taking, keeping, showing = gates.sigmoid().chunk(3, 2)
            cell = keeping * cell + taking * new.tanh()
            shown = cell.tanh()
            states.append(state := showing * shown)
            owns.append(own := (task_gates + own @ self.from_task).sigmoid() * shown[:, None])

        def joined(directions: Tensor) -> list[Tensor]:
            return [directions[0], reverse(directions[1])]

        common = joined(torch.stack(states, 2))
        return [torch.cat([*joined(own), *common], 2) for own in torch.stack(owns, 3).unbind(1)]


def reversal(mask: Tensor) -> Callable[[Tensor], Tensor]:
    """Turns each sentence round, and leaves the padding at its end."""
    at = torch.arange(mask.size(1), device=mask.device)
    mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - at, at)
    places = (mirrored + len(at) * torch.arange(len(mask), device=at.device)[:, None]).flatten()
    return lambda rows: rows.flatten(0, 1).index_select(0, places).view(rows.shape)
