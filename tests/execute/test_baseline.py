import sys

OLD = """
    @kernel(like="abs", dtypes=["float32", "float64"], ranks=1)
    def my_abs(x):
        return np.nan_to_num(np.abs(x), nan=0, posinf=np.inf)
"""


def test_only_what_got_worse_is_reported(project):
    project.kernels(OLD, "old/mine.py")
    project.kernels(OLD.replace("return", "return x.copy() if x.size > 8 else"), "new/mine.py")
    report = project.fuzz("--target new/mine.py --baseline old/mine.py", cases=1500)
    (finding,), (target,) = report["findings"], report["targets"]
    assert (finding["title"], finding["target"]) == (
        "abs gives a wrong result (8+ elements, negative values)",
        "new/mine.py::my_abs",
    )
    assert project.entry(finding)["others"]["old/mine.py::my_abs"].endswith("(right)")
    assert 0 < target["no_worse"] < target["failed"]
    assert [baseline["name"] for baseline in report["baselines"]] == ["old/mine.py::my_abs"]


def test_a_fix_is_no_finding_and_a_lost_dtype_is_one(project):
    project.kernels(OLD, "old/mine.py")
    fixed = OLD.replace("return np.nan_to_num(np.abs(x), nan=0, posinf=np.inf)", "return np.abs(x)")
    project.kernels(fixed, "new/mine.py")
    assert project.fuzz("--target new/mine.py --baseline old/mine.py")["findings"] == []

    lost = fixed.replace("return", "if x.itemsize == 8: raise NotImplementedError\n        return")
    project.kernels(lost, "new/mine.py")
    (finding,) = project.fuzz("--target new/mine.py --baseline old/mine.py")["findings"]
    assert finding["title"] == "abs raises NotImplementedError (float64)"
    assert "1 reproduced" in project("replay", "--target", "new/mine.py").stdout


def test_a_build_is_no_worse_than_itself_in_another_environment(project):
    project.variables["FUZZOPS_HOME"] = str(project.folder / "home")
    project("env", "add", "old", "--python", sys.executable)
    report = project.fuzz("--target paddle --baseline paddle@old --op log_softmax --op abs", cases=800)
    assert (report["findings"], report["targets"][0]["no_worse"] > 0) == ([], True)


def test_a_baseline_needs_another_target(project):
    for options, message in (
        ("--baseline numpy", "needs a --target"),
        ("--target numpy --baseline numpy", "its own"),
    ):
        done = project("run", *options.split())
        assert (done.returncode, message in done.stderr) == (2, True)


def test_a_kernel_that_the_baseline_lacks_has_no_excuse(project):
    project.kernels(OLD, "old/mine.py")
    project.kernels(
        OLD + "\n    added = kernel(like='neg', dtypes='float32')(lambda x: os.abort())", "new/mine.py"
    )
    findings = project.fuzz("--target new/mine.py --baseline old/mine.py", cases=300)["findings"]
    assert [(finding["target"], finding["severity"]) for finding in findings] == [
        ("new/mine.py::added", "crash")
    ]
