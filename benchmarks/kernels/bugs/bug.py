"""The declaration of a planted bug."""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

import torch
from torch import Tensor

from kernels.dispatch import Kernel


@dataclass(frozen=True)
class Bug:
    name: str
    kind: str
    ops: tuple[str, ...]
    """The ops of the catalogue that reach it."""
    operators: tuple[str, ...]
    """The ATen operators whose kernels it replaces."""
    kernel: Kernel
    witness: Callable[[], object]
    """A small call that ends otherwise than on stock torch."""
    blind: bool
    """Whether it was written without a look at the strategies, and before any fuzzing of it."""

    @property
    def op(self) -> str:
        return self.ops[0]


def bug(
    ops: str, operators: str, witness: Callable[[], object], *, blind: bool = True
) -> Callable[[Kernel], Bug]:
    """The function gives the bug its name, and the module its kind. Spaces separate ops and operators."""

    def declare(kernel: Kernel) -> Bug:
        kind = kernel.__module__.rpartition(".")[2]
        return Bug(
            kernel.__name__, kind, tuple(ops.split()), tuple(operators.split()), kernel, witness, blind
        )

    return declare


def declared_in(*modules: ModuleType) -> dict[str, Bug]:
    variables = (variable for module in modules for variable in vars(module).values())
    return {variable.name: variable for variable in variables if isinstance(variable, Bug)}


def ramp(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
    """1, 2, 3 and so on, for witnesses."""
    return torch.arange(1, torch.Size(shape).numel() + 1).to(dtype).view(shape)


def gradient(function: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    return torch.autograd.grad(function(x.requires_grad_()).sum(), x)[0]


def as_if_contiguous(x: Tensor) -> Tensor:
    """What a kernel sees that takes the data pointer and ignores the strides. It stays within the storage."""
    storage = x.as_strided((x.untyped_storage().nbytes() // x.element_size(),), (1,), 0)
    positions = (x.storage_offset() + torch.arange(x.numel())) % max(len(storage), 1)
    return storage[positions].view(x.shape)
