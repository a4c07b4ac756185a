"""Paddle's API, as calls of the catalogue. Each module of this package has a part of it as `APIS`.

`ALIASES` in a module gives further names to functions of the table.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from fuzzops.workloads.api_call import ApiCall, Blank
from fuzzops.workloads.apis.api import FLUID, FUSED, KERNELS, Api, F
from fuzzops.workloads.plan import MISFITS, TENSOR_ARGUMENT, Plan, Unmapped

_METHOD_HOMES = ("", F, "linalg.", "fft.", "signal.")
# Of functions that share a name, today's comes first.
_MODULES = "vision.ops geometric text metric nn.quant nn.clip audio.functional tensor.random incubate nn"
_HOMES = (*_METHOD_HOMES, *(f"{module}." for module in _MODULES.split()), FUSED, "Tensor.", FLUID, KERNELS)
_SIZES = """axis axes dim shape size shifts starts ends strides offsets pad perm padding output_size k
    num_or_sections repeat_times scale_factor start end stop step"""


@cache
def _declared(attribute: str) -> dict[str, Any]:
    modules = (import_module(f"{__name__}.{module_info.name}") for module_info in iter_modules(__path__))
    return {name: value for module in modules for name, value in getattr(module, attribute, {}).items()}


@cache
def table() -> dict[str, Api]:
    """By name, without `paddle.`."""
    functions = _declared("APIS")
    return functions | {alias: functions[name] for alias, name in _declared("ALIASES").items()}


def _folded(name: str) -> str:
    return name.rpartition(".")[2].replace("_", "").lower()


@cache
def _by_short_name() -> dict[str, list[str]]:
    """A function that a second module offers too is listed once."""
    twins = {alias for alias, name in _declared("ALIASES").items() if _folded(alias) == _folded(name)}
    found: dict[str, list[str]] = {}
    for home in _HOMES:
        for name in sorted(table().keys() - twins):
            if name == home + name.rpartition(".")[2] and "__" not in name:
                found.setdefault(_folded(name), []).append(f"paddle.{name}")
    return found


def full_names(short: str) -> list[str]:
    """Of the functions that bear this name in any module. Paddle has moved underscores, as in hard_swish."""
    names = [] if "." in short else _by_short_name().get(_folded(short), [])
    return sorted(names, key=lambda name: not name.endswith(f".{short}"))


def full_name(short: str) -> str:
    """The first of them, or empty."""
    return next(iter(full_names(short)), "")


def find(name: str) -> Api:
    """A method is its function. So is a twin in place, whose writing the `variants` check fuzzes."""
    short = name.removeprefix("paddle.")
    for candidate in (short, short.removesuffix("_")):
        homes = _METHOD_HOMES if candidate.startswith("Tensor.") else ()
        for known in (candidate, *(home + candidate.removeprefix("Tensor.") for home in homes)):
            if known in table() and name != short:
                return table()[known]
    raise Unmapped(f"{name[:80]} is not in the catalogue")


def _holds_tensors(value: Any) -> bool:
    return isinstance(value, (list, tuple)) and any(isinstance(element, Blank) for element in value)


def mapped(call: ApiCall) -> Plan:
    api = find(call.api)
    args = api.bound(call)
    try:
        return api.build(**args)
    except Unmapped:
        raise
    except MISFITS:
        # A file may give anything for any argument, and the functions of the table take them as Paddle does.
        plain = (size for key, size in args.items() if key in _SIZES.split())
        is_tensor = any(isinstance(element, Blank) or _holds_tensors(element) for element in plain)
        raise Unmapped(
            TENSOR_ARGUMENT if is_tensor else f"{call.api} is given arguments that do not fit"
        ) from None
