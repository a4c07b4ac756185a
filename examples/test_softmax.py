"""A kernel's test: `pytest examples/test_softmax.py`."""

from softmax import fused_softmax

import fuzzops


def test_fused_softmax():
    fuzzops.check(fused_softmax, budget="10s")
