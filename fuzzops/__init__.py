"""A property-based fuzzer for deep-learning operators.

The public Python surface is `fuzzops.strategies`. Workers import this package in other
interpreters, so this module loads only the standard library.
"""

import os

__version__ = "0.1.0"

# `python -m` in a checkout finds this folder ahead of the installed package, and here the
# strategies lie beside it instead of inside.
_parent = os.path.dirname(os.path.dirname(__file__))
if os.path.isfile(os.path.join(_parent, "strategies", "_tensors.py")):
    __path__.append(_parent)
