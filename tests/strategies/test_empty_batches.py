import numpy as np
import pytest
from hypothesis import strategies as st

from fuzzops.core import catalogue
from fuzzops.core.limits import UNLIMITED
from fuzzops.generate.structures import Structures
from fuzzops.strategies.ops import windows

OPS = ["adaptive_avg_pool3d", "max_pool3d", "conv2d", "im2col", "interpolate", "grid_sample"]


@pytest.mark.parametrize("op", OPS)
def test_an_empty_batch_has_no_larger_images_than_one_of_one(op, monkeypatch):
    """Else one draw in a few hundred thousand has more windows than a reference takes."""
    largest = []
    for batch in (0, 1):
        monkeypatch.setattr(windows, "BATCHES", st.just(batch))
        structures = Structures(catalogue.ops()[op], ("float32",), np.random.default_rng(0), UNLIMITED)
        largest.append(max(np.prod(np.maximum(structures.take(96)["x"].shape, 1)) for _ in range(200)))
    assert largest[0] <= 2 * largest[1]
