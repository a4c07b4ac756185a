"""PyTorch: the functions behind its optimisers and its clipping, which take lists and return nothing."""

from typing import Any

import torch
from torch.optim import adadelta, adagrad, adam, adamax, adamw, rmsprop, sgd

__all__ = ["adadelta", "adagrad", "adam", "adamax", "adamw", "rmsprop", "sgd"]


def optimiser_step(function: Any, x: Any, grad: Any, *state: Any, **options: Any) -> Any:
    """The parameter and its state after one call of `function`."""
    lists = [[tensor] if tensor is not None or function is sgd.sgd else [] for tensor in state]
    step = options.pop("step", 0)
    # Only a fused kernel reads the count on the device.
    counts = [[torch.tensor(step - 1.0, device=x.device if options.get("fused") else "cpu")]] if step else []
    function([x], [grad], *lists, *counts, **options)
    return x, *(tensor for listed in lists for tensor in listed if tensor is not None)


def clipped_grads(clip: Any, grads: Any, *arguments: Any, **options: Any) -> Any:
    """The gradients after a call of `clip` on their parameters, then its result if it has one."""
    parameters = [torch.empty_like(grad) for grad in grads]
    for parameter, grad in zip(parameters, grads, strict=True):
        parameter.grad = grad
    result = clip(parameters, *arguments, **options)
    return tuple(grads) if result is None else (*grads, result)


def unscaled_grads(grads: Any, found_inf: bool, inv_scale: float) -> Any:
    flag, factor = (
        torch.tensor([float(number)], device=grads[0].device) for number in (found_inf, inv_scale)
    )
    torch._amp_foreach_non_finite_check_and_unscale_(list(grads), flag, factor)
    return *grads, flag.bool()
