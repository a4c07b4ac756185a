import gc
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
from fuzzops.core.case import Case, members, with_members
from fuzzops.core.errors import Unavailable
from fuzzops.core.finding import Finding, Identity
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.target import Target
from fuzzops.core.tensor import Tensor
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


def pytest_collection_finish():
    """Else every full collection of garbage would walk the thousands of tests, and all the modules."""
    gc.freeze()
    gc.set_threshold(10_000)


def _read_at_start(variables):
    """The variables that the loader and the interpreter read, and that a fork therefore cannot change."""
    prefixes = ("PYTHON", "LD_", "DYLD_", "LC_", "LANG")
    return {name: value for name, value in variables.items() if name.startswith(prefixes)}


class Commands:
    """Runs commands in forks of command_server.py, one at a time."""

    def __init__(self, folder):
        self._folder, self._variables, self._server = folder, dict(os.environ), None

    def _with_path(self, path):
        entries = filter(None, [*path, self._variables.get("PYTHONPATH")])
        return self._variables | ({"PYTHONPATH": os.pathsep.join(entries)} if path else {})

    def can_run(self, variables, path):
        return _read_at_start(variables) == _read_at_start(self._with_path(path))

    def run(self, args, folder, variables, path):
        self._server = self._server or subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("command_server.py")],
            cwd=self._folder,
            env=self._variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        outputs = [self._folder / "stdout", self._folder / "stderr"]
        request = {"args": args, "folder": folder, "variables": variables, "path": path, "outputs": outputs}
        print(json.dumps(request, default=str), file=self._server.stdin, flush=True)
        status = int(self._server.stdout.readline())
        return subprocess.CompletedProcess(args, status, *(output.read_text() for output in outputs))

    def close(self):
        if self._server:
            self._server.communicate()


class Project:
    """A user's folder, in which the real command line is run."""

    def __init__(self, folder, commands):
        self.folder = folder
        self.variables = dict(os.environ)
        self.may_fork = True
        """Forks share the hashes of their strings, so a test that compares two runs clears this."""
        self._commands, self._path = commands, []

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
        if module == "fuzzops" and self.may_fork and self._commands.can_run(self.variables, self._path):
            return self._commands.run([*map(str, args)], self.folder, self.variables, self._path)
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

    def copy(self, other):
        """Take the files of another project, so that the run which made them is made only once."""
        shutil.copytree(other.folder, self.folder, dirs_exist_ok=True)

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
        self._path = [str(site)]
        self.variables |= {"PYTHONPATH": path, "PLANTED_BUGS": " ".join(bugs)}


@pytest.fixture(scope="session")
def commands(tmp_path_factory):
    with closing(Commands(tmp_path_factory.mktemp("commands"))) as commands:
        yield commands


@pytest.fixture
def project(tmp_path, commands):
    return Project(tmp_path, commands)


@pytest.fixture(scope="module")
def module_project(tmp_path_factory, commands):
    return Project(tmp_path_factory.mktemp("project"), commands)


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
