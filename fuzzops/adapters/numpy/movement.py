"""NumPy: the movement family."""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family
from fuzzops.adapters.shared_exemptions import PADS_SEVERAL_TIMES

FAMILY = Family(
    spellings={
        "pad": """np.pad(x, [(0, 0)] * (x.ndim - len(pad) // 2) + list(zip(pad[-2::-2], pad[::-2])),
        {'replicate': 'edge', 'circular': 'wrap'}.get(mode, mode),
        **({'constant_values': x.dtype.type(value)} if mode == 'constant' else {}))""",
        "slice": "x[tuple(map(slice, start, stop, step))]",
        "assign": "x.copy() if out is None else (np.copyto(out, x), out)[1]",
        "flip": "np.flip(x, dims if x.ndim else None)",
        "roll": "np.roll(x, shifts, dims)",
        "rot90": "np.rot90(x, k, dims)",
    },
    exemptions=(
        Gap(
            "pad",
            lambda a: not a.pad or min(a.pad) < 0,
            "np.pad needs an axis and does not crop",
            source="numpy.pad: pad_width is a number of values for each axis",
        ),
        PADS_SEVERAL_TIMES,
    ),
)
