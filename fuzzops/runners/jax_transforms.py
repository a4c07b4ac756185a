"""JAX's derivatives of a function of several arrays."""

from collections.abc import Callable, Sequence
from typing import Any

import jax


def conjugate_vjp(
    function: Callable[..., Sequence[Any]], inputs: Sequence[Any], upstreams: Sequence[Any]
) -> tuple[Any, ...]:
    """JAX's complex cotangents are the conjugates of gradients."""
    cotangents = jax.vjp(function, *inputs)[1](tuple(upstream.conj() for upstream in upstreams))
    return tuple(cotangent.conj() for cotangent in cotangents)
