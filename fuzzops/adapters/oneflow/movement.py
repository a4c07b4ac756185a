"""OneFlow: the movement family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "pad": "F.pad(x, list(pad), mode, value)",
        "slice": "x[tuple(map(slice, start, stop, step))]",
        "assign": "x.clone() if out is None else (out.copy_(x), out)[1]",
        "flip": "flow.flip(x, list(dims))",
        "roll": "flow.roll(x, shifts) if dims is None else flow.roll(x, shifts, dims)",
    },
    exemptions=(
        Refusal(
            r"padding are not supported for now",
            "this mode is not implemented at this rank",
            "pad",
            lambda a: a.mode == "circular" or not (3 <= a.x.ndim <= 5 and len(a.pad) == 2 * (a.x.ndim - 2)),
            source="F.pad: Padding mode",
        ),
        Refusal(
            r"Step must be greater than zero",
            "there are no negative steps",
            "slice",
            lambda a: min(a.step) < 0,
            source="flow.flip: unlike NumPy's, a view cannot run backward, so a reversal takes a copy",
        ),
    ),
    variants={
        "assign": [Variant("as a view of Tensor.detach", "x.detach().unsqueeze(0).squeeze(0)")],
    },
)
