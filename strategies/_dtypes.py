from collections.abc import Sequence

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from fuzzops.core.dtypes import ALL, REAL, WEIGHTS

from ._choices import check_name, weighted


def dtypes(*, among: Sequence[str] = REAL) -> st.SearchStrategy[str]:
    """Dtype names: bool, signed and unsigned integers, float16, bfloat16, float32 and float64.

    complex64 and complex128 are drawn only if `among` names them.
    """
    if not among:
        raise InvalidArgument("Got among=(), but need at least one dtype.")
    for name in among:
        check_name("dtype", name, ALL)
    return weighted({name: WEIGHTS[name] for name in ALL if name in among})
