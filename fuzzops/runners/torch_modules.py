"""Calls a module with a case's tensors as its parameters."""

from typing import Any

import torch


def module_call(module: Any, parameters: dict[str, Any], /, *args: Any, **kwargs: Any) -> Any:
    """Its buffers are copies, moved as `module.to` would move them to go with the tensors."""
    tensors = [value for value in (*parameters.values(), *args, *kwargs.values()) if torch.is_tensor(value)]
    own = next((p.dtype for p in module.parameters() if p.is_floating_point()), torch.float32)
    dtype = next((t.dtype for t in tensors if t.is_floating_point() and t.itemsize > 1), own)
    kept = {
        name: held.detach().to(tensors[0].device, dtype if held.dtype == own else None, copy=True)
        for name, held in (*module.named_buffers(), *module.named_parameters())
        if name not in parameters
    }
    return torch.func.functional_call(module, kept | parameters, args, kwargs)
