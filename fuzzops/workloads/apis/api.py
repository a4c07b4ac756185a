"""One function of Paddle: its parameters, and the call of the catalogue that it makes."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from fuzzops.op import REQUIRED
from fuzzops.workloads.call_lines import literal
from fuzzops.workloads.plan import Plan, Unmapped, demand, plan
from fuzzops.workloads.traced import Blank, Traced

F = "nn.functional."
CHANNELS_LAST = "with channels last"
# Paddle takes torch's names for many parameters, and older configs have its own former ones.
_SYNONYMS = (
    ("x", "input", "arr", "inputs", "tensors", "logit", "logits"),
    ("y", "other", "mat2", "exponent"),
    ("axis", "dim", "dims", "axes"),
    ("keepdim", "keep_dim"),
    ("label", "target"),
    ("weight", "filter"),
    ("index", "indices"),
    ("shape", "size"),
    ("epsilon", "eps"),
    ("value", "fill_value", "values"),
    ("return_mask", "return_indices"),
)
# These say where a result goes, and not what it is.
_IMMATERIAL = ("name", "device", "requires_grad", "pin_memory", "inplace", "out")


@dataclass(frozen=True)
class Api:
    defaults: Mapping[str, Any]
    """For each parameter, in Paddle's order."""
    build: Callable[..., Plan]
    variadic: int = 0
    """The number, from 1, of a parameter whose items may be given as all the remaining arguments."""

    def own_name(self, keyword: str) -> str:
        """Empty if it has no such parameter."""
        if keyword in self.defaults:
            return keyword
        others = (each for names in _SYNONYMS if keyword in names for each in names)
        return next((each for each in others if each in self.defaults), "")

    def bound(self, call: Traced) -> dict[str, Any]:
        count, args = self.variadic or len(self.defaults), list(call.args)
        if self.variadic and len(args) >= count and not isinstance(args[count - 1], (list, tuple)):
            args[count - 1 :] = [args[count - 1 :] if args[count:] else args[count - 1]]
        demand(
            all(each is None or isinstance(each, str) for each in args[count:]),
            f"{call.api} is given too many arguments",
        )
        given = dict(zip(self.defaults, args, strict=False))
        for keyword, value in call.keywords.items():
            if name := self.own_name(keyword):
                given[name] = value
            elif keyword not in _IMMATERIAL:
                raise Unmapped(f"the argument {keyword[:40]} of {call.api} is not covered")
        for name, default in self.defaults.items():
            demand(given.setdefault(name, default) is not REQUIRED, f"{call.api} is given no {name}")
        return given | ({"dtype": "bfloat16"} if given.get("dtype") == "uint16" else {})


def api(build: Callable[..., Plan], variadic: int = 0) -> Api:
    """From a function that has Paddle's signature."""
    parameters = inspect.signature(build).parameters
    return Api({name: each.default for name, each in parameters.items()}, build, variadic)


def like(op: str, signature: str, probe: str = "", variadic: int = 0) -> Api:
    """For a function that only has other names. A word of `signature` is `PADDLES[:OURS][=DEFAULT]`.

    With `PADDLES:=DEFAULT` the op has no such parameter, and only the default is covered.
    """
    defaults, ours = {}, {}
    for word in signature.split():
        names, _, default = word.partition("=")
        theirs, colon, own = names.partition(":")
        defaults[theirs], ours[theirs] = literal(default) if default else REQUIRED, own if colon else theirs

    def build(**args: Any) -> Plan:
        for name, own in ours.items():
            demand(own or args[name] == defaults[name], f"{op} is not covered with another {name}")
        return plan(op, probe, **{own: args[name] for name, own in ours.items() if own})

    return Api(defaults, build, variadic)


def alike(names: str, signature: str, home: str = "") -> dict[str, Api]:
    """Functions of one signature. A name is `PADDLES[:OURS]`."""
    pairs = (name.partition(":") for name in names.split())
    return {home + theirs: like(ours or theirs, signature) for theirs, _, ours in pairs}


def each_axis(value: Any, rank: int) -> tuple[Any, ...]:
    items = tuple(value) if isinstance(value, (list, tuple)) else (value,)
    return items * rank if len(items) == 1 else items


def axes_or_all(axis: Any) -> Any:
    """To Paddle an empty list is all axes."""
    return None if axis in ([], ()) else axis


def channels_first(x: Blank, data_format: str | None, probe: str = CHANNELS_LAST) -> tuple[Blank, str]:
    """The image with its channels as the second axis, in the memory that it has, and the probe for that."""
    if not (data_format or "").upper().endswith("C") or x.ndim < 3:
        return x, ""
    return x.permuted([0, x.ndim - 1, *range(1, x.ndim - 1)]), probe
