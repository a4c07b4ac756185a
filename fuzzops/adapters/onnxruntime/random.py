"""ONNX Runtime: the random family.

A session's generators cannot be seeded again. The other random operators have no kernels from opset 22 on.
"""

from fuzzops.adapters.exemptions import Gap
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={"dropout": "op.Dropout(x, constant(p, x.dtype), constant(training, 'bool'))"},
    exemptions=(
        Gap(
            "dropout",
            lambda a: a.p == 1,
            "the ratio is specified to be in [0, 1)",
            source="The ONNX operator Dropout, the input ratio",
        ),
    ),
)
