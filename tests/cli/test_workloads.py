import json
import re
import shlex
from pathlib import Path

import pytest

from fuzzops.workloads import configs
from fuzzops.workloads.api_call import Blank

PAGE = (Path(__file__).parents[2] / "docs/workloads.md").read_text().partition("## Check real calls")[2]


def absolute(*shapes, dtype="float32"):
    return "".join(f'paddle.abs(Tensor({list(shape)},"{dtype}"), )\n' for shape in shapes)


def outcomes(report, target="planted"):
    return [listed_call["targets"][target] for listed_call in report["workload"]]


def test_import_says_what_it_takes_and_why_not(project):
    project.write("calls.txt", absolute((2,)) + "paddle.seed(2, )\npaddle.abs(\x1b[2J\n")
    done = project("import", "calls.txt")
    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        [
            "Not taken:",
            "  paddle.seed is not in the catalogue (1)",
            "    calls.txt:2",
            "Malformed:",
            "  '\\x1b' is out of place (1)",
            "    calls.txt:3",
            "Took 1 of 3 calls from 1 file, for 1 op.",
        ],
    )
    assert project("import", "absent.txt").returncode == 2


def test_a_call_is_not_blamed_for_what_earlier_ones_did_to_the_worker(project):
    project.kernels("""
        shapes = set()

        @kernel(like="abs")
        def leaking(x):
            shapes.add(x.shape)
            if len(shapes) > 2:
                os._exit(1)
            return np.abs(x)
    """)
    project.write("calls.txt", absolute((2,), (3,), (4,), (5,)))
    report = project.fuzz("--workload calls.txt --target mine.py", cases=5)
    assert [outcome["status"] for outcome in outcomes(report, "mine.py::leaking")] == ["passed"] * 4
    assert [finding["title"] for finding in report["findings"]] == [
        "abs dies with exit status 1, after earlier calls"
    ]


def test_the_manual_s_calls_pass_forward_and_backward_on_paddle_and_torch(project):
    project.write("calls.txt", re.search(r"```text\n(.*?)```", PAGE, re.DOTALL)[1])
    command = shlex.split(re.search(r"fuzzops run (--workload .*)", PAGE)[1])
    report = project.fuzz(f"{' '.join(command)} -v --target paddle/static", cases=6)
    for target in ("paddle", "torch", "paddle/static"):
        found = [
            (outcome["status"], outcome["backward"], outcome["shapes"])
            for outcome in outcomes(report, target)
        ]
        assert found == [("passed", True, [[4, 100]]), ("passed", True, [[4]])]
    assert re.search(r"torch: passed, gives \[4, 100\], largest difference \S+ with", report["done"].stdout)
    assert "    gradient of x  [" in report["done"].stdout


@pytest.mark.slow
def test_a_failure_at_the_full_size_is_shrunk_and_a_larger_call_is_scaled_down(project):
    project.plant("blocks")
    project.write(
        "calls.txt", (absolute((600, 1000)) + absolute((2**20, 2**20), dtype="int8")).replace("abs", "neg")
    )
    report = project.fuzz("--workload calls.txt --target planted --check forward", cases=4)
    assert [(outcome["status"], bool(outcome["scaled"])) for outcome in outcomes(report)] == [
        ("failed", False),
        ("failed", True),
    ]
    assert report["findings"] and all(2**19 < finding["elements"] < 600_000 for finding in report["findings"])
    assert re.search(r"failed scaled down +1\n", report["done"].stdout)


def test_mutations_find_what_the_call_itself_misses(project):
    project.plant("tail")
    project.write("calls.txt", absolute((2, 64)))
    report = project.fuzz("--workload calls.txt --target planted", cases=200)
    assert (outcomes(report)[0]["status"], [finding["elements"] for finding in report["findings"]]) == (
        "passed",
        [65],
    )


@pytest.mark.parametrize(("bug", "atol", "severity"), [("double", 100, "inexact"), ("drift", 1e-9, "wrong")])
def test_atol_only_separates_inexact_from_wrong(project, bug, atol, severity):
    project.plant(bug)
    (config,) = json.loads(configs.write("abs", {"x": Blank((9,), "float32")}))
    project.write("abs.json", json.dumps([config | {"atol": atol}]))
    report = project.fuzz("--workload abs.json --target planted", cases=1)
    assert [finding["severity"] for finding in report["findings"]] == [severity]


def test_calls_that_do_not_run_as_written_are_told_apart(project):
    project.plant("half", "wrap")
    softmax = 'paddle.nn.functional.softmax(Tensor([2],"float32"), 5)\n'
    project.write(
        "calls.txt", absolute((2,), dtype="float16").replace("abs", "neg") + softmax + absolute((3,))
    )
    ban = 'entry = "calls.txt:3"\ntarget = "planted"\nreason = "it is being rewritten"'
    project.write(
        "pyproject.toml", f'[tool.fuzzops]\nworkload = "calls.txt"\n[[tool.fuzzops.disable]]\n{ban}'
    )
    report = project.fuzz("--target planted --target numpy --check forward", cases=6)
    found = [(outcome["status"], outcome["in_float32"]) for outcome in outcomes(report)]
    assert found == [("unsupported", "passed"), ("inconclusive", None), ("disabled", None)]
    assert [outcome["status"] for outcome in outcomes(report, "numpy")] == ["passed"] * 3
    assert "Disabled on planted: 1 call: it is being rewritten" in report["done"].stdout


def test_a_finding_is_written_back_in_both_formats(project):
    project.plant("nan")
    (finding,) = project.fuzz("--target planted --op abs --dtype float32 --check forward", cases=200)[
        "findings"
    ]
    line, config = (
        project("show", finding["id"], "--as", f"paddle-{form}") for form in ("api-test", "benchmark")
    )
    assert line.stdout == absolute((1,))
    assert "depends on values, which the format cannot hold: NaN" in config.stderr
    project.write("abs.json", config.stdout)
    (call,) = json.loads(project("import", "abs.json", "--json").stdout)["calls"]
    assert call["call"] == "abs(x=float32[1])"
