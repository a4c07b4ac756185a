import numpy as np
import pytest

from fuzzops.adapters import jax, oneflow, onnxruntime, paddle, tensorflow, torch
from fuzzops.core import catalogue
from fuzzops.corpus import case_format
from fuzzops.generate.cases import Generator
from fuzzops.generate.traits import is_sound, with_traits_of
from fuzzops.reference.expectation import is_valid

ADAPTERS = [framework.ADAPTER for framework in (jax, oneflow, onnxruntime, paddle, tensorflow, torch)]


@pytest.mark.parametrize("op", ["fftshift", "add", "where", "cumsum", "cat", "cast", "index_put", "einsum"])
def test_whatever_has_taken_traits_can_be_offered_to_a_target_and_stored(op, tmp_path):
    rng, declared = np.random.default_rng(0), catalogue.ops()[op]
    cases = list(Generator(declared, declared.dtypes, rng, 0.5).cases(100, fills=1))
    with np.errstate(all="ignore"):
        mutants = [
            with_traits_of(cases[a], cases[b], rng, 0.6) for a, b in rng.integers(len(cases), size=(300, 2))
        ]
        valid = [mutant for mutant in mutants if is_sound(mutant) and is_valid(mutant)]
    assert len(valid) > 50
    for case in valid:
        assert all(adapter.gap(case) != "" for adapter in ADAPTERS)
        files = {}
        document = case_format.encode(case, files)
        for name, array in files.items():
            np.save(tmp_path / name, array)
        read = case_format.decode(document, tmp_path)
        assert all(tensor.same_as(case.tensors[name]) for name, tensor in read.tensors.items())
