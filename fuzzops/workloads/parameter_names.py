"""Which parameter of a function a config means by a name that its author chose for the script."""

from collections.abc import Iterable
from typing import Any

from fuzzops.core.op import REQUIRED
from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.apis.api import Api

# Names for one thing, in Paddle's operators, its older functions and its layers.
_SYNONYMS = (
    ("data_format", "data_layout"),
    ("kernel_size", "kernel_sizes", "ksize"),
    ("num_classes", "depth"),
    ("sparse", "is_sparse"),
    ("p", "porder"),
    ("scale_factor", "scale"),
    ("threshold", "lambda", "lambd"),
    ("diagonal", "offset"),
    ("stop", "end"),
    ("min", "low"),
    ("max", "high"),
)
# A script's own names for its operands, in their order.
_OPERANDS = ("x", "y", "z")
_RESULTS = ("out", "output", "cond")


def _folded(name: str) -> str:
    return name.replace("_", "").lower().removesuffix("s")


def _only(names: Iterable[str]) -> str:
    found = list(names)
    return found[0] if len(found) == 1 else ""


def by_name(api: Api, key: str) -> str:
    """Its own name, a synonym, or one that differs in case, underscores or number. Empty if there is none."""
    synonyms = [name for names in _SYNONYMS if key in names for name in names]
    return (
        api.own_name(key)
        or _only(name for name in api.defaults if name in synonyms)
        or _only(name for name in api.defaults if _folded(name) == _folded(key))
    )


def _holds_tensors(value: Any) -> bool:
    items = value if isinstance(value, list) and value else [value]
    return all(isinstance(item, Blank) for item in items)


def fill_required(api: Api, given: dict[str, Any]) -> None:
    """A parameter that the function needs takes one that it does not know, where only one reading is left.

    No optional parameter is guessed at: the call is valid without it, so nothing shows that it is meant.
    """

    def missing() -> list[str]:
        return [name for name, default in api.defaults.items() if default is REQUIRED and name not in given]

    def tensors() -> list[str]:
        unknown = (key for key in given if key not in api.defaults and key not in _RESULTS)
        return [key for key in unknown if _holds_tensors(given[key])]

    parameters = list(api.defaults)
    if api.variadic and missing() == [parameters[api.variadic - 1]] and {"x", "y"} <= set(tensors()):
        given[parameters[api.variadic - 1]] = [given.pop(key) for key in _OPERANDS if key in given]
    for key, name in zip(_OPERANDS, parameters, strict=False):
        if key in tensors() and name in missing():
            given[name] = given.pop(key)
    for key in [key for key in given if key not in api.defaults and key not in _RESULTS]:
        if name := _only(name for name in missing() if name.startswith(key) or key in name.split("_")):
            given[name] = given.pop(key)
    if (key := _only(tensors())) and (name := _only(missing())):
        given[name] = given.pop(key)
