"""Derivatives by autograd itself. `torch.func` refuses a `Function` that has no `setup_context`."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.autograd import forward_ad

Function = Callable[..., Sequence[Any]]


def dual_jvp(function: Function, inputs: Sequence[Any], tangents: Sequence[Any]) -> tuple[Any, ...]:
    with forward_ad.dual_level():
        results = function(*map(forward_ad.make_dual, inputs, tangents))
        found = tuple(forward_ad.unpack_dual(result).tangent for result in results)
    if any(tangent is None for tangent in found):
        raise NotImplementedError("a result has no tangent")
    return found


def differentiable_vjp(
    function: Function, inputs: Sequence[Any], upstreams: Sequence[Any]
) -> tuple[Any, ...]:
    leaves = [x if x.requires_grad else x.requires_grad_() for x in inputs]
    return tuple(torch.autograd.grad(function(*leaves), leaves, upstreams, create_graph=True))


def backward_vjp(function: Function, inputs: Sequence[Any], upstreams: Sequence[Any]) -> tuple[Any, ...]:
    """Unlike `grad`, `backward` reaches the error that `once_differentiable` leaves in the graph."""
    leaves = [x.requires_grad_() for x in inputs]
    torch.autograd.backward(function(*leaves), upstreams)
    return tuple(torch.zeros_like(x) if x.grad is None else x.grad for x in leaves)
