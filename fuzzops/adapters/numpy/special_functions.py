"""NumPy: some functions of exponents and of complex numbers, and windows."""

from fuzzops.adapters.calls import breaks, is_mixed
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family
from fuzzops.adapters.tapers import NUMPY_WINDOWS, only_symmetric

FAMILY = Family(
    spellings={
        **{op: f"np.{op}(x, other)" for op in ("logaddexp2", "float_power")},
        **{op: f"np.{op}(x)" for op in ("frexp", "isreal")},
        **{op: f"np.{call}" for op, call in NUMPY_WINDOWS.items()},
    },
    exemptions=(
        Gap("logaddexp2", is_mixed, "NumPy promotes otherwise", source="numpy.result_type"),
        only_symmetric("numpy"),
        Leniency(
            "invalid",
            " ".join(NUMPY_WINDOWS),
            "a negative length gives an empty window",
            breaks("count"),
            source="numpy.hanning and the others: M",
        ),
    ),
)
