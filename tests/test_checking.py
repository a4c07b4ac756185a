import json

TESTS = """
    from mine import kernel, np, os, fuzzops, imported

    @kernel(like="abs", dtypes="float32")
    def right(x):
        return np.abs(x)

    @kernel(like="abs", dtypes="float32")
    def crashes(x):
        return __import__("ctypes").string_at(0) if x.size > 8 else np.abs(x)

    @kernel(like="abs", devices="cuda")
    def needs_a_gpu(x):
        return np.abs(x)

    def test_crashes():
        fuzzops.check(crashes, max_cases=CASES, seed=1)

    def test_imported():
        fuzzops.check(imported, max_cases=CASES, seed=1)

    def test_right():
        fuzzops.check(right, budget="5m", max_cases=CASES, seed=1)

    def test_gpu():
        fuzzops.check(needs_a_gpu)

    def test_local():
        fuzzops.check(kernel(like="abs")(lambda x: x))
"""


def test_each_kernel_passes_fails_or_skips_its_own_test(project):
    project.write("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["src"]')
    project.kernels("imported = kernel(like='neg', dtypes='float32')(lambda x: -np.abs(x))", "src/mine.py")
    project.write("tests/test_mine.py", TESTS.replace("CASES", "300"))
    shown = project("tests", module="pytest").stdout
    assert "3 failed, 1 passed, 1 skipped" in shown
    for words in (
        "the process ends with SIGSEGV",
        "crashes(x)",
        "float32[9]",
        "imported(x)",
        "at the top level",
    ):
        assert words in shown

    # With a single case, only the stored findings can fail them.
    project.write("tests/test_mine.py", TESTS.replace("CASES", "1"))
    assert "2 failed" in project("tests", "-k", "crashes or imported", module="pytest").stdout
    (entry,) = project.folder.glob("corpus/abs/*/case.json")
    assert project.reproduce({"repro": entry.with_name("repro.py")}).returncode == -11
    entry.write_text(
        json.dumps(json.loads(entry.read_text()) | {"state": "accepted", "reason": "small only"})
    )
    project.write("tests/test_mine.py", TESTS.replace("CASES", "20"))
    assert "1 passed" in project("tests", "-k", "crashes", module="pytest").stdout


def test_a_check_at_the_top_level_of_a_script_does_not_recurse(project):
    project.kernels("f = kernel(like='abs')(np.abs)\nfuzzops.check(f, max_cases=20)")
    done = project(module="mine")
    assert (done.returncode, 'under `if __name__ == "__main__"`' in done.stderr) == (1, True)
    project.kernels(
        "f = kernel(like='abs')(np.abs)\nif __name__ == '__main__': fuzzops.check(f, max_cases=20, seed=1)"
    )
    assert "20 cases, seed 1" in project(module="mine").stdout
