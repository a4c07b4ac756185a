"""What a reproducer needs of `torch_allocations`, which is made for any kernel and for thousands of calls."""

import re
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode


class Tails(TorchDispatchMode):
    """Within it, each new tensor on `device` is followed by `count` bytes of `value`."""

    def __init__(self, device: str, count: int, value: int) -> None:
        super().__init__()
        self.canaries = torch.full((count,), value, dtype=torch.uint8, device=device)
        self.tails: list[torch.Tensor] = []

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        device = self.canaries.device
        if func.namespace != "aten":
            # A custom op allocates within its implementation, where no mode is active by itself.
            keys = torch._C.DispatchKeySet(getattr(torch._C.DispatchKey, device.type.upper()))
            with self:
                return func.redispatch(keys, *args, **kwargs or {})
        new = func(*args, **kwargs or {})
        if re.match(r"aten::(new_)?(empty|zeros|ones|full|clone)", func.name()) and new.device == device:
            storage, size = new.untyped_storage(), new.untyped_storage().nbytes()
            if size and func._overloadname != "out":
                storage.resize_(size + len(self.canaries))
                tail = self.canaries.new_empty(0).set_(storage, size, self.canaries.shape)
                self.tails.append(tail.copy_(self.canaries))
        return new
