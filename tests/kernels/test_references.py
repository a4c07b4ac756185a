"""Kernels with a torch reference of their own, through the real command line."""

import json
import subprocess
import sys

import pytest

from fuzzops.core.errors import UsageError
from fuzzops.core.user_files import UserFile
from fuzzops.kernels.formats import flashinfer

HEAD = """
import fuzzops
import torch
import torch.nn.functional as F
"""
KERNELS = """
def add_rms(x, residual, weight, eps):
    s = x + residual
    return {"y": F.rms_norm(s, s.shape[-1:], weight, eps), "sum": s}

ADD_RMS = dict(
    reference=add_rms,
    shapes={"x": "B S D", "residual": "B S D", "weight": "D"},
    sizes={"S": [2, 3], "D": [4, 14336]},
    args={"eps": [1e-5, 1e-6]},
)

def fused(x, residual, weight, eps, width=None):
    s = x.float() + residual
    y = s / (s[..., :width].square().mean(-1, keepdim=True) + eps).sqrt() * weight
    return {"sum": s.to(x.dtype), "y": y.to(x.dtype)}

right = fuzzops.kernel(**ADD_RMS)(fused)

@fuzzops.kernel(**ADD_RMS, backward=False)
def one_block(x, residual, weight, eps):
    return fused(x, residual, weight, eps, 8192)

def norm(x):
    return x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-5)

overflows = fuzzops.kernel(reference=norm, shapes={"x": "2"}, dtypes="float16", backward=False)(norm)

def write(cache, key, slots):
    cache[slots] = key

WRITE = dict(
    reference=write,
    shapes={"cache": "N 2", "key": "T 2", "slots": "T"},
    values={"slots": fuzzops.indices("N", distinct=True)},
    writes="cache",
    max_size=9,
)
writes = fuzzops.kernel(**WRITE)(lambda cache, key, slots: cache.index_copy_(0, slots, key).clone())
never_writes = fuzzops.kernel(**WRITE)(lambda cache, key, slots: cache.index_copy(0, slots, key))

class Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx, a, b):
        ctx.save_for_backward(a, b)
        return a * b

    @staticmethod
    def backward(ctx, g):
        a, b = ctx.saved_tensors
        return g * b, g.mul_(a) if ctx.needs_input_grad[0] else None

PRODUCT = dict(reference=torch.mul, shapes={"a": "2", "b": "2"}, clobbers="upstream")
needs_both = fuzzops.kernel(**PRODUCT)(lambda a, b: Product.apply(a, b))
frozen = fuzzops.kernel(**PRODUCT, no_grad="b")(lambda a, b: Product.apply(a, b))

STATED = dict(shapes={"h": "B V"}, sizes={"V": [3, 128000]}, args={"dim": -1})

@fuzzops.kernel(like="softmax", backward=False, **STATED)
def stated_like(h, dim):
    assert h.shape[1] in (3, 128000) and dim == -1
    return h.softmax(dim)
"""


@pytest.fixture(scope="module")
def report(module_project):
    module_project.write("mine.py", HEAD, KERNELS)
    return module_project.fuzz("--target mine.py", cases=600)


def found_in(report, kernel):
    return [finding for finding in report["findings"] if finding["target"] == f"mine.py::{kernel}"]


def test_the_wrong_kernels_are_found_and_shown_by_their_axes(module_project, report):
    titles = {finding["target"].partition("::")[2]: finding["title"] for finding in report["findings"]}
    assert titles.keys() == {"one_block", "overflows", "never_writes", "needs_both"}
    assert "wrong gradient for b" in titles["needs_both"]
    assert all(target["passed"] + target["failed"] > 10 for target in report["targets"])

    shown, sizes = report["done"].stdout, {target["name"]: target["sizes"] for target in report["targets"]}
    assert (sizes["mine.py::right"]["D"], sizes["mine.py::stated_like"]["V"]) == ([4, 14336], [3, 128000])
    assert "D = 4, 14336" in shown and "# B=1, S=2, D=14336" in shown

    finding = found_in(report, "one_block")[0]
    reproduced = module_project.reproduce(finding)
    assert (reproduced.returncode, reproduced.stderr) == (1, "")
    assert "reference: [tensor(" in reproduced.stdout


