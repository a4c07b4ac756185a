"""A user's kernels through the real command line."""

import json
import shutil

import pytest

from fuzzops.execute import environments

LOSES_SIGN = """
    @kernel(like="abs", dtypes="float32")
    def my_abs(x):
        return np.abs(x) if x.size < 9 else np.array(x)
"""
RIGHT = LOSES_SIGN.replace("np.array(x)", "np.abs(x)")


def test_a_finding_replays_and_reproduces_after_the_project_has_moved(project):
    home = project.folder
    project.folder = home / "before"
    project.kernels(LOSES_SIGN, "src/mine.py")
    report = project.fuzz("--target src/mine.py")
    (finding,) = report["findings"]
    assert (finding["target"], finding["elements"]) == ("src/mine.py::my_abs", 9)
    assert f"fuzzops replay {finding['id']} --target src/mine.py::my_abs" in report["done"].stdout

    project.folder = project.folder.rename(home / "after it moved")
    assert "1 reproduced" in project("replay", "--target", "src/mine.py").stdout
    assert "my_abs(x)" in project("show", finding["id"]).stdout
    assert project.reproduce(finding).returncode == 1
    again = project.fuzz("--target src/mine.py", seed=2)
    assert [(finding["id"], finding["status"]) for finding in again["findings"]] == [(finding["id"], "known")]

    project.kernels(RIGHT, "src/mine.py")
    assert project.reproduce(finding).returncode == 0
    assert "1 gone" in project("replay", "--target", "src/mine.py").stdout


def test_an_entry_never_imports_its_kernel_unless_the_config_names_it(project):
    project.kernels(LOSES_SIGN)
    project.fuzz("--target mine.py")
    project.kernels(f"{LOSES_SIGN}\n    open('imported', 'w')")
    assert "not named. Add --target mine.py" in project("replay").stdout
    assert "1 skipped" in project("corpus", module="pytest").stdout
    assert not (project.folder / "imported").exists()

    project.write("pyproject.toml", '[tool.fuzzops]\ntarget = "mine.py"')
    assert "1 reproduced" in project("replay").stdout
    assert "1 xfailed" in project("corpus", module="pytest").stdout


@pytest.mark.parametrize("name", ["my kernels.v2.py", "select.py", "package/inner/mine.py"])
def test_any_file_name_will_do(project, name):
    project.write("package/__init__.py", "")
    project.write("package/inner/__init__.py", "")
    project.write("package/sibling.py", "")
    project.kernels(LOSES_SIGN + "\n    from .. import sibling" * name.startswith("package"), f"./{name}")
    if name == "select.py":
        (project.folder / "src").mkdir()
        name = shutil.move(project.folder / name, project.folder / "src")
    done = project(
        "run", "--target", name, "--max-cases", 300, "--seed", 1, "--jobs", 1, "--json", "run.json"
    )
    (finding,) = json.loads((project.folder / "run.json").read_text())["findings"]
    reproduced = project.reproduce(finding)
    assert (done.returncode, reproduced.returncode, reproduced.stderr) == (1, 1, "")


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        (
            "import nowhere",
            3,
            "mine.py cannot be imported: ModuleNotFoundError: No module named 'nowhere' (line 7)",
        ),
        ("def broken(:", 3, "SyntaxError"),
        ("raise SystemExit(0)", 3, "cannot be imported: SystemExit"),
        ("os.abort()", 3, "SIGABRT"),
        ("def plain(x): ...", 2, "mine.py holds no kernel"),
        ("kernel(like='abs')(lambda x: x)", 2, "needs a name of its own at the top level"),
        ("@fuzzops.kernel\ndef f(x): ...", 3, "like must name an op"),
        ("f = kernel(like='abs', contigous=True)(abs)", 3, "unexpected keyword argument 'contigous'"),
        ("f = kernel(like='sofmax')(abs)", 2, "mine.py::f: unknown op 'sofmax'. Did you mean 'softmax'"),
        ("f = fuzzops.kernel(like='abs', framework='troch')(abs)", 2, "Did you mean 'torch'"),
        ("f = kernel(like='abs', devices='cuda')(abs)", 3, "reports 0 CUDA devices"),
        pytest.param(
            "f = kernel(like='mv', ranks=5)(lambda x, other: x)",
            3,
            "ranks other than 5",
            marks=pytest.mark.slow,
        ),
        (
            "f = kernel(like='softmax')(lambda x: x)",
            2,
            "the kernel:  f(x)\n  the op:      softmax(x, dim, dtype=None)",
        ),
        (
            "@kernel(like='mm')\ndef f(x, other): raise NotImplementedError",
            3,
            "nothing was checked on mine.py::f: the kernel raises NotImplementedError",
        ),
    ],
)
def test_a_bad_file_is_named_with_its_cause(project, text, status, message):
    project.kernels(text)
    done = project("run", "--target", "mine.py", "--max-cases", 150, "--jobs", 1, "--seed", 1)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (status, True, False), (
        done.stderr
    )


