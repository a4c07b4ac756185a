"""ONNX Runtime: the rules by which its operators broadcast."""

from collections.abc import Sequence

import numpy as np


def common_shape(*shapes: Sequence[int]) -> tuple[int, ...] | None:
    """By multidirectional broadcasting. None if there is none."""
    try:
        return np.broadcast_shapes(*map(tuple, shapes))
    except ValueError:
        return None


def broadcasts_to(shape: Sequence[int], target: tuple[int, ...]) -> bool:
    """By unidirectional broadcasting."""
    return common_shape(shape, target) == target
