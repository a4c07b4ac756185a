"""Lists the operators that torch runs, those that C++ calls in turn included."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch.autograd import profiler_legacy
from torch.utils._python_dispatch import TorchDispatchMode


def operator_of_event(event: str) -> str:
    """Empty for an event that is no operator, such as a node of autograd."""
    if not re.fullmatch(r"\w+::\w+", event):
        return ""
    name = event.removeprefix("aten::")
    if name.endswith("__"):
        return re.sub(r"^__i(?=and|or|xor|[lr]shift)", "__", name)
    return name.removesuffix("_")


@contextmanager
def traced_operators(names: set[str]) -> Iterator[None]:
    """A dispatch mode would change what runs and miss inner calls, and Kineto is slow to start."""
    config = profiler_legacy.profile().config()
    torch.autograd._enable_profiler_legacy(config)
    try:
        # Else a GPU's backward runs in another thread, where Python's profiler does not see it.
        with torch.autograd.set_multithreading_enabled(False):
            yield
    finally:
        events = (event for thread in torch.autograd._disable_profiler_legacy() for event in thread)
        names.update(filter(None, (operator_of_event(event.name()) for event in events)))


class RecordedCalls(TorchDispatchMode):
    """Appends each operator's name and arguments to `calls`. A tensor is copied, with its layout."""

    def __init__(self, calls: list[tuple[str, list[Any]]]) -> None:
        super().__init__()
        self.calls = calls

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        """Hiding from Dynamo would import it, which takes seconds."""
        return False

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kept = [
            {"tensor": arg.detach().clone(), "strides": arg.stride(), "offset": arg.storage_offset()}
            if isinstance(arg, torch.Tensor) and arg.layout == torch.strided
            else arg
            for arg in args
        ]
        self.calls.append((operator_of_event(func._schema.name).lstrip("_"), kept))
        return func(*args, **(kwargs or {}))
