"""ATen's operators, as calls of the catalogue.

`schemas.py` names a call's arguments. An operator that has an op's name becomes that op, as `by_name.py`
says. The others have a rule in `tensors.py`, `layers.py` or `training.py`.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from fuzzops.core.probes import IN_PLACE, OUT
from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.aten import layers, schemas, tensors, training
from fuzzops.workloads.aten.by_name import Arguments, Rule, by_name, op_named
from fuzzops.workloads.aten_call import AtenCall
from fuzzops.workloads.plan import MISFITS, Plan, Unmapped

_RULES: dict[str, Rule] = {**tensors.RULES, **layers.RULES, **training.RULES}
_FOREACH, _AS_FOREACH = "_foreach_", "as foreach"
# What only a backward is given.
_SAVED = (
    "input_size indices total_weight buffer is_target neg_log_likelihood log_alpha cdist pdist output_mask"
)


def _as_forward(rule: Rule, args: Arguments) -> Plan:
    """A backward that is no op itself is reached through the gradient of its forward."""
    gradient = next(iter(args))
    forward = args.without(f"{gradient} {_SAVED}")
    if "input_size" in args:
        forward["x"] = Blank(args["input_size"], args[gradient].dtype)
    return rule(forward)


def rule_of(name: str) -> Rule | None:
    """`name` is an operator's, without its namespace and overload."""
    name = name.removeprefix(_FOREACH).removesuffix("_")
    if name in _RULES:
        return _RULES[name]
    if op := op_named(name):
        return partial(by_name, op)
    stem, _, suffix = name.rpartition("_")
    if suffix == "backward" and (rule := rule_of(stem) or rule_of(f"{stem}_forward")):
        return partial(_as_forward, rule)
    return rule_of(stem) if suffix in ("copy", "forward") else None


def _members(args: Arguments, lists: frozenset[str]) -> Iterator[Arguments]:
    """The calls that one on lists stands for. An empty list is one that is not given."""
    listed = {name: args[name] for name in lists if args[name]}
    for members in zip(*listed.values(), strict=True):
        yield Arguments(args | dict.fromkeys(lists) | dict(zip(listed, members, strict=True)), args.defaults)


def _plans(call: AtenCall, name: str, rule: Rule) -> list[Plan]:
    schema = schemas.of(call.operator)
    args = schema.bound(call)
    if not (name.startswith(_FOREACH) or name in training.ON_LISTS):
        if call.operator.endswith("out") and "out" in call.keywords:
            return [replace(rule(args.without("out")), probe=OUT)]
        plan = rule(args)
        is_in_place = name.endswith("_") and plan.args.get("x") is args.get("x")
        return [replace(plan, probe=plan.probe or IN_PLACE) if is_in_place else plan]
    distinct: dict[str, Plan] = {}
    for plan in map(rule, _members(args, schema.lists)):
        layouts = [blank.strides for blank in plan.blanks.values()]
        distinct.setdefault(f"{plan}{layouts}", replace(plan, probe=plan.probe or _AS_FOREACH))
    return list(distinct.values())


def mapped(call: AtenCall) -> list[Plan]:
    """One, but for an operator on lists of tensors. Raises `Unmapped`."""
    namespace, name, *_ = *call.operator.split("."), ""
    if namespace != "aten" or not (rule := rule_of(name)):
        raise Unmapped(f"{call.operator[:80]} is not in the catalogue")
    try:
        plans = _plans(call, name, rule)
    except Unmapped:
        raise
    except MISFITS:
        plans = []
    if not plans:
        raise Unmapped(f"{call.operator} is given arguments that do not fit")
    return plans
