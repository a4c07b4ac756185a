"""A property-based fuzzer for deep-learning operators.

The public Python surface is `fuzzops.strategies`. Workers import this package in other
interpreters, so this module loads nothing.
"""

__version__ = "0.1.0"
