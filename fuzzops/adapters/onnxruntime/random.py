"""ONNX Runtime: the random family.

A session's generators cannot be seeded again. The other random operators have no kernels from opset 22 on.
"""

from fuzzops.adapters.family import Family

FAMILY = Family(spellings={"dropout": "op.Dropout(x, constant(p, x.dtype), constant(training, 'bool'))"})
