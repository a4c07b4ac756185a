"""The exemptions that several frameworks have alike."""

from fuzzops.adapters.calls import breaks, tensors_of
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.core import probes

FLOAT_PAD_VALUE = Gap(
    "pad",
    lambda a: isinstance(a.value, int) and float(a.value) != a.value,
    "the value is documented to be a float",
    source="the signature of each such pad, as in torch.nn.functional.pad: value: float",
)
GPU_LENIENCIES = (
    Leniency(
        "determinism",
        "",
        "GPU kernels may add with atomics and pick their algorithm, so results vary within their bound",
        devices="!cpu",
        source="float addition is not associative; see torch.use_deterministic_algorithms",
    ),
    Leniency(
        "invalid",
        "",
        "a GPU does not trap an integer division by zero",
        breaks("divisor"),
        devices="!cpu",
        source="jax.lax.div: an integer division by zero gives an implementation-defined value",
    ),
)
OVERLAP_UNCHECKED = Leniency(
    "variants",
    "",
    "nothing is promised about writing to elements that share their memory",
    lambda a: a.probe == probes.IN_PLACE and tensors_of(a)[0].overlaps,
    source="torch.Tensor.expand and numpy.lib.stride_tricks.as_strided warn of such writes",
)
PADS_SEVERAL_TIMES = Leniency(
    "invalid",
    "pad",
    "padding may reflect or wrap several times",
    lambda a: a.probe == "invalid count" and a.mode in ("reflect", "circular"),
    source="the examples of numpy.pad",
)
NORMS_BROADCAST = Leniency(
    "invalid",
    "layer_norm batch_norm batch_norm_relu",
    "the parameters only have to broadcast",
    breaks("shape", "rank"),
    source="the spelling scales and shifts with multiply and add, which broadcast",
)
