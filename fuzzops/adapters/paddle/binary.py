"""PaddlePaddle: the binary family."""

from fuzzops.adapters.family import Family

_SCALAR = "isinstance(other, (int, float))"
_OTHER = f"paddle.to_tensor(other, dtype=x.dtype) if {_SCALAR} else other"

FAMILY = Family(
    spellings={
        "add": f"""(x + other if {_SCALAR} else paddle.add(x, other)) if alpha == 1
        else paddle.add(x, {_OTHER}, alpha=alpha)""",
        "mul": f"x * other if {_SCALAR} else paddle.multiply(x, other)",
        "div": f"""x / other if {_SCALAR} and not rounding_mode
        else paddle.divide(x, {_OTHER}, rounding_mode=rounding_mode)""",
        "remainder": f"x % other if {_SCALAR} else paddle.remainder(x, other)",
        "maximum": "paddle.maximum(x, other)",
    },
)
