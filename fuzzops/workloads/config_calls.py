"""The calls that a benchmark config stands for. Each parameter is used, harmless, or a reason to refuse."""

from collections.abc import Iterator

from fuzzops.workloads import apis, harmless, parameter_names
from fuzzops.workloads.api_call import ApiCall
from fuzzops.workloads.configs import Config
from fuzzops.workloads.plan import Plan, Unmapped, demand
from fuzzops.workloads.scripts import FAMILIES, BenchmarkScript, Parameters, script_for


def _mapped(function: str, script: BenchmarkScript, config: Config) -> Plan:
    api = apis.find(function)
    given: Parameters = {}
    for key, value in config.parameters.items():
        name = script.renamed.get(key) or parameter_names.by_name(api, key) or key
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
    parameter_names.fill_required(api, given)
    for name in [name for name in given if name not in api.defaults]:
        if not harmless.is_harmless(harmless.IN_CONFIGS, function, name, given.pop(name)):
            raise Unmapped(f"the parameter {harmless.refusal(harmless.IN_CONFIGS, function, name)}")
    return apis.mapped(ApiCall(function, (), given))


def _first_that_fits(names: str, script: BenchmarkScript, config: Config) -> tuple[str, Plan | Unmapped]:
    """Of the functions that bear the names. One with a module other than `paddle` is taken as it stands."""
    shorts, refusals = (name.removeprefix("paddle.") for name in names.split("|")), []
    for function in (full for short in shorts for full in apis.full_names(short) or [f"paddle.{short}"]):
        try:
            return function, _mapped(function, script, config)
        except Unmapped as reason:
            refusals.append((function, reason))
    return refusals[0]


def calls(config: Config) -> Iterator[tuple[str, Plan | Unmapped]]:
    """Each with the name of Paddle's function."""
    # `paddle_api` may be a signature. Paddle's tool then calls that function, and no script.
    if named := config.api.partition("(")[0].strip():
        script, names = FAMILIES.get(config.op) or BenchmarkScript(named), [named]
    else:
        script = script_for(config.op)
        names = script.functions.split() if config.op.isidentifier() else [config.op]
    return (_first_that_fits(name, script, config) for name in names)
