"""PyTorch: the forms of pointwise ops and norms that take lists of tensors, as its optimisers call them."""

from typing import Any

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import Condition, always, tensors_of
from fuzzops.adapters.family import Family
from fuzzops.core.tensor import Tensor


def _listed(name: str) -> str:
    return f"{name} if isinstance({name}, (int, float)) else [{name}]"


def _foreach(function: str, arguments: str = "", when: Condition = always) -> list[Variant]:
    def suits(a: Any) -> bool:
        """The members of the lists neither broadcast nor promote."""
        kinds = {(tensor.shape, tensor.dtype) for tensor in tensors_of(a)}
        return isinstance(a.x, Tensor) and len(kinds) == 1 and bool(when(a))

    return [Variant("as foreach", f"torch._foreach_{function}([x], {arguments})[0]", suits)]


_OTHER = _listed("other")
_SCALED = f"{_OTHER}, **({{}} if alpha == 1 else {{'alpha': alpha}})"

FAMILY = Family(
    variants={
        **{op: _foreach(op) for op in ("abs", "neg", "sqrt", "reciprocal")},
        **{op: _foreach(op, _OTHER) for op in ("mul", "maximum", "minimum")},
        **{
            op: _foreach(op, _SCALED, lambda a: a.alpha == 1 or isinstance(a.other, Tensor))
            for op in ("add", "sub")
        },
        **{op: _foreach(op, "[tensor1], [tensor2], value") for op in ("addcmul", "addcdiv")},
        "div": _foreach("div", _OTHER, lambda a: not a.rounding_mode),
        "lerp": _foreach("lerp", f"[end], {_listed('weight')}"),
        "vector_norm": _foreach("norm", "ord", lambda a: a.dim is None and not (a.keepdim or a.dtype)),
    }
)