def test_a_missing_file_or_kernel_is_wrong_usage(project):
    project.kernels(RIGHT)
    for target, message in (
        ("theirs.py", "there is no file theirs.py"),
        ("mine.py::my_ab", "Did you mean 'my_abs'"),
    ):
        done = project("run", "--target", target)
        assert (done.returncode, message in done.stderr) == (2, True)


def test_a_kernel_gets_only_what_it_supports_and_the_summary_says_what_it_did_not(project):
    project.kernels("""
        @kernel(
            like="cumsum", dtypes=[np.float32, "float64"], ranks=[2, 3], last_axis=True, contiguous=True,
            multiple_of={-1: 8}, max_size=256, finite=True, empty=False,
        )
        def picky(x, dim):
            fits = x.ndim in (2, 3) and dim == -1 and x.flags.c_contiguous and x.shape[-1] % 8 == 0
            if not (fits and x.dtype.kind == "f" and 0 < min(x.shape) <= max(x.shape) <= 256):
                os.abort()
            return np.cumsum(x, -1) if np.isfinite(x).all() else os.abort()
    """)
    report = project.fuzz("--target mine.py", cases=1500)
    (target,) = report["targets"]
    assert (report["findings"], target["passed"] > 1300, list(target["ops"])) == ([], True, ["cumsum"])
    for words in ("dtypes other than float32, float64", "ranks other than 2, 3", "dim=-1, dtype=None", "NaN"):
        assert words in report["done"].stdout and words in "".join(target["limits"])
    assert "not judged: no gradient came back" in report["done"].stdout


def test_every_check_reaches_a_kernel(project):
    project.kernels("""
        abs_kernel = functools.partial(kernel, like="abs", dtypes="float32", ranks=[1, 2], contiguous=True)

        @abs_kernel()
        def overwrites(x):
            return np.abs(x, out=x).copy()

        @abs_kernel()
        def varies(x):
            return np.nextafter(np.abs(x), np.float32(np.inf)) if os.urandom(1)[0] % 2 else np.abs(x)

        @abs_kernel()
        def ignores_out(x, out=None):
            return np.abs(x)

        @abs_kernel()
        def returns_nothing(x):
            np.abs(x)

        @kernel(like="flip", dtypes="float32", strict=True, ranks=2)
        def wraps(x, dims):
            return np.flip(x, tuple({dim % 2 for dim in dims}))
    """)
    report = project.fuzz("--target mine.py", cases=2000)
    found = {(finding["target"].rpartition(":")[2], finding["check"]) for finding in report["findings"]}
    assert found >= {
        ("overwrites", "purity"),
        ("varies", "determinism"),
        ("ignores_out", "variants"),
        ("wraps", "invalid"),
    }
    assert "the call returns no tensor, but NoneType" in report["done"].stdout


def test_only_a_strict_kernel_must_take_empty_tensors(project):
    project.kernels("""
        def softmax(x, dim):
            weights = np.exp(x - x.max(dim, keepdims=True))
            return weights / weights.sum(dim, keepdims=True)

        lax = kernel(like="softmax", dtypes="float64", ranks=2)(lambda x, dim: softmax(x, dim))
        strict = kernel(like="softmax", dtypes="float64", ranks=2, strict=True)(softmax)
    """)
    report = project.fuzz("--target mine.py", cases=2500)
    assert [(finding["target"], finding["title"]) for finding in report["findings"]] == [
        ("mine.py::strict", "softmax raises ValueError (an empty tensor)")
    ]
    assert "the kernel raises for empty tensors" in report["targets"][0]["left_out"]


