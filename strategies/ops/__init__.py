"""The built-in catalogue, one module per family. `OPS` is its `fuzzops.ops` entry point."""

from . import binary, creation, indexing, linear, masking, movement, normalisation, reduction, unary, windows

_FAMILIES = (masking, movement, indexing, creation, binary, unary, reduction, linear, normalisation, windows)
OPS = tuple(op for family in _FAMILIES for op in family.OPS)
