"""torch.compile: dynamic axes, and a server that has compiled once."""

from collections.abc import Callable, Sequence
from typing import Any

import torch


def marked(program: Callable[..., Any], inputs: Sequence[Any], dynamic: Sequence[dict[int, int]]) -> Any:
    for tensor, axes in zip(inputs, dynamic, strict=True):
        torch._dynamo.maybe_mark_dynamic(tensor, list(axes))
    return torch.compile(program, fullgraph=True)


def warm_up() -> None:
    """The first compilation probes the processor and builds the headers and the patterns."""
    x = torch.ones(3, requires_grad=True)
    torch.compile(lambda x: (x * x).sum(), fullgraph=True)(x).backward()
    torch.compile(lambda x: x + 1, fullgraph=True)(x.detach())
