"""OneFlow: linear algebra."""

from fuzzops.adapters.family import Family

FAMILY = Family(spellings={"inv": "flow.linalg.inv(x)"})
