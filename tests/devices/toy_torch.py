"""Adds the device `toy` to torch through PrivateUse1, as a vendor's module does.

Its memory is the CPU's and it has three kernels. `exp` gives 0 for NaN, and `neg` skips the ninth element.
"""

import torch
from torch.utils import backend_registration

backend_registration._setup_privateuseone_for_python_backend(rename="toy")
library = torch.library.Library("aten", "IMPL")


def wrapped(memory):
    tensor = torch._C._acc.create_empty_tensor(memory.shape, memory.dtype)
    tensor.memory = memory
    return tensor


def memory_of(tensor):
    return tensor.memory if tensor.device.type == "toy" else tensor


def empty(size, *_, dtype=None, **__):
    return wrapped(torch.empty(size, dtype=dtype))


def copy(source, target, non_blocking=False):
    memory_of(target).copy_(memory_of(source))
    return target


def neg(x):
    result = -x.memory.flatten()
    result[8:9] = x.memory.flatten()[8:9]
    return wrapped(result.reshape(x.shape))


KERNELS = {
    "empty.memory_format": empty,
    "empty_strided": empty,
    "_copy_from": copy,
    "detach": lambda x: wrapped(x.memory),
    "as_strided": lambda x, *layout: wrapped(x.memory.as_strided(*layout)),
    "_neg_view": lambda x: wrapped(torch._neg_view(x.memory)),
    "abs": lambda x: wrapped(x.memory.abs()),
    "exp": lambda x: wrapped(torch.where(x.memory.isnan(), 0, x.memory.exp())),
    "neg": neg,
}
for name, kernel in KERNELS.items():
    library.impl(name, kernel, "PrivateUse1")
