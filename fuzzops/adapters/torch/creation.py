"""PyTorch: the creation family."""

from fuzzops.adapters.adapter import Fused, Variant
from fuzzops.adapters.exemptions import Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.probes import IN_PLACE

DTYPE = "dtype=getattr(torch, dtype) if dtype else None"
_NEW = f"{DTYPE}, device=device"

FAMILY = Family(
    spellings={
        "empty": """(new := torch.empty(shape, dtype=getattr(torch, dtype), device=device,
        requires_grad=requires_grad)), new.requires_grad""",
        "cast": "x.to(getattr(torch, dtype))",
        "cast_scale": Fused("x.to(getattr(torch, dtype)) * scale"),
        "zeros": f"torch.zeros(shape, {_NEW})",
        "ones": f"torch.ones(shape, {_NEW})",
        "full": f"torch.full(shape, fill_value, {_NEW})",
        "empty_like": f"(torch.empty_like(x, {DTYPE}),)",
        "zeros_like": f"torch.zeros_like(x, {DTYPE})",
        "ones_like": f"torch.ones_like(x, {DTYPE})",
        "full_like": f"torch.full_like(x, fill_value, {DTYPE})",
        "arange": f"torch.arange(start, end, step, {_NEW})",
        "linspace": f"torch.linspace(start, end, steps, {_NEW})",
        "logspace": f"torch.logspace(start, end, steps, base, {_NEW})",
        "eye": f"torch.eye(n, {_NEW}) if m is None else torch.eye(n, m, {_NEW})",
        "one_hot": "F.one_hot(x, num_classes)",
    },
    out="zeros ones full arange linspace logspace eye",
    variants={
        "cast": [Variant("as copy_", "torch.empty_like(x, dtype=getattr(torch, dtype)).copy_(x)")],
        "zeros_like": [Variant(IN_PLACE, "x.zero_()")],
        "full_like": [
            Variant(IN_PLACE, "x.fill_(fill_value)"),
            Variant("as new_full", f"x.new_full(x.shape, fill_value, {DTYPE})"),
        ],
    },
    exemptions=(
        Gap(
            "one_hot",
            lambda a: (a.on_value, a.off_value) != (1, 0),
            "the values are always 1 and 0",
            source="torch.nn.functional.one_hot",
        ),
        Refusal(
            "only applicable to index tensor",
            "the indices are documented to be int64",
            "one_hot",
            dtypes="int32",
            source="torch.nn.functional.one_hot: LongTensor",
        ),
    ),
)
