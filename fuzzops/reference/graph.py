"""Runs the references of a graph's calls, one after the other."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from fuzzops.core import catalogue
from fuzzops.core.case import Call, Case, with_members
from fuzzops.core.op import Op, Undefined, Unspecified, require
from fuzzops.core.tensor import Tensor
from fuzzops.reference import bounds, tracing, zeros
from fuzzops.reference.aliasing import Memory
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import profiles
from fuzzops.reference.profiles import in_range
from fuzzops.reference.propagation import Operands, carried

CALLS_KEY = "calls"
"""In a graph's reference kwargs: for each call, the items of its own."""


def _refer(op: Op, args: Mapping[str, Any], operands: Operands, **more: Any) -> tuple[Ball, ...]:
    given = with_members(args, operands)
    if not op.reference:
        raise Undefined("the op has no reference")
    if not op.in_balls:
        return tracing.follow(op.reference, given, next(iter(operands.values())).dtype)[0]
    results = op.reference(**given, **more)
    return results if isinstance(results, tuple) else (results,)


def _stands_alone(call: Call, graph: Case, uses: Counter[str]) -> bool:
    """Whether it shares nothing with another call, as in a pack. Then it is judged as a single call is."""
    own = all(name in graph.tensors and uses[name] == 1 for name in call.operands.values())
    return own and not call.in_place and not any(uses[name] for name in call.results)


def _alone(op: Op, args: Mapping[str, Any], operands: Operands, claims: list[Any]) -> tuple[Ball, ...]:
    results = _refer(op, args, operands)
    if not op.takes_answers or not any(claims):
        return results
    answers = tuple(
        claim.values if claim and (claim.shape, claim.dtype) == (ours.shape, ours.dtype) else ours.value
        for claim, ours in zip(claims, results, strict=False)
    )
    return _refer(op, args, operands, answers=answers)


def _accumulated(
    call: Call, operands: Operands, results: tuple[Ball, ...], terms: Counter[str]
) -> tuple[Ball, ...]:
    """A fused kernel may add each product to the bias in turn. `terms` tracks how many a tensor sums."""
    grammar, count = catalogue.grammar(), max((terms[name] for name in call.operands.values()), default=0)
    if call.op in grammar.contractions:
        count = grammar.contractions[call.op]({name: ball.shape for name, ball in operands.items()})
    elif call.op in grammar.regrouped and count and results[0].is_float:
        results = (results[0].widened(bounds.carried_term(results[0].value, count, results[0].dtype)),)
    elif grammar.kinds.get(call.op) != "moves":
        count = 0
    terms.update(dict.fromkeys(call.results, count))
    return results


def graph_outputs(
    graph: Case,
    inputs: Mapping[str, Ball],
    kwargs_list: Sequence[Any],
    disputed: Sequence[Tensor],
    is_finite: bool,
) -> tuple[Ball, ...]:
    """With `is_finite`, what overflows is not judged. Raises `Invalid` and `Undefined`."""
    memory, grammar = Memory(graph, inputs), catalogue.grammar()
    uses = Counter(name for call in graph.calls for name in call.operands.values())
    claims = dict(zip(graph.outputs, disputed, strict=False))
    written = any(call.in_place for call in graph.calls)
    terms: Counter[str] = Counter()
    for place, call in enumerate(graph.calls):
        op, operands = catalogue.ops()[call.op], memory.operands(call)
        typed = {name: Tensor(ball.dtype, ball.value) for name, ball in operands.items()}
        op.check_types(with_members(call.args, typed))
        args = {**call.args, **dict(kwargs_list[place] if kwargs_list else ())}
        operands = {n: ball for n, ball in operands.items() if args.get(n) is call.args.get(n)}
        if _stands_alone(call, graph, uses):
            results = _alone(op, args, operands, [claims.get(name) for name in call.results])
        elif grammar.unordered(call):
            raise Undefined("the order of a result is not specified")
        else:
            results = carried(
                partial(_refer, op, args),
                operands,
                grammar.kinds.get(op.name),
                inputs=frozenset(n for n, name in call.operands.items() if name in inputs and not written),
                selectors=frozenset(name for name in operands if op.parameter(name).role == "selector"),
                regrouped=op.name in grammar.regrouped or op.name in grammar.contractions,
                has_answers=op.takes_answers,
                periodic=op.name in grammar.periodic,
            )
        if any(isinstance(result, Unspecified) for result in results):
            raise Undefined("a result is not specified")
        results = _accumulated(call, operands, results, terms)
        if profiles.signs_zeros():
            results = tuple(zeros.signed(op.name, operands.values(), result) for result in results)
        memory.record(call, tuple(map(in_range, results)) if is_finite else results)
    require(memory.values.keys() >= set(graph.outputs), "an output is no tensor of the graph")
    return tuple(memory.values[name] for name in graph.outputs)