@pytest.mark.slow
def test_a_finding_replays_until_the_kernel_is_mended(module_project, report):
    finding = found_in(report, "one_block")[0]
    replay = ("replay", finding["id"], "--target", "mine.py::one_block")
    assert "1 reproduced" in module_project(*replay).stdout
    assert "one_block(x, residual" in module_project("show", finding["id"]).stdout
    module_project.write("mine.py", HEAD, KERNELS.replace("8192", "None"))
    assert "1 gone" in module_project(*replay).stdout
    assert module_project.reproduce(finding).returncode == 0
    module_project.write("mine.py", HEAD, KERNELS.replace("14336", "64"))
    assert "1 skipped" in module_project(*replay).stdout


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ("E", "the reference raises RuntimeError: The size of tensor a (6) must match"),
        pytest.param(
            "D, 1", "the shape 'D, 1' of w is wrong: axes are separated by spaces", marks=pytest.mark.slow
        ),
    ],
)
def test_a_wrong_shape_or_a_reference_that_raises_is_named_by_its_line(project, shape, message):
    text = f"""
        def scaled(x, w):
            return x * w

        @fuzzops.kernel(
            reference=scaled,
            shapes={{"x": "B D", "w": "{shape}"}},
        )
        def mine(x, w): ...
    """
    project.write("mine.py", HEAD, text)
    done = project("run", "--target", "mine.py")
    assert done.returncode == 2 and message in done.stderr
    assert f"(line {8 if shape == 'E' else 12})" in done.stderr


SCRIPT = """
class MyNorm(torch.nn.Module):
    def __init__(self, width):
        super().__init__()
        self.gain = torch.nn.Parameter(torch.ones(width))

    def forward(self, h):
        return F.rms_norm(h, h.shape[-1:], self.gain.abs(), 1e-6)

fuzzops.check(lambda x: x + x, reference=lambda x: 2 * x, shapes={"x": "N"}, max_cases=10)
print("the first has passed")
fuzzops.check(MyNorm(2), reference=torch.nn.RMSNorm(2, 1e-6), shapes={"x": "B 2"}, max_cases=20, seed=1)
"""


@pytest.mark.slow
def test_check_takes_modules_and_lambdas_from_a_script(project):
    def run(script):
        return subprocess.run([sys.executable, script], cwd=project.folder, capture_output=True, text=True)

    project.write("script.py", HEAD, SCRIPT)
    done = run("script.py")
    assert "the first has passed" in done.stdout
    assert "AssertionError: MyNorm gives a wrong result (negative values)" in done.stderr
    reproducer = next(project.folder.glob("corpus/MyNorm/*/repro.py"))
    assert (run(reproducer).returncode, run(reproducer).stderr) == (1, "")
    project.write("script.py", HEAD, SCRIPT.replace(".abs()", ""))
    assert (run(reproducer).returncode, run("script.py").returncode) == (0, 0)


LIBRARY_OPS = """
def declared(name, fake):
    @torch.library.custom_op(f"mine::{name}", mutates_args=())
    def op(x: torch.Tensor) -> torch.Tensor:
        return (x * 2).contiguous()

    op.register_fake(fake)
    op.register_autograd(lambda ctx, g: g * 2)
    return op

DOUBLE = dict(reference=lambda x: x * 2, shapes={"x": "2 3"})
right = fuzzops.kernel(**DOUBLE)(declared("right", lambda x: x.new_empty(x.shape)))
inner = declared("inner", lambda x: x.new_empty(x.shape[::-1]))

@fuzzops.kernel(**DOUBLE)
def wrong_fake(x):
    return inner(x).clone()
"""


@pytest.mark.slow
def test_a_library_op_gets_opcheck_and_is_compiled(project):
    project.write("mine.py", HEAD, LIBRARY_OPS)
    report = project.fuzz("--target mine.py --check opcheck", cases=40)
    assert {(f["op"], f["check"], f["evidence"]) for f in report["findings"]} == {
        ("wrong_fake", "opcheck", "confirmed")
    }
    assert any("OpCheckError" in finding["title"] for finding in report["findings"])
    assert all(project.reproduce(finding).returncode == 1 for finding in report["findings"])


