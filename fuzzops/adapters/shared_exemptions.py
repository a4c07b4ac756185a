"""The exemptions that several frameworks have alike."""

from fuzzops.adapters.calls import tensors_of
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.core import probes

FLOAT_PAD_VALUE = Gap(
    "pad",
    lambda a: isinstance(a.value, int) and float(a.value) != a.value,
    "the value is documented to be a float",
)
GPU_LENIENCIES = (
    Leniency(
        "determinism",
        "",
        "GPU kernels may add with atomics and pick their algorithm, so results vary within their bound",
        devices="!cpu",
    ),
    Leniency(
        "invalid",
        "",
        "a GPU does not trap an integer division by zero",
        lambda a: a.probe == "invalid divisor",
        devices="!cpu",
    ),
)
OVERLAP_UNCHECKED = Leniency(
    "variants",
    "",
    "nothing is promised about writing to elements that share their memory",
    lambda a: a.probe == probes.IN_PLACE and tensors_of(a)[0].overlaps,
)
