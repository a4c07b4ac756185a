"""Puts a Python function in the place of a CPU kernel, beneath autograd and every Python entry point."""

import operator
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

Stock = Callable[..., Any]
"""The kernel that was replaced."""

Kernel = Callable[..., Any]
"""Takes the stock kernel, then the operator's arguments. torch leaves out those that have their default."""

# A library takes one kernel for each operator, and its kernels last only as long as it does.
_LIBRARIES: list[torch.library.Library] = []


def replace(name: str, kernel: Kernel) -> None:
    """`name` is an ATen operator with its overload, such as `sum.dim_IntList`."""
    overload = operator.attrgetter(name if "." in name else f"{name}.default")(torch.ops.aten)
    stock = torch.library.get_kernel(overload, "CPU")
    tensors = [n for n, argument in enumerate(overload._schema.arguments) if str(argument.type) == "Tensor"]

    def call_stock(keys: torch.DispatchKeySet, *args: Any, **options: Any) -> Any:
        # A Python number that torch had wrapped arrives unwrapped, and `call_boxed` cannot wrap it again.
        if any(isinstance(args[n], (int, float, complex)) for n in tensors if n < len(args)):
            return _through_out(overload.overloadpacket.__name__, *args, **options)
        return stock.call_boxed(keys, *args, **options)

    def entry(keys: torch.DispatchKeySet, *args: Any, **options: Any) -> Any:
        return kernel(partial(call_stock, keys), *args, **options)

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        _LIBRARIES.append(torch.library.Library("aten", "IMPL"))
        _LIBRARIES[-1].impl(overload, entry, "CPU", with_keyset=True)


def restore() -> None:
    """Put every stock kernel back."""
    while _LIBRARIES:
        _LIBRARIES.pop()._destroy()


def _through_out(function: str, x: Any, other: Any, **options: Any) -> torch.Tensor:
    """The `out=` form of a binary operator shares its code, and is a kernel of its own."""
    out = torch.empty(0, dtype=torch.result_type(x, other))
    x = x if isinstance(x, torch.Tensor) else torch.tensor(x, dtype=out.dtype)
    if function == "copysign" and not out.is_floating_point():
        out = out.to(torch.get_default_dtype())
    return getattr(torch, function)(x, other, **options, out=out)
