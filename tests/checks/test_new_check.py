"""The check that the manual shows, added to a copy of fuzzops as the manual says."""

import re
import shutil
from pathlib import Path

import pytest

import fuzzops.strategies

PAGE = (Path(__file__).parents[2] / "docs/extending.md").read_text()

KERNELS = """
import os, torch, fuzzops

@fuzzops.kernel(like="neg", dtypes=["float32"])
def fast_path(x):
    return -x if x.requires_grad or "MENDED" in os.environ else x.clone()

@fuzzops.kernel(like="neg", dtypes=["float32"])
def dying(x):
    return -x if x.requires_grad or "MENDED" in os.environ else os.abort()
"""


@pytest.fixture
def with_inference(project):
    package = project.folder / "site/fuzzops"
    shutil.copytree(fuzzops.__path__[0], package, ignore=shutil.ignore_patterns("shipped"))
    shutil.copytree(fuzzops.strategies.__path__[0], package / "strategies", dirs_exist_ok=True)
    (source,) = re.findall(r"```python\n(.*?)```", PAGE.partition("## A new check")[2], re.S)[:1]
    (package / "checks/inference.py").write_text(source)
    registry = package / "checks/registry.py"
    registry.write_text(
        registry.read_text().replace('    "invalid",\n', '    "invalid",\n    "inference",\n')
    )
    project.variables["PYTHONPATH"] = str(package.parent)
    return project


@pytest.mark.slow
def test_it_finds_reproduces_and_replays(with_inference):
    project = with_inference
    (project.folder / "kernels.py").write_text(KERNELS)
    report = project.fuzz("--target kernels.py --check inference", cases=200)
    findings = [finding for finding in report["findings"] if finding["check"] == "inference"]
    symptoms = {project.entry(finding)["symptom"]: finding for finding in findings}
    assert symptoms.keys() == {"gives a wrong result in inference", "dies with SIGABRT"}
    assert all(
        finding["elements"] == 1 and finding["evidence"] == "confirmed" for finding in symptoms.values()
    )
    assert project("replay", "--strict", "--target", "kernels.py").returncode == 0
    project.variables["MENDED"] = "1"
    assert [project.reproduce(finding).returncode for finding in symptoms.values()] == [0, 0]
