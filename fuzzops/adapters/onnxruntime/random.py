"""ONNX Runtime: the random family.

A session's generators cannot be seeded again.
"""

from typing import Any

import numpy as np

from fuzzops.adapters.calls import breaks
from fuzzops.adapters.exemptions import Gap, Leniency
from fuzzops.adapters.family import Family


def _exceeds_float32(a: Any) -> bool:
    numbers = [number for number in vars(a).values() if type(number) in (int, float)]
    with np.errstate(over="ignore"):
        return any(float(np.float32(number)) != number for number in numbers)


FAMILY = Family(
    spellings={
        **{
            name: f"""op.Random{law}(shape=shape, dtype=type_code(dtype)) if shape
            else op.Random{law}Like(constant(0, dtype))"""
            for name, law in (("rand", "Uniform"), ("randn", "Normal"))
        },
        "uniform": "op.RandomUniformLike(x, low=float(low), high=float(high))",
        "normal": """op.Add(mean, op.RandomNormalLike(mean, scale=float(std)))
        if isinstance(std, (int, float))
        else op.Add(mean, op.Mul(std, op.RandomNormalLike(op.Expand(mean, op.Shape(std)))))""",
        "bernoulli": "op.Bernoulli(x if p is None else filled(op.Shape(x), p, x.dtype))",
        "multinomial": "op.Multinomial(op.Log(x), sample_size=num_samples, dtype=type_code('int64'))",
        "dropout": "op.Dropout(x, constant(p, x.dtype), constant(training, 'bool'))",
    },
    exemptions=(
        Gap(
            "dropout",
            lambda a: a.p == 1,
            "the ratio is specified to be in [0, 1)",
            source="The ONNX operator Dropout, the input ratio",
        ),
        Gap(
            "multinomial",
            lambda a: not a.replacement or a.x.ndim == 1,
            "it draws independent samples for a batch",
            source="ONNX Multinomial: input and sample_size",
        ),
        Gap(
            "uniform normal",
            _exceeds_float32,
            "the parameters are float attributes",
            dtypes="float64",
            source="ONNX RandomUniformLike and RandomNormalLike",
        ),
        Leniency(
            "invalid",
            "uniform normal bernoulli multinomial",
            "no error is specified for a parameter outside its range",
            breaks("range"),
            source="ONNX RandomUniformLike, RandomNormalLike, Bernoulli and Multinomial",
        ),
    ),
)
