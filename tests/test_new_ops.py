"""A user's own op, through the real command line."""

import re

import pytest

STRATEGY = """
    import numpy as np
    from hypothesis import strategies as st
    import fuzzops
    from fuzzops import strategies as fs

    @st.composite
    def rows(draw, dtype):
        shape = draw(fs.shapes(min_rank=2, max_rank=2, min_size=1))
        return {"x": draw(fs.operands(dtype, shape)), "gain": draw(fs.tensors(dtype=dtype, shape=shape[1:]))}
"""
WITH_REFERENCE = "fuzzops.Op('scaled', 'mine', rows, lambda x, gain: x * gain)"
WITHOUT = "fuzzops.Op('scaled', 'mine', rows, signature=['x', 'gain'], dtypes=['float32', 'float64'])"
RIGHT = "right = kernel(like='scaled')(lambda x, gain: x * gain)\n"
ALSO_RIGHT = "also = kernel(like='scaled')(lambda x, gain: (x.astype(float) * gain).astype(x.dtype))\n"
WRONG = "wrong = kernel(like='scaled')(lambda x, gain: x * np.where(np.arange(gain.size) < 4, gain, 2))\n"


def test_an_op_in_its_own_file_is_judged_shrunk_and_replayed(project):
    project.write("my_ops.py", STRATEGY, WITH_REFERENCE)
    project.kernels(RIGHT + WRONG)
    assert "scaled(x, gain)" in project("ops", "my_ops.py").stdout
    report = project.fuzz("--op my_ops.py --target mine.py")
    (finding,) = report["findings"]
    tensors = project.entry(finding)["case"]["tensors"]
    assert (finding["target"], tensors["x"]["shape"][-1], tensors["gain"]["shape"]) == (
        "mine.py::wrong",
        5,
        [5],
    )
    command = re.search(r"replay +fuzzops (.*)", report["done"].stdout)[1]
    assert "1 reproduced" in project(*command.split()).stdout
    assert "scaled gives a wrong result" in project("list").stdout


@pytest.mark.slow
def test_an_op_may_stand_beside_its_kernel_or_come_from_a_package(project):
    project.write(
        "both.py", STRATEGY, f"f = fuzzops.kernel({WITH_REFERENCE}, framework='numpy')(lambda a, b: a * b)"
    )
    assert project.fuzz("--target both.py --op scaled", cases=100)["targets"][0]["passed"] > 50

    project.write("site/their_ops.py", STRATEGY, f"OPS = [{WITH_REFERENCE}]")
    project.write("site/theirs-1.dist-info/METADATA", "Name: theirs\nVersion: 1")
    project.write("site/theirs-1.dist-info/entry_points.txt", "[fuzzops.ops]\ntheirs = their_ops:OPS")
    project.variables["PYTHONPATH"] = str(project.folder / "site")
    project.kernels("import their_ops\n" + RIGHT)
    assert project.fuzz("--target mine.py", cases=100)["targets"][0]["passed"] > 50


def test_an_op_with_no_reference_is_judged_by_the_majority(project):
    project.write("my_ops.py", STRATEGY, WITHOUT)
    project.kernels("import my_ops\n" + WRONG + RIGHT + ALSO_RIGHT)
    report = project.fuzz("--target mine.py", cases=1500)
    (finding,) = report["findings"]
    assert (finding["target"], finding["check"]) == ("mine.py::wrong", "differential")
    assert project.entry(finding)["expected"].endswith("as on mine.py::right")
    assert [target_report["failed"] for target_report in report["targets"][1:]] == [0, 0]
    assert project.reproduce(finding).returncode == 1
    command = re.search(r"replay +fuzzops (.*)", report["done"].stdout)[1]
    assert "1 reproduced" in project(*command.split()).stdout

    alone = project("run", "--target", "mine.py::right", "--max-cases", 50, "--seed", 1)
    assert (alone.returncode, "scaled has no reference" in alone.stderr) == (3, True)


@pytest.mark.parametrize(
    ("op", "status", "message"),
    [
        (
            "fuzzops.Op('scaled', 'mine', rows, lambda x, gain: x.nothing)",
            3,
            "the reference raises AttributeError",
        ),
        (
            "fuzzops.Op('scaled', 'mine', rows, lambda x, gain, more: x)",
            3,
            "must give a dict of the arguments",
        ),
        ("fuzzops.Op('scaled', 'mine', lambda dtype: rows((2,)), lambda x, gain: x)", 3, "unknown dtype"),
        ("fuzzops.Op('scaled', 'mine', rows)", 3, "give either a reference, or a list of names"),
        ("fuzzops.Op('scaled', rows, abs)", 3, "give a family"),
        ("fuzzops.Op('../up', 'mine', rows, abs)", 3, "must be an identifier"),
        ("fuzzops.Op('softmax', 'mine', rows, abs)", 2, "defines the op softmax, which exists already"),
        ("", 2, "my_ops.py defines no op"),
    ],
)
def test_a_bad_op_is_named_with_its_cause(project, op, status, message):
    project.write("my_ops.py", STRATEGY, op)
    project.kernels("f = kernel(like='scaled')(lambda x, gain, more=0: x * gain)")
    done = project(
        "run", "--op", "my_ops.py", "--target", "mine.py", "--max-cases", 20, "--jobs", 1, "--seed", 1
    )
    assert (done.returncode, message in done.stderr) == (status, True), done.stderr


def test_with_no_reference_a_missing_gradient_is_a_difference_on_either_side(project):
    project.write("my_ops.py", STRATEGY, WITHOUT)
    kernels = "lacks = kernel(lambda x, gain: x * gain.detach())\nhas = kernel(lambda x, gain: x * gain)"
    project.write("mine.py", "import fuzzops, my_ops\nkernel = fuzzops.kernel(like='scaled')", kernels)
    findings = project.fuzz("--target mine.py", cases=400)["findings"]
    assert [finding["title"] for finding in findings] == ["scaled gives a different gradient for gain"]
