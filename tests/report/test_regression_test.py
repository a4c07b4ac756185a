"""`show --as pytest`: the test fails with the bug, and passes without it."""

import ast
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from fuzzops.core.errors import UsageError
from fuzzops.corpus import entry_format, shipped
from fuzzops.report import exports, regression_test

RELEASED = Path(__file__).parents[1] / "corpus/released/corpus"


def exported(path):
    return exports.written(entry_format.read(path), "pytest", path.parent)[0]


def outcome(project, *options):
    """The last line of pytest, which has none of our plugins."""
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *options]
    variables = project.variables | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(
        command, cwd=project.folder / "tests", env=variables, capture_output=True, text=True
    )
    return done.stdout.splitlines()[-1].partition(" in ")[0]


def export_all(project, findings):
    assert findings
    for finding in findings:
        project.write(
            f"tests/test_{finding['id']}.py", project("show", finding["id"], "--as", "pytest").stdout
        )


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("bug", "options"),
    [
        ("exit", "--op abs --check forward"),
        slow("nan", "--op abs --check forward"),
        slow("raise", "--op abs --check forward"),
        slow("segfault", "--op abs --check forward"),
        slow("poison", "--op abs --check forward"),
        slow("hang", "--op abs --check forward"),
        slow("flicker", "--op abs --check forward"),
        slow("overwrite", "--op abs --check purity"),
        slow("race", "--op abs --check determinism"),
        slow("dense", "--op abs --check variants"),
        slow("unmasked", "--op abs --check variants"),
        slow("wrap", "--op softmax --check invalid"),
        slow("unchecked", "--op softmax --check invalid"),
    ],
)
def test_a_planted_bug(project, bug, options):
    project.plant(bug)
    # On its GPU, tensors lie amid canaries.
    project.variables |= {"PLANTED_GPUS": "1", "PLANTED_BATCHED_TRANSFER": "1"} if bug == "unmasked" else {}
    target = "planted:cuda" if bug == "unmasked" else "planted"
    findings = project.fuzz(f"--target {target} --dtype float32 {options}", cases=150)["findings"][:1]
    export_all(project, findings)
    assert outcome(project) == "1 failed"
    project.plant()
    assert outcome(project) == "1 passed"


def test_a_kernels_test_finds_its_file_after_the_project_has_moved(project):
    kernel = "@kernel(like='neg', dtypes='float32')\ndef neg(x):\n    return {}"
    project.folder = project.folder / "first"
    project.kernels(kernel.format("x"), "src/mine.py")
    export_all(project, project.fuzz("--target src/mine.py --check forward", cases=20)["findings"][:1])
    project.folder = project.folder.rename(project.folder.with_name("second"))
    (project.folder / "corpus").rename(project.folder.with_name("corpus"))
    assert outcome(project) == "1 failed"
    project.kernels(kernel.format("-x"), "src/mine.py")
    assert outcome(project) == "1 passed"


def test_stored_entries_become_tests_that_neither_exit_nor_import_fuzzops():
    paths = [*RELEASED.glob("*/*/case.json"), *shipped.corpus().files()[::10]]
    for path in paths:
        tree = ast.parse(text := exported(path))
        (test,) = (node for node in tree.body if getattr(node, "name", "").startswith("test_"))
        assert ast.get_docstring(test) == entry_format.read(path).title
        assert "raise SystemExit" not in text and "import fuzzops" not in text, text


def test_a_helper_whose_name_is_used_again_is_still_found(tmp_path, failing, finding_of):
    script = """import numpy as np
def gradients():
    return np.ones(1)
gradients = gradients()
raise SystemExit(0 if np.array_equal(gradients, [1]) else 1)
"""
    exec(regression_test.written(finding_of(failing()), script, tmp_path)[0], scope := {})
    scope["test_regression"]()
    assert scope["gradients"].tolist() == [1]


def test_stored_text_stays_text_and_no_script_is_run(tmp_path, failing, finding_of):
    title = 'a """ + exit() + """ \\N "'
    finding = replace(finding_of(failing()), title=title, issue='"""\nimport this')
    script = f"import os\nos.mkdir({str(tmp_path / 'ran')!r})\n"
    tree = ast.parse(regression_test.written(finding, script, tmp_path)[0])
    assert [type(node) for node in tree.body] == [ast.Expr, ast.Import, ast.FunctionDef]
    assert (ast.get_docstring(tree.body[-1]), os.listdir(tmp_path)) == (title, [])


@pytest.mark.parametrize(("script", "words"), [("", "no reproducer"), ("def (", "repro.py is damaged")])
def test_an_entry_without_a_usable_script_is_refused(tmp_path, failing, finding_of, script, words):
    with pytest.raises(UsageError, match=words):
        regression_test.written(finding_of(failing()), script, tmp_path)
