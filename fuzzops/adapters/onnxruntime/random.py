"""ONNX Runtime: the random family. A session's generators cannot be seeded again."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "rand": "op.RandomUniformLike(filled(shape, 0, dtype))",
        "randn": "op.RandomNormalLike(filled(shape, 0, dtype))",
        "uniform": "op.RandomUniformLike(x, low=float(low), high=float(high))",
        "bernoulli": "op.Bernoulli(x if p is None else filled(op.Shape(x), p, x.dtype))",
        "multinomial": "op.Cast(op.Multinomial(op.Log(x), sample_size=num_samples), to=type_code('int64'))",
        "dropout": "op.Dropout(x, constant(p, 'float32'), constant(training, 'bool'))",
    },
)
