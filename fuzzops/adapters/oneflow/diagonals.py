"""OneFlow: the diagonals family."""

from fuzzops.adapters.family import Family

FAMILY = Family(spellings={"diagonal": "flow.diagonal(x, offset, dim1, dim2)"})
