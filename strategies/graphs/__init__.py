"""Graphs of catalogue ops. `GRAMMAR` is the `fuzzops.graphs` entry point.

A graph grows by rules, each of which adds calls to one of its tensors. It may start with any op of the
catalogue, whose operands are then exact. `MOTIFS` in a module here are rules that add several calls.
"""

from contextlib import suppress
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

import numpy as np
from hypothesis import strategies as st

from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import members, with_members
from fuzzops.core.grammar import Grammar, Sketch, Vocabulary
from fuzzops.core.op import is_tensor

from .. import _demands, _stated
from .._choices import composed, weighted
from .._shapes import shapes
from .._stackings import STACKINGS
from .._values import PLAIN_VALUE_KINDS
from . import kinds, nodes
from .builder import Builder, Node, Stuck

_MODULES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
_MOTIFS = {rule: weight for module in _MODULES for rule, weight in getattr(module, "MOTIFS", {}).items()}
_DTYPES = {"float32": 48, "float64": 6, "float16": 6, "bfloat16": 6, "int32": 2, "int64": 2}
_DTYPES |= dict.fromkeys(("int8", "uint8", "int16"), 1)
_SIZES = {2: 4, 3: 6, 4: 6, 5: 5, 6: 3, 7: 2, 8: 2}
_ATTEMPTS = 60


def _any_op(b: Builder, dtype: str) -> Node:
    """With the op's own arguments. A gradient is carried only through the ops of a kind."""
    op = catalogue.ops()[b.pick(sorted(b.vocabulary.ops))]
    if (
        op.writes
        or op.is_random
        or not op.in_balls
        or dtype not in op.dtypes
        or (op.takes_answers and op.name not in kinds.KINDS)
    ):
        raise Stuck
    args = op.completed(b.draw(op.arguments(dtype)))
    tensors = {name: member for name, member in members(args).items() if is_tensor(member)}
    operands = {name: b.given(tensor, op.name in kinds.KINDS) for name, tensor in tensors.items()}
    return b.call(op.name, **with_members(args, operands))


def _operand(b: Builder, dtype: str) -> Node:
    """Mostly the newest tensor, so that chains are long; else an earlier one, which then has two users."""
    used = {name for call in b.calls for name in (*call.results, *call.operands.values())}
    known = [node for node in b.nodes if node.name in used and not node.varies and node.dtype != "bool"]
    if known:
        return b.pick(known) if b.one_in(4) else known[-1]
    empty = b.one_in(20)
    return b.input(
        dtype, b.draw(shapes(min_rank=1, max_rank=4, min_size=int(not empty), max_size=70, max_elements=600))
    )


@cache
def _graphs(vocabulary: Vocabulary) -> st.SearchStrategy[Sketch | None]:
    usual = {name: weight for name, weight in _DTYPES.items() if name in vocabulary.dtypes}
    some_dtype = weighted(usual or {name: dtypes.WEIGHTS[name] for name in vocabulary.dtypes})
    some_size = weighted({size: _SIZES.get(size, 1) for size in vocabulary.nodes})
    some_rule, some_motif = weighted(nodes.RULES), weighted(_MOTIFS)

    @composed
    def graphs(draw: st.DrawFn) -> Sketch | None:
        b, dtype = Builder(draw, vocabulary, draw(some_size)), draw(some_dtype)
        with np.errstate(all="ignore"):
            if b.one_in(6):
                with suppress(Stuck):
                    _any_op(b, dtype)
            for _ in range(_ATTEMPTS):
                if b.is_full:
                    break
                with suppress(Stuck):
                    rule = draw(some_motif if b.one_in(3) == bool(b.calls) else some_rule)
                    rule(b, _operand(b, dtype))
        return b.sketch() if len(b.calls) in vocabulary.nodes else None

    return graphs()


GRAMMAR = Grammar(
    _graphs,
    kinds.KINDS,
    kinds.VIEWS,
    kinds.MAY_ALIAS,
    kinds.REGROUPED,
    kinds.CONTRACTIONS,
    kinds.PERIODIC,
    kinds.is_unordered,
    kinds.PLAINEST,
    STACKINGS,
    PLAIN_VALUE_KINDS,
    _stated.calls,
    _stated.example,
    _demands.STEPWISE,
    _demands.SUMS,
    _demands.SIGNED_ZEROS,
)
