"""Paddle's general eigenproblems, packed factorisations, matrix norms and statistics."""

from typing import Any

from fuzzops.workloads.apis.api import alike, api, like
from fuzzops.workloads.plan import Plan, demand, plan


def _variables(x: Any, rowvar: Any) -> Any:
    """Each as a row."""
    return x.permuted([1, 0]) if x.ndim == 2 and not rowvar else x


def _cov(x: Any, rowvar: Any = True, ddof: Any = True, fweights: Any = None, aweights: Any = None) -> Plan:
    return plan("cov", x=_variables(x, rowvar), correction=int(ddof), fweights=fweights, aweights=aweights)


def _matrix_rank(x: Any, tol: Any = None, hermitian: Any = False, atol: Any = None, rtol: Any = None) -> Plan:
    if tol is None:
        return plan("matrix_rank", x=x, atol=atol, rtol=rtol, hermitian=hermitian)
    demand(atol is None and rtol is None, "matrix_rank is given tol beside atol or rtol")
    return plan("matrix_rank", "with tol", x=x, atol=tol, hermitian=hermitian)


def _lu_solve(b: Any, lu: Any, pivots: Any, trans: Any = "N") -> Plan:
    is_covered = trans in ("N", "C") or (trans == "T" and not lu.dtype.startswith("complex"))
    demand(is_covered, "lu_solve is not covered with this trans")
    return plan("lu_solve", x=lu, pivots=pivots, other=b, adjoint=trans != "N")


APIS = {
    **alike("eig eigvals matrix_exp", "x", "linalg."),
    "linalg.cov": api(_cov),
    "linalg.corrcoef": api(lambda x, rowvar=True: plan("corrcoef", x=_variables(x, rowvar))),
    "linalg.cond": api(lambda x, p=None: plan("cond", x=x, p=2 if p is None else p)),
    "linalg.matrix_norm": like("matrix_norm", "x p:ord='fro' axis:dim=[-2,-1] keepdim=False"),
    "linalg.matrix_rank": api(_matrix_rank),
    "linalg.multi_dot": like("multi_dot", "x:tensors"),
    "linalg.householder_product": like("householder_product", "x tau"),
    "linalg.ormqr": like("ormqr", "x tau y:other left=True transpose=False"),
    "linalg.lu_unpack": like("lu_unpack", "x y:pivots unpack_ludata:=True unpack_pivots:=True"),
    "linalg.lu_solve": api(_lu_solve),
    "block_diag": like("block_diag", "inputs:tensors"),
    "vander": like("vander", "x n=None increasing=False"),
    "dist": like("dist", "x y:other p=2"),
    "pdist": like("pdist", "x p=2.0"),
    "renorm": like("renorm", "x p axis:dim max_norm:maxnorm"),
}