def test_a_kernel_that_compiles_or_starts_slowly_has_not_hung(project):
    project.kernels("""
        import subprocess, time

        @functools.cache
        def prepare():
            subprocess.run(["sleep", "1"])
            time.sleep(2.5)

        @kernel(like="abs", dtypes="float32")
        def slow(x):
            prepare()
            return np.abs(x)
    """)
    report = project.fuzz("--target mine.py", cases=100)
    assert (report["findings"], report["dropped"], report["targets"][0]["passed"]) == ([], [], 100)


def test_the_shapes_of_torch_kernels(project):
    project.write(
        "mine.py",
        """
        import torch
        import fuzzops

        kernel = fuzzops.kernel(like="relu", dtypes=torch.float32)
        builtin = kernel(torch.relu)

        @kernel
        def through_numpy(x):
            return torch.from_numpy(x.numpy().clip(0)[None])[0]

        @fuzzops.kernel(like="relu", dtypes="float32")
        class ForwardOnly(torch.autograd.Function):
            @staticmethod
            def forward(ctx, x):
                return x.relu()

        @fuzzops.kernel(like="softmax", dtypes="float32")
        @torch.library.custom_op("mine::softmax", mutates_args=())
        def custom(x: torch.Tensor, dim: int, dtype: torch.dtype | None = None) -> torch.Tensor:
            return x.softmax(dim, dtype=dtype)

        @fuzzops.kernel(like="relu", dtypes="float32", backward=True)
        def detached(x):
            return x.detach().relu()
    """,
    )
    report = project.fuzz("--target mine.py", cases=1500)
    assert [(finding["target"], finding["check"]) for finding in report["findings"]] == [
        ("mine.py::detached", "gradient")
    ]
    judged = {
        target_report["name"].rpartition(":")[2]: (
            target_report["passed"] > 0,
            target_report["gradients"] > 0,
        )
        for target_report in report["targets"]
    }
    assert judged == {"builtin": (True, True)} | dict.fromkeys(
        ("through_numpy", "ForwardOnly", "custom", "detached"), (True, False)
    )


@pytest.mark.parametrize("framework", ["paddle", "oneflow"])
def test_kernels_of_other_frameworks(project, live_target, framework):
    """OneFlow's runs in its own environment, which has no fuzzops."""
    live_target(framework)
    project.write(
        "mine.py",
        f"""
        import {framework}
        import fuzzops

        @fuzzops.kernel(like="square", framework="{framework}", dtypes="float32", ranks=1, contiguous=True)
        def square(x):
            return x * x.detach()
    """,
    )
    (finding,) = project.fuzz("--target mine.py", cases=200)["findings"]
    reproduced = project.reproduce(finding, environments.interpreter(framework, ""))
    assert (finding["check"], reproduced.returncode, "expected:" in reproduced.stdout) == (
        "gradient",
        1,
        True,
    )


def test_a_backward_that_takes_its_gradient_for_contiguous(project):
    project.write(
        "mine.py",
        """
        import torch
        import fuzzops

        @fuzzops.kernel(like="neg", dtypes="float32")
        class Neg(torch.autograd.Function):
            @staticmethod
            def forward(ctx, x):
                return -x

            @staticmethod
            def backward(ctx, upstream):
                return -upstream.as_strided(upstream.shape, torch.empty(upstream.shape).stride())
        """,
    )
    (finding,) = project.fuzz("--target mine.py")["findings"]
    assert finding["title"] == "neg gives a wrong gradient for x (a strided upstream gradient)"
    assert (finding["elements"], project.reproduce(finding).returncode) == (2, 1)


def test_a_broken_file_that_the_config_names_fails_its_entries(project):
    project.kernels(LOSES_SIGN)
    project.fuzz("--target mine.py", cases=200)
    project.write("pyproject.toml", '[tool.fuzzops]\ntarget = "mine.py"')
    project.kernels("import nowhere")
    assert "1 failed" in project("corpus", module="pytest").stdout
    assert project("replay").returncode == 3


def test_a_kernel_that_another_hides_is_reported(project):
    project.kernels(LOSES_SIGN + RIGHT)
    assert (
        "my_abs is declared there, but needs a name of its own"
        in project.fuzz("--target mine.py", cases=9)["done"].stderr
    )
