"""PyTorch: the movement family."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.shared_exemptions import FLOAT_PAD_VALUE

FAMILY = Family(
    spellings={
        "pad": "F.pad(x, pad, value=value) if mode == 'constant' else F.pad(x, pad, mode=mode)",
        "slice": "x[tuple(map(slice, start, stop, step))]",
        "assign": "x.clone() if out is None else out.copy_(x)",
        "flip": "torch.flip(x, dims)",
        "roll": "torch.roll(x, shifts) if dims is None else torch.roll(x, shifts, dims)",
        "rot90": "torch.rot90(x, k, dims)",
    },
    exemptions=(
        FLOAT_PAD_VALUE,
        Gap(
            "slice",
            lambda a: min(a.step) < 0,
            "torch has no negative steps",
            source="torch.flip: unlike NumPy's, a view cannot run backward, so a reversal takes a copy",
        ),
    ),
)
