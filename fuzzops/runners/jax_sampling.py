"""JAX: sampling a batch of images with `map_coordinates`, which takes one plane and counts in pixels."""

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax.scipy.ndimage import map_coordinates


def sampled(x: Any, grid: Any, order: int, align_corners: bool, mode: str) -> Any:
    axes = zip(jnp.unstack(grid, axis=-1)[::-1], x.shape[2:], strict=True)
    pixels = [(points * (size - align_corners) + (size - 1)) / 2 for points, size in axes]
    return jax.vmap(jax.vmap(partial(map_coordinates, order=order, mode=mode), (0, None)))(x, pixels)
