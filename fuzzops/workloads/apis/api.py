"""One function of Paddle: its parameters, and the call of the catalogue that it makes."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fuzzops.core.op import REQUIRED
from fuzzops.workloads import harmless
from fuzzops.workloads.api_call import ApiCall, Blank, Opaque
from fuzzops.workloads.call_lines import literal
from fuzzops.workloads.plan import Plan, Unmapped, demand, plan

F, FUSED = "nn.functional.", "incubate.nn.functional."
FLUID, KERNELS = "fluid.layers.", "_C_ops."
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
    ("reduce_op", "pool_type"),
)
_LAYOUTS = (*harmless.CHANNELS_FIRST, "NLC", "NWC", "NHWC", "NDHWC")
_OPTIONAL_SWITCHES = ("unbiased", "use_global_stats", "recompute_scale_factor")


@dataclass(frozen=True)
class Api:
    defaults: Mapping[str, Any]
    """For each parameter, in Paddle's order."""
    build: Callable[..., Plan]
    variadic: int = 0
    """The number, from 1, of a parameter whose items may be given as all the remaining arguments."""
    keyword_only: Sequence[str] = ()
    torch_names: Sequence[str] = ()
    """Keywords at which Paddle changes to `torch_defaults`."""
    torch_defaults: Mapping[str, Any] = field(default_factory=dict)

    def own_name(self, keyword: str) -> str:
        """Empty if it has no such parameter."""
        if keyword in self.defaults:
            return keyword
        others = (name for names in _SYNONYMS if keyword in names for name in names)
        return next((key for key in others if key in self.defaults), "")

    def _by_place(self, call: ApiCall) -> dict[str, Any]:
        names = [name for name in self.defaults if name not in self.keyword_only]
        count, args = self.variadic or len(names), list(call.args)
        if self.variadic and len(args) >= count and not isinstance(args[count - 1], (list, tuple)):
            args[count - 1 :] = [args[count - 1 :] if args[count:] else args[count - 1]]
        # Paddle's functions end in `name`, and some have `out` before it.
        rest = args[count:-1] if args and isinstance(args[-1], str) else args[count:]
        demand(all(value is None for value in rest), f"{call.api} is given too many arguments")
        return dict(zip(names, args[:count], strict=False))

    def bound(self, call: ApiCall) -> dict[str, Any]:
        """Raises `Unmapped` for an argument that would be lost, or taken for what it is not."""
        given = self._by_place(call)
        for keyword, value in call.keywords.items():
            if name := self.own_name(keyword):
                demand(name not in given, f"{call.api} is given {name} twice")
                given[name] = value
            elif not harmless.is_harmless(harmless.IN_CALLS, call.api, keyword, value):
                raise Unmapped(f"the argument {harmless.refusal(harmless.IN_CALLS, call.api, keyword)}")
        for name, value in given.items():
            if not _is_understood(name, value, self.defaults[name]):
                raise Unmapped(f"the argument {name} of {call.api} has a value that is not covered")
        if call.keywords.keys() & self.torch_names:
            given = {**self.torch_defaults, **given}
        for name, default in self.defaults.items():
            demand(given.setdefault(name, default) is not REQUIRED, f"{call.api} is given no {name}")
        return given | ({"dtype": "bfloat16"} if given.get("dtype") == "uint16" else {})


def _is_understood(name: str, value: Any, default: Any) -> bool:
    """A function may only ask whether a switch is on, or whether a layout ends in C. Anything would pass."""
    if name == "data_format":
        return value is None or (isinstance(value, str) and value.upper() in _LAYOUTS)
    if type(default) is bool or name in _OPTIONAL_SWITCHES:
        return value in (True, False, None)
    return not isinstance(value, Opaque)


def api(build: Callable[..., Plan], variadic: int = 0) -> Api:
    """From a function that has Paddle's signature."""
    parameters = inspect.signature(build).parameters
    defaults = {name: parameter.default for name, parameter in parameters.items()}
    named = [name for name, parameter in parameters.items() if parameter.kind is parameter.KEYWORD_ONLY]
    return Api(defaults, build, variadic, named)


def defaults_of(signature: str) -> dict[str, Any]:
    """A word is `NAME[:ANYTHING][=DEFAULT]`."""
    words = (word.partition("=") for word in signature.replace("*", " ").split())
    return {names.partition(":")[0]: literal(default) if default else REQUIRED for names, _, default in words}


def like(op: str, signature: str, probe: str = "", variadic: int = 0) -> Api:
    """For a function that only has other names. A word of `signature` is `PADDLES[:OURS][=DEFAULT]`.

    With `PADDLES:=DEFAULT` the op has no such parameter, and only the default is covered. Those after `*` are
    given only by keyword.
    """
    defaults, (by_place, _, by_keyword) = defaults_of(signature), signature.partition("*")
    names = (word.partition("=")[0].partition(":") for word in (by_place + by_keyword).split())
    ours = {theirs: own if colon else theirs for theirs, colon, own in names}

    def build(**args: Any) -> Plan:
        for name, own in ours.items():
            demand(own or args[name] == defaults[name], f"{op} is not covered with another {name}")
        return plan(op, probe, **{own: args[name] for name, own in ours.items() if own})

    return Api(defaults, build, variadic, list(defaults)[len(by_place.split()) :])


def alike(names: str, signature: str, home: str = "") -> dict[str, Api]:
    """Functions of one signature. A name is `PADDLES[:OURS]`."""
    pairs = (name.partition(":") for name in names.split())
    return {home + theirs: like(ours or theirs, signature) for theirs, _, ours in pairs}


def aliases(names: str, home: str = "", origin: str = "") -> dict[str, str]:
    """A word is `ALIAS[:FUNCTION]`. The alias is in `home`, and the function in `origin`."""
    pairs = (word.partition(":") for word in names.split())
    return {home + alias: origin + (name or alias) for alias, _, name in pairs}


def each_axis(value: Any, rank: int) -> tuple[Any, ...]:
    items = tuple(value) if isinstance(value, (list, tuple)) else (value,)
    return items * rank if len(items) == 1 else items


def axis_number(axis: Any, x: Blank) -> int:
    """Counted from the first axis."""
    demand(-x.ndim <= axis < x.ndim, "an axis that the tensor lacks is not covered")
    return int(axis % x.ndim)


def axes_or_all(axis: Any) -> Any:
    """To Paddle an empty list is all axes."""
    return None if axis in ([], ()) else axis


def channels_first(x: Blank, data_format: str | None, probe: str = CHANNELS_LAST) -> tuple[Blank, str]:
    """The image with its channels as the second axis, in the memory that it has, and the probe for that."""
    if not (data_format or "").upper().endswith("C") or x.ndim < 3:
        return x, ""
    return x.permuted([0, x.ndim - 1, *range(1, x.ndim - 1)]), probe
