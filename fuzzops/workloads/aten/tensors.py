"""The rules for ATen's views, copies, constructors and arithmetic."""

from dataclasses import replace
from functools import partial
from typing import Any

from fuzzops.core import dtypes
from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.aten.by_name import Arguments, Rule, by_name, each, like
from fuzzops.workloads.plan import Plan, demand, plan

_WHOLE = (None, None, None)
_NORMS = ("backward", "ortho", "forward")


def _unread(x: Blank) -> Blank:
    """Of a tensor that is only written, and whose memory may have held anything."""
    return replace(x, range=None)


def _slice(a: Arguments) -> Plan:
    x, axis = a["x"], range(a["x"].ndim)[a["dim"]]
    end = None if a["end"] is None or a["end"] >= x.shape[axis] else a["end"]
    return plan("getitem", x=x, key=(*[_WHOLE] * axis, (a["start"] or None, end, a["step"])))


def _key(indices: tuple[Blank | None, ...]) -> tuple[Any, ...]:
    return tuple(index or _WHOLE for index in indices)


def _index_put(a: Arguments) -> Plan:
    if None not in a["indices"]:
        return by_name("index_put", a)
    demand(not a["accumulate"], "index_put is not covered with an axis that has no index")
    return plan("setitem", x=a["x"], key=_key(a["indices"]), value=a["values"])


def _copy(a: Arguments) -> Plan:
    x, source = _unread(a["x"]), a["src"]
    if x.dtype != source.dtype:
        return plan("cast", x=source, dtype=x.dtype)
    if x.shape == source.shape:
        return plan("assign", x=source, out=x)
    return plan("setitem", x=x, key=("...",), value=source)


def _fill(a: Arguments) -> Plan:
    if isinstance(a["value"], Blank):
        return plan("setitem", x=_unread(a["x"]), key=("...",), value=replace(a["value"], dtype=a["x"].dtype))
    return plan("full_like", x=_unread(a["x"]), fill_value=a["value"])


def _cat(a: Arguments) -> Plan:
    """torch leaves out an empty vector, which fits tensors of any shape."""
    return by_name("cat", a, tensors=[x for x in a["tensors"] if x.shape != (0,)] or a["tensors"])


def _new(op: str, a: Arguments) -> Plan:
    return by_name(op, a.without("x stride"), dtype=a["dtype"] or a["x"].dtype)


def _fourier(a: Arguments) -> Plan:
    """`normalization` is how often the result is divided by the root of the length."""
    is_forward = a.get("forward", "onesided" in a)
    norm = _NORMS[a["normalization"] if is_forward else 2 - a["normalization"]]
    if "last_dim_size" in a:
        lengths = (*(a["x"].shape[axis] for axis in a["dim"][:-1]), a["last_dim_size"])
        return plan("irfftn", x=a["x"], s=lengths, dim=a["dim"], norm=norm)
    op = "rfftn" if a.get("onesided") else "fftn" if is_forward else "ifftn"
    return plan(op, x=a["x"], dim=a["dim"], norm=norm)


def _norm(a: Arguments) -> Plan:
    order = a.get("p", a.get("ord"))
    return by_name("vector_norm", a.without("p"), ord=2 if order is None else order)


def _bernoulli(a: Arguments) -> Plan:
    if isinstance(a.get("p"), Blank):
        return plan("bernoulli", x=a["p"])
    return by_name("bernoulli", a, x=_unread(a["x"]) if "p" in a else a["x"])


def _normal(a: Arguments) -> Plan:
    if "x" not in a:
        return by_name("normal", a)
    return plan("normal", mean=replace(a["x"], range=None), std=a["std"])


def _extreme(op: str, a: Arguments) -> Plan:
    return by_name(f"{op}imum" if "other" in a else op, a)


RULES: dict[str, Rule] = {
    **each("view _unsafe_view _reshape_alias", like("reshape", "stride")),
    **each("split_with_sizes unsafe_split unsafe_split_with_sizes", like("split")),
    **each("index _unsafe_index", lambda a: plan("getitem", x=a["x"], key=_key(a["indices"]))),
    **each("index_put _index_put_impl _unsafe_index_put", _index_put),
    **each("clone contiguous", like("assign")),
    **each("clamp_min clamp_max", like("clamp")),
    **each("_fft_c2c _fft_r2c _fft_c2r", _fourier),
    **{f"new_{op}": partial(_new, op) for op in ("zeros", "ones", "full", "empty")},
    **{op: partial(_extreme, op) for op in ("max", "min")},
    "t": like("transpose", dim0=0, dim1=-1),
    "slice": _slice,
    "cat": _cat,
    "_unique2": like("unique", "sorted"),
    "normal": _normal,
    "sgn": lambda a: by_name("sgn" if a["x"].dtype in dtypes.COMPLEX else "sign", a),
    "nonzero": like("argwhere"),
    "copy": _copy,
    "_to_copy": lambda a: by_name("cast", a, dtype=a["dtype"] or a["x"].dtype),
    "fill": _fill,
    "zero": lambda a: plan("zeros_like", x=_unread(a["x"])),
    "empty_strided": like("empty", "stride"),
    "new_empty_strided": partial(_new, "empty"),
    "scalar_tensor": lambda a: by_name("full", a, shape=(), dtype=a["dtype"] or "float32"),
    "arange": lambda a: by_name("arange", a, start=a.get("start", 0)),
    "randint": lambda a: by_name("randint", a, low=a.get("low", 0), dtype=a["dtype"] or "int64"),
    "rand_like": lambda a: plan("rand", shape=a["x"].shape, dtype=a["dtype"] or a["x"].dtype),
    "randn_like": lambda a: plan("randn", shape=a["x"].shape, dtype=a["dtype"] or a["x"].dtype),
    "uniform": lambda a: plan("uniform", x=_unread(a["x"]), low=a["from"], high=a["to"]),
    "bernoulli": _bernoulli,
    "rsub": lambda a: by_name("sub", a, x=a["other"], other=a["x"]),
    "norm": _norm,
    "searchsorted": lambda a: by_name(
        "searchsorted", a.without("sorted_sequence"), x=a["sorted_sequence"], values=a["x"]
    ),
}
