"""Which tensors of a graph may be written to."""

import numpy as np
import pytest

from fuzzops.core import catalogue
from fuzzops.core.case import Call, Case, Ref
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import is_valid


@pytest.mark.parametrize(
    ("name", "is_writable"), [("normed", True), ("x", True), ("mean", False), ("new_mean", False)]
)
def test_running_statistics_and_the_results_that_are_those_tensors_are_not_written_to(name, is_writable):
    ops, ones = catalogue.ops(), np.ones((2, 3), "float32")
    tensors = {"x": Tensor("float32", ones), **dict.fromkeys(("mean", "var"), Tensor("float32", ones[0]))}
    norm = ops["batch_norm"].completed(
        {"x": Ref("x"), "running_mean": Ref("mean"), "running_var": Ref("var")}
    )
    write = ops["setitem"].completed({"x": Ref(name), "key": (0,), "value": 3.0})
    calls = Call("batch_norm", norm, ("normed", "new_mean", "new_var")), Call("setitem", write, (), True)
    assert is_valid(Case(tensors, calls, outputs=("normed", "new_mean"))) == is_writable
