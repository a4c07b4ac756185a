"""Other names of dtypes, frameworks and devices. The decorator uses them, so only the standard library."""

from collections.abc import Collection

from fuzzops.core.dtype_records import DTYPES
from fuzzops.core.errors import UsageError, unknown

_FRAMEWORKS = {
    "pytorch": "torch",
    "paddlepaddle": "paddle",
    "tf": "tensorflow",
    "ort": "onnxruntime",
    "onnx-runtime": "onnxruntime",
    "np": "numpy",
    "jnp": "jax",
    "flow": "oneflow",
}
_DTYPES = {alias: name for name, record in DTYPES.items() for alias in record.aliases.split()}
_TORCH_DTYPES = {record.torch_alias: name for name, record in DTYPES.items() if record.torch_alias}
_DTYPE_MODULES = {"torch", "paddle", "tensorflow", "numpy", "jax", "jax.numpy", "oneflow", "ml_dtypes"}
_KINDS = ("float", "int", "uint", "complex")


def framework(text: str) -> str:
    name = text.strip().lower()
    return _FRAMEWORKS.get(name, name)


def device(text: str) -> str:
    """Which of a framework's devices "gpu" is, depends on its build."""
    return text.strip().lower()


def dtype(text: str) -> str:
    """What is no known spelling comes back in lower case."""
    module, _, name = text.strip().lower().rpartition(".")
    if module and framework(module) not in _DTYPE_MODULES:
        return f"{module}.{name}"
    if framework(module) == "torch" and name in _TORCH_DTYPES:
        return _TORCH_DTYPES[name]
    return _DTYPES.get(name, name)


def known_dtype(text: str, choices: Collection[str]) -> str:
    """Raises `UsageError` unless it is one of `choices`."""
    name = dtype(text)
    if name in _KINDS:
        widths = [choice for choice in choices if choice.removeprefix("b").startswith(name)]
        raise UsageError(f"the dtype {text!r} is ambiguous. Choose from: {', '.join(widths)}.")
    if name not in choices:
        raise unknown("dtype", text, choices)
    return name
