"""ONNX: the inference of shapes."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.transforms import Description, Metadata

_INFERRED = "inferred_metadata(program, inputs, stored, dynamic)"

FAMILY = Family(
    runners=("fuzzops.runners.onnx_metadata",),
    metadata=Metadata(
        descriptions=(Description("metadata by inference", _INFERRED),),
    ),
)
