"""Where training may use 16-bit numbers."""

from typing import Any

import torch


def has_bfloat16(device: torch.device) -> bool:
    """Only in hardware, where it is twice as fast as float32. Emulated, it is slower."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities: Any = getattr(torch.cpu, "get_capabilities", dict)()  # older releases lack it
    return device.type == "cpu" and bool(capabilities.get("avx512_bf16"))
