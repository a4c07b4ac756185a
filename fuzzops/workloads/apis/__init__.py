"""Paddle's API, as calls of the catalogue. Each module of this package has a part of it as `APIS`."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from fuzzops.workloads.api_call import ApiCall, Blank
from fuzzops.workloads.apis.api import Api, F
from fuzzops.workloads.plan import TENSOR_ARGUMENT, Plan, Unmapped

_HOMES = ("", F, "linalg.", "fft.")
_SIZES = """axis axes dim shape size shifts starts ends strides offsets pad perm padding output_size k
    num_or_sections repeat_times scale_factor start end stop step"""


@cache
def table() -> dict[str, Api]:
    """By name, without `paddle.`."""
    modules = (import_module(f"{__name__}.{module_info.name}") for module_info in iter_modules(__path__))
    return {name: api for module in modules for name, api in getattr(module, "APIS", {}).items()}


def full_name(short: str) -> str:
    """Of a function that is named without its module. Empty if there is none."""
    return next((f"paddle.{home}{short}" for home in _HOMES if home + short in table()), "")


def find(name: str) -> Api:
    """A method is its function. So is a twin in place, whose writing the `variants` check fuzzes."""
    short = name.removeprefix("paddle.")
    for candidate in (short, short.removesuffix("_")):
        if (
            method := candidate.startswith("Tensor.")
            and candidate not in table()
            and full_name(candidate[7:])
        ):
            candidate = method.removeprefix("paddle.")
        if candidate in table() and name != short:
            return table()[candidate]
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
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
        # A file may give anything for any argument, and the functions of the table take them as Paddle does.
        plain = (size for key, size in args.items() if key in _SIZES.split())
        is_tensor = any(isinstance(element, Blank) or _holds_tensors(element) for element in plain)
        raise Unmapped(
            TENSOR_ARGUMENT if is_tensor else f"{call.api} is given arguments that do not fit"
        ) from None
