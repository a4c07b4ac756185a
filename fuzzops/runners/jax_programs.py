"""JAX's transformations of a program: gradients, weights as constants, and symbolic shapes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax
import jax.export

Program = Callable[..., Any]


def gradients_of(
    program: Program,
    wanted: Sequence[int],
    seeded: Sequence[int],
    inputs: Sequence[Any],
    upstreams: Sequence[Any],
) -> list[Any]:
    def seeded_results(leaves: dict[int, Any]) -> list[Any]:
        results = program(*(leaves.get(place, tensor) for place, tensor in enumerate(inputs)))
        return [results[place] for place in seeded]

    _, pullback = jax.vjp(seeded_results, {place: inputs[place] for place in wanted})
    # JAX's complex cotangents are the conjugates of gradients.
    (found,) = pullback([tensor.conj() if tensor.dtype.kind == "c" else tensor for tensor in upstreams])
    return [found[place].conj() if found[place].dtype.kind == "c" else found[place] for place in wanted]


jitted_gradients_of = jax.jit(gradients_of, static_argnums=(0, 1, 2))


def with_weights(program: Program, weights: Mapping[int, Any]) -> Program:
    """What a traced function closes over is a constant, which XLA may fold."""
    return lambda *inputs: program(*(weights.get(place, tensor) for place, tensor in enumerate(inputs)))


def with_traced_number(program: Program) -> Program:
    """Compiled once, for every value of the Python number that is its last input."""
    jitted = jax.jit(program)

    def call(*inputs: Any) -> Any:
        try:
            jitted.trace(*inputs)
        except Exception as error:
            # Each op words this in its own way.
            raise NotImplementedError("the number must be static") from error
        return jitted(*inputs)

    return call


def exported(program: Program, inputs: Sequence[Any], dynamic: Sequence[Mapping[int, int]]) -> Program:
    """Traced and lowered once, with a symbol for each dynamic dimension."""
    shapes = [
        ", ".join(f"d{axes[axis]}" if axis in axes else "_" for axis in range(tensor.ndim))
        for tensor, axes in zip(inputs, dynamic, strict=True)
    ]
    specs = jax.export.symbolic_args_specs(list(inputs), shapes)
    jitted = jax.jit(program)
    try:
        jitted.trace(*specs)
    except Exception as error:
        # Each op words this in its own way. A failure to lower or to run is still a finding.
        raise NotImplementedError("the program cannot be traced for every length") from error
    compiled: Program = jax.jit(jax.export.export(jitted)(*specs).call)
    return compiled
