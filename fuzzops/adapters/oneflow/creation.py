"""OneFlow: the creation family."""

from fuzzops.adapters.adapter import Fused, Variant
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE

DTYPE = "dtype=getattr(flow, dtype) if dtype else None"
_NEW = f"{DTYPE}, device=device"

FAMILY = Family(
    spellings={
        "empty": """(new := flow.empty(shape, dtype=getattr(flow, dtype), device=device,
        requires_grad=requires_grad)), new.requires_grad""",
        "cast": "flow.cast(x, getattr(flow, dtype))",
        "cast_scale": Fused("flow.cast(x, getattr(flow, dtype)) * scale"),
        "zeros": f"flow.zeros(shape, {_NEW})",
        "ones": f"flow.ones(shape, {_NEW})",
        "full": f"flow.full(shape, fill_value, {_NEW})",
        "zeros_like": f"flow.zeros_like(x, {DTYPE})",
        "ones_like": f"flow.ones_like(x, {DTYPE})",
        "full_like": f"flow.full_like(x, fill_value, {DTYPE})",
        "arange": f"flow.arange(start, end, step, {_NEW})",
        "linspace": f"flow.linspace(start, end, steps, {_NEW})",
        "logspace": f"flow.logspace(start, end, steps, base, {_NEW})",
        "eye": f"flow.eye(n, m, {_NEW})",
        "one_hot": "F.one_hot(x, num_classes, on_value, off_value)",
    },
    variants={
        "cast": [Variant("as Tensor.to", "x.to(getattr(flow, dtype))")],
        "zeros_like": [Variant(IN_PLACE, "x.zero_()")],
        "full_like": [Variant(IN_PLACE, "x.fill_(fill_value)", lambda a: a.x.dtype != "bool")],
    },
)
