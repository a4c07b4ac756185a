"""Each kernel here is one function with switches. A variant's name says which switch is on."""

import fuzzops

USUAL = {}
"""By kernel, the lengths that a test with `allclose` would use."""


def declare(namespace, make, *, wrong=(), right=(), usual, **contract):
    for verdict, variants in (("wrong", wrong), ("right", right)):
        for variant in variants:
            name = f"{verdict}_{variant}"
            namespace[name], USUAL[name] = fuzzops.kernel(**contract)(make(variant)), usual
