"""ONNX Runtime: quantisation."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "int_mm": "op.MatMulInteger(x, other)",
    },
)
