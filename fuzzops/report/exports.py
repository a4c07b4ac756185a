"""A finding as a test, or in the formats of Paddle's tools with what of it they cannot hold."""

from collections.abc import Iterator
from pathlib import Path

from fuzzops.core import catalogue, features, probes
from fuzzops.core.errors import UsageError
from fuzzops.core.finding import Finding
from fuzzops.corpus import store
from fuzzops.report import regression_test
from fuzzops.workloads import apis, call_lines, configs, writing
from fuzzops.workloads.api_call import ApiCall, Malformed
from fuzzops.workloads.plan import Unmapped, demand

PYTEST, API_TEST, BENCHMARK = FORMATS = ("pytest", "paddle-api-test", "paddle-benchmark")


def _config(call: ApiCall) -> str:
    short = call.api.rpartition(".")[2]
    api = apis.find(call.api)
    demand(
        apis.full_name(short) and apis.find(apis.full_name(short)) is api, f"a config cannot name {call.api}"
    )
    return configs.write(short, api.bound(call))


def _losses(finding: Finding, call: ApiCall, has_variant: bool, form: str) -> Iterator[str]:
    case, op = finding.case, catalogue.op_of(finding.case)
    if needed := sorted(finding.identity.trigger & features.of_tensors_values(case)):
        yield f"it depends on values, which the format cannot hold: {', '.join(needed)}"
    elif chosen := [name for name, tensor in case.tensors.items() if op.parameter(name).role and tensor.size]:
        yield f"it may depend on the values of {', '.join(chosen)}, which the format cannot hold"
    is_strided = "is_contiguous" in call_lines.write(call)
    if any(tensor.offset for tensor in case.tensors.values()) or (is_strided and form == BENCHMARK):
        yield "it has a view, whose layout the format cannot hold"
    if case.probe and not has_variant and not probes.is_invalid(case.probe):
        yield f"it needs more than the plain call, which the format cannot say: {case.probe}"
    if case.twins:
        yield "it passes one tensor twice, which the format cannot say"
    if case.guard:
        yield f"it needs {case.guard}, which the format cannot say"
    if finding.target.mode != "eager" or finding.target.framework != "paddle":
        yield f"it was found on {finding.target}, and this is Paddle's form of the call"


def written(finding: Finding, form: str, entry: Path) -> tuple[str, list[str]]:
    """The text, and warnings. `entry` is the finding's folder."""
    if form == PYTEST:
        return regression_test.written(finding, store.reproducer_in(entry), entry)
    try:
        demand(catalogue.has(finding.case), "its op is not in the catalogue")
        call, has_variant = writing.api_call_of(finding.case)
        text = call_lines.write(call) if form == API_TEST else _config(call)
    except (Unmapped, Malformed) as error:
        raise UsageError(f"{finding.id} cannot be written as {form}: {error}.") from None
    return text, list(_losses(finding, call, has_variant, form))