PROBLEM = """
import torch
from torch import nn

class Model(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.norm = nn.LayerNorm(width)

    def forward(self, x, rows):
        return self.norm(x)[rows]

batch_size = 4096
width = 2048 * 8

def get_inputs():
    return [torch.triu(torch.rand(batch_size, width)), torch.randint(0, batch_size, (3,))]

def get_init_inputs():
    return [width]
"""
SOLUTION = """
import torch

class ModelNew(torch.nn.Module):
    def __init__(self, width):
        super().__init__()
        self.gain, self.shift = torch.nn.Parameter(torch.ones(width)), torch.nn.Parameter(torch.zeros(width))

    def forward(self, x, rows):
        assert not x.tril(-1).any()
        return torch.nn.functional.layer_norm(x[rows], self.gain.shape, self.gain, None)
"""
DEFINITION = {
    "name": "ragged_sum",
    "op_type": "reduce",
    "axes": {n: {"type": "var"} for n in ("batch", "bounds", "total")} | {"D": {"type": "const", "value": 3}},
    "constraints": ["bounds == batch + 1", "total == indptr[-1].item()"],
    "inputs": {
        "x": {"shape": ["total", "D"], "dtype": "bfloat16"},
        "sm_scale": {"shape": None, "dtype": "float32"},
        "indptr": {"shape": ["bounds"], "dtype": "int32"},
        "bias": {"shape": ["batch", "D"], "dtype": "bfloat16"},
    },
    "outputs": {"out": {"shape": ["batch", "D"], "dtype": "bfloat16"}},
    "reference": "import torch\ndef run(x, sm_scale, indptr, bias):\n"
    "    return torch.stack([p.sum(0) for p in x.split(indptr.diff().tolist())]) * sm_scale + bias",
}
SOLVED = """
def run(x, sm_scale, indptr, bias, out):
    for b in range(len(out)):
        out[b] = x[indptr[b] : indptr[b + 1]][:4].float().sum(0) * sm_scale + bias[b]
"""


@pytest.mark.slow
def test_kernelbench_and_flashinfer_files_are_targets(project):
    project.write("19_Norm.py", PROBLEM)
    project.write("wrong.py", SOLUTION)
    project.write("right.py", SOLUTION.replace("None)", "self.shift)"))
    project.write("run.py", SOLVED)
    # As an editor on Windows saves it.
    (project.folder / "sum.json").write_text(json.dumps(DEFINITION, indent=1), "utf-8-sig", newline="\r\n")
    spec = {"language": "python", "entry_point": "src/main.py::run"}
    sources = [{"path": "src/main.py", "content": SOLVED.replace("[:4]", "")}]
    project.write("solution.json", json.dumps({"spec": spec, "sources": sources}))
    wrong = ["19_Norm.py::wrong.py", "sum.json::run.py"]
    targets = [*wrong, "19_Norm.py::right.py", "sum.json::solution.json"]
    report = project.fuzz(" ".join(f"--target {target}" for target in targets), cases=200)
    assert {finding["target"] for finding in report["findings"]} == set(wrong)
    assert all(target["passed"] + target["failed"] > 10 for target in report["targets"])
    for finding in report["findings"]:
        reproduced = project.reproduce(finding)
        assert (reproduced.returncode, reproduced.stderr, "reference:" in reproduced.stdout) == (1, "", True)

    project.write("19_Norm.py", "open('imported', 'w')", PROBLEM)
    assert "not named" in project("replay").stdout and not (project.folder / "imported").exists()
    assert "reproduced" in project("replay", "--target", wrong[0]).stdout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"axes": {"D": {"type": "const", "value": "n/a"}}}, "the value of the axis D must be a number"),
        ({"constraints": []}, "nothing says which integers indptr holds"),
        ({"inputs": {"x": {"dtype": "float32"}}}, 'each input needs a "shape"'),
        ({"reference": None}, 'it has no "reference"'),
    ],
)
def test_a_bad_definition_is_named_with_its_cause(tmp_path, change, cause):
    (file := tmp_path / "sum.json").write_text(json.dumps(DEFINITION | change))
    with pytest.raises(UsageError, match=f"sum.json.*{cause}"):
        flashinfer.module_of(UserFile.of_file(str(file)))
