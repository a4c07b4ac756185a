"""Every built-in exemption has a source, and is still needed.

One that holds only on a GPU, or whose line says what hardware it `needs`, is checked only for its source.
After a change to an adapter, run `python -m tests.adapters.find_witnesses FRAMEWORK`.
"""

import re
from contextlib import closing

import pytest

from fuzzops.adapters import registry
from fuzzops.checks.registry import CHECKS
from fuzzops.execute.executor import Executor

from .exemption_witnesses import Trial, case_of, declared, stored

FRAMEWORKS = ("jax", "numpy", "oneflow", "onnxruntime", "paddle", "tensorflow", "torch")
# Each mode needs a server of its own, and compiles.
TARGETS = [
    pytest.param(framework, mode, marks=() if mode == "eager" else pytest.mark.slow)
    for framework in FRAMEWORKS
    for mode in dict.fromkeys(["eager", *registry.adapter(framework).modes])
    if any(line.get("mode") == mode for line in stored(framework).values())
]


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_every_exemption_has_a_source(framework):
    assert [entry.name for entry in declared(framework) if not entry.exemption.source.strip()] == []


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_no_source_only_says_where_an_error_is_raised(framework):
    """That shows what a framework does, and not what it promises. The sharded modes are not held to it."""
    place = re.compile(r"\.(cc|cpp)\b|\b(the|own) (\w+ )?checks? (in|of|for)\b|\braised (in|on purpose)\b")
    entries = [entry for entry in declared(framework) if entry.modes != ["sharded"]]
    assert [entry.name for entry in entries if place.search(entry.exemption.source)] == []


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_every_exemption_that_holds_on_the_cpu_has_a_witness(framework):
    entries, lines = {entry.name: entry for entry in declared(framework) if entry.modes}, stored(framework)
    assert sorted(lines) == sorted(entries)
    assert all(line.get("needs") or line["mode"] in entries[name].modes for name, line in lines.items())


@pytest.mark.parametrize(("framework", "mode"), TARGETS)
def test_each_witness_fails_without_its_exemption(framework, mode, live_target):
    target, lines = live_target(framework if mode == "eager" else f"{framework}/{mode}"), stored(framework)
    with closing(Executor([target], CHECKS)) as executor:
        needless = [
            name
            for name, exemption, _ in declared(framework)
            if lines.get(name, {}).get("mode") == mode
            and not Trial(executor, target, exemption).result(case_of(lines[name])).verdict.failure
        ]
    assert needless == []
