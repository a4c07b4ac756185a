"""OneFlow: the binary family."""

from fuzzops.adapters.adapter import Convention, Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "add": "flow.add(x, other) if alpha == 1 else flow.add(x, other, alpha=alpha)",
        "mul": "flow.mul(x, other)",
        "div": """flow.floor_divide(x, other) if rounding_mode == 'floor'
        else flow._C.trunc_divide(x, other) if rounding_mode == 'trunc' else flow.div(x, other)""",
        "remainder": "flow.fmod(x, other)",
        "maximum": "flow.maximum(x, other)",
    },
    gaps=(
        Gap("add mul", lambda a: isinstance(a.other, bool), "a Python bool is taken as an integer"),
        Gap(
            "div",
            lambda a: a.rounding_mode and getattr(a.other, "shape", a.x.shape) != a.x.shape,
            "division with rounding does not broadcast",
        ),
    ),
    conventions=(
        Convention("remainder", lambda _: {"like_fmod": True}, "there is only fmod, which % calls too"),
    ),
)
