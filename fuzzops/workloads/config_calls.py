"""The calls that a benchmark config stands for. Each parameter is used, harmless, or a reason to refuse."""

from collections.abc import Iterator

from fuzzops.workloads import apis, harmless
from fuzzops.workloads.api_call import ApiCall
from fuzzops.workloads.configs import Config
from fuzzops.workloads.plan import Plan, Unmapped, demand
from fuzzops.workloads.scripts import FAMILIES, BenchmarkScript, Parameters, script_for


def _mapped(function: str, script: BenchmarkScript, config: Config) -> Plan:
    api = apis.find(function)
    given: Parameters = {}
    for key, value in config.parameters.items():
        name = script.renamed.get(key) or api.own_name(key) or key
        demand(name not in given, f"{function} is given {name} twice")
        given[name] = value
    given = {**script.defaults, **given}
    if script.prepare:
        try:
            script.prepare(given)
        except KeyError as missing:
            raise Unmapped(f"{function} is given no {missing.args[0]}") from None
        except (TypeError, IndexError, AttributeError, ArithmeticError):
            raise Unmapped(f"{function} is given arguments that do not fit") from None
    for name in [name for name in given if name not in api.defaults]:
        if not harmless.is_harmless(harmless.IN_CONFIGS, function, name, given.pop(name)):
            raise Unmapped(f"the parameter {harmless.refusal(harmless.IN_CONFIGS, function, name)}")
    return apis.mapped(ApiCall(function, (), given))


def _full_name(name: str) -> str:
    """A name with a module other than `paddle` is taken as it stands."""
    short = name.removeprefix("paddle.")
    return apis.full_name(short) or f"paddle.{short}"


def calls(config: Config) -> Iterator[tuple[str, Plan | Unmapped]]:
    """Each with the name of Paddle's function."""
    # `paddle_api` may be a signature. Paddle's tool then calls that function, and no script.
    if named := config.api.partition("(")[0].strip():
        script, names = FAMILIES.get(config.op) or BenchmarkScript(named), [named]
    else:
        script = script_for(config.op)
        names = script.functions.split() if config.op.isidentifier() else [config.op]
    for function in map(_full_name, names):
        try:
            yield function, _mapped(function, script, config)
        except Unmapped as reason:
            yield function, reason
