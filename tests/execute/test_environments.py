import sys
from dataclasses import replace

import pytest

from fuzzops.adapters import registry
from fuzzops.core.errors import FuzzopsError
from fuzzops.execute import build_environment, environments

RECIPE = replace(registry.adapter("oneflow"), python="{}.{}".format(*sys.version_info), machines=())


@pytest.fixture(autouse=True)
def home(project, monkeypatch):
    monkeypatch.setenv("FUZZOPS_HOME", str(project.folder / "home"))
    project.variables["FUZZOPS_HOME"] = str(project.folder / "home")


@pytest.mark.slow
def test_a_registered_interpreter_is_a_target(project):
    assert project("env", "add", "other", "--python", sys.executable).returncode == 0
    assert sys.executable in project("env", "list").stdout
    assert project.fuzz("--target numpy@other --op abs", cases=20)["targets"][0]["name"] == "numpy@other"
    rows = {line.split()[0]: line for line in project("targets").stdout.splitlines()}
    assert rows["torch@other"].endswith("ready")
    assert "fuzzops env add oneflow" in rows["oneflow"]
    assert project("env", "remove", "other").returncode == 0
    assert environments.names() == []


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["x", "--python", "/no/such/python"], "cannot be run"),
        (["x", "--python", "true"], "not a working Python"),
        (["../x", "--python", sys.executable], "cannot name an environment"),
        (["oneflw"], "Did you mean 'oneflow'"),
    ],
)
def test_a_bad_environment_is_refused(project, args, message):
    done = project("env", "add", *args)
    assert (done.returncode, message in done.stderr, environments.names()) == (2, True, [])


def test_a_failed_build_leaves_nothing():
    steps = []
    with pytest.raises(FuzzopsError, match="failed"):
        build_environment.build(replace(RECIPE, requirements=["--no-index", "./absent.whl"]), steps.append)
    assert steps[0].startswith("Making a virtual environment")
    assert list(environments.folder().iterdir()) == []


def test_a_missing_python_comes_with_a_remedy():
    with pytest.raises(FuzzopsError, match=r"uv python install 3\.0"):
        build_environment.build(replace(RECIPE, python="3.0"), print)


def test_a_requested_target_that_does_not_start_ends_the_run(project):
    project.plant("import")
    done = project("run", "--target", "numpy", "--target", "planted", "--budget", "5m")
    assert (done.returncode, "libplanted.so.1 is missing" in done.stderr) == (3, True)
