"""TensorFlow's derivatives and batching of a function, and the shapes that it infers."""

from collections.abc import Callable, Sequence
from typing import Any

import tensorflow as tf

Program = Callable[..., Sequence[Any]]


def accumulated_jvp(
    function: Program, inputs: Sequence[Any], tangents: Sequence[Any], unconnected: str
) -> tuple[Any, ...]:
    with tf.autodiff.ForwardAccumulator(list(inputs), list(tangents)) as accumulator:
        results = [tf.identity(y) for y in function(*inputs)]
    return tuple(map(tf.convert_to_tensor, accumulator.jvp(results, unconnected)))


def taped_vjp(
    function: Program, inputs: Sequence[Any], upstreams: Sequence[Any], unconnected: str
) -> tuple[Any, ...]:
    with tf.GradientTape() as tape:
        tape.watch(inputs)
        results = [tf.identity(y) for y in function(*inputs)]
    return tuple(map(tf.convert_to_tensor, tape.gradient(results, inputs, list(upstreams), unconnected)))


def inferred_metadata(concrete_function: Any) -> list[tuple[Any, ...]]:
    return [
        (y.dtype.name, None if y.shape.rank is None else tuple(y.shape.as_list()))
        for y in concrete_function.structured_outputs
    ]
