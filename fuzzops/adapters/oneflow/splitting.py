"""OneFlow: the splitting family."""

from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "narrow": "flow.narrow(x, dim, start, length)",
        "select": "flow.select(x, dim, index)",
        "unfold": "x.unfold(dim, size, step)",
        "split": "tuple(flow.split(x, size, dim))",
        "chunk": "tuple(flow.chunk(x, chunks, dim))",
        "tensor_split": "tuple(flow.tensor_split(x, sections, dim))",
        "unbind": "tuple(flow.unbind(x, dim))",
    },
    exemptions=(
        Refusal(
            r"dimension should be >= 0|\(-\d+ vs 0\)",
            "the axis is not counted from the end",
            "unfold",
            lambda a: a.dim < 0,
        ),
        Refusal(
            r"size should be > 0|\(0 vs 0\)", "a window may not be empty", "unfold", lambda a: not a.size
        ),
        Refusal(
            "Slice (start|stop) must be",
            "the indices must ascend from zero",
            "tensor_split",
            lambda a: isinstance(a.sections, tuple) and [0, *a.sections] != sorted([0, *a.sections]),
        ),
    ),
)
