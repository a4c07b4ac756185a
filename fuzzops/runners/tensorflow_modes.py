"""TensorFlow: gradients through a tape, and programs as `tf.function`s."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import tensorflow as tf

Program = Callable[..., Sequence[Any]]


def taped(
    program: Program,
    inputs: Sequence[Any],
    wanted: Sequence[int],
    seeded: Sequence[int],
    upstreams: Sequence[Any],
) -> list[Any]:
    leaves = [inputs[place] for place in wanted]
    with tf.GradientTape() as tape:
        tape.watch(leaves)
        results = program(*inputs)
        # A program may return an input, or one tensor twice, and each needs its own upstream gradient.
        targets = [tf.identity(results[place]) for place in seeded]
    gradients = tape.gradient(targets, leaves, list(upstreams))
    # The gradient of a gather is sparse.
    return [None if gradient is None else tf.convert_to_tensor(gradient) for gradient in gradients]


def grappler(without: Sequence[str], passes: Sequence[str]) -> dict[str, Any]:
    """By default Grappler leaves graphs of fewer than four nodes alone."""
    return {"min_graph_nodes": -1, **{name: name not in without for name in passes}}


class Function:
    """A program that is traced once. Its weights are constants of the graph, or variables."""

    def __init__(
        self,
        program: Program,
        inputs: Sequence[Any],
        dynamic: Sequence[Mapping[int, int]],
        stored: Sequence[int],
        as_variables: bool,
        jit_compile: bool = False,
        optimisers: Mapping[str, Any] | None = None,
    ) -> None:
        self.program, self.jit_compile, self.optimisers = program, jit_compile, optimisers
        self.weights = {i: tf.Variable(inputs[i]) if as_variables else inputs[i].numpy() for i in stored}
        self.signature = [
            tf.TensorSpec([None if axis in axes else n for axis, n in enumerate(x.shape)], x.dtype)
            for x, axes in zip(inputs, dynamic, strict=True)
        ]
        self.forward = self.traced(lambda inputs: program(*self.with_weights(inputs)), self.signature)
        self.backward: Any = None

    def with_weights(self, inputs: Sequence[Any]) -> list[Any]:
        return [tf.convert_to_tensor(self.weights.get(i, x)) for i, x in enumerate(inputs)]

    def traced(self, function: Program, *signature: Any) -> Any:
        """A concrete function cannot be traced again, nor fall back to eager."""
        options = {"input_signature": signature, "jit_compile": self.jit_compile, "autograph": False}
        return tf.function(function, **options).get_concrete_function()

    def run(self, function: Any, *arguments: Sequence[Any]) -> Any:
        # Grappler's options are global, and are read at each call.
        if self.optimisers:
            tf.config.optimizer.set_experimental_options(self.optimisers)
        return function(*map(list, arguments))

    def __call__(self, *inputs: Any) -> Any:
        return self.run(self.forward, inputs)


def compiled_gradients(
    compiled: Function,
    inputs: Sequence[Any],
    wanted: Sequence[int],
    seeded: Sequence[int],
    upstreams: Sequence[Any],
) -> Any:
    """The tape is inside the function, as in a training step, so backward is compiled too."""

    def step(inputs: Sequence[Any], upstreams: Sequence[Any]) -> list[Any]:
        return taped(compiled.program, compiled.with_weights(inputs), wanted, seeded, upstreams)

    if compiled.backward is None:
        results = compiled.forward.structured_outputs
        like = [tf.TensorSpec(results[place].shape, results[place].dtype) for place in seeded]
        compiled.backward = compiled.traced(step, compiled.signature, like)
    return compiled.run(compiled.backward, inputs, upstreams)
