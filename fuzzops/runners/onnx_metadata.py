"""The shapes that ONNX infers for a model."""

from typing import Any

from fuzzops.runners.onnx_session import listing


def inferred_metadata(*tracing: Any) -> list[tuple[Any, ...]]:
    """A session checks the dtypes itself. A length that is a name, or 0 for none, is not known."""
    model = listing(*tracing)
    shapes = {name: shape for name, _, shape in model["outputs"]}
    return [
        (
            None,
            None
            if shapes[name] is None
            else tuple(None if type(n) is str else n or None for n in shapes[name]),
        )
        for name in model["results"]
    ]
