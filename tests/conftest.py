import json
import os
import shutil
import subprocess
import sys
import textwrap
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import hypothesis
import numpy as np
import pytest

from fuzzops.checks.result import Result
from fuzzops.checks.verdict import Failure, Mismatch, Verdict
from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case, Tensor, members, with_members
from fuzzops.core.errors import Unavailable
from fuzzops.core.finding import Finding, Identity
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.target import Target
from fuzzops.execute.server_pool import ServerPool
from fuzzops.reference.ball import Ball

hypothesis.settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis.settings.load_profile("seeded")

_KERNEL_HEAD = """
import functools, os
import numpy as np
import fuzzops
kernel = functools.partial(fuzzops.kernel, framework="numpy")
"""


class Project:
    """A user's folder, in which the real command line is run."""

    def __init__(self, folder):
        self.folder = folder
        self.variables = dict(os.environ)

    def start(self, *args, module="fuzzops"):
        return subprocess.Popen(
            [sys.executable, "-m", module, *map(str, args)],
            cwd=self.folder,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def __call__(self, *args, module="fuzzops"):
        process = self.start(*args, module=module)
        stdout, stderr = process.communicate(timeout=600)
        return subprocess.CompletedProcess(args, process.returncode, stdout, stderr)

    def fuzz(self, options, seed=1, cases=500):
        """A repeatable run. Returns its JSON report, with the process as `done`."""
        done = self(
            "run", *options.split(), "--seed", seed, "--max-cases", cases, "--jobs", 1, "--json", "run.json"
        )
        assert done.returncode in (0, 1), done.stderr
        report = json.loads((self.folder / "run.json").read_text())
        assert (report["errors"], report["exit_status"]) == ([], done.returncode)
        return report | {"done": done}

    def write(self, name, *texts):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(map(textwrap.dedent, texts)))

    def kernels(self, text, name="mine.py"):
        """A file of NumPy kernels, which start fastest. `kernel` there takes that framework."""
        self.write(name, _KERNEL_HEAD, text)

    def entry(self, finding):
        return json.loads((self.folder / finding["case"]).read_text())

    def edit(self, finding, **fields):
        (self.folder / finding["case"]).write_text(json.dumps(self.entry(finding) | fields))

    def reproduce(self, finding, python=sys.executable):
        command = [python, finding["repro"]]
        return subprocess.run(command, cwd=self.folder, env=self.variables, capture_output=True, text=True)

    def plant(self, *bugs):
        """Install the library of tests/planted as the target `planted`, with these bugs switched on."""
        site = self.folder / "site"
        shutil.copytree(Path(__file__).parent / "planted", site, dirs_exist_ok=True)
        info = site / "planted-1.dist-info"
        info.mkdir(exist_ok=True)
        (info / "METADATA").write_text("Name: planted\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[fuzzops.adapters]\nplanted = planted_adapter:ADAPTER\n")
        # In a plain checkout, fuzzops itself is on that path.
        path = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))
        self.variables |= {"PYTHONPATH": path, "PLANTED_BUGS": " ".join(bugs)}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="module")
def module_project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="session")
def seed():
    """For the tests that draw from the whole catalogue, which must hold for any."""
    return int(os.environ.get("FUZZOPS_TEST_SEED", 0))


@pytest.fixture(scope="session")
def live_target():
    """Starts a real target, once for all tests. Only OneFlow and GPUs may be absent."""
    with closing(ServerPool()) as server_pool:

        def start(name):
            try:
                return server_pool.live_target(Target.parse(name))
            except Unavailable as error:
                if "cuda" in name or (name == "oneflow" and not os.environ.get("FUZZOPS_REQUIRE_ONEFLOW")):
                    pytest.skip(str(error))
                raise

        yield start


@pytest.fixture(scope="session")
def call():
    """Builds a case. Lists and arrays, in tuples too, are tensors of `of`, or masks, or indices."""

    def build(op, of="float32", upstream=(), probe="", **args):
        declared, tensors = catalogue.ops()[op], {}
        for name, value in members(args).items():
            if isinstance(value, (list, np.ndarray)):
                role = declared.parameter(name).role
                dtype = "bool" if np.asarray(value).dtype == bool else "int64" if role == "selector" else of
                wanted = bool(upstream) and dtype in dtypes.FORMATS and role != "written"
                tensors[name] = Tensor(dtype, dtypes.convert(value, dtype), requires_grad=wanted)
        return Case.of(op, declared.completed(with_members(args, tensors)), upstream, probe)

    return build


@pytest.fixture(scope="session")
def failing(call):
    """Builds the result of a case that has failed, without running it. `fault` is a kind of `Fault`."""

    def build(
        case=None, symptom="gives a wrong result", check="forward", on="numpy", fault="", inexact=False
    ):
        case, one = case or call("abs", x=[1.0]), np.ones(1, "float32")
        cause = Mismatch(0, "values", Ball(one, "float32"), Tensor("float32", -one), inexact=inexact)
        cause = Fault(fault, "forward") if fault else cause
        outcome = Outcome(fault=cause if fault else None)
        return Result(case, Target.parse(on), outcome, Verdict("failed", Failure(check, symptom, cause)))

    return build


@pytest.fixture(scope="session")
def finding_of():
    """Builds the finding for a failed result, with a trigger."""

    def build(result, *trigger, **fields):
        identity = Identity(result.signature, frozenset(trigger))
        severity = "inexact" if result.failure.inexact else "wrong"
        finding = Finding(identity.id, identity, severity, "", result.case, result.target, "1.0", "", "")
        return replace(finding, **fields)

    return build
