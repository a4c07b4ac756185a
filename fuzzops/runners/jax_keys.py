"""A stream of keys for JAX, which has no global generator."""

from typing import Any

import jax
import numpy as np
from jax.experimental import io_callback

_KEY_STATE = np.zeros(2, "uint32")


def seed_keys(seed: int) -> None:
    _KEY_STATE[:] = seed, 0


def _advance_keys() -> Any:
    _KEY_STATE[1] += 1
    return _KEY_STATE.copy()


@jax.jit
def next_key() -> Any:
    """A compiled program fetches a new one in each call."""
    state = io_callback(_advance_keys, jax.ShapeDtypeStruct((2,), "uint32"))
    return jax.random.fold_in(jax.random.key(state[0]), state[1])
